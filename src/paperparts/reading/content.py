"""One PDFium page to PageContent."""

import numpy as np
import pypdfium2
from msgspec.structs import replace

from paperparts.core.geometry import turned
from paperparts.core.order import reading_order
from paperparts.core.page import Graphic, GraphicKind, Hidden, Line, PageContent, Style, TextSource
from paperparts.reading.annotations import Annotations
from paperparts.reading.glyph_table import OBLIQUE
from paperparts.reading.glyphs import read_glyphs
from paperparts.reading.graphics import read_graphics, rules_among, without_inline
from paperparts.reading.inline_pictures import with_inline_pictures
from paperparts.reading.lines import read_lines
from paperparts.reading.objects import read_objects
from paperparts.reading.ocr_layer import SCAN_AREA, STAMP_LENGTH, is_ocr_layer, part_words
from paperparts.reading.shapes.recogniser import Recogniser
from paperparts.reading.strikes import struck_glyphs
from paperparts.reading.visibility import hidden_glyphs, without_layers_off
from paperparts.reading.watermarks import drawn_watermarks, watermark_glyphs


def read_content(
    page: pypdfium2.PdfPage, annotations: Annotations, recogniser: Recogniser, has_layers_off: bool
) -> PageContent:
    width, height = page.get_size()
    objects, (links, redactions) = read_objects(page), annotations
    glyphs = read_glyphs(page, objects, recogniser)
    is_off = np.zeros(len(objects.handles), dtype=bool)
    if has_layers_off:
        objects, is_off = without_layers_off(page, objects)
    inked = objects.inked_graphics()

    hidden, marks = list[Hidden](), glyphs.without(np.ones(len(glyphs.table), dtype=bool))
    is_layer = is_ocr_layer(page, objects, inked, glyphs.table)
    if len(glyphs.table):
        is_hidden, hidden = hidden_glyphs(page, objects, glyphs.table, is_off, redactions, is_layer)
        glyphs = glyphs.without(is_hidden)
    if len(glyphs.table) and is_layer:
        part_words(glyphs.table)
    elif len(glyphs.table):
        is_watermark = watermark_glyphs(glyphs.table, height)
        glyphs, marks = glyphs.without(is_watermark), glyphs.without(~is_watermark)
    if len(glyphs.table) and not is_layer:
        struck = struck_glyphs(glyphs.table, rules_among(objects.boxes[inked]))
        glyphs.table["style"][struck] |= np.uint8(Style.STRUCK)
        glyphs, parts = with_inline_pictures(glyphs, objects, inked, [link for link in links if link.address])
        inked[parts] = False

    turns = int(np.bincount(glyphs.table["direction"], minlength=OBLIQUE)[:OBLIQUE].argmax())
    lines, boxes = read_lines(glyphs, turns, width, height), turned(objects.boxes, turns, width, height)
    watermarks: list[Line] = read_lines(marks, turns, width, height)
    if not is_layer:
        inked &= ~drawn_watermarks(objects, inked, boxes, lines)
    graphics, rules = read_graphics(objects, inked, boxes, width * height)
    scans = [graphic for graphic in graphics if is_page_sized(graphic, width * height)]

    source: TextSource = "ocr_layer" if is_layer else "pdf"
    if not lines or (scans and not is_layer and len(glyphs.table) < STAMP_LENGTH):
        source = "none"
    else:
        graphics = without_inline([graphic for graphic in graphics if graphic not in scans], lines)
    if turns % 2:
        width, height = height, width
    content = PageContent(width, height, turns, source, lines, graphics, rules)
    return in_order(replace(content, hidden=hidden, watermarks=watermarks))


def is_page_sized(graphic: Graphic, page_area: float) -> bool:
    return graphic.kind == GraphicKind.IMAGE and graphic.box.area > SCAN_AREA * page_area


def foreign_letters(text: str) -> int:
    """How many are of another script than Latin."""
    return sum(each.isalpha() and each > "\u036f" for each in text)


def in_order(page: PageContent) -> PageContent:
    lines = [page.lines[index] for index in reading_order([line.box for line in page.lines])]
    return replace(
        page, lines=lines, graphics=sorted(page.graphics, key=lambda each: (each.box.y0, each.box, each.kind))
    )
