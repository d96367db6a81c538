"""Part the columns of a reference list, where the layout model has put one box around several."""

import numpy as np

from paperparts.core.arrays import changes
from paperparts.core.geometry import Box
from paperparts.core.page import Line
from paperparts.parsing.drafts import Row, rows_of

_NARROWEST = 10  # ems; the numbers or keys before the entries are no column
_GUTTER = 0.6  # ems, at least
_FEWEST_ROWS = 8  # that a gutter runs through, and that have several lines


def in_columns(rows: list[Row]) -> list[list[Row]]:
    """`rows` are on one page. A gutter is a strip that no word touches."""
    if sum(len(row.lines) > 1 for row in rows) < _FEWEST_ROWS:
        return [rows]
    lines = [line for row in rows for line in row.lines]
    gutters = _gutters(lines, rows[0].size)
    if not any(sum(row.box.x0 < x < row.box.x1 for row in rows) >= _FEWEST_ROWS for x in gutters):
        return [rows]
    columns: list[list[Line]] = [[] for _ in range(len(gutters) + 1)]
    for line in lines:
        own = np.searchsorted(gutters, line.word_boxes[:, 0])
        firsts = np.flatnonzero(changes(own))
        for first, part in zip(firsts, line.cut_before(firsts[1:].tolist()), strict=True):
            columns[own[first]].append(part)
    return [rows_of(column, rows[0].page, Box.around(line.box for line in column)) for column in columns]


def _gutters(lines: list[Line], em: float) -> list[float]:
    words = np.concatenate([line.word_boxes for line in lines])
    order = np.argsort(words[:, 0])
    starts, ends = words[order, 0], np.maximum.accumulate(words[order, 2])
    gutters, left = [], starts[0]
    for at in np.flatnonzero(starts[1:] > ends[:-1] + _GUTTER * em):
        if min(ends[at] - left, ends[-1] - starts[at + 1]) > _NARROWEST * em:
            gutters.append(float(ends[at] + starts[at + 1]) / 2)
            left = starts[at + 1]
    return gutters
