"""The rules and shades of a table that is being set. Distances are in ems."""

import random
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.parsing.training.tables.looks import TableLook
from paperparts.parsing.training.tables.manuscripts import Manuscript

_THICKNESS = 0.05
_DASHES = 0.6  # from one to the next


class Frame(NamedTuple):
    """The room for text in each column and in each row."""

    lefts: list[float]
    rights: list[float]
    tops: list[float]
    bottoms: list[float]

    def borders(self, look: TableLook) -> tuple[list[float], list[float]]:
        """The x of those between columns and the y of those between rows, with the outer ones."""
        across, down = look.gutter / 2, (look.row_gap + look.rule_gap) / 2
        xs = [(right + left) / 2 for right, left in zip(self.rights, self.lefts[1:], strict=False)]
        ys = [(bottom + top) / 2 for bottom, top in zip(self.bottoms, self.tops[1:], strict=False)]
        return [-across, *xs, self.rights[-1] + across], [self.tops[0] - down, *ys, self.bottoms[-1] + down]


def ruled_rows(table: Manuscript, look: TableLook) -> tuple[set[int], set[int]]:
    """The rows with a rule above them, and those that start a group."""
    height, body = max(entry.end_row for entry in table), [entry for entry in table if not entry.is_header]
    head = min((entry.row for entry in body), default=0)
    counts, stubs = Counter(entry.row for entry in body), [entry for entry in body if entry.column == 0]
    titles = {entry.row for entry in stubs if counts[entry.row] == 1}
    groups = titles or ({entry.row for entry in stubs} if len(stubs) < 0.75 * (height - head) else set())
    end = min((entry.row for entry in body if entry.is_note), default=height)
    ruled = {0, end} | ({head} if look.rules_head else set()) | (groups if look.rules_groups else set())
    if look.rules_groups and not groups and len(table) % 3:  # as between the methods compared and one's own
        ruled |= {row for row in range(head, height) if hash((row, len(table))) % (3 + height % 3) == 0}
    return {"grid": set(range(end + 1)), "rows": set(range(end + 1)), "none": set()}.get(look.rules, ruled), groups


def drawn_rules(table: Manuscript, frame: Frame, look: TableLook, dice: random.Random) -> Floats:
    (xs, ys), (ruled, _) = frame.borders(look), ruled_rows(table, look)
    level, upright = np.zeros((len(ys), len(xs) - 1), bool), np.zeros((len(ys) - 1, len(xs)), bool)
    level[[row for row in ruled if row or dice.random() < 0.85]] = True
    if look.rules == "grid":
        upright[:, 1:-1], upright[:, [0, -1]] = True, dice.random() < 0.8
    elif look.rules == "columns":
        share = dice.choice((0, 0.3, 1))
        upright[:, [1, *(entry.column for entry in table if entry.is_header and entry.column_span > 1)]] = True
        upright[:, 1:-1] |= np.array([dice.random() < share for _ in xs[2:]], bool)
    rules = []
    for entry in table:
        level[entry.row + 1 : entry.end_row, entry.column : entry.end_column] = False
        upright[entry.row : entry.end_row, entry.column + 1 : entry.end_column] = False
        is_group_head = entry.is_header and entry.column_span > 1 and entry.end_row not in ruled
        if is_group_head and look.underlines_spans and look.rules != "none":
            left, right = xs[entry.column], xs[entry.end_column]
            if look.trim:
                left, right = (
                    each[at] for each, at in ((frame.lefts, entry.column), (frame.rights, entry.end_column - 1))
                )
                left, right = left - look.gutter / 2 + look.trim, right + look.gutter / 2 - look.trim
            rules.append((left, ys[entry.end_row], right, ys[entry.end_row] + _THICKNESS))
    for row, start, end in _runs(level):
        pieces = [(xs[start], xs[end])]
        if look.dash < 1 and 1 < row < len(ys) - 1:
            pieces = [(x, x + _DASHES * look.dash) for x in np.arange(xs[start], xs[end], _DASHES).tolist()]
        elif look.rule_break:
            pieces = [(left, right - look.rule_break) for left, right in pairwise(xs[start : end + 1])]
        rules += [(left, ys[row], right, ys[row] + _THICKNESS) for left, right in pieces]
    rules += [(xs[at], ys[start], xs[at] + _THICKNESS, ys[end]) for at, start, end in _runs(upright.T)]
    if dice.random() < 0.08:  # drawn twice, or doubled
        rules += [(x0, y0 + 0.1, x1, y1 + 0.1) for x0, y0, x1, y1 in rules if dice.random() < 0.7]
    return np.array([] if look.hides_rules else rules).reshape(-1, 4)


def drawn_shades(table: Manuscript, frame: Frame, look: TableLook) -> Floats:
    """Shades that touch are one, as they are to the reader."""
    xs, ys = frame.borders(look)
    head, rows = max((entry.end_row for entry in table if entry.is_header), default=0), np.arange(len(ys) - 1)
    shaded = (rows < head) & (look.shading != "none") | (look.shading == "all")
    if look.shading == "stripes":
        shaded |= (rows >= head) & ((rows - head) % 2 == (len(table) % 4 > 0))
    elif look.shading == "groups":
        shaded |= np.isin(rows, list(ruled_rows(table, look)[1])).cumsum() % 2 == 1
    shades = [(xs[0], ys[start], xs[-1], ys[end]) for _, start, end in _runs(shaded[None])]
    return np.array(shades if look.rules != "grid" else []).reshape(-1, 4)


def _runs(drawn: np.ndarray) -> list[tuple[int, int, int]]:
    """The row, the start and the end of each run of True."""
    rows, places = np.nonzero(np.diff(drawn, axis=1, prepend=False, append=False))
    return list(zip(rows[::2].tolist(), places[::2].tolist(), places[1::2].tolist(), strict=True))
