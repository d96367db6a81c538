"""Paths and images to a few graphics: those that touch become one."""

import numpy as np
from pypdfium2 import raw

from paperparts.core.arrays import Floats, Ints, Mask, components, ranges
from paperparts.core.geometry import areas, as_array, as_boxes, centres, points_within, unions
from paperparts.core.page import Graphic, GraphicKind, Line
from paperparts.reading.calls import results
from paperparts.reading.objects import PageObjects

_GRID = 2.0  # points; boxes in neighbouring cells touch
_RULE_THICKNESS, _RULE_LENGTH = 3.0, 8.0  # points
PANEL_AREA = 0.012  # of the page
_PANEL_SEGMENTS = 48  # enough for the outline of a frame with round corners
_BACKDROP_AREA = 0.9  # of the page


def read_graphics(objects: PageObjects, inked: Mask, boxes: Floats, page_area: float) -> tuple[list[Graphic], Floats]:
    """The `inked` objects as graphics, and the boxes of all rules. `boxes` are in the coordinates wanted."""
    boxes, types, handles = boxes[inked], objects.kinds[inked], objects.handles[inked]
    kinds = np.where(types == raw.FPDF_PAGEOBJ_IMAGE, GraphicKind.IMAGE, GraphicKind.DRAWING)
    share = areas(boxes) / page_area
    large = np.flatnonzero((types != raw.FPDF_PAGEOBJ_IMAGE) & (share > PANEL_AREA))
    kinds[large[results("FPDFPath_CountSegments", handles[large]) <= _PANEL_SEGMENTS]] = GraphicKind.PANEL
    page_colour = (kinds == GraphicKind.PANEL) & (share > _BACKDROP_AREA)
    rules = rules_among(boxes)
    return gathered(boxes[~page_colour], kinds[~page_colour]), rules[np.lexsort(rules.T)]


def rules_among(boxes: Floats) -> Floats:
    sides = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1)
    rules: Floats = boxes[(sides[:, 0] < _RULE_THICKNESS) & (sides[:, 1] > 1.5 * sides[:, 0])]
    return rules


def gathered(boxes: Floats, kinds: Ints) -> list[Graphic]:
    graphics = []
    for kind in GraphicKind:
        if len(own := boxes[kinds == kind]):
            graphics += _summaries(own, _alike(own) if kind == GraphicKind.PANEL else touching(own), kind)
    return graphics


def without_inline(graphics: list[Graphic], lines: list[Line]) -> list[Graphic]:
    """Underlines, fraction bars, highlights and icons are part of the line that they lie in."""
    boxes, line_boxes = as_array(graphic.box for graphic in graphics), as_array(line.box for line in lines)
    line_boxes += np.outer([line.size for line in lines], [-0.5, -0.25, 0.5, 0.25])
    line, graphic = points_within(line_boxes, centres(boxes))
    inside = (boxes[graphic, :2] >= line_boxes[line, :2]) & (boxes[graphic, 2:] <= line_boxes[line, 2:])
    inline = set(graphic[inside.all(axis=1)].tolist())
    return [graphic for index, graphic in enumerate(graphics) if index not in inline]


def touching(boxes: Floats) -> Ints:
    """Number the groups of boxes that touch. Painting them on a grid keeps the cost linear in their number."""
    cells = (boxes // _GRID).astype(np.int64) + np.array([0, 0, 1, 1])
    # Only the grid lines that are in use are kept, which leaves a tiny grid for most pages.
    xs, columns = np.unique(cells[:, ::2], return_inverse=True)
    ys, rows = np.unique(cells[:, 1::2], return_inverse=True)
    width = len(xs) + 1
    corners = rows[:, [0, 1, 0, 1]] * width + columns[:, [0, 1, 1, 0]] + 1
    steps = np.bincount(corners.ravel(), np.tile([1, 1, -1, -1], len(boxes)), len(ys) * width)
    painted = (steps.reshape(-1, width).cumsum(axis=0).cumsum(axis=1) > 0).ravel()

    edges = np.flatnonzero(painted[1:] != painted[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]  # of each run of painted cells in a row
    first_below = np.searchsorted(ends, starts + width, side="right")
    counts = np.searchsorted(starts, ends + width) - first_below
    group = components(len(starts), np.repeat(np.arange(len(starts)), counts), ranges(first_below, counts))
    return group[np.searchsorted(starts, corners[:, 0], side="right") - 1]


def _alike(boxes: Floats) -> Ints:
    """A panel is often drawn twice, filled and then stroked."""
    return np.unique((boxes / (2 * _GRID)).round(), axis=0, return_inverse=True)[1].ravel()


def _summaries(boxes: Floats, group: Ints, kind: GraphicKind) -> list[Graphic]:
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    around = unions(boxes, group)
    columns = (
        np.bincount(group),
        np.bincount(group, (height < _RULE_THICKNESS) & (width > _RULE_LENGTH)).astype(int),
        np.bincount(group, (width < _RULE_THICKNESS) & (height > _RULE_LENGTH)).astype(int),
        (np.bincount(group, areas(boxes)) / np.maximum(areas(around), 1e-3)).round(4),
    )
    return [
        Graphic(box, kind, *values)
        for box, *values in zip(as_boxes(around), *(column.tolist() for column in columns), strict=True)
    ]
