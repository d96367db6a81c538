"""What the rest of the program asks of an input, whether it is a PDF or pictures of pages."""

import io
from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from PIL import Image

from paperparts.core.geometry import Box
from paperparts.core.page import Link, PageContent, Pages, PaperContent, Unit, units_per_point, zoom_of
from paperparts.reading.images import upright
from paperparts.reading.window import Window

Part = tuple[int, Box, int]  # a page's index, a box on it, and clockwise quarter turns

_EXCERPT_DPI = 300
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

    def links(self, index: int) -> list[Link]:
        return []

    def whole(self, pages: Pages) -> PaperContent:
        """These pages, with what the file says of itself."""
        return PaperContent(pages, self.page_count, self.unit)

    def excerpt(self, *parts: Part) -> bytes:
        """A PDF with a page for each part, that holds nothing from outside them."""
        return self.excerpt_as_pictures(*parts)

    def excerpt_as_pictures(self, *parts: Part) -> bytes:
        dpi = 72 * zoom_of(*self.size(parts[0][0])) if self.unit == "pixel" else _EXCERPT_DPI
        windows = [self.window(index, dpi, box) for index, box, _ in parts]
        first, *rest = (
            upright(self.draw(part[0], each), part[2], 0) for part, each in zip(parts, windows, strict=True)
        )
        resolution = 72 * windows[0].scale * units_per_point(self.unit, *self.size(parts[0][0]))
        undated = dict.fromkeys(("creationDate", "modDate"))
        first.save(
            file := io.BytesIO(), "PDF", append_images=rest, save_all=True, resolution=resolution, quality=95, **undated
        )
        return file.getvalue()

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
