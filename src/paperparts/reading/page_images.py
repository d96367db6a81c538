"""A paper that is pictures of its pages: one image file, or a folder of them."""

import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_whole
from paperparts.core.geometry import Box
from paperparts.core.page import Graphic, GraphicKind, PageContent, zoom_of
from paperparts.reading.images import count_frames, read_picture, upright
from paperparts.reading.paper import OpenPaper, check_page_count
from paperparts.reading.window import Window

_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")


def is_page_image(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) and not name.startswith(".")


def images_in(folder: Path) -> list[Path]:
    """In the order of their names, with page-2 before page-10."""

    def place(path: Path) -> tuple[list[str], str]:
        return [
            part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.stem.casefold())
        ], path.name

    try:
        return sorted((path for path in folder.iterdir() if is_page_image(path.name) and not path.is_dir()), key=place)
    except OSError as error:
        raise InputError(f"the folder cannot be read: {error.strerror}") from error


class PageImages(OpenPaper):
    unit = "pixel"

    def __init__(self, path: Path) -> None:
        self._path, files = path, images_in(path) if path.is_dir() else [path]
        if not files:
            raise InputError("the folder holds no PDF, PNG, JPEG or TIFF files")
        check_page_count(len(files))
        self._pages, digests = list[tuple[Path, int]](), list[str]()
        for file in files:
            with self._naming(file):
                digests.append(hashlib.sha256(read_whole(file)).hexdigest())
                self._pages += [(file, frame) for frame in range(count_frames(file))]
        self.page_count = len(self._pages)
        check_page_count(self.page_count)
        self.sha256 = hashlib.sha256("".join(digests).encode()).hexdigest() if path.is_dir() else digests[0]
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

    def excerpt(self, *parts: tuple[int, Box, int]) -> bytes:
        first, *rest = (upright(self.draw(index, Window.around(box, 72)), turns, 0) for index, box, turns in parts)
        undated = dict.fromkeys(("creationDate", "modDate"))
        dpi = 72 * zoom_of(*self.size(parts[0][0]))
        first.save(
            file := io.BytesIO(), "PDF", append_images=rest, save_all=True, resolution=dpi, quality=95, **undated
        )
        return file.getvalue()

    def _picture(self, index: int) -> Image.Image:
        if self._loaded is None or self._loaded[0] != index:
            file, frame = self._pages[index]
            with self._naming(file):
                self._loaded = index, read_picture(file, frame)
        return self._loaded[1]

    @contextmanager
    def _naming(self, file: Path) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise error if file == self._path else InputError(f"{printable(file.name)}: {error}") from None
