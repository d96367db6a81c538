"""Tie the marks in a table's cells to the notes under it."""

import re

from msgspec.structs import replace

from paperparts.core.document import Block, Cell, Span
from paperparts.core.markers import NOTE_SYMBOLS
from paperparts.core.raised import levelled

_SYMBOLS = rf"([{NOTE_SYMBOLS}#‖])\1*"
_RAISED_MARK = re.compile(rf"{_SYMBOLS}|(?<![\w−–.-])(?:\d\d?|[a-zA-Z])(?![\w−–+-])")
_LEVEL_MARK = re.compile(_SYMBOLS)  # symbols are often raised by their shape alone
_CAPITALISED = re.compile("[A-Z][a-z]")
_POWER = re.compile(r"(?:\b[a-zA-Zμχ]{1,2}|10|\))$")  # before a raised number: m², R², 10³
_REACH = 25  # points from a table to its first note, and from one note to the next


def link_table_notes(blocks: list[Block]) -> list[Block]:
    """Each mark in a cell that a note explains becomes a span that points to the note's block."""
    linked = list(blocks)
    for place, block in enumerate(blocks):
        if block.cells and (targets := _targets(block, blocks, place)):
            linked[place] = replace(block, cells=[_linked(cell, targets) for cell in block.cells])
    return linked


def _targets(table: Block, blocks: list[Block], place: int) -> dict[str, str]:
    """The id of the block that explains each mark. One block may hold several notes."""
    targets: dict[str, str] = {}
    last = table.regions[-1]
    for following in range(place + 1, len(blocks)):
        block = blocks[following]
        page, box = block.regions[0].page, block.regions[0].box
        if page > last.page:
            break
        if page == last.page and block.role in ("footnote", "caption") and max(box.gaps(last.box)) < _REACH:
            last = block.regions[0] if box.y1 > last.box.y1 or box.x0 > last.box.x1 else last
            if block.role == "footnote":
                targets = dict.fromkeys(_explained(block), block.id) | targets
    return targets


def _explained(note: Block) -> list[str]:
    """The marks that open a note, unlike powers and marks that are only spoken of."""
    return [
        mark
        for start, end, mark in _marks(note)
        if not start or note.text[start - 1] in " .;,(" or _CAPITALISED.match(note.text, end)
    ]


def _linked(cell: Cell, targets: dict[str, str]) -> Cell:
    notes = [
        Span(start, end, "note", target=targets[mark])
        for start, end, mark in _marks(cell)
        if mark in targets and not (mark.isdigit() and _POWER.search(cell.text, max(start - 3, 0), start))
    ]
    if not notes:
        return cell
    return replace(cell, spans=sorted(cell.spans + notes, key=lambda span: (span.start, -span.end)))


def _marks(holder: Block | Cell) -> list[tuple[int, int, str]]:
    """The start, the end and the text of each."""
    text = levelled(holder.text).replace("∗", "*")
    places = {mark.span() for mark in _LEVEL_MARK.finditer(text)}
    for span in holder.spans:
        if span.style == "superscript":
            raised = _RAISED_MARK.finditer(text[span.start : span.end])
            places |= {(span.start + mark.start(), span.start + mark.end()) for mark in raised}
    return [(start, end, text[start:end]) for start, end in sorted(places)]
