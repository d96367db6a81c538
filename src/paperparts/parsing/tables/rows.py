"""Group a table's rows of text into its real rows, whose cells may run over several lines."""

import re
from dataclasses import dataclass
from itertools import pairwise

from paperparts.core.geometry import Box
from paperparts.core.page import Line, Style
from paperparts.parsing.tables.columns import Extent

_NUMERIC = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*")
_OPEN_END = ("-", ",", ";", "–", "(")
_LOOSER = 1.07  # of the pitch within a cell; rows are often set further apart


@dataclass(eq=False)
class Slot:
    """A cell in the making."""

    first: int  # column
    last: int
    lines: list[Line]
    rows: int = 1

    @property
    def box(self) -> Box:
        return Box.around(line.box for line in self.lines)


@dataclass(eq=False)
class TextRow:
    baseline: float
    size: float
    slots: list[Slot]
    rules: list[Box]  # between it and the row above


def group_rows(rows: list[TextRow], columns: list[Extent]) -> list[TextRow]:
    pitches = [(below.baseline - above.baseline) / below.size for above, below in pairwise(rows)]
    wraps = [_wrap_signs(above, below, columns) for above, below in pairwise(rows)]
    # The pitch within cells, from rows that surely wrap. If other rows are further apart, pitch alone decides.
    sure = sorted(
        pitch
        for pitch, wrap, row in zip(pitches, wraps, rows[1:], strict=True)
        if wrap == 2 and not row.rules and pitch > 0.9
    )
    tight = sure[len(sure) // 2] * _LOOSER if sure else 0
    unruled = [pitch for pitch, row in zip(pitches, rows[1:], strict=True) if not row.rules]
    by_pitch = bool(sure) and any(pitch > tight for pitch in unruled)
    bands = sum(bool(row.rules) for row in rows[1:]) + 1
    by_rules = (
        bands > 3 and sum(wrap == 0 and not row.rules for wrap, row in zip(wraps, rows[1:], strict=True)) < bands / 3
    )

    grouped = rows[:1]
    for row, pitch, wrap in zip(rows[1:], pitches, wraps, strict=True):
        above = grouped[-1]
        if row.rules or not _fits_into(row, above):
            goes_on = False
        elif by_rules and wrap:
            goes_on = not _repeats_numbers(row, above)
        elif by_pitch and not by_rules:
            goes_on = pitch <= tight and not _repeats_numbers(row, above)
        else:
            goes_on = (
                pitch < 0.9
                or wrap == 2
                or ((by_rules or (wrap == 1 and _is_rest(row, above))) and not _repeats_numbers(row, above))
            )
        if goes_on:
            _merge(row, above)
        else:
            grouped.append(row)
    return grouped


def _slot_over(slot: Slot, row: TextRow) -> Slot | None:
    return next((other for other in row.slots if other.first <= slot.last and slot.first <= other.last), None)


def _wrap_signs(above: TextRow, row: TextRow, columns: list[Extent]) -> int:
    """0 if the row cannot be the wrapped rest of the cells above; 1 if it can; 2 if its words say that it is."""
    if row.slots[0].first and all(slot.lines[0].text.startswith("• ") for slot in row.slots):
        return 2  # the next item of a list in a cell
    signs = 1
    for slot in row.slots:
        over = _slot_over(slot, above)
        if over is None:
            return 0
        before, start = over.lines[-1], slot.lines[0]
        if (
            (before.styles[-1] ^ start.styles[0]) & (Style.BOLD | Style.ITALIC)
            and not start.text[0].islower()
            and before.styles[0] == before.styles[-1]
        ):
            return 0  # a subheading
        first_word = float(start.word_boxes[0, 2]) - start.box.x0
        room = columns[over.last][1] - columns[over.first][0] - over.box.width
        bracketed = start.text.startswith("(") and not before.text.startswith("(")
        if not bracketed and (
            first_word + 0.3 * start.size < room - 1
            or (_NUMERIC.fullmatch(start.text) and _NUMERIC.fullmatch(before.text))
        ):
            return 0
        is_prose = " " in before.text or not before.text[0].islower() or len(row.slots) < len(above.slots)
        if (before.text.endswith(_OPEN_END) and len(before.text) > 3) or (
            re.match(r"[a-z]{2}|a ", start.text) and is_prose
        ):
            signs = 2
    return signs


def _is_rest(row: TextRow, above: TextRow) -> bool:
    """Fewer cells than the row above, and not a label alone in the first column, which is a row of its own."""
    starts_anew = (
        row.slots[0].first == 0
        and not row.slots[0].lines[0].text.startswith("(")
        and any(_NUMERIC.fullmatch(slot.lines[0].text) for slot in above.slots[1:])
    )
    has_values = any(_NUMERIC.fullmatch(slot.lines[0].text) and slot.lines[0].text[0] != "(" for slot in row.slots)
    is_subheading = len(row.slots) == 1 and row.slots[0].first == 0 and row.slots[0].lines[0].text[0].isupper()
    return len(row.slots) < len(above.slots) and not (starts_anew or has_values or is_subheading)


def _fits_into(row: TextRow, above: TextRow) -> bool:
    """No cell above may stand over two of this row."""
    overs = [over for slot in row.slots if (over := _slot_over(slot, above))]
    return len(overs) == len(set(overs))


def _repeats_numbers(row: TextRow, above: TextRow) -> bool:
    pairs = ((slot.lines[0].text, over.lines[-1].text) for slot in row.slots if (over := _slot_over(slot, above)))
    return any(
        _NUMERIC.fullmatch(text) and _NUMERIC.fullmatch(before) and not text.startswith("(") for text, before in pairs
    )


def _merge(row: TextRow, into: TextRow) -> None:
    for slot in row.slots:
        if over := _slot_over(slot, into):
            over.lines += slot.lines
        else:
            into.slots.append(slot)
    into.slots.sort(key=lambda slot: slot.first)
