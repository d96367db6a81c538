"""Which characters of a text are links in Markdown, and where each leads."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote

from paperparts.core.document import Document, Span
from paperparts.core.raised import levelled

Labels = Mapping[str, str]  # by id: what stands for a footnote in the text, or for anything else that a span leads to

_SAFE_SCHEME = re.compile(r"(?i)(?:https?|ftp)://|mailto:")
_KEPT_IN_AN_ADDRESS = "%/:?#@&=+,;!"
_LABEL = re.compile(r"\w+(?:[.+]\w+)*\+?")


class MarkdownLink(NamedTuple):
    start: int
    end: int
    address: str  # with no character that could end it, in Markdown or in HTML


def labels_of(document: Document) -> Labels:
    """Footnotes count from 1. Anything else has the number or key that the paper prints, if any."""
    spans = [span for block in document.blocks for each in (block, *(block.cells or ())) for span in each.spans]
    notes = dict.fromkeys(span.target for block in document.blocks for span in block.spans if span.target)
    printed = {block.id: block.number for block in document.blocks}
    printed |= {each.id: each.number for each in document.figures} | {
        each.id: each.label for each in document.references
    }
    targets = {target: printed[target] or "" for span in spans for target in span.targets if target in printed}
    return targets | {note: str(number) for number, note in enumerate(notes, 1)}


def anchor(name: str) -> str:
    return f'<a id="{quote(name)}"></a>'


def hyperlinks(text: str, spans: list[Span], labels: Labels, start: int = 0) -> list[MarkdownLink]:
    """In order. None lies in another, or cuts a formula, a picture or a footnote's mark."""
    found = sorted(link for span in spans if span.targets or span.url for link in _links_of(text, span, labels))
    taken = bytearray(len(text) if found else 0)
    for span in spans:
        if found and span.style in ("math", "picture", "note"):
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
    kept: list[MarkdownLink] = []
    for link in found:
        if start <= link.start < link.end and 1 not in taken[link.start : link.end]:
            kept.append(link)
            start = link.end
    return kept


def _links_of(text: str, span: Span, labels: Labels) -> Iterator[MarkdownLink]:
    """Of several targets, each gets its own label; or else its part between commas, as in "Li (2020a, b)"."""
    if span.url:
        if _SAFE_SCHEME.match(span.url):
            yield MarkdownLink(span.start, span.end, quote(span.url, _KEPT_IN_AN_ADDRESS, errors="replace"))
        return
    addresses = {target: f"#{quote(target)}" for target in span.targets if target in labels}
    words = text[span.start : span.end]
    if len(addresses) > 1:
        by_label = {labels[target]: address for target, address in addresses.items()}
        named = [word for word in _LABEL.finditer(levelled(words)) if word[0] in by_label]
        if named:
            yield from (MarkdownLink(span.start + at.start(), span.start + at.end(), by_label[at[0]]) for at in named)
            return
    start = span.start
    for part, address in zip(words.rsplit(", ", len(addresses) - 1), addresses.values(), strict=False):
        yield MarkdownLink(start, start + len(part), address)
        start += len(part) + len(", ")
