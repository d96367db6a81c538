"""Small pictures within a line of text, such as formulas that were printed as images, become characters of it."""

import numpy as np
from pypdfium2 import raw

from paperparts.core.arrays import Floats, Ints, Mask, best_per_group, components
from paperparts.core.geometry import as_array, centres, points_within, unions
from paperparts.core.page import PICTURE, Link
from paperparts.reading.glyph_table import Glyphs, GlyphTable, usual_size
from paperparts.reading.objects import PageObjects

# Distances are in ems of the page's body text.
_TALLEST, _LOWEST = 2.4, 0.2  # a rule may be an image too
_GAP = 0.75  # to the next part of the picture, or to the text; a gutter is wider
_AXIS, _OFF_AXIS = 0.3, 0.55  # above the baseline; how far from there a picture's middle may be
_PROSE = 25  # glyphs on one baseline
_MOST_PARTS = 4000  # a page with more has a plot


def with_inline_pictures(glyphs: Glyphs, objects: PageObjects, inked: Mask, links: list[Link]) -> tuple[Glyphs, Ints]:
    """Also the objects that the pictures are made of."""
    table, em = glyphs.table, usual_size(glyphs.table)
    parts = _parts(objects, inked, em)
    if not len(parts):
        return glyphs, parts
    picture = _side_by_side(objects.boxes[parts], em)
    boxes = unions(objects.boxes[parts], picture)
    found, neighbour = _neighbours(boxes, table, em)
    if not len(found):
        return glyphs, parts[:0]

    sides, ink = boxes[found, 2:] - boxes[found, :2], table["ink"][neighbour]
    fits = (sides[:, 1] < _TALLEST * em) & (sides[:, 1] > _LOWEST * em) & _are_in_prose(table, neighbour)
    is_drawn = np.bincount(picture, objects.are_filled[parts])[found] > 0
    fits &= ~(is_drawn & (sides[:, 0] < em) & (ink[:, 0] > boxes[found, 0]))  # a bullet
    found, neighbour, fits = found[fits], neighbour[fits], fits[fits]
    fits[points_within(boxes[found], centres(table["ink"]))[0]] = False  # a background
    fits[points_within(as_array(link.box for link in links), centres(boxes[found]))[1]] = False  # a badge
    found, neighbour = found[fits], neighbour[fits]

    pictures = table.take(neighbour)
    pictures["ink"] = pictures["cell"] = boxes[found]
    pictures["code"], pictures["style"], pictures["follows"], pictures["spaced"] = ord(PICTURE), 0, False, False
    pictures["object"] = -1
    return Glyphs(np.concatenate([table, pictures]), glyphs.fonts) if len(found) else glyphs, parts[
        np.isin(picture, found)
    ]


def _parts(objects: PageObjects, inked: Mask, em: float) -> Ints:
    """Small images, and letters that are drawn as outlines."""
    is_image = objects.kinds == raw.FPDF_PAGEOBJ_IMAGE
    is_low = inked & (objects.boxes[:, 3] - objects.boxes[:, 1] < _TALLEST * em)
    images = np.flatnonzero(is_low & is_image)
    outlines = objects.outlines(is_low) if np.count_nonzero(is_low & objects.are_filled) < _MOST_PARTS else images[:0]
    return np.concatenate([images[:_MOST_PARTS], outlines])


def _side_by_side(boxes: Floats, em: float) -> Ints:
    """Number the groups."""
    middles = centres(boxes)[:, 1]
    after = np.stack([boxes[:, 0], middles - _OFF_AXIS * em, boxes[:, 2] + _GAP * em, middles + _OFF_AXIS * em], axis=1)
    return components(len(boxes), *points_within(after, np.stack([boxes[:, 0], middles], axis=1)))


def _neighbours(boxes: Floats, glyphs: GlyphTable, em: float) -> tuple[Ints, Ints]:
    """The pictures with an upright glyph right beside them; and the largest such glyph, or else the one before."""
    middles, axes = centres(boxes)[:, 1], glyphs["origin"][:, 1] - _AXIS * glyphs["size"]
    left, right = boxes[:, 0] - _GAP * em, boxes[:, 2] + _GAP * em
    beside = np.stack([left, middles - _OFF_AXIS * em, right, middles + _OFF_AXIS * em], axis=1)
    near = np.flatnonzero((axes > beside[:, 1].min()) & (axes < beside[:, 3].max()) & (glyphs["direction"] == 0))
    picture, edge = points_within(beside, np.stack([glyphs["ink"][near, ::2].ravel(), axes[near].repeat(2)], axis=1))
    glyph = near[edge // 2]
    best = best_per_group(picture, (glyphs["ink"][glyph, 0] > boxes[picture, 0]) / 10 - glyphs["size"][glyph])
    return picture[best], glyph[best]


def _are_in_prose(glyphs: GlyphTable, rows: Ints) -> Mask:
    """In the type of the body or in a long row, unlike the labels of a figure."""
    body_font, sizes = np.bincount(glyphs["font"]).argmax(), glyphs["size"][rows]
    is_body = (glyphs["font"][rows] == body_font) & (np.abs(sizes / usual_size(glyphs) - 1) < 0.02)
    baselines, own = np.sort(glyphs["origin"][:, 1]), glyphs["origin"][rows, 1]
    in_row = np.searchsorted(baselines, own + 0.01) - np.searchsorted(baselines, own - 0.01)
    in_prose: Mask = (is_body & (np.count_nonzero(glyphs["font"] == body_font) > 10 * _PROSE)) | (in_row >= 2 * _PROSE)
    return in_prose
