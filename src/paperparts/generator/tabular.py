"""Plan a table for LaTeX: which columns wrap, where rules can run, and where it goes on to another page."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from paperparts.generator.content import Tabular, TabularCell
from paperparts.generator.text import Cite, CrossReference, Math, Text

_LETTER, _WIDE_LETTER = 0.5, 0.6  # ems; a word must fit even in bold or in capitals
_COLUMN_GAP = 1.2  # ems
_CITATION_LENGTH = 14  # characters


@dataclass(frozen=True)
class Slot:
    """One entry of a row of LaTeX's tabular."""

    cell: TabularCell | None  # None where there is none, or one from above reaches down
    column: int
    span: int
    width: float | None  # ems, if its text wraps


@dataclass(frozen=True)
class PlannedRow:
    slots: list[Slot]
    rules: list[tuple[int, int]]  # the first and last columns, from 1, of each stretch that no cell crosses below it
    lines: int
    is_header: bool
    is_repeated: bool = False  # a header on a later page

    @property
    def is_subheading(self) -> bool:
        filled = [slot for slot in self.slots if slot.cell and slot.cell.text]
        return not self.is_header and len(filled) == 1 and filled[0].column == 0


def table_pages(table: Tabular, room: float, lines: int, wrap_heads: bool = False) -> list[list[PlannedRow]]:
    """For a width of `room` ems, and about so many lines on a page."""
    rows = list(_rows(table, _column_widths(table, room, wrap_heads)))
    head = [row for row in rows if row.is_header]
    pages: list[list[PlannedRow]] = [[]]
    for place, row in enumerate(rows):
        page = pages[-1]
        may_break = len(page) > len(head) + 1 and page[-1].rules == [(1, table.width)] and place < len(rows) - 2
        if may_break and not row.is_header and sum(each.lines for each in page) + row.lines > lines:
            pages.append([replace(each, is_repeated=True) for each in head])
        pages[-1].append(row)
    return pages


def width_range(table: Tabular) -> tuple[float, float]:
    """In ems: with every cell wrapped as far as it can be, and with none wrapped."""
    least, most = _extents(table, wrap_heads=False)
    return sum(least) + _COLUMN_GAP * table.width, sum(most) + _COLUMN_GAP * table.width


def _extents(table: Tabular, wrap_heads: bool) -> tuple[list[float], list[float]]:
    least, most = [1.0] * table.width, [1.0] * table.width
    for cell in table.cells:
        word, whole = (extent / cell.column_span for extent in _extent(cell))
        is_wrapped = cell.column_span > 1 or (wrap_heads and cell.is_header)
        for column in range(cell.column, cell.column + cell.column_span):
            least[column] = max(least[column], word)
            most[column] = max(most[column], word if is_wrapped else max(word, whole))
    return least, most


def _extent(cell: TabularCell) -> tuple[float, float]:
    """Of its longest word and of all its text."""
    text = _rough_text(cell.text)
    longest = max(map(len, text.split()), default=0)
    return longest * _WIDE_LETTER + cell.is_indented, len(text) * _LETTER + cell.is_indented


def _rough_text(text: Text) -> str:
    others = [piece for piece in text.pieces if isinstance(piece, Math | Cite | CrossReference)]
    lengths = (len(piece.latex) // 2 + 1 if isinstance(piece, Math) else _CITATION_LENGTH for piece in others)
    return " ".join([text.plain(), *("x" * length for length in lengths)])


def _column_widths(table: Tabular, room: float, wrap_heads: bool) -> list[float]:
    """As a browser shares out the width: each column gives up the same share of what it could."""
    least, most = _extents(table, wrap_heads)
    spare, wanted = room - _COLUMN_GAP * table.width - sum(least), sum(most) - sum(least)
    # A table that is too wide is shrunk, which is better than prose of one word on each line.
    share = min(max(spare / wanted, 0.12), 1) if wanted else 1
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def _rows(table: Tabular, widths: list[float]) -> Iterator[PlannedRow]:
    covering: dict[int, dict[int, TabularCell]] = defaultdict(dict)
    for cell in table.cells:
        for row in range(cell.row, cell.row + cell.row_span):
            covering[row] |= dict.fromkeys(range(cell.column, cell.column + cell.column_span), cell)
    for row in range(table.height):
        cells, slots, lines, column = covering[row], [], 1, 0
        while column < len(widths):
            cell = cells.get(column) or TabularCell(row, column, Text())
            width = sum(widths[column : column + cell.column_span]) + _COLUMN_GAP * (cell.column_span - 1)
            needed = _extent(cell)[1] / width if cell.row == row else 0
            own = cell if cell.row == row and column in cells else None
            slots.append(Slot(own, column, cell.column_span, round(width, 1) if needed > 1 else None))
            lines, column = max(lines, math.ceil(needed)), column + cell.column_span
        crossed = {at for at, cell in cells.items() if cell.row + cell.row_span > row + 1}
        stretches = [
            list(run) for is_crossed, run in groupby(range(len(widths)), crossed.__contains__) if not is_crossed
        ]
        is_header = bool(cells) and all(cell.is_header for cell in cells.values())
        yield PlannedRow(slots, [(run[0] + 1, run[-1] + 1) for run in stretches], lines, is_header)
