"""Boxes, one at a time and as arrays of shape (n, 4). The origin is the top left."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask, ranges


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> Self:
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return self.width * self.height

    def gaps(self, other: "Box") -> tuple[float, float]:
        """The horizontal and the vertical distance; negative by as much as the boxes overlap."""
        return (max(self.x0, other.x0) - min(self.x1, other.x1), max(self.y0, other.y0) - min(self.y1, other.y1))

    def overlap(self, other: "Box") -> float:
        across, down = self.gaps(other)
        return across * down if across < 0 and down < 0 else 0.0

    def iou(self, other: "Box") -> float:
        shared = self.overlap(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def grown(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def rounded(self) -> "Box":
        x0, y0, x1, y1 = self  # round(edge, 2) is slow, since it goes through decimal digits
        return Box(round(x0 * 100) / 100, round(y0 * 100) / 100, round(x1 * 100) / 100, round(y1 * 100) / 100)


def as_array(boxes: Iterable[Box]) -> Floats:
    return np.fromiter(chain.from_iterable(boxes), float).reshape(-1, 4)


def as_boxes(boxes: Floats) -> list[Box]:
    return list(map(Box._make, boxes.tolist()))


def areas(boxes: Floats) -> Floats:
    return np.maximum(boxes[:, 2] - boxes[:, 0], 0) * np.maximum(boxes[:, 3] - boxes[:, 1], 0)


def intersections(first: Floats, second: Floats) -> Floats:
    """Row by row; where two boxes do not meet, the result has x1 < x0 or y1 < y0."""
    return np.hstack([np.maximum(first[:, :2], second[:, :2]), np.minimum(first[:, 2:], second[:, 2:])])


def are_valid(boxes: Floats) -> Mask:
    return (boxes[:, 2] >= boxes[:, 0]) & (boxes[:, 3] >= boxes[:, 1])


def unions(boxes: Floats, groups: Ints) -> Floats:
    """The box around each group; groups are numbered from 0 without gaps."""
    order = np.argsort(groups, kind="stable")
    counts = np.bincount(groups)
    return run_unions(boxes[order], np.cumsum(counts) - counts)


def run_unions(boxes: Floats, starts: Ints) -> Floats:
    """The box around each run of rows from one start to the next."""
    return np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])


def turned(boxes: Floats, quarter_turns: int, width: float, height: float) -> Floats:
    """Where boxes land when their page, `width` by `height`, is turned clockwise."""
    for _ in range(quarter_turns % 4):
        boxes = np.stack([height - boxes[:, 3], boxes[:, 0], height - boxes[:, 1], boxes[:, 2]], axis=1)
        width, height = height, width
    return boxes


def mirrored(boxes: Floats, width: float) -> Floats:
    """Where boxes land when their page's left and right change places."""
    return np.stack([width - boxes[:, 2], boxes[:, 1], width - boxes[:, 0], boxes[:, 3]], axis=1)


def mirrored_box(box: Box, width: float) -> Box:
    return as_boxes(mirrored(as_array([box]), width))[0]


def rotated(boxes: Floats, degrees: float, width: float, height: float) -> Floats:
    """The boxes around where boxes land when their page is turned clockwise about its middle, and keeps its size."""
    cos, sin, middle = np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), np.array([width, height]) / 2
    turn = np.array([[cos, sin], [-sin, cos]])
    centre, reach = (centres(boxes) - middle) @ turn + middle, (boxes[:, 2:] - boxes[:, :2]) / 2 @ np.abs(turn)
    return np.hstack([centre - reach, centre + reach])


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def points_within(boxes: Floats, points: Floats) -> tuple[Ints, Ints]:
    """Index pairs (box, point) for each point in each box. A sweep, so not every pair is tried."""
    if not len(boxes) or not len(points):  # as for the graphics of most pages
        return np.zeros(0, int), np.zeros(0, int)
    sweeps = []
    for axis in (0, 1):
        order = np.argsort(points[:, axis], kind="stable")
        starts = np.searchsorted(points[order, axis], boxes[:, axis], side="left")
        counts = np.maximum(np.searchsorted(points[order, axis], boxes[:, axis + 2], side="right") - starts, 0)
        sweeps.append((counts.sum(), 1 - axis, order, starts, counts))
    _, other, order, starts, counts = min(sweeps)  # along the axis that leaves fewer pairs
    box, point = np.repeat(np.arange(len(boxes)), counts), order[ranges(starts, counts)]
    inside = (boxes[box, other] <= points[point, other]) & (points[point, other] <= boxes[box, other + 2])
    return box[inside], point[inside]
