"""What the rest of the program asks of an input, whether it is a PDF or pictures of pages."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from PIL import Image

from paperparts.core.geometry import Box
from paperparts.core.page import PageContent, Unit, units_per_point
from paperparts.reading.window import Window

_PAPER_WHITE = 245  # of 255; lighter pixels are not ink


class OpenPaper(ABC):
    sha256: str
    page_count: int
    unit: Unit  # of its sizes and boxes

    def __enter__(self) -> Self:
        return self

    @abstractmethod
    def __exit__(self, *_: object) -> None: ...

    @abstractmethod
    def size(self, index: int) -> tuple[float, float]: ...

    @abstractmethod
    def content(self, index: int) -> PageContent:
        """What the file itself says is on a page, without a look at its pixels."""

    @abstractmethod
    def draw(self, index: int, window: Window) -> Image.Image: ...

    @abstractmethod
    def excerpt(self, *parts: tuple[int, Box, int]) -> bytes:
        """A PDF with a page for each part: a page's index, a box on it, and clockwise quarter turns."""

    def window(self, index: int, dpi: float, box: Box | None = None) -> Window:
        size = self.size(index)
        return Window.around(box or Box(0, 0, *size), dpi / units_per_point(self.unit, *size))

    def render(self, index: int, dpi: float, box: Box | None = None) -> Image.Image:
        """A picture of the displayed page, or of a box on it, without readers' annotations."""
        return self.draw(index, self.window(index, dpi, box))

    def enlarged(self, index: int, scale: float) -> Image.Image:
        """The displayed page, with `scale` pixels for each of its units."""
        return self.draw(index, Window.around(Box(0, 0, *self.size(index)), 72 * scale))

    def ink_box(self, index: int, box: Box, dpi: float = 72) -> Box | None:
        """The box without its white margins; None if it is all white."""
        window = self.window(index, dpi, box)
        found = self.draw(index, window).point(([255] * _PAPER_WHITE + [0] * (256 - _PAPER_WHITE)) * 3).getbbox()
        if found is None:
            return None
        return Box(*np.clip(window.to_points(Box(*found)), np.tile(box[:2], 2), np.tile(box[2:], 2)).tolist())
