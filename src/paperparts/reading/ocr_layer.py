"""The text that a scanner left with its picture of a page."""

import math

import numpy as np
import pypdfium2
from pypdfium2 import raw

from paperparts.core.arrays import Mask
from paperparts.core.geometry import Box, areas, as_boxes, run_unions, turned
from paperparts.reading.glyph_table import OBLIQUE, GlyphTable
from paperparts.reading.objects import PageObjects, is_opaque

SCAN_AREA = 0.85  # share of the page under one image
STAMP_LENGTH = 200  # characters that an archive may print on a scanned page
_SPACE = 0.25  # ems
_SAME_ROW = 0.5  # ems


def is_ocr_layer(page: pypdfium2.PdfPage, objects: PageObjects, inked: Mask, glyphs: GlyphTable) -> bool:
    """Whether most of the text is invisible and lies on pictures, or is drawn first and then covered by the scan."""
    if 2 * glyphs["invisible"].sum() > len(glyphs) and inked.any():
        layer = Box.around(as_boxes(glyphs["ink"][glyphs["invisible"]]))
        drawn = objects.boxes[inked]
        if Box(*drawn[:, :2].min(axis=0), *drawn[:, 2:].max(axis=0)).overlap(layer) >= layer.area / 2:
            return True
    is_large = areas(objects.boxes) > SCAN_AREA * math.prod(page.get_size())
    for picture in np.flatnonzero(is_large & (objects.kinds == raw.FPDF_PAGEOBJ_IMAGE))[-1:].tolist():
        if (objects.order[glyphs["object"]] < objects.order[picture]).sum() > max(len(glyphs) / 2, STAMP_LENGTH):
            return is_opaque(page, int(objects.handles[picture]))  # a watermark lets the text show
    return False


def part_words(glyphs: GlyphTable) -> None:
    """Narrow each text object that runs into the next one of its row, or their letters would take turns."""
    for direction in set(glyphs["direction"].tolist()) - {OBLIQUE}:
        rows = np.flatnonzero(glyphs["direction"] == direction)
        ink, cell, origin = (turned(glyphs[field][rows], direction, 0, 0) for field in ("ink", "cell", "origin"))
        is_first = ~glyphs["follows"][rows]
        is_first[0] = True
        starts, word = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        (left, _, right, _), size = run_unions(cell, starts).T, glyphs["size"][rows[starts]]
        is_word = np.diff(starts, append=len(rows)) > 1  # a layer may also set each letter by itself
        has_next = (np.abs(np.diff(origin[starts, 1])) < _SAME_ROW * size[1:]) & (np.diff(left) > 0)
        has_next &= is_word[:-1] | is_word[1:]
        room = np.maximum(np.diff(left) - _SPACE * size[1:], np.diff(left) / 2)
        overlaps = has_next & (right[:-1] > left[1:] + 0.01 * size[1:])
        if 4 * overlaps.sum() > has_next.sum():  # then words that only come close are too wide as well
            overlaps = has_next
        scale = np.append(np.where(overlaps, np.minimum(room / np.maximum(right - left, 1e-6)[:-1], 1), 1), 1)
        for field, boxes in (("ink", ink), ("cell", cell)):
            boxes[:, ::2] = left[word, None] + (boxes[:, ::2] - left[word, None]) * scale[word, None]
            glyphs[field][rows] = turned(boxes, -direction, 0, 0)
