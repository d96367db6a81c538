"""Connected components to runs of letters, and those to strips: stretches of one row that may be text.

Distances are in heights of a component or of a run.
"""

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask, best_per_group, components, group_medians, split_by_group
from paperparts.core.geometry import centres, points_within, unions
from paperparts.reading.scans.ink import SCALE, window_of

_LETTER_HEIGHTS = (2 * SCALE, 48 * SCALE)  # pixels
_MARK = 0.55  # of the usual letter's height: a dot, a comma or a dash
_LETTER_GAP, _WIDEST_SPACE = 1.1, 2.0
_UNEQUAL = 2.4  # the ratio of heights from which two components are not of one row
_SAME_BASELINE = 0.2
_LONG = 6  # heights; such a run is certainly text, and shows its slope


def letter_runs(boxes: Floats) -> Ints:
    """Number the runs of letters that stand side by side. Any other component gets -1."""
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    sized = (height >= _LETTER_HEIGHTS[0]) & (height <= _LETTER_HEIGHTS[1]) & (width < 12 * height)
    run = np.full(len(boxes), -1)
    if sized.any():
        usual = np.median(height[sized])
        is_rule = (height > 3 * usual) & (width < 0.08 * height)
        letters = np.flatnonzero(sized & ~is_rule & (height >= min(_MARK * usual, 3 * SCALE)))
        run[letters] = components(len(letters), *_side_by_side(boxes[letters], _LETTER_GAP))
    return run


def long_slopes(boxes: Floats, run: Ints) -> tuple[Floats, Floats]:
    """The slope and the length of each long run."""
    boxes, run = boxes[run >= 0], run[run >= 0]
    if not len(run):
        return np.zeros(0), np.zeros(0)
    counts, around = np.bincount(run), unions(boxes, run)
    x, y = (each - (np.bincount(run, each) / counts)[run] for each in centres(boxes).T)
    lengths = around[:, 2] - around[:, 0]
    long = (lengths > _LONG * group_medians(run, boxes[:, 3] - boxes[:, 1])) & (counts > 5)
    return np.bincount(run, x * y)[long] / np.bincount(run, x * x)[long], lengths[long]


def strips_of(boxes: Floats, run: Ints, darkness: np.ndarray) -> Ints:
    """Number the strips: runs on one baseline, with their scripts and marks. Any other component gets -1."""
    run = _in_single_rows(boxes, run)
    strip, letters = run.copy(), run >= 0
    if not letters.any():
        return strip
    around = unions(boxes[letters], run[letters])
    baselines, heights = np.array([baseline_of(darkness, box) for box in around]), around[:, 3] - around[:, 1]
    left, right = _side_by_side(around, _WIDEST_SPACE)
    level = np.abs(baselines[left] - baselines[right]) < _SAME_BASELINE * np.maximum(heights[left], heights[right])
    is_marker = (around[:, 2] - around[:, 0] < 3.5 * heights) & ~np.isin(np.arange(len(around)), right[left != right])
    is_gutter = _start_columns(around)[right] & (around[right, 0] - around[left, 2] > 0.7 * heights[right])
    level &= is_marker[left] | ~is_gutter
    row = components(len(around), left[level], right[level])

    around = unions(around, row)
    script, host = _held(around, around, 0.45)
    sizes = around[:, 2:] - around[:, :2]
    fits = (sizes[script] < sizes[host, 1:] * (4, 0.85)).all(axis=1)
    strip[letters] = components(len(around), script[fits], host[fits])[row][run[letters]]
    letters = (strip := _in_single_rows(boxes, strip)) >= 0

    around, others = unions(boxes[letters], strip[letters]), np.flatnonzero(~letters)
    mark, host = _held(boxes[others], around, 0.9)
    fits = ((boxes[others, 2:] - boxes[others, :2])[mark] < (around[:, 3:] - around[:, 1:2])[host] * (1.7, 0.7)).all(1)
    strip[others[mark[fits]]] = host[fits]
    return strip


def baseline_of(darkness: np.ndarray, box: Floats, depth: float = 0.45) -> float:
    """Where the ink falls off most steeply, to a part of a pixel, within a share of the height from the bottom."""
    rows, columns = window_of(box)
    start = rows.stop - int((rows.stop - rows.start) * depth) - 1
    profile = np.append(darkness[start : rows.stop + 1, columns].sum(axis=1, dtype=float), (0, 0))
    fall = (profile[:-1] - profile[1:]).clip(0) + 1e-6
    near = np.arange(max((steepest := int(fall[:-1].argmax())) - 1, 0), steepest + 2)
    return float(start + 1 + near @ fall[near] / fall[near].sum())


def are_alone(strip: Ints, boxes: Floats) -> Mask:
    """The components in no strip, or in one too short to say that its text is level."""
    alone = strip < 0
    for members in split_by_group(strip):
        width, height = boxes[members, 2:].max(axis=0) - boxes[members, :2].min(axis=0)
        alone[members] |= width < 2.2 * height and len(members) < 4
    return alone


def _in_single_rows(boxes: Floats, group: Ints) -> Ints:
    """A descender that touches the row below joins two rows, and so does a subscript above a superscript."""
    group, inside = group.copy(), np.flatnonzero(group >= 0)
    for members in (inside[each] for each in split_by_group(group[inside]) if len(each) > 10):
        top, bottom = boxes[members, 1::2].T
        middle, typical = (top + bottom) / 2, np.median(bottom - top)
        if bottom.max() - top.min() < 2.7 * typical:
            continue
        rows, left = list[float](), np.sort(middle)
        while len(left) and (near := np.searchsorted(left, left + 0.6 * typical) - np.arange(len(left))).max() > 4:
            rows.append(left[near.argmax() + near.max() // 2])
            left = left[np.abs(left - rows[-1]) > 1.3 * typical]
        if len(rows) > 1:
            row = group.max() + 1 + np.abs(middle[:, None] - rows).argmin(axis=1)
            group[members] = np.where(bottom - top < 2.1 * typical, row, -1)
    group[group >= 0] = np.unique(group[group >= 0], return_inverse=True)[1]
    return group


def _start_columns(runs: Floats) -> Mask:
    """Whether several other runs start just above or below each one's start."""
    corners, reach = runs[:, :2], (runs[:, 3:] - runs[:, 1:2]) * (0.1, 6)
    return np.bincount(points_within(np.hstack([corners - reach, corners + reach]), corners)[0]) > 3


def _side_by_side(boxes: Floats, reach: float) -> tuple[Ints, Ints]:
    x0, y0, x1, y1 = boxes.T
    height = y1 - y0
    near = np.stack([x0, y0 - 0.3 * height, x1 + 1.6 * reach * height, y1 + 0.3 * height], axis=1)
    left, right = points_within(near, np.stack([x0, (y0 + y1) / 2], axis=1))
    lower, higher = np.minimum(height[left], height[right]), np.maximum(height[left], height[right])
    shared = np.minimum(y1[left], y1[right]) - np.maximum(y0[left], y0[right])
    fits = (shared > 0.6 * lower) & (higher < _UNEQUAL * lower) & (x0[right] - x1[left] < reach * higher)
    return left[fits], right[fits]


def _held(small: Floats, strips: Floats, reach: float) -> tuple[Ints, Ints]:
    """Each of the small boxes that lies at a higher strip, with the nearest of those."""
    margins = (strips[:, 3:] - strips[:, 1:2]) * (-reach, -0.22, reach, 0.22)
    ends = np.stack([small[:, ::2].ravel(), centres(small)[:, 1].repeat(2)], axis=1)
    host, end = points_within(strips + margins, ends)
    own = end // 2
    higher = strips[host, 3] - strips[host, 1] > small[own, 3] - small[own, 1]
    host, own = host[higher], own[higher]
    best = best_per_group(own, np.abs(centres(strips)[host, 1] - centres(small)[own, 1]))
    return own[best], host[best]
