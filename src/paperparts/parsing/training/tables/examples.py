"""Set tables at random, and label their slots."""

import random
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints
from paperparts.parsing.tables.content import TableContent
from paperparts.parsing.tables.features import slot_features
from paperparts.parsing.tables.slots import TextLines
from paperparts.parsing.training.tables.invented import Phrases, invented_table
from paperparts.parsing.training.tables.looks import RAISED, TableLook
from paperparts.parsing.training.tables.manuscripts import Entry, Manuscript, excerpt
from paperparts.parsing.training.tables.typesetting import set_table
from paperparts.parsing.training.tables.untidiness import SetTable

UNKNOWN = -1  # a label that is not learned from

# Shares of the examples.
_INVENTED = 0.3
_WITH_NOTE = 0.07
_NEIGHBOURS = 0.04
_ALL_CUTS = 0.4  # the others have the true cuts, as the model's second look at a table has
_MOST_WORDS = 320


class TableExample(NamedTuple):
    """The labels are those of `SlotChances`."""

    features: Floats
    slots: Ints
    lines: Ints
    cuts: Ints


class Compositor:
    """Sets the manuscripts, and invented tables among them."""

    def __init__(self, tables: list[Manuscript]) -> None:
        self._tables, self._phrases = tables, Phrases(tables)
        self._ends = list(accumulate(map(_interest, tables)))

    def table(self, dice: random.Random, look: TableLook | None = None, most_rows: int = 0) -> SetTable:
        (table,) = dice.choices(self._tables, cum_weights=self._ends)
        table = invented_table(self._phrases, dice) if dice.random() < _INVENTED else table
        table = excerpt(table, most_rows or dice.choice((4, 6, 8, 10, 12, 16, 22, 36)), _MOST_WORDS, dice)
        if not most_rows and dice.random() < _WITH_NOTE:
            height, width = max(each.end_row for each in table), max(each.end_column for each in table)
            notes = [self._note(dice) for _ in range(dice.choice((1, 1, 2, 3)))]
            table = [*table, Entry(height, 0, notes, 1, width, is_note=True)]
        return set_table(table, look or TableLook(dice), dice)

    def example(self, dice: random.Random) -> TableExample:
        while True:
            if dice.random() < _NEIGHBOURS:
                look = TableLook(dice)
                count = dice.choice((2, 2, 2, 3))
                return _neighbours([self.table(dice, look, dice.randint(3, 9)).content for _ in range(count)], dice)
            if example := _labelled(self.table(dice), dice):
                return example

    def _note(self, dice: random.Random) -> list[tuple[str, int]]:
        opening = dice.choice(("Note:", "Notes.", "Source:", "Abbreviations:", "*", "†", "a", "Data", "Values"))
        opening *= dice.random() < 0.7
        words = [word for _ in range(dice.randint(1, 3)) for word, _ in dice.choice(self._phrases.prose)[0][:25]]
        words[-1] = words[-1].rstrip(".") + "." * (dice.random() < 0.85)
        return [(word, RAISED * (word == "a" and not at)) for at, word in enumerate(opening.split() + words)]


def _interest(table: Manuscript) -> float:
    """A plain table of numbers is soon learned, so one with long cells or spans is set more often."""
    long_cells = sum(sum(map(len, entry.paragraphs)) > 7 for entry in table if not entry.is_header)
    return 1 + min(long_cells / 4, 1.2) + 0.5 * any(entry.row_span * entry.column_span > 1 for entry in table)


def _labelled(table: SetTable, dice: random.Random) -> TableExample | None:
    """None if a gutter is too narrow to be among the possible cuts."""
    lines = TextLines(table.content)
    owners = table.owners[lines.order]
    places = np.array([(each.row, each.column, each.end_row, each.end_column) for each in table.entries])
    cuts = lines.possible_cuts()
    columns = _columns(lines, cuts, places[owners, 1], places[owners, 3])
    if columns is None:
        return None
    is_true = columns[1:] > columns[:-1]
    if dice.random() > _ALL_CUTS:
        kept = is_true | np.array([dice.random() < 0.04 for _ in cuts], bool)
        cuts, columns, is_true = cuts[kept], columns[np.append(True, kept)], is_true[kept]

    # A row starts at the first line that shows a cell which starts in it.
    rows = np.maximum.accumulate(
        np.maximum.reduceat(places[owners, 0], np.searchsorted(lines.line, range(lines.count)))
    )
    grid = np.full(places[:, 2:].max(axis=0), -1)
    for number, (top, left, bottom, right) in enumerate(places.tolist()):
        grid[top:bottom, left:right] = number
    grid, starts_row = grid[rows][:, columns], rows[1:] > rows[:-1]
    slots = np.full((*grid.shape, 2), UNKNOWN, np.int8)
    slots[:, 1:, 0] = np.where(is_true, (grid[:, 1:] == grid[:, :-1]) & (grid[:, 1:] >= 0), UNKNOWN)
    slots[1:, :, 1] = np.where(starts_row[:, None], (grid[1:] == grid[:-1]) & (grid[1:] >= 0), UNKNOWN)

    head = max((entry.end_row for entry in table.entries if entry.is_header), default=0)
    foot = min((entry.row for entry in table.entries if entry.is_note), default=rows[-1] + 1)
    by_line = np.stack([np.append(UNKNOWN, starts_row), rows < head, rows >= foot, np.zeros(len(rows))], axis=1)
    opening = (entry.paragraphs[0][0][0] for entry in table.entries if entry.row == 0)
    if not head and not any(word[0].isdigit() for word in opening):  # some sources do not mark their header
        by_line[rows <= 1, 1] = UNKNOWN
    by_cut = np.stack([np.append(UNKNOWN, is_true), np.zeros(len(columns))], axis=1)
    return TableExample(
        slot_features(lines, cuts).astype(np.float16), slots, by_line.astype(np.int8), by_cut.astype(np.int8)
    )


def _columns(lines: TextLines, cuts: Floats, starts: Ints, ends: Ints) -> Ints | None:
    """The true column after each cut, with that before the first. Of the cuts in a gutter, the clearest is its own."""
    columns, crossings = np.zeros(len(cuts) + 1, int), lines.crossings(cuts)
    middles = (lines.left + lines.right) / 2
    for column in range(1, int(starts.max()) + 1):
        before, after = middles[ends <= column], middles[starts >= column]
        if len(before):
            within = np.flatnonzero((cuts > before.max()) & (cuts < after.min()))[::-1]
            if not len(within):
                return None
            columns[within[crossings[within].argmin()] + 1 :] = column
    return columns


def _neighbours(tables: list[TableContent], dice: random.Random) -> TableExample:
    """Several tables in one box, of which only the places where they part are learned."""
    axis, share, gap = int(dice.random() < 0.6), dice.choice((0, 0, 0.5)), dice.uniform(2.2, 6)
    placed, end = [], 0.0
    for table in tables:
        shift = np.zeros(4)
        shift[axis::2] = end - table.boxes[:, axis].min()
        shift[1 - axis :: 2] = -share * table.boxes[:, 3 - axis].max()
        boxes, rules, shades = table.boxes + shift, table.rules + shift, table.shades + shift
        placed.append(table._replace(boxes=boxes, baselines=table.baselines + shift[1], rules=rules, shades=shades))
        end = boxes[:, 2 + axis].max() + gap
    texts, *arrays = map(np.concatenate, zip(*placed, strict=True))
    lines = TextLines(TableContent(texts.tolist(), *arrays))
    cuts = lines.possible_cuts()
    by_line, by_cut = np.full((lines.count, 4), UNKNOWN, np.int8), np.full((len(cuts) + 1, 2), UNKNOWN, np.int8)
    by_line[:, 3] = by_cut[:, 1] = 0
    for start in np.cumsum([len(table.texts) for table in tables[:-1]]):
        is_later = lines.order >= start
        if axis:
            by_line[lines.line[is_later].min(), 3] = 1
        else:
            by_cut[lines.columns_at(cuts)[is_later].min(), 1] = 1
    slots = np.full((lines.count, len(cuts) + 1, 2), UNKNOWN, np.int8)
    return TableExample(slot_features(lines, cuts).astype(np.float16), slots, by_line, by_cut)
