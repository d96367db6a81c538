"""What the parser asks of a table model, and the one that is shipped."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from paperparts.core.arrays import Ints, Mask
from paperparts.parsing.tables.content import TableContent
from paperparts.parsing.tables.grids import FoundCell, chosen_cuts, grid_cells
from paperparts.parsing.tables.slots import TextLines
from paperparts.parsing.tables.weights import SlotChances, SlotWeights

_SHIPPED = Path(__file__).parent / "tables.onnx"
_SURELY_APART = 0.8  # two tables left as one lose less than one that is cut in two
_SURELY_A_NOTE = 0.7
_FEWEST_LINES = 2  # of a table that is parted from another
_MOST_PARTINGS = 4  # one within another


class FoundTable(NamedTuple):
    """Each word of the content is in one cell, or in the notes, of one table."""

    cells: list[FoundCell]  # row by row
    notes: Ints  # the words of the notes under it, where its box took them in
    confidence: float  # the chance that its cells are right


class TableModel(Protocol):
    def tables(self, content: TableContent) -> list[FoundTable]:
        """The tables in content that has words, in reading order. Mostly there is one."""


class SlotModel:
    """It looks at a table twice: with every possible cut to find the columns, and then with those alone."""

    def __init__(self, weights: Path) -> None:
        self._weights = SlotWeights(weights)

    def tables(self, content: TableContent) -> list[FoundTable]:
        return self._tables(content, np.arange(len(content.texts)), _MOST_PARTINGS)

    def _tables(self, content: TableContent, words: Ints, partings: int) -> list[FoundTable]:
        lines = TextLines(content.take(words))
        cuts = lines.possible_cuts()
        chances, words = self._weights.chances(lines, cuts), words[lines.order]
        if partings and (is_second := _second_table(lines, lines.columns_at(cuts), chances)).any():
            parts = (words[~is_second], words[is_second])
            return [table for part in parts for table in self._tables(content, part, partings - 1)]
        chosen, column_doubt = chosen_cuts(chances.starts_column[1:])
        if len(chosen) < len(cuts):
            cuts = cuts[chosen]
            chances = self._weights.chances(lines, cuts)

        foot = lines.count - int(np.argmin(chances.is_note[::-1] > _SURELY_A_NOTE))
        is_note = lines.line >= foot
        cells, doubt = grid_cells(lines.line[~is_note], lines.columns_at(cuts)[~is_note], words[~is_note], chances)
        slope, intercept = self._weights.calibration
        logit = slope * math.log(doubt + column_doubt) + intercept
        return [FoundTable(cells, words[is_note], 1 / (1 + math.exp(-logit)))]


def _second_table(lines: TextLines, columns: Ints, chances: SlotChances) -> Mask:
    """The words of a table that lies under or beside another."""
    for places, starts in ((lines.line, chances.starts_lower_table), (columns, chances.starts_right_table)):
        start = int(starts.argmax())
        if starts[start] > _SURELY_APART and _FEWEST_LINES <= start <= len(starts) - _FEWEST_LINES:
            return places >= start
    return np.zeros(len(columns), bool)


@cache
def load_table_model(weights: Path | str | None = None) -> TableModel:
    """From a file that `train tables` wrote; by default, the shipped one."""
    return SlotModel(Path(weights or _SHIPPED))
