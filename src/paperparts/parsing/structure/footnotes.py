"""Tie each footnote to its mark in the text."""

import re
from collections import defaultdict

from msgspec.structs import replace

from paperparts.core.document import Block, Span
from paperparts.core.markers import NOTE_SYMBOLS
from paperparts.core.raised import levelled

_MARK = re.compile(rf"[{NOTE_SYMBOLS}]+|\d{{1,3}}(?=\. ?[^\W\d]| [A-Z])")
_ONE_MARK = re.compile(rf"\d+|[a-z]|([{NOTE_SYMBOLS}])\1*")
_MARKED_ROLES = ("title", "authors", "abstract", "keywords", "notice", "heading", "paragraph", "list_item", "caption")


def link_footnotes(blocks: list[Block]) -> list[Block]:
    """Footnotes get their mark as `number`, and the raised marks on their page become spans that point to them."""
    blocks = [replace(block, number=_mark_of(block)) if block.role == "footnote" else block for block in blocks]
    waiting: dict[int, dict[str, str]] = defaultdict(dict)
    for block in blocks:
        if block.role == "footnote" and block.number:
            waiting[block.regions[0].page].setdefault(_plain(block.number), block.id)
    return [_linked(block, waiting) if block.role in _MARKED_ROLES else block for block in blocks]


def without_marks(block: Block) -> str:
    """Its text without the marks of footnotes and what is struck out."""
    characters = list(block.text)
    for span in block.spans:
        if span.style in ("note", "struck"):
            characters[span.start : span.end] = [""] * (span.end - span.start)
    return re.sub("  +", " ", "".join(characters)).strip()


def _mark_of(note: Block) -> str | None:
    raised = next(
        (span for span in note.spans if span.start == 0 and span.style == "superscript" and span.end <= 3), None
    )
    match = _MARK.match(note.text)
    return levelled(note.text[: raised.end]) if raised else match[0] if match else None


def _plain(mark: str) -> str:
    return mark.replace("∗", "*")


def _linked(block: Block, waiting: dict[int, dict[str, str]]) -> Block:
    notes = [waiting[place.page] for place in block.regions if waiting[place.page]]
    if not notes:
        return block
    spans, text = [], levelled(block.text)
    for span in (span for span in block.spans if span.style == "superscript"):
        marks = list(_ONE_MARK.finditer(text, span.start, span.end))
        # In prose, a list of numbers cites references, and a number after a digit or a unit is a power.
        is_power = re.search(r"(\b\d{1,3}|\b[a-zA-Z]{1,2})$", text[max(span.start - 5, 0) : span.start]) is not None
        if block.role != "authors" and (len(marks) > 1 or is_power):
            continue
        for mark in marks:
            if on_page := next((each for each in notes if _plain(mark[0]) in each), None):
                # Several authors share a note; prose refers to each once.
                target = on_page[_plain(mark[0])] if block.role == "authors" else on_page.pop(_plain(mark[0]))
                spans.append(Span(*mark.span(), "note", target=target))
    return (
        replace(block, spans=sorted(block.spans + spans, key=lambda span: (span.start, -span.end))) if spans else block
    )
