"""The graph that the model sees. Its nodes are a page's lines followed by its graphics."""

from enum import IntEnum

import numpy as np

from paperparts.core.arrays import Floats, Ints, best_per_group
from paperparts.core.geometry import areas, as_array, centres, points_within
from paperparts.core.page import PageContent


class Side(IntEnum):
    ABOVE = 0  # the nearest line
    BELOW = 1
    LEFT = 2  # the nearest node
    RIGHT = 3
    GRAPHIC_ABOVE = 4
    GRAPHIC_BELOW = 5
    AROUND = 6  # the smallest graphic that holds the node
    PREVIOUS = 7  # line, in reading order
    NEXT = 8


LINKED_SIDES = Side.AROUND + 1  # for these the model says whether the two nodes are of one area
_BINS = 300  # across the page


def node_boxes(page: PageContent) -> Floats:
    return as_array(node.box for graph in (page.lines, page.graphics) for node in graph)


def find_neighbours(page: PageContent, boxes: Floats) -> Ints:
    """(nodes, sides); a node with no neighbour on a side points to itself."""
    lines, own = len(page.lines), np.arange(len(boxes))
    # Lines count with the band of their small letters, which never overlaps another line's.
    cores = boxes.copy()
    level = [index for index, line in enumerate(page.lines) if line.horizontal]
    baselines, sizes = np.reshape([(line.baseline, line.size) for line in page.lines if line.horizontal], (-1, 2)).T
    cores[level, 1], cores[level, 3] = baselines - 0.55 * sizes, baselines - 0.05 * sizes
    is_graphic, one_layer = (own >= lines).tolist(), [False] * len(own)
    across, down = _bins(cores[:, ::2] / page.width), _bins(cores[:, 1::2] / page.height)
    above, graphic_above = _nearest(across, cores[:, 1], cores[:, 3], is_graphic)
    below, graphic_below = _nearest(across, -cores[:, 3], -cores[:, 1], is_graphic)
    left, _ = _nearest(down, cores[:, 0], cores[:, 2], one_layer)
    right, _ = _nearest(down, -cores[:, 2], -cores[:, 0], one_layer)

    holder, held = enclosures(boxes, lines)
    around = own.copy()
    smallest = best_per_group(held, areas(boxes)[holder])
    around[held[smallest]] = holder[smallest]
    previous = np.where((own > 0) & (own < lines), own - 1, own)
    following = np.where(own < lines - 1, own + 1, own)
    return np.array([above, below, left, right, graphic_above, graphic_below, around, previous, following]).T


def enclosures(boxes: Floats, lines: int) -> tuple[Ints, Ints]:
    """Index pairs: a graphic, and a smaller node whose centre it covers."""
    holder, held = points_within(boxes[lines:], centres(boxes))
    holder, size = holder + lines, areas(boxes)
    larger = size[holder] > size[held]
    return holder[larger], held[larger]


def _bins(spans: Floats) -> list[slice]:
    """The bins that each span, from 0 to 1, covers. Bins that no edge parts are one, which keeps skylines short."""
    edges = (np.clip(spans, 0, 0.999) * _BINS).astype(int) + np.array([0, 1])
    return list(map(slice, *np.cumsum(np.bincount(edges.ravel()) > 0)[edges].T.tolist()))


def _nearest(bins: list[slice], near: Floats, far: Floats, layers: list[bool]) -> tuple[list[int], list[int]]:
    """Sweep across the page, keeping a skyline of the nodes passed, one for each of two layers.

    A node looks back when the sweep meets its `near` edge, and joins the skyline at its `far` edge.
    `bins` are the extents at right angles to the sweep.
    """
    count = len(layers)
    events = np.argsort(np.concatenate([near, np.maximum(far, near)]), kind="stable").tolist()
    skylines = [-1] * (_BINS + 1), [-1] * (_BINS + 1)  # hold event numbers, so the latest is the greatest
    found = list(range(count)), list(range(count))
    in_use = (0, 1) if any(layers) else (0,)
    for step, event in enumerate(events):
        if event >= count:
            own = bins[event - count]
            skylines[layers[event - count]][own] = [step] * (own.stop - own.start)
            continue
        for layer in in_use:
            if (latest := max(skylines[layer][bins[event]])) >= 0:
                found[layer][event] = events[latest] - count
    return found
