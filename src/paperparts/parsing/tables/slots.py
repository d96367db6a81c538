"""A table cut finer than its cells: into lines of text, and at each place where two columns might part.

The model sees the slots of that grid, and says which of the cuts are real. Distances are in ems.
"""

from bisect import bisect

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask, changes, order_within, previous
from paperparts.parsing.tables.content import TableContent
from paperparts.parsing.tables.word_kinds import word_kinds

_SAME_LINE = 0.33  # between baselines; a cell that is centred beside two lines is further from both
_SPACE = 0.42  # between the ink of two words; a wider gap may be a gutter
X_HEIGHT = 0.3  # from a baseline up to the middle of its text
_MOST_CUTS = 120
_MOST_SLOTS = 60_000  # which bounds the model's time and memory


class TextLines:
    """A table's words, line by line and from left to right. A phrase is a run of them that only spaces part."""

    def __init__(self, content: TableContent) -> None:
        self.em = em = content.em
        lines = _line_numbers(content.baselines / em)
        self.order = order_within(lines, content.boxes[:, 0] + content.boxes[:, 2])  # the place of each in `content`
        self.content = content.take(self.order)
        self.line: Ints = lines[self.order]
        self.count = int(self.line[-1]) + 1
        self.baselines: Floats = np.bincount(self.line, self.content.baselines) / np.bincount(self.line) / em
        self.left, self.top, self.right, self.bottom = self.content.boxes.T / em
        rules, self.shades = content.rules / em, content.shades / em
        is_level = rules[:, 2] - rules[:, 0] > rules[:, 3] - rules[:, 1]
        self.level_rules, self.vertical_rules = rules[is_level], rules[~is_level]
        self.kinds = word_kinds(self.content.texts)
        self.gaps: Floats = np.where(changes(self.line), np.inf, self.left - previous(self.right))  # before each word
        self.opens_phrase: Mask = (self.gaps > _SPACE) | self._follow_rules()
        starts = np.flatnonzero(self.opens_phrase)
        self.phrase: Ints = np.cumsum(self.opens_phrase) - 1
        self.phrase_left: Floats = np.minimum.reduceat(self.left, starts)
        self.phrase_right: Floats = np.maximum.reduceat(self.right, starts)

    def columns_at(self, cuts: Floats) -> Ints:
        """For each word, how many of the cuts are to its left."""
        columns: Ints = np.searchsorted(cuts, (self.left + self.right) / 2)
        return columns

    def crossings(self, cuts: Floats) -> Ints:
        """How many phrases run over each cut."""
        return np.searchsorted(np.sort(self.phrase_left), cuts) - np.searchsorted(np.sort(self.phrase_right), cuts)

    def possible_cuts(self) -> Floats:
        """Where fewer phrases lie than just beside, with a whole phrase between any two. Each gutter has one."""
        edges = np.concatenate([self.phrase_left, self.phrase_right])
        order = np.argsort(edges, kind="stable")
        edges, is_end = edges[order], order >= len(self.phrase_left)
        dips = np.flatnonzero(is_end[:-1] & ~is_end[1:])
        cuts, widths = (edges[dips] + edges[dips + 1]) / 2, edges[dips + 1] - edges[dips]

        # The `reach` of a cut is where the first phrase that is wholly to its right ends.
        by_left = np.argsort(self.phrase_left)
        soonest_end = np.minimum.accumulate(self.phrase_right[by_left][::-1])[::-1]
        reach = soonest_end[np.searchsorted(self.phrase_left[by_left], cuts).clip(max=len(by_left) - 1)].tolist()
        places, most = cuts.tolist(), min(_MOST_CUTS, _MOST_SLOTS // self.count)
        kept: list[int] = []
        for cut in np.lexsort((-widths, self.crossings(cuts))).tolist():
            at = bisect(kept, cut)
            is_near_left = at > 0 and reach[kept[at - 1]] > places[cut]
            is_near_right = at < len(kept) and reach[cut] > places[kept[at]]
            if len(kept) < most and not is_near_left and not is_near_right:
                kept.insert(at, cut)
        return cuts[kept]

    def _follow_rules(self) -> Mask:
        """Whether a vertical rule passes between each word and the one before."""
        follows = np.zeros(len(self.line), bool)
        if len(self.vertical_rules):
            rules = self.vertical_rules[np.argsort(self.vertical_rules[:, 0])]
            first, end = np.searchsorted(rules[:, 0], [previous(self.right), self.left])
            for word in np.flatnonzero((end > first) & (self.gaps <= _SPACE)).tolist():
                y, between = self.baselines[self.line[word]] - X_HEIGHT, rules[first[word] : end[word]]
                follows[word] = ((between[:, 1] < y) & (y < between[:, 3])).any()
        return follows


def _line_numbers(baselines: Floats) -> Ints:
    levels, level = np.unique(baselines.round(2), return_inverse=True)
    numbers, number, anchor = [], -1, -np.inf
    for y in levels.tolist():
        if y - anchor > _SAME_LINE:
            number, anchor = number + 1, y
        numbers.append(number)
    return np.array(numbers)[level]
