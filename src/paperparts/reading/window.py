"""The whole pixels that show a box of a page."""

import math
from typing import NamedTuple, Self

from paperparts.core.geometry import Box

_MAX_PIXELS = 25_000_000  # a larger picture is drawn at a lower resolution


class Window(NamedTuple):
    scale: float  # pixels for each point
    left: float
    top: float
    size: tuple[int, int]

    @classmethod
    def around(cls, box: Box, dpi: float) -> Self:
        scale = min(dpi / 72, math.sqrt(_MAX_PIXELS / max(box.area, 1)))
        left, top = math.floor(box.x0 * scale), math.floor(box.y0 * scale)
        size = max(math.ceil(box.x1 * scale) - left, 1), max(math.ceil(box.y1 * scale) - top, 1)
        return cls(scale, left, top, size)

    def to_pixels(self, box: Box) -> Box:
        return Box(*(edge * self.scale - origin for edge, origin in zip(box, (self.left, self.top) * 2, strict=True)))

    def to_points(self, box: Box) -> Box:
        return Box(*((edge + origin) / self.scale for edge, origin in zip(box, (self.left, self.top) * 2, strict=True)))
