"""Describe each slot of a table to the model. Distances are in ems."""

from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask, changes
from paperparts.core.page import Style
from paperparts.parsing.tables.slots import X_HEIGHT, TextLines

VERSION = "1"  # of these features; weights that were trained on others are refused
_FAR = 60.0
_FINE = 0.08  # the smallest distance that is told from none
_UNDERLINE = 0.27  # below a baseline; a rule between rows is mostly lower
_LEAST_LEADING, _USUAL_LEADING = 0.85, 1.2
_CLOSEST = 40  # one in so many of the steps down a column is taken to be less than a table's leading
_RULED = 0.4  # of the columns, for a rule that parts two rows
_PROBE = 0.3  # the height at which a line is tried for vertical rules
_STYLES = np.array([Style.BOLD, Style.ITALIC, Style.MATH, Style.SUPERSCRIPT])

_Planes = list[Floats | Mask]  # each broadcasts to (lines, columns)


class _Slots(NamedTuple):
    """Those that hold words, in reading order."""

    first: Ints  # word
    last: Ints
    line: Ints
    column: Ints
    left: Floats
    right: Floats
    shape: tuple[int, int]

    def spread(self, *values: Floats | Ints | Mask) -> Floats:
        """(values, lines, columns), with 0 for empty slots."""
        planes = np.zeros((len(values), *self.shape))
        planes[:, self.line, self.column] = values
        return planes


def slot_features(lines: TextLines, cuts: Floats) -> Floats:
    """(lines, cuts + 1, features). The first two are kinds of word, and the others are numbers of about 1."""
    columns = lines.columns_at(cuts)
    first = np.flatnonzero(changes(lines.line) | changes(columns))
    last = np.append(first[1:], len(columns)) - 1
    left, right = np.minimum.reduceat(lines.left, first), np.maximum.reduceat(lines.right, first)
    slots = _Slots(first, last, lines.line[first], columns[first], left, right, (lines.count, len(cuts) + 1))
    extents = _column_extents(lines, slots, cuts)
    shares = [*_words(lines, slots), *_fill(lines, slots, cuts), *_level_rules(lines, extents)]
    shares += _vertical_rules(lines, extents)
    distances = [*_across(lines, slots, extents), *_down(lines, slots, extents)]
    planes = np.empty((len(shares) + len(distances), *slots.shape), np.float32)
    for number, plane in enumerate(shares + distances):
        planes[number] = plane
    planes[len(shares) :] = np.arcsinh(planes[len(shares) :].clip(-_FAR, _FAR) / _FINE) / 3
    return planes.transpose(1, 2, 0)


def _column_extents(lines: TextLines, slots: _Slots, cuts: Floats) -> Floats:
    """(columns, 2): from left to right of the phrases that lie wholly in each; or all its room, if none does."""
    room = np.concatenate([[lines.left.min()], cuts, [lines.right.max()]])
    start, end = np.searchsorted(cuts, [lines.phrase_left, lines.phrase_right])
    own = start == end
    left, right = room[1:].copy(), room[:-1].copy()
    np.minimum.at(left, start[own], lines.phrase_left[own])
    np.maximum.at(right, start[own], lines.phrase_right[own])
    return np.sort(np.stack([left, right], axis=1))


def _words(lines: TextLines, slots: _Slots) -> _Planes:
    content, first, last = lines.content, slots.first, slots.last
    characters, digits, letters, brackets = np.add.reduceat(lines.kinds[:, 2:], first).T
    planes = slots.spread(
        lines.kinds[first, 0],
        lines.kinds[last, 1],
        np.log1p(characters) / 2,
        np.log(last - first + 1),
        digits / characters,
        letters / characters,
        brackets.clip(-1, 1),
        (4 * np.log(content.sizes[first] / lines.em)).clip(-2, 2),
        content.are_turned[first],
        ~lines.opens_phrase[first],
        *(content.styles[first] & _STYLES[:, None] > 0),
        *(content.styles[last] & _STYLES[:2, None] > 0),
    )
    return list(planes)


def _fill(lines: TextLines, slots: _Slots, cuts: Floats) -> _Planes:
    """Which slots hold words or lie under them, and where the table ends."""
    (filled,) = slots.spread(np.ones(len(slots.first)))
    height, width = slots.shape
    starts, ends = np.searchsorted(cuts, [lines.left, lines.right])
    steps = np.zeros((height, width + 1))
    np.add.at(steps, (lines.line, starts + 1), 1)
    np.add.at(steps, (lines.line, ends + 1), -1)
    beside_turned = np.zeros(slots.shape)
    for word in np.flatnonzero(lines.content.are_turned).tolist():
        top, bottom = np.searchsorted(lines.baselines - X_HEIGHT, (lines.top[word], lines.bottom[word]))
        beside_turned[top:bottom, starts[word] : ends[word] + 1] = 1
    line, column, crossings = np.arange(height)[:, None], np.arange(width), np.append(0, lines.crossings(cuts))
    return [
        filled,
        steps.cumsum(axis=1)[:, :-1] > 0,  # a word lies over the cut at its left
        beside_turned,
        filled.sum(axis=0) / height,
        filled.sum(axis=1, keepdims=True) / width,
        np.log1p(crossings),
        3 * crossings / height,
        1 / (1 + line),
        1 / (height - line),
        1 / (1 + column),
        1 / (width - column),
    ]


def _across(lines: TextLines, slots: _Slots, extents: Floats) -> _Planes:
    """How the text lies within its column, and how it might span others."""
    start, end = extents.T
    own_start, own_end = start[slots.column], end[slots.column]
    inner_gaps = lines.gaps.copy()
    inner_gaps[slots.first] = 0
    phrase_middles = (lines.phrase_left + lines.phrase_right)[lines.phrase] / 2
    *planes, first_middle, last_middle = slots.spread(
        slots.right - slots.left,
        slots.left - own_start,
        own_end - slots.right,
        (slots.left + slots.right - own_start - own_end) / 2,
        np.minimum(lines.gaps[slots.first], _FAR),
        np.minimum(np.append(lines.gaps[1:], _FAR)[slots.last], _FAR),
        np.maximum.reduceat(inner_gaps, slots.first),
        phrase_middles[slots.first],
        phrase_middles[slots.last],
    )
    # A heading that is centred over several columns mirrors the start of the first onto the end of the last.
    line, filled = np.arange(lines.count)[:, None], planes[0] > 0
    before, after = (each.T for each in _nearest_filled(filled.T))
    middle_before, middle_after = last_middle[line, before], first_middle[line, after]
    mirrored = [
        np.where(before < 0, _FAR, _miss(2 * middle_before - end, start)),
        np.where(after < 0, _FAR, _miss(2 * middle_after - start, end)),
        np.where(before < 0, _FAR, start - middle_before),
        np.where(after < 0, _FAR, middle_after - end),
    ]
    return [*planes, *mirrored, end - start, np.append(_FAR, start[1:] - end[:-1])]


def _down(lines: TextLines, slots: _Slots, extents: Floats) -> _Planes:
    """How the text lies under that above it, as the rest of a wrapped cell would or would not."""
    first_word = lines.right[slots.first] - lines.left[slots.first]
    left, right, first_word = slots.spread(slots.left, slots.right, first_word)
    filled, column, y = right > left, np.arange(slots.shape[1]), lines.baselines
    above, below = _nearest_filled(filled)
    rise, drop = np.where(above < 0, _FAR, y[:, None] - y[above]), np.where(below < 0, _FAR, y[below] - y[:, None])
    follows = filled & (above >= 0)
    rises = np.sort(np.append(rise[follows & (rise > _LEAST_LEADING)], _FAR))
    leading, usual = rises[len(rises) // _CLOSEST], rises[(len(rises) - 1) // 2]
    left_above, right_above = left[above, column], right[above, column]
    pitches = np.concatenate([[_FAR], y[1:] - y[:-1], [_FAR]])[:, None]
    return [
        follows * (left - left_above),
        follows * (right - right_above),
        follows * (left + right - left_above - right_above) / 2,
        follows * (extents[:, 1] - right_above - first_word),  # had the first word fitted above, were it flush left
        follows * (extents[:, 1] - extents[:, 0] - right_above + left_above - first_word),
        rise - leading,
        rise - usual,
        drop - leading,
        rise - drop,
        pitches[:-1] - _USUAL_LEADING,
        pitches[:-1] - leading,
        pitches[1:] - leading,
        pitches[:-1] - pitches[1:],
        np.array(usual - leading),
        np.array(leading - _USUAL_LEADING),
    ]


def _nearest_filled(filled: Mask) -> tuple[Ints, Ints]:
    """For each slot, the line of the nearest filled one above it, and of that below it; or -1."""
    count = len(filled)
    line = np.arange(count)[:, None]
    above, below = np.full((2, *filled.shape), -1)
    above[1:] = np.maximum.accumulate(np.where(filled, line, -1))[:-1]
    below[:-1] = np.minimum.accumulate(np.where(filled, line, count)[::-1])[::-1][1:]
    return above, np.where(below == count, -1, below)


def _miss(places: Floats, edges: Floats) -> Floats:
    """From the nearest of the sorted edges."""
    misses: Floats = places - edges[np.searchsorted((edges[1:] + edges[:-1]) / 2, places)]
    return misses


def _level_rules(lines: TextLines, extents: Floats) -> _Planes:
    """How much of a slot's top and bottom is drawn: by rules, by underlines and by the edges of shades."""
    shades, level, y = lines.shades, lines.level_rules, lines.baselines
    # Strokes are (y, x0, x1). Each lies in a gap between two lines, and runs along gutters and columns by turns.
    strokes = np.concatenate([level[:, [1, 0, 2]], shades[:, [1, 0, 2]], shades[:, [3, 0, 2]]])
    gap = np.searchsorted(y - X_HEIGHT, strokes[:, 0])
    kind = np.where(np.arange(len(strokes)) >= len(level), 2, (gap > 0) & (strokes[:, 0] - y[gap - 1] < _UNDERLINE))
    edges = np.append(extents[0, 0] - 1, extents)
    lengths = np.maximum(edges[1:] - edges[:-1], 0.01)
    drawn = _drawn(kind, gap, strokes, (3, lines.count + 1), edges)
    columns, gutters = np.minimum(drawn[..., 1::2] / lengths[1::2], 2), drawn[..., ::2]
    breaks = np.tanh(4 * (columns[:2].sum(axis=0) * lengths[::2] - gutters[:2].sum(axis=0))).clip(min=0)
    across = columns.sum(axis=2, keepdims=True) / len(extents)
    planes: _Planes = [*columns[:, :-1], *columns[:, 1:], breaks[:-1], breaks[1:], *across[:, :-1], *across[:, 1:]]
    planes.append(np.array(2 * (across.sum(axis=0) > _RULED).sum() / len(y)))
    return planes


def _vertical_rules(lines: TextLines, extents: Floats) -> _Planes:
    """Whether its left and its right are drawn: by rules, and by the edges of shades."""
    shades, upright = lines.shades, lines.vertical_rules
    strokes = np.concatenate([upright[:, [0, 1, 3]], shades[:, [0, 1, 3]], shades[:, [2, 1, 3]]])
    gap = np.searchsorted(extents.sum(axis=1) / 2, strokes[:, 0])
    kind = (np.arange(len(strokes)) >= len(upright)).astype(int)
    edges = (lines.baselines[:, None] - X_HEIGHT + (-_PROBE / 2, _PROBE / 2)).ravel()
    sides = np.minimum(_drawn(kind, gap, strokes, (2, len(extents) + 1), edges)[..., ::2] / _PROBE, 1).swapaxes(1, 2)
    return [*sides[..., :-1], *sides[..., 1:], sides[0, :, :-1].mean(axis=0)]


def _drawn(kind: Ints, gap: Ints, strokes: Floats, shape: tuple[int, int], edges: Floats) -> Floats:
    """(kinds, gaps, edges - 1): the length of the strokes between each two edges, in time linear in their number."""
    ends, signs = strokes[:, 1:].ravel(), np.tile((1, -1), len(strokes))
    places = np.repeat(kind * shape[1] + gap, 2) * (len(edges) + 1) + np.searchsorted(edges, ends)
    size = shape[0] * shape[1] * (len(edges) + 1)
    open_strokes, their_starts = (
        np.bincount(places, weights, size).reshape(*shape, -1).cumsum(axis=2)[..., :-1]
        for weights in (signs, signs * ends)
    )
    so_far: Floats = open_strokes * edges - their_starts
    return so_far[..., 1:] - so_far[..., :-1]
