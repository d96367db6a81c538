"""Read a paper's references, and link its text to them and to the web."""

import re
from itertools import pairwise

from msgspec.structs import replace

from paperparts.core.document import Block, Cell, Span
from paperparts.core.page import Pages
from paperparts.core.record import Reference
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.references.author_year import AuthorIndex
from paperparts.parsing.references.links import EntryFinder, TextLink, link_spans, text_links
from paperparts.parsing.references.models import ReferenceModel
from paperparts.parsing.references.numbered import cited_in, key_citations, label_key, numbered_citations
from paperparts.parsing.references.passages import FORMULAS, CitingText, Holder, covered_by, with_spans

_CITING = ("abstract", "heading", "paragraph", "list_item", "caption", "footnote")
_WITHOUT_LINKS = ("figure", "table", "formula", "listing", "furniture")
_ENOUGH = 0.4  # the share of entries that a form of citation must reach, for no other to be tried
_AGREEING = 0.8  # the share of the PDF's links that must bear out the text, for the rest to be believed
_LONGEST_GAP = 3  # characters between the links on a name and on its year
_MAY_CITE = re.compile(r"[\[⁰¹²³⁴-⁹]|[^\W\d][ .,]*\(?\d|^\(\d")  # most cells hold a number or a word, and no more

_Entries = list[tuple[Block, Reference]]


def link_references(
    blocks: list[Block], drafts: list[DraftBlock], pages: Pages, model: ReferenceModel
) -> tuple[list[Block], list[Reference]]:
    """`drafts` has the lines of each block."""
    running = [at for at, block in enumerate(blocks) if block.role not in _WITHOUT_LINKS]
    links = text_links([blocks[at] for at in running], [drafts[at] for at in running], pages)
    blocks = list(blocks)
    for at in running:
        blocks[at] = with_spans(blocks[at], link_spans(blocks[at].text, links.get(blocks[at].id, [])))
    parts, lists = _parts(blocks), list[_Entries]()
    for part in parts:
        entries = [block for block in blocks[part] if block.role == "reference"]
        lists.append(list(zip(entries, model.read(entries), strict=True)))
    for place, part in enumerate(parts):
        # Its own list comes first, then the paper's main one, then the next, which may be the rest of its own.
        near = dict.fromkeys((place, 0, min(place + 1, len(parts) - 1)))
        blocks[part] = _with_citations(blocks[part], links, [entry for at in near for entry in lists[at]])
    return blocks, [reference for entries in lists for _, reference in entries]


def _parts(blocks: list[Block]) -> list[slice]:
    """Each has one reference list. A supplement may have its own, whose numbers start again."""
    is_entry = [block.role == "reference" for block in blocks] + [False]
    ends = [at + 1 for at in range(len(blocks)) if is_entry[at] and not is_entry[at + 1]]
    return [slice(*each) for each in pairwise([0, *ends[:-1], len(blocks)])] if ends else []


def _with_citations(blocks: list[Block], links: dict[str, list[TextLink]], entries: _Entries) -> list[Block]:
    finder = EntryFinder([block for block, _ in entries])
    passages = [passage for block in blocks for passage in _passages(block, links.get(block.id, []), finder)]
    citations = iter(_with_linked(passages, _citations(passages, entries)))
    cited = []
    for block in blocks:
        if block.cells:
            cells = [_cited(cell, next(citations)) if _may_cite(cell) else cell for cell in block.cells]
            cited.append(replace(block, cells=cells))
        else:
            cited.append(_cited(block, next(citations)) if block.role in _CITING else block)
    return cited


def _may_cite(cell: Cell) -> bool:
    return _MAY_CITE.search(cell.text) is not None


def _passages(block: Block, links: list[TextLink], finder: EntryFinder) -> list[CitingText]:
    if block.cells:
        return [CitingText(cell.text, cell.spans, is_cell=True) for cell in block.cells if _may_cite(cell)]
    if block.role not in _CITING:
        return []
    to_entries = [(start, end, entry) for start, end, link in links if (entry := finder.at(link.destination))]
    return [CitingText(block.text, block.spans, to_entries)]


def _citations(passages: list[CitingText], entries: _Entries) -> list[list[Span]]:
    """A numbered list may yet be cited by author and year. Of two entries that fit, the first counts."""
    labels = {label_key(each.label): each.id for _, each in reversed(entries) if each.label}
    found: list[list[list[Span]]] = []
    if labels:
        is_numbered = 2 * sum(map(str.isdecimal, labels)) > len(labels)
        found.append((numbered_citations if is_numbered else key_citations)(passages, labels))
    if not found or len(cited_in(found[0])) < _ENOUGH * len(entries):
        index = AuthorIndex(entries)
        found.append([index.citations(passage) for passage in passages])
    return max(found, key=lambda citations: len(cited_in(citations)))


def _with_linked(passages: list[CitingText], citations: list[list[Span]]) -> list[list[Span]]:
    """And what only the PDF's links show to be a citation, if they lead where the text says in the other places."""
    agree = [
        set(linked) <= set(span.targets)
        for passage, spans in zip(passages, citations, strict=True)
        for span in spans
        if (linked := passage.linked(span.start, span.end))
    ]
    if sum(agree) < _AGREEING * len(agree):
        return citations
    return [spans + _only_linked(passage, spans) for passage, spans in zip(passages, citations, strict=True)]


def _only_linked(passage: CitingText, citations: list[Span]) -> list[Span]:
    spans: list[Span] = []
    if passage.links:
        is_cited = covered_by(citations, ("citation",), len(passage.text))
        for start, end, entry in passage.links:
            if 1 in is_cited[start:end]:
                continue
            if spans and spans[-1].targets == [entry] and start - spans[-1].end <= _LONGEST_GAP:
                start = spans.pop().start
            spans.append(Span(start, end, "citation", targets=[entry]))
    # A link that is broken over a page may cover any words.
    return [span for span in spans if any(map(str.isdigit, passage.text[span.start : span.end]))]


def _cited(holder: Holder, citations: list[Span]) -> Holder:
    """What is a citation is neither a footnote's mark nor a formula, nor a link to the web."""
    if not citations:
        return holder
    is_cited = covered_by(citations, ("citation",), len(holder.text))
    kept = [
        span
        for span in holder.spans
        if span.style not in ("note", "link", *FORMULAS) or 0 in is_cited[span.start : span.end]
    ]
    return with_spans(replace(holder, spans=kept), citations)
