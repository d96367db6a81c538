"""An open PDF. No PDFium handle leaves this class."""

import hashlib
import io
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter
from pypdfium2 import raw

from paperparts.core.arrays import Floats
from paperparts.core.errors import InputError, LockedError
from paperparts.core.files import read_whole
from paperparts.core.geometry import Box, as_array, turned
from paperparts.core.lazy import cached_property
from paperparts.core.page import Destination, Link, PageContent, Pages, PaperContent
from paperparts.reading.annotations import Annotations, read_annotations
from paperparts.reading.content import read_content
from paperparts.reading.drawing import pixels_of
from paperparts.reading.images import upright
from paperparts.reading.marks import MarkedObject, read_marked_objects
from paperparts.reading.objects import display_matrix, transformed
from paperparts.reading.outline import read_bookmarks, read_information, read_xmp
from paperparts.reading.page_files import check_page_count
from paperparts.reading.paper import OpenPaper, Part
from paperparts.reading.shapes.recogniser import Recogniser
from paperparts.reading.visibility import has_layers_off
from paperparts.reading.window import Window

_PDFIUM = threading.RLock()  # it allows no two calls at once, even on different files
if hasattr(os, "register_at_fork"):  # or a child would wait for a thread that it does not have
    os.register_at_fork(before=_PDFIUM.acquire, after_in_parent=_PDFIUM.release, after_in_child=_PDFIUM.release)
_SAME_PIXEL, _CHANGED_SHARE = 40, 0.001  # of 255; of an excerpt's pixels
_LOADS_PER_OPENING = 200  # pages; only closing the file makes PDFium let go of their fonts and images
_MAX_PAGE_SIDE = 14_400  # points; the format's own limit


class Pdf(OpenPaper):
    unit = "point"

    def __init__(self, source: Path | bytes, password: str | None = None) -> None:
        """`password` is tried only if the file needs one."""
        data = source if isinstance(source, bytes) else read_whole(source)
        check_whole(data)
        self.sha256 = hashlib.sha256(data).hexdigest()
        self._data, self._recogniser = data, Recogniser()
        self._read_annotations: dict[int, Annotations] = {}
        self._matrices: dict[int, Floats] = {}  # from PDF space to the displayed page
        self._loaded: tuple[int, pypdfium2.PdfPage] | None = None
        with _PDFIUM:
            self._open, self._loads = partial(_open, data, password), 0
            self._document = self._open()
            self.page_count = len(self._document)
            try:
                check_page_count(self.page_count)
            except InputError:
                self._document.close()
                raise

    def __exit__(self, *_: object) -> None:
        with _PDFIUM:
            self._document.close()

    @cached_property
    def _has_layers_off(self) -> bool:
        return has_layers_off(self._data)

    def content(self, index: int) -> PageContent:
        with self._page(index) as page:
            try:
                return read_content(page, self._annotations(index), self._recogniser, self._has_layers_off)
            except InputError as error:
                raise InputError(f"page {index + 1}: {error}") from error

    def links(self, index: int) -> list[Link]:
        """A destination has a point only if its page has been read."""
        return [
            Link(link.box, None, self._displayed(link.destination)) if link.destination else link
            for link in self._annotations(index).links
        ]

    def _displayed(self, destination: Destination) -> Destination:
        page, x, y = destination.page, destination.x, destination.y
        if y is None or page not in self._matrices:
            return Destination(page)
        left, top = transformed(np.array([[x or 0, y] * 2]), self._matrices[page])[0, :2].tolist()
        return Destination(page, None if x is None else left, top)

    def whole(self, pages: Pages) -> PaperContent:
        with _PDFIUM:
            bookmarks, information = read_bookmarks(self._document), read_information(self._document)
        return PaperContent(pages, self.page_count, self.unit, bookmarks, information, read_xmp(self._data))

    def marked_objects(self, index: int) -> list[MarkedObject]:
        with self._page(index) as page:
            return read_marked_objects(page, self._recogniser)

    def size(self, index: int) -> tuple[float, float]:
        with self._page(index) as page:
            width, height = page.get_size()
            return width, height

    def draw(self, index: int, window: Window) -> Image.Image:
        with self._page(index) as page:
            pixels = pixels_of(page, window, raw.FPDF_RENDER_LIMITEDIMAGECACHE)
            picture = Image.frombuffer("RGBX", window.size, pixels, "raw", "RGBX", 0, 1).convert("RGB")
            for box, colour in self._annotations(index).redactions:  # the other annotations are readers' remarks
                ImageDraw.Draw(picture).rectangle(window.to_pixels(box), colour)
            return picture

    def excerpt(self, *parts: Part) -> bytes:
        from paperparts.reading.excerpt import without_notes  # pypdf takes longer to load than a paper to parse

        with _PDFIUM, pypdfium2.PdfDocument.new() as whole:
            for part in parts:
                with pypdfium2.PdfDocument(self._as_vectors(part) or self.excerpt_as_pictures(part)) as document:
                    whole.import_pages(document)
            return without_notes(_saved(whole))

    def _as_vectors(self, part: Part) -> bytes | None:
        """None unless the result shows the same as the page does, and holds nothing that it does not show."""
        from pypdf.errors import PyPdfError

        from paperparts.reading.excerpt import holds_more, pruned_page, without_notes

        index, box, turns = part
        if self._has_layers_off or any(each.box.overlap(box) for each in self._annotations(index).redactions):
            return None
        with pruned_page(self._document, *part) as document:
            try:
                data = without_notes(_saved(document))
            except PyPdfError:
                return None
        with Pdf(data) as cut, cut._page(0) as page:
            if holds_more(page) or cut.content(0).hidden:
                return None
            wanted = upright(self.draw(index, Window(1, box.x0, box.y0, (int(box.width), int(box.height)))), turns, 0)
            left, top = turned(as_array([Box(0, 0, int(box.width), int(box.height))]), turns, box.width, box.height)[
                0, :2
            ]
            shown = cut.draw(0, Window(1, left, top, wanted.size))
        blurred = (np.asarray(each.filter(ImageFilter.BoxBlur(1)), int) for each in (wanted, shown))
        return data if (np.abs(np.subtract(*blurred)).max(axis=2) > _SAME_PIXEL).mean() < _CHANGED_SHARE else None

    def rewritten(self) -> bytes:
        """The file as PDFium writes it: with its streams compressed."""
        with _PDFIUM:
            return _saved(self._document)

    def _annotations(self, index: int) -> Annotations:
        if index not in self._read_annotations:
            with self._page(index) as page:
                self._read_annotations[index] = read_annotations(page)
                self._matrices[index] = display_matrix(page)
        return self._read_annotations[index]

    @contextmanager
    def _page(self, index: int) -> Iterator[pypdfium2.PdfPage]:
        """The last page stays loaded, since loading one costs as much as a small crop of it."""
        with _PDFIUM:
            if self._loaded is None or self._loaded[0] != index:
                if self._loaded:
                    self._loaded[1].close()
                    self._loaded = None
                self._loads += 1
                if self._loads % _LOADS_PER_OPENING == 0:
                    self._document.close()
                    self._document = self._open()
                try:
                    page = self._document[index]
                except pypdfium2.PdfiumError as error:
                    raise InputError(
                        f"the PDF is damaged: page {index + 1} cannot be read; get a new copy, or repair it with qpdf"
                    ) from error
                if not 0 < min(page.get_size()) <= max(page.get_size()) <= _MAX_PAGE_SIDE:
                    raise InputError(f"page {index + 1} is empty or over {_MAX_PAGE_SIDE:,} points long")
                self._loaded = index, page
            yield self._loaded[1]


def _open(data: bytes, password: str | None) -> pypdfium2.PdfDocument:
    for attempt in dict.fromkeys([None, password]):
        try:
            return pypdfium2.PdfDocument(data, attempt)
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise LockedError(
                    "the PDF is locked by a method other than a password; save an unlocked copy"
                ) from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise InputError(
                    "the PDF is damaged: its pages cannot be found; get a new copy, or repair it with qpdf"
                ) from error
    raise LockedError(
        "the PDF is locked, and the password is wrong" if password else "the PDF is locked; give its password"
    )


def _saved(document: pypdfium2.PdfDocument) -> bytes:
    """Without the identifier and the date of today, which would differ from run to run."""
    document.save(buffer := io.BytesIO())
    body, trailer, end = buffer.getvalue().rpartition(b"trailer")
    # Blanks keep the offsets of the objects that follow.
    body = re.sub(rb"/CreationDate\(D:\d{14}\)(?=/Creator\(PDFium)", lambda date: b" " * len(date[0]), body)
    return body + trailer + re.sub(rb"/ID\s*\[[^\]]*\]", b"", end)


def check_whole(data: bytes) -> None:
    """PDFium opens many cut-off files without complaint, and then shows blank pages."""
    if not data:
        raise InputError("the file is empty; get a new copy")
    if b"%PDF-" not in data[:1024]:
        if re.search(rb"(?i)<(!doctype html|html|head|body)", data[:4096]):
            raise InputError("the file is an HTML page, not a PDF; its download probably failed")
        raise InputError("the file is not a PDF")
    if data.rfind(b"startxref") <= data.rfind(b"endobj"):
        raise InputError("the PDF is truncated: its end is missing; download it again")
