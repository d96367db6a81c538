"""DOIs, arXiv ids and web addresses in text. Each has a form of its own, so they need no model."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from paperparts.core.arxiv import ID_PATTERN, ArxivId
from paperparts.core.document import Block, Span

# A line's end may have left a space within one. What follows belongs to it if it looks like no word and no year.
_GOES_ON = r"(?:(?<=[./_-]) (?!(?:19|20)\d\d[.,;]?(?: |$)|https?:|www\.|arXiv:)(?=[a-z]*[\d./_-]+\w|\d{3})\S+)*"
_DOI = re.compile(rf"10\. ?\d{{4,9}} ?/ ?\S+{_GOES_ON}")
_URL = re.compile(rf"(?:https?: ?// ?|ftp://|www\.)\S+{_GOES_ON}")
_ARXIV = re.compile(
    rf"(?:arxiv\W{{1,3}}(?:org/\w+/|preprint,? )?|abs/|(?=[a-z-]{{2,8}}/\d{{7}}))({ID_PATTERN})(?!\d)", re.I
)
_ARXIV_HINT = re.compile(r"[xX]iv|abs/|[a-z]/[09]\d{6}\b")
_OLD_ARCHIVE = re.compile(
    r"\b(?:astro-ph|cond-mat|gr-qc|hep-\w+|nucl-\w+|quant-ph|math-ph|math|physics|cs|nlin|q-bio)/"
)
_BRACKETS = {")": "(", "]": "[", ">": "<"}


def doi_in(entry: Block) -> str | None:
    """As it is printed. A link on it tells where it ends."""
    if not (found := _DOI.search(entry.text)):
        return None
    printed = unquote(entry.text[found.start() :]).replace(" ", "").lower()
    for span in entry.spans:
        linked = _DOI.search(unquote(span.url)) if span.url and span.end > found.start() else None
        if linked and span.end >= found.end() - 1 and printed.startswith(_bare(linked[0]).lower()):
            return _bare(linked[0])
    return _bare(unquote(found[0]))


def arxiv_id_in(text: str) -> str | None:
    if not _ARXIV_HINT.search(text):
        return None
    for found in _ARXIV.finditer(text):
        is_named = found.start() < found.start(1) or _OLD_ARCHIVE.match(text, found.start())
        if is_named and (known := ArxivId.parse(found[1])):
            return str(known)
    return None


def url_in(entry: Block) -> str | None:
    """The first that is printed and is no DOI."""
    spans = (span for span in entry.spans if span.url and _URL.search(entry.text, span.start, span.end))
    return next((span.url for span in spans if "doi.org/" not in (span.url or "")), None)


def printed_links(text: str) -> Iterator[Span]:
    if "//" in text or "www." in text:
        for found in _URL.finditer(text):
            address = _bare(found[0])
            end = found.start() + len(address) + found[0].count(" ")
            yield Span(found.start(), end, "link", url=address if "://" in address else f"http://{address}")


def _bare(address: str) -> str:
    """Without the spaces within it and the punctuation after it."""
    address = address.replace(" ", "")
    unopened = {closing: address.count(closing) - address.count(opening) for closing, opening in _BRACKETS.items()}
    end = len(address)
    while end > 1 and ((last := address[end - 1]) in ".,;:”’\"'⟩〉" or unopened.get(last, 0) > 0):
        unopened[last], end = unopened.get(last, 0) - 1, end - 1
    return address[:end]
