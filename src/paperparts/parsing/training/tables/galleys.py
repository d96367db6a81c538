"""A cell's text, styled and measured but not yet in its place. Distances are in ems."""

import math
import random
from itertools import groupby

from paperparts.parsing.training.tables.looks import BOLD, ITALIC, TableLook
from paperparts.parsing.training.tables.manuscripts import Entry, Manuscript
from paperparts.parsing.training.tables.wrapping import wrapped

_TURNED_ROOM = 9
_MOST_TURNED_WORDS = 4  # of a label beside several rows


class Galley:
    def __init__(self, entry: Entry, look: TableLook) -> None:
        self.entry, self._look = entry, look
        self.size = look.head_size if entry.is_header else min(look.head_size, 1) if entry.is_note else 1
        self.indent = look.indent * entry.is_indented
        if entry.is_header:
            self.is_turned = look.turns_heads and entry.column > 0 and entry.column_span == 1
        else:
            is_short = len(entry.paragraphs[0]) <= _MOST_TURNED_WORDS
            self.is_turned = look.turns_stubs and entry.column == 0 and entry.row_span > 2 and is_short
        self.lines = wrapped(entry.paragraphs, _TURNED_ROOM if self.is_turned else math.inf, look)
        self.natural_width = self.lines[-1].y + 1 if self.is_turned else (self._length + self.indent) * self.size
        self.align = "left"

    @property
    def height(self) -> float:
        return self._length if self.is_turned else (self.lines[-1].y + self._look.leading) * self.size

    @property
    def _length(self) -> float:
        return max(line.words[-1].right for line in self.lines)

    def wrap(self, room: float) -> None:
        if self.natural_width > room + 0.01 and not self.is_turned:
            hangs = self.align == "left" and not self.entry.is_header
            self.lines = wrapped(self.entry.paragraphs, (room - self.indent) / self.size, self._look, hangs)


def galleys_of(table: Manuscript, look: TableLook, dice: random.Random) -> list[Galley]:
    """With the styles and indents that a journal adds to its source."""
    galleys, in_group, title_style = [], False, dice.choice((0, 0, 0, BOLD, ITALIC))
    for _, run in groupby(table, lambda entry: entry.row):
        row = list(run)
        is_title = len(row) == 1 and row[0].column == 0 and not row[0].is_header
        for entry in row:
            is_stub = entry.column == 0 and not entry.is_header
            style = look.head_style if entry.is_header else title_style if is_title else look.stub_style * is_stub
            if style and not entry.is_note:
                entry = entry._replace(paragraphs=[[(w, own | style) for w, own in each] for each in entry.paragraphs])
            if is_stub and in_group and not is_title and look.indents_groups:
                entry = entry._replace(is_indented=True)
            galleys.append(Galley(entry, look))
        in_group |= is_title
    return galleys
