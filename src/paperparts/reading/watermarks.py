"""Find what is printed across a page's text, and is no part of it."""

import numpy as np
from pypdfium2 import raw

from paperparts.core.arrays import Floats, Ints, Mask, split_by_group
from paperparts.core.geometry import as_array, centres, points_within
from paperparts.core.page import Line
from paperparts.reading.glyph_table import OBLIQUE, GlyphTable, usual_size
from paperparts.reading.objects import PageObjects

_PALE, _WHITE = 110, 15  # darkness on white paper, of 255
_LARGEST_BODY = 12.0  # points; a page may have little text but its watermark
_LARGER, _HUGE = 1.35, 3.5  # sizes, against the body's
_CROSSED = 12  # glyphs of the body that lie under a watermark's
_SHORTEST = 4  # glyphs
_MASTHEAD = 0.25  # of the page's height; a title there may be pale and huge
_SMALLEST_DRAWN = 25  # points
_PROSE_LENGTH, _PROSE_LINES = 35, 3  # characters; lines that run through a drawn watermark


def watermark_glyphs(glyphs: GlyphTable, page_height: float) -> Mask:
    """Pale, slanted or huge text that lies across the body, and all of the page's text in the same type."""
    usual, size = usual_size(glyphs), glyphs["size"]
    body = min(usual, _LARGEST_BODY)
    is_oblique, is_watermark = glyphs["direction"] == OBLIQUE, np.zeros(len(glyphs), dtype=bool)
    rows = np.flatnonzero(is_oblique | (size > _LARGER * body))
    darkness = _darkness(glyphs["colour"][rows])
    odd = is_oblique[rows] | (darkness < _PALE) | (size[rows] > _HUGE * body)
    if not odd.any():
        return is_watermark
    rows, darkness = rows[odd], darkness[odd]
    prose = centres(glyphs["ink"][~is_oblique & (np.abs(size / usual - 1) < 0.1)])
    looks = np.stack([glyphs["font"][rows], size[rows].round(), darkness, is_oblique[rows]], axis=1)
    for members in split_by_group(np.unique(looks, axis=0, return_inverse=True)[1].ravel()):
        own, first = rows[members], glyphs[rows[members[0]]]
        is_pale, is_slanted = _WHITE < darkness[members[0]] < _PALE, first["direction"] == OBLIQUE
        is_larger, is_huge = first["size"] > _LARGER * body, first["size"] > _HUGE * body
        if len(own) < _SHORTEST or not (is_pale or is_larger):
            continue
        is_low = glyphs["ink"][own, 3].max() > _MASTHEAD * page_height
        stands_out = (is_slanted and is_larger and is_pale) or (is_huge and (is_slanted or (is_pale and is_low)))
        is_apart = is_slanted or abs(first["size"] / usual - 1) >= 0.1
        is_watermark[own] = stands_out or (is_apart and len(points_within(glyphs["ink"][own], prose)[1]) >= _CROSSED)
    return is_watermark


def drawn_watermarks(objects: PageObjects, inked: Mask, boxes: Floats, lines: list[Line]) -> Mask:
    """Images and outlines through whose middle lines of prose run, with the other outlines of that colour."""
    is_watermark = np.zeros(len(boxes), dtype=bool)
    is_large = inked & ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) > _SMALLEST_DRAWN)
    if not is_large.any():
        return is_watermark
    x0, y0, x1, y1 = as_array(line.box for line in lines if line.horizontal and len(line.text) >= _PROSE_LENGTH).T
    outlines, images = objects.outlines(is_large), np.flatnonzero(is_large & (objects.kinds == raw.FPDF_PAGEOBJ_IMAGE))
    outlines = outlines[_darkness(objects.fills[outlines]) < _PALE]
    for shape in [*outlines.tolist(), *images.tolist()]:
        left, top, right, bottom = boxes[shape].tolist()
        third_x, third_y = (right - left) / 3, (bottom - top) / 3
        through = (x0 < right - third_x) & (x1 > left + third_x) & (y0 < bottom - third_y) & (y1 > top + third_y)
        sticks_out = (x0 < left - _SMALLEST_DRAWN) | (x1 > right + _SMALLEST_DRAWN)
        is_watermark[shape] = (through & sticks_out).sum() >= _PROSE_LINES
    colours = objects.fills[outlines].view(np.uint32).ravel()
    is_watermark[outlines] = np.isin(colours, colours[is_watermark[outlines]])
    return is_watermark


def _darkness(rgba: Ints) -> Floats:
    darkness: Floats = (255 - rgba[:, :3] @ (0.3, 0.59, 0.11)) * rgba[:, 3] / 255
    return darkness
