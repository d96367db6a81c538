"""One PDFium page to PageContent."""

import numpy as np
import pypdfium2

from paperparts.core.geometry import as_array, centres, points_within, turned
from paperparts.core.order import reading_order
from paperparts.core.page import Graphic, GraphicKind, Line, PageContent, TextSource
from paperparts.reading.glyphs import OBLIQUE, Glyphs, read_glyphs
from paperparts.reading.graphics import read_graphics
from paperparts.reading.lines import read_lines
from paperparts.reading.objects import read_objects

_SCAN_AREA = 0.85  # share of the page under one image
_STAMP_LENGTH = 200  # characters that an archive may print on a scanned page


def read_content(page: pypdfium2.PdfPage) -> PageContent:
    width, height = page.get_size()
    objects = read_objects(page)
    glyphs = read_glyphs(page, objects)
    hidden = glyphs.table["hidden"]
    is_ocr_layer = 2 * hidden.sum() > len(hidden)
    if hidden.any() and not is_ocr_layer:
        glyphs = Glyphs(glyphs.table[~hidden], glyphs.fonts)

    turns = int(np.bincount(glyphs.table["direction"], minlength=OBLIQUE)[:OBLIQUE].argmax())
    lines = read_lines(glyphs, turns, width, height)
    graphics, rules = read_graphics(objects, turned(objects.boxes, turns, width, height), width * height)
    scans = [g for g in graphics if g.kind == GraphicKind.IMAGE and g.box.area > _SCAN_AREA * width * height]

    source: TextSource = "ocr_layer" if is_ocr_layer else "pdf"
    if not lines or (scans and not is_ocr_layer and len(glyphs.table) < _STAMP_LENGTH):
        source = "none"
    else:
        graphics = _without_inline([graphic for graphic in graphics if graphic not in scans], lines)
    if turns % 2:
        width, height = height, width
    lines = [lines[index] for index in reading_order([line.box for line in lines])]
    graphics.sort(key=lambda graphic: (graphic.box.y0, graphic.box, graphic.kind))
    return PageContent(width, height, turns, source, lines, graphics, rules)


def _without_inline(graphics: list[Graphic], lines: list[Line]) -> list[Graphic]:
    """Underlines, fraction bars, highlights and icons are part of the line that they lie in."""
    boxes, line_boxes = as_array(graphic.box for graphic in graphics), as_array(line.box for line in lines)
    line_boxes += np.outer([line.size for line in lines], [-0.5, -0.25, 0.5, 0.25])
    line, graphic = points_within(line_boxes, centres(boxes))
    inside = (boxes[graphic, :2] >= line_boxes[line, :2]) & (boxes[graphic, 2:] <= line_boxes[line, 2:])
    inline = set(graphic[inside.all(axis=1)].tolist())
    return [graphic for index, graphic in enumerate(graphics) if index not in inline]
