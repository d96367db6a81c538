"""Find the text that a reader cannot see.

Boxes and colours show which text may be hidden. The page is then drawn with and without it, and the pixels decide.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np
import pypdfium2
from pypdfium2 import raw

from paperparts.core.arrays import Floats, Ints, Mask, changes, split_by_group
from paperparts.core.geometry import Box, are_valid, as_array, as_boxes, centres, points_within
from paperparts.core.page import Hidden, HidingCause
from paperparts.reading.annotations import Redaction
from paperparts.reading.calls import results
from paperparts.reading.drawing import pixels_of
from paperparts.reading.glyph_table import TINY, GlyphTable, usual_size
from paperparts.reading.objects import PageObjects, tag_of
from paperparts.reading.window import Window

_FAINT = 20  # of 255: a smaller difference in every channel is not seen
_INKED = 0.08  # the share of a glyph's box that it must change
_PIXELS_PER_EM = 24
_TILE = 16  # ems; the glyphs of one are drawn together
_CELL, _MOST_CELLS = 2.0, 500  # of the grid that shapes are painted on: points, and along the page
_SMALLEST_COVER = 3.0  # points
_LETTER = 1.6  # ems; the outline of a letter or a line is lower
_LABEL = 40  # characters; so few on a picture are its labels, whatever their colour
_SWITCHED_OFF = re.compile(rb"/OFF(?![A-Za-z]|\s*\[\s*\])")
_MAX_OBJECT_STREAM = 1 << 24  # bytes


def has_layers_off(data: bytes) -> bool:
    """Whether a PDF may have layers that are switched off. PDFium obeys them in drawing, but does not list them."""
    if _SWITCHED_OFF.search(data) or b"/Encrypt" in data[-4096:] + data[:4096]:
        return True
    for packed in re.finditer(rb"(?s)/ObjStm.{0,400}?stream\r?\n", data):
        with suppress(zlib.error):
            stream = memoryview(data)[packed.end() : data.find(b"endstream", packed.end())]
            if _SWITCHED_OFF.search(zlib.decompressobj().decompress(stream, _MAX_OBJECT_STREAM)):
                return True
    return False


def without_layers_off(page: pypdfium2.PdfPage, objects: PageObjects) -> tuple[PageObjects, Mask]:
    """Also which objects are in one. A layer is marked content, or a form, which shows no sign of being one."""
    layers: dict[int, list[int]] = defaultdict(list)
    for index in np.flatnonzero(results("FPDFPageObj_CountMarks", objects.handles) > 0).tolist():
        for mark in objects.marks(index):
            layers[mark].append(index)
    groups = [members for mark, members in layers.items() if tag_of(mark) == "OC"]
    forms = np.concatenate([objects.parents, objects.outermost])[np.tile(objects.kinds == raw.FPDF_PAGEOBJ_TEXT, 2)]
    groups += [[form] for form in set(forms.tolist()) if objects.kinds[form] == raw.FPDF_PAGEOBJ_FORM]

    is_off = np.zeros(len(objects.handles), dtype=bool)
    for members in groups:
        if len(boxes := objects.boxes[members][are_valid(objects.boxes[members])]):
            windows = [Window.around(Box.around(as_boxes(boxes)), 72)]
            is_off[members] |= not next(_changes(page, objects.handles[members], windows)).any()
    while (is_off[objects.parents] & ~is_off).any():
        is_off |= is_off[objects.parents]
    return replace(objects, boxes=np.where(is_off[:, None], (0, 0, -1, -1), objects.boxes)), is_off


def hidden_glyphs(
    page: pypdfium2.PdfPage,
    objects: PageObjects,
    glyphs: GlyphTable,
    is_off: Mask,
    redactions: list[Redaction],
    is_ocr_layer: bool,
) -> tuple[Mask, list[Hidden]]:
    """Which are hidden; and for each cause, where. An OCR layer is never seen, and only a redaction hides it."""
    middles = centres(glyphs["ink"])
    is_redacted = np.zeros(len(glyphs), dtype=bool)
    is_redacted[points_within(as_array(each.box for each in redactions), middles)[1]] = True
    causes: dict[HidingCause, Mask] = {"covered": is_redacted}
    if not is_ocr_layer:
        causes["in a layer that is off"] = is_off[glyphs["object"]]
        is_outlined = _are_on_outlines(objects, glyphs, middles)
        causes["invisible"], causes["too small to read"] = glyphs["invisible"] & ~is_outlined, glyphs["size"] < TINY
        unsure = ~np.logical_or.reduce([is_outlined, *causes.values()])
        may_be_covered, may_be_faint = _suspects(objects, glyphs, middles, page.get_size())
        causes["covered"] |= _unseen(page, objects, glyphs, unsure & may_be_covered)
        causes["in the colour of its background"] = _unseen(
            page, objects, glyphs, unsure & may_be_faint & ~may_be_covered
        )
    hidden, found = np.zeros(len(glyphs), dtype=bool), []
    for cause, own in causes.items():
        if (own := own & ~hidden).any():
            found.append(Hidden(cause, Box.around(as_boxes(glyphs["ink"][own])).rounded(), int(own.sum())))
            hidden |= own
    return hidden, found


def _are_on_outlines(objects: PageObjects, glyphs: GlyphTable, middles: Floats) -> Mask:
    """Some makers draw letters as paths, and lay the same text over them unseen so that it can be copied."""
    is_unseen: Mask = glyphs["invisible"] | (glyphs["colour"][:, 3] == 0)
    if not is_unseen.any():
        return is_unseen
    rows, boxes = np.flatnonzero(is_unseen), objects.boxes[objects.outlines(objects.inked_graphics())]
    outline, glyph = points_within(boxes, middles[rows])
    glyph = rows[glyph]
    fits = (boxes[outline, 2:] - boxes[outline, :2]).min(axis=1) < _LETTER * glyphs["size"][glyph]
    owners = glyphs["object"]
    on_outlines = np.bincount(owners[np.unique(glyph[fits])], minlength=owners.max() + 1)
    outlined: Mask = is_unseen & (2 * on_outlines > np.bincount(owners))[owners]
    return outlined


def _suspects(
    objects: PageObjects, glyphs: GlyphTable, middles: Floats, size: tuple[float, float]
) -> tuple[Mask, Mask]:
    """The glyphs within the box of a later shape, and those whose colour is close to that of the shape behind them."""
    top = _topmost_shapes(objects, middles, size)
    has_shape = top >= 0
    is_later = has_shape & (objects.order[top] > objects.order[glyphs["object"]])
    # Neighbouring glyphs mostly have both in common.
    starts = changes(glyphs["object"]) | changes(top)
    run, first = np.cumsum(starts) - 1, np.flatnonzero(starts)
    colour, shape = glyphs["colour"][first].astype(int), top[first]
    is_plain = (shape < 0) | (objects.fills[shape, 3] > 0)
    behind = np.where((shape < 0)[:, None] | ~is_plain[:, None], 255, objects.fills[shape].astype(int))
    contrast = np.abs(colour - (255 - (255 - behind) * behind[:, 3:] / 255))[:, :3].max(axis=1) * colour[:, 3] / 255
    is_faint = ((contrast <= _FAINT) & (is_plain | (np.bincount(run) > _LABEL)))[run]
    return is_later, is_faint


def _topmost_shapes(objects: PageObjects, points: Floats, size: tuple[float, float]) -> Ints:
    """For each point, the last filled path, image or shading whose box holds it; -1 if there is none."""
    boxes, kinds = objects.boxes, objects.kinds
    is_shape = objects.are_filled | (kinds == raw.FPDF_PAGEOBJ_IMAGE) | (kinds == raw.FPDF_PAGEOBJ_SHADING)
    shapes = np.flatnonzero(is_shape & ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) >= _SMALLEST_COVER))
    if not len(shapes):
        return np.full(len(points), -1)
    shapes, cell = shapes[np.argsort(objects.order[shapes])], max(_CELL, max(size) / _MOST_CELLS)
    grid = np.full((int(size[1] / cell) + 1, int(size[0] / cell) + 1), -1, np.int32)
    for shape, (x0, y0, x1, y1) in zip(
        shapes.tolist(), (boxes[shapes] / cell).round().astype(int).tolist(), strict=True
    ):
        grid[y0:y1, x0:x1] = shape
    columns, rows = (points / cell).astype(int).T
    topmost: Ints = grid[rows, columns]
    return topmost


def _unseen(page: pypdfium2.PdfPage, objects: PageObjects, glyphs: GlyphTable, suspects: Mask) -> Mask:
    """The suspects that leave no trace on the page."""
    unseen = np.zeros(len(glyphs), dtype=bool)
    if not len(rows := np.flatnonzero(suspects)):
        return unseen
    ink, size = glyphs["ink"][rows], glyphs["size"][rows]
    column, row = (ink[:, :2] // (_TILE * usual_size(glyphs[rows]))).astype(int).T
    tiles = split_by_group(row * (column.max() + 2) + column)
    windows = [Window.around(Box.around(as_boxes(ink[tile])), 72 * _PIXELS_PER_EM / size[tile].min()) for tile in tiles]
    # Of a text that is drawn twice, PDFium gives characters only to the first copy.
    is_copy = objects.kinds == raw.FPDF_PAGEOBJ_TEXT
    is_copy[glyphs["object"]] = False
    handles = objects.handles[np.union1d(glyphs["object"][rows], np.flatnonzero(is_copy))]
    for tile, window, changed in zip(tiles, windows, _changes(page, handles, windows), strict=True):
        boxes = (ink[tile] * window.scale - (window.left, window.top) * 2).round().astype(int)
        for index, (x0, y0, x1, y1) in zip(rows[tile].tolist(), boxes.tolist(), strict=True):
            own = changed[y0 - (y0 == y1 > 0) : y1 + (y0 == y1), x0 - (x0 == x1 > 0) : x1 + (x0 == x1)]
            unseen[index] = np.count_nonzero(own) < _INKED * own.size
    return unseen


def _changes(page: pypdfium2.PdfPage, handles: Ints, windows: list[Window]) -> Iterator[Mask]:
    """For each window, the pixels that these objects change."""
    with _switched_off(handles):
        bare = [pixels_of(page, window) for window in windows]
    for window, without in zip(windows, bare, strict=True):
        pixels = pixels_of(page, window)
        differs = np.maximum(pixels, without) - np.minimum(pixels, without) > _FAINT
        yield differs.view(np.uint32)[..., 0] > 0  # in any channel


@contextmanager
def _switched_off(handles: Ints) -> Iterator[None]:
    results("FPDFPageObj_SetIsActive", handles, 0)
    try:
        yield
    finally:
        results("FPDFPageObj_SetIsActive", handles, 1)
