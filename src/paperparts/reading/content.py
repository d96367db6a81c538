"""One PDFium page to PageContent."""

import math

import numpy as np
import pypdfium2
from msgspec.structs import replace
from pypdfium2 import raw

from paperparts.core.geometry import areas, turned
from paperparts.core.order import reading_order
from paperparts.core.page import Graphic, GraphicKind, PageContent, TextSource
from paperparts.reading.glyphs import OBLIQUE, Glyphs, read_glyphs
from paperparts.reading.graphics import read_graphics, without_inline
from paperparts.reading.lines import read_lines
from paperparts.reading.objects import PageObjects, is_opaque, read_objects

_SCAN_AREA = 0.85  # share of the page under one image
STAMP_LENGTH = 200  # characters that an archive may print on a scanned page


def read_content(page: pypdfium2.PdfPage) -> PageContent:
    width, height = page.get_size()
    objects = read_objects(page)
    glyphs = read_glyphs(page, objects)
    hidden = glyphs.table["hidden"]
    is_ocr_layer = 2 * hidden.sum() > len(hidden) or _is_covered(page, objects, glyphs)
    if hidden.any() and not is_ocr_layer:
        glyphs = Glyphs(glyphs.table[~hidden], glyphs.fonts)

    turns = int(np.bincount(glyphs.table["direction"], minlength=OBLIQUE)[:OBLIQUE].argmax())
    lines = read_lines(glyphs, turns, width, height)
    graphics, rules = read_graphics(objects, turned(objects.boxes, turns, width, height), width * height)
    scans = [graphic for graphic in graphics if is_page_sized(graphic, width * height)]

    source: TextSource = "ocr_layer" if is_ocr_layer else "pdf"
    if not lines or (scans and not is_ocr_layer and len(glyphs.table) < STAMP_LENGTH):
        source = "none"
    else:
        graphics = without_inline([graphic for graphic in graphics if graphic not in scans], lines)
    if turns % 2:
        width, height = height, width
    return in_order(PageContent(width, height, turns, source, lines, graphics, rules))


def _is_covered(page: pypdfium2.PdfPage, objects: PageObjects, glyphs: Glyphs) -> bool:
    """Some scanners draw their text, and then the picture over it. A watermark lets the text show."""
    is_large = areas(objects.boxes) > _SCAN_AREA * math.prod(page.get_size())
    for picture in np.flatnonzero(is_large & (objects.kinds == raw.FPDF_PAGEOBJ_IMAGE))[-1:].tolist():
        if objects.are_under(picture, glyphs.table["object"]).sum() > max(len(glyphs.table) / 2, STAMP_LENGTH):
            return is_opaque(page, int(objects.handles[picture]))
    return False


def is_page_sized(graphic: Graphic, page_area: float) -> bool:
    return graphic.kind == GraphicKind.IMAGE and graphic.box.area > _SCAN_AREA * page_area


def foreign_letters(text: str) -> int:
    """How many are of another script than Latin."""
    return sum(each.isalpha() and each > "\u036f" for each in text)


def in_order(page: PageContent) -> PageContent:
    lines = [page.lines[index] for index in reading_order([line.box for line in page.lines])]
    return replace(
        page, lines=lines, graphics=sorted(page.graphics, key=lambda each: (each.box.y0, each.box, each.kind))
    )
