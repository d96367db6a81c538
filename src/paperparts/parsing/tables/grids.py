"""From the model's chances to a grid of cells."""

from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints, split_by_group
from paperparts.parsing.tables.weights import SlotChances

_LEAST_DOUBT = 1e-4
_SHARED_CUT = 0.65  # the summed chance of two unsure cuts side by side, from which one is kept


class FoundCell(NamedTuple):
    row: int
    column: int
    row_span: int
    column_span: int
    is_header: bool
    words: Ints  # their places in the table's content


def grid_cells(lines: Ints, columns: Ints, words: Ints, chances: SlotChances) -> tuple[list[FoundCell], float]:
    """The cells that hold words, row by row; and the doubt, which is about the share of them expected to be wrong.

    `lines` and `columns` give the slot of each of the words. Every cut is taken to part two columns.
    """
    count = int(lines.max()) + 1
    starts = np.flatnonzero(np.append(True, chances.starts_row[1:count] > 0.5))
    heights = np.diff(starts, append=count)
    joins_left = np.add.reduceat(chances.joins_left[:count], starts) / heights[:, None]
    joins_above = chances.joins_above[starts]
    is_header = np.add.reduceat(chances.is_header[:count], starts) > heights / 2
    header_rows = int(np.argmin(is_header))  # a table of nothing but heads has none

    owners, places = _rectangles(joins_left, joins_above)
    owner = owners[np.repeat(np.arange(len(starts)), heights)[lines], columns]
    groups = split_by_group(owner)
    filled = np.array(places)[np.unique(owner)]
    # Rows and columns in which no cell starts are closed up.
    down, across = (np.searchsorted(np.unique(filled[:, axis]), filled[:, axis::2]).tolist() for axis in (0, 1))
    cells = [
        FoundCell(row, column, end_row - row, end_column - column, top < header_rows, words[own])
        for (row, end_row), (column, end_column), top, own in zip(
            down, across, filled[:, 0].tolist(), groups, strict=True
        )
    ]
    doubt = _doubt(chances.starts_row[1:count]) / len(starts)
    doubt += (_doubt(joins_left[:, 1:]) + _doubt(joins_above[1:])) / (2 * len(cells))
    return cells, doubt + _LEAST_DOUBT


def chosen_cuts(chances: Floats) -> tuple[Ints, float]:
    """Those that part columns, and the doubt of that. Where a gutter has two cuts, its chance may be shared by them."""
    beside = np.pad(np.where(chances > 0.5, 0, chances), 1)
    before, after = beside[:-2], beside[2:]
    is_peak = (chances > before) & (chances >= after) & (chances + np.maximum(before, after) > _SHARED_CUT)
    chosen = np.flatnonzero((chances > 0.5) | is_peak)
    return chosen, _doubt(chances) / (len(chosen) + 1)


def _doubt(chances: Floats) -> float:
    """How many of these choices are expected to be wrong."""
    return float(np.minimum(chances, 1 - chances).sum())


def _rectangles(joins_left: Floats, joins_above: Floats) -> tuple[Ints, list[tuple[int, int, int, int]]]:
    """The cell that owns each place, and each cell's first row and column and the ends of both."""
    height, width = joins_left.shape
    owners, places = [[-1] * width for _ in range(height)], list[tuple[int, int, int, int]]()
    left, above = (joins_left > 0.5).tolist(), joins_above.tolist()
    for row, column in np.ndindex(height, width):
        if owners[row][column] < 0:
            end_row, end_column = row + 1, column + 1
            while end_column < width and left[row][end_column] and owners[row][end_column] < 0:
                end_column += 1
            while end_row < height and 2 * sum(above[end_row][column:end_column]) > end_column - column:
                end_row += 1
            for covered in owners[row:end_row]:
                covered[column:end_column] = [len(places)] * (end_column - column)
            places.append((row, column, end_row, end_column))
    return np.array(owners), places
