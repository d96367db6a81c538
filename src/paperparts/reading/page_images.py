"""A paper that is pictures of its pages: one image file, or a folder of them."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from paperparts.core.geometry import Box
from paperparts.core.page import Graphic, GraphicKind, PageContent, zoom_of
from paperparts.reading.images import count_frames, read_picture
from paperparts.reading.page_files import check_page_count, checksum, files_of, naming
from paperparts.reading.paper import OpenPaper
from paperparts.reading.window import Window


class PageImages(OpenPaper):
    unit = "pixel"

    def __init__(self, given: Path | bytes) -> None:
        self._given, self._pages = given, list[tuple[Path | bytes, int]]()
        self.sha256 = hashlib.sha256(given).hexdigest() if isinstance(given, bytes) else checksum(given)
        files: Sequence[Path | bytes] = [given] if isinstance(given, bytes) else files_of(given)
        for file in files:
            with naming(file, given):
                self._pages += [(file, frame) for frame in range(count_frames(file))]
        self.page_count = len(self._pages)
        check_page_count(self.page_count)
        self._loaded: tuple[int, Image.Image] | None = None

    def __exit__(self, *_: object) -> None:
        self._loaded = None

    def size(self, index: int) -> tuple[float, float]:
        return self._picture(index).size

    def content(self, index: int) -> PageContent:
        zoom = zoom_of(*(size := self.size(index)))
        box = Box(0, 0, size[0] / zoom, size[1] / zoom)
        image = Graphic(box, GraphicKind.IMAGE, 1, 0, 0, 1)
        return PageContent(box.width, box.height, 0, "none", [], [image], np.zeros((0, 4)), zoom=zoom)

    def draw(self, index: int, window: Window) -> Image.Image:
        picture, canvas = self._picture(index), Image.new("RGB", window.size, "white")
        whole = window.to_pixels(Box(0, 0, *picture.size))
        shown = Box(*np.clip(whole, 0, window.size * 2).round().astype(int).tolist())
        if shown.area:
            box = np.clip(window.to_points(shown), 0, picture.size * 2).tolist()
            size = int(shown.width), int(shown.height)
            canvas.paste(picture.resize(size, Image.Resampling.BICUBIC, box), (int(shown.x0), int(shown.y0)))
        return canvas

    def _picture(self, index: int) -> Image.Image:
        if self._loaded is None or self._loaded[0] != index:
            file, frame = self._pages[index]
            with naming(file, self._given):
                self._loaded = index, read_picture(file, frame)
        return self._loaded[1]
