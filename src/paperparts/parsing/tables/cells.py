"""A table's cells with their text, over all its parts."""

from itertools import groupby, takewhile
from operator import attrgetter, eq
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from paperparts.core.arrays import Floats, group_medians
from paperparts.core.document import Cell
from paperparts.core.geometry import Box
from paperparts.parsing.tables.models import FoundTable
from paperparts.parsing.tables.printed import PrintedTable
from paperparts.parsing.text.joiner import Joiner


class Part(NamedTuple):
    """What one page has of a table, or one of several tables under one caption."""

    printed: PrintedTable
    found: FoundTable


def cells_of(parts: list[Part], joiner: Joiner) -> list[Cell]:
    """The parts stand one under the other. A later one loses its first rows where they repeat the header."""
    cells = _with_text(parts[0], joiner) if parts else []
    header, height = _row_texts([cell for cell in cells if cell.is_header or cell.row == 0]), _height(cells)
    for part in parts[1:]:
        own = _with_text(part, joiner)
        repeated = len(list(takewhile(bool, map(eq, _row_texts(own), header))))
        starts = _columns_in(parts[0], part)
        for cell in own:
            if cell.row >= repeated:
                column, last = starts[cell.column], starts[cell.column + cell.column_span - 1]
                row, span = cell.row + height - repeated, last + 1 - column
                cells.append(replace(cell, row=row, column=column, column_span=span, is_header=False))
        height += _height(own) - repeated
    return cells


def _with_text(part: Part, joiner: Joiner) -> list[Cell]:
    cells = []
    for row, column, row_span, column_span, is_header, words in part.found.cells:
        rows = part.printed.rows(words)
        text, spans, _ = joiner.join(rows)
        box = rows[0].box if len(rows) == 1 else Box.around(each.box for each in rows)
        cells.append(
            Cell(
                row=row,
                column=column,
                row_span=row_span,
                column_span=column_span,
                is_header=is_header,
                text=text,
                spans=spans,
                page=part.printed.number,
                box=part.printed.page.to_displayed(box),
            )
        )
    return cells


def _height(cells: list[Cell]) -> int:
    return max((cell.row + cell.row_span for cell in cells), default=0)


def _row_texts(cells: list[Cell]) -> list[str]:
    """Without spaces and hyphens, which depend on where lines break."""
    rows = groupby(cells, key=attrgetter("row"))
    return ["".join(cell.text for cell in row).replace(" ", "").replace("-", "") for _, row in rows]


def _columns_in(first: Part, later: Part) -> list[int]:
    """The column of the first part for each of a later one, on whose page some may be empty."""
    theirs, own = _column_starts(first), _column_starts(later)
    nearest = np.abs(own[:, None] - theirs).argmin(axis=1)
    lacks_some = len(own) < len(theirs) and later.printed is not first.printed and (np.diff(nearest) > 0).all()
    return list(nearest.tolist() if lacks_some else range(len(own)))


def _column_starts(part: Part) -> Floats:
    """From the table's left, since facing pages have different margins."""
    cells, boxes = part.found.cells, part.printed.content.boxes
    lefts = boxes[[cell.words[0] for cell in cells], 0]
    return group_medians(np.array([cell.column for cell in cells]), lefts) - part.printed.box.x0
