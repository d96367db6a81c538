"""A font's glyphs as PDFium would show them to the model. This module runs in workers, so it imports no torch."""

import ctypes
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import freetype
import numpy as np
from PIL import Image

from paperparts.core.arrays import Floats, Ints, Mask
from paperparts.parsing.training.glyphs.fonts import is_mathematical, labelled_glyphs
from paperparts.reading.shapes.alphabet import LIGATURES, SHAPES
from paperparts.reading.shapes.pictures import MARGIN, SIDE, Extent, picture_of

_UNITS, _ONE = 64, 1 << 16  # FreeType's: in a pixel, and in a matrix
_EM = 40  # pixels
_SIGN_COPIES = 6  # distorted ones, of each glyph of a mathematical font; other glyphs get one
# Chances for a distorted copy.
_SLANTED, _EMBOLDENED, _CROWDED, _COARSE, _SMALL_CAPITAL = 0.15, 0.25, 0.3, 0.15, 0.15


class Examples(NamedTuple):
    pictures: np.ndarray  # (glyphs, SIDE, SIDE) bytes
    extents: Floats  # (glyphs, 3)
    shapes: Ints  # places in SHAPES
    is_plain: Mask  # it is as its font draws that character


def examples_of(seed: int, path: Path) -> Examples:
    try:
        rows = list(_rows(path, random.Random(f"{seed} {path.name}")))
    except freetype.FT_Exception:  # a few of TeX Live's fonts are damaged
        rows = []
    pictures, extents, shapes, is_plain = zip(*rows, strict=True) if rows else ((),) * 4
    return Examples(
        np.array(pictures, np.uint8).reshape(-1, SIDE, SIDE),
        np.array(extents, np.float32).reshape(-1, 3),
        np.array(shapes, int),
        np.array(is_plain, bool),
    )


def _rows(path: Path, dice: random.Random) -> Iterator[tuple[np.ndarray, Extent, int, bool]]:
    face = freetype.Face(str(path))
    face.set_pixel_sizes(0, _EM)
    glyphs = labelled_glyphs(path, face, dice)
    neighbours = [index for index, shape in glyphs if shape.isalpha()]
    for index, shape in glyphs:
        if plain := _seen(*_drawn(face, index)):
            yield *plain, SHAPES.index(shape), "." not in _name(face, index)
        has_small_capital = shape.isupper() and shape < "\u017f" and shape.lower() in SHAPES
        for _ in range(_SIGN_COPIES if is_mathematical(path) else 1):
            is_small = has_small_capital and dice.random() < _SMALL_CAPITAL
            if copy := _distorted(face, index, dice.uniform(0.68, 0.82) if is_small else 1, neighbours, dice):
                yield *copy, SHAPES.index(shape.lower() if is_small else shape), False
    for ligature, letters in LIGATURES.items():  # few fonts have the rarer ones, so their letters are pushed together
        indices = [
            index
            for letter in letters
            for index, shape in glyphs
            if (index, shape) == (face.get_char_index(letter), letter)
        ]
        if len(indices) == len(letters) and (joined := _joined(face, indices, dice)):
            yield *joined, SHAPES.index(ligature), True


def _joined(face: freetype.Face, indices: list[int], dice: random.Random) -> tuple[np.ndarray, Extent] | None:
    canvas, x, baseline = Image.new("L", (4 * _EM, 2 * _EM)), 0, 3 * _EM // 2
    for index in indices:
        glyph, _, top = _drawn(face, index)
        canvas.paste(255, (x, int(baseline - top)), glyph)
        x += glyph.width - dice.randint(0, _EM // 10)
    return _seen(canvas, np.array(canvas.getbbox() or (0,) * 4, float), baseline)


def _name(face: freetype.Face, index: int) -> str:
    return str(face.get_glyph_name(index).decode()) if face.has_glyph_names else ""


def _drawn(
    face: freetype.Face, index: int, width: float = 1, height: float = 1, slant: float = 0, weight: float = 0
) -> tuple[Image.Image, Floats, float]:
    """The glyph; the box of its ink in that picture; and the y of its baseline. `weight` is in pixels."""
    matrix = freetype.Matrix(*(round(each * _ONE) for each in (width, slant, 0, height)))
    face.set_transform(matrix, freetype.Vector())
    face.load_glyph(index, freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP)
    slot = face.glyph
    freetype.raw.FT_Outline_Embolden(ctypes.byref(slot.outline._FT_Outline), freetype.FT_Pos(round(weight * _UNITS)))
    bounds = slot.outline.get_bbox()
    slot.render(freetype.FT_RENDER_MODE_NORMAL)
    bitmap = slot.bitmap
    pixels = ctypes.string_at(bitmap._FT_Bitmap.buffer, bitmap.rows * bitmap.pitch)
    corner = slot.bitmap_left, -slot.bitmap_top
    box = np.array([bounds.xMin, -bounds.yMax, bounds.xMax, -bounds.yMin]) / _UNITS - corner * 2
    return Image.frombytes("L", (bitmap.width, bitmap.rows), pixels, "raw", "L", bitmap.pitch), box, slot.bitmap_top


def _distorted(
    face: freetype.Face, index: int, scale: float, neighbours: list[int], dice: random.Random
) -> tuple[np.ndarray, Extent] | None:
    width, height = scale * dice.uniform(0.82, 1.25), scale * dice.uniform(0.9, 1.12)
    slant = dice.uniform(0, 0.25) * (dice.random() < _SLANTED)
    weight = dice.uniform(-0.5, 1.6) * (dice.random() < _EMBOLDENED)
    glyph, box, baseline = _drawn(face, index, width, height, slant, weight)
    if neighbours and dice.random() < _CROWDED:  # a kerned or italic neighbour reaches into the box
        other, _, other_baseline = _drawn(face, dice.choice(neighbours), width, height, slant, weight)
        reach = round(dice.uniform(0, 0.2) * glyph.width)
        left = dice.choice((reach - other.width, glyph.width - reach))
        glyph.paste(255, (left, int(baseline - other_baseline)), other)
    if dice.random() < _COARSE:  # as in a bitmap font
        glyph = glyph.point([0] * 110 + [255] * 146)
    return _seen(glyph, box + [dice.gauss(0, 0.25) for _ in box], baseline + dice.gauss(0, 0.025) * _EM)


def _seen(glyph: Image.Image, box: Floats, baseline: float) -> tuple[np.ndarray, Extent] | None:
    if not glyph.getbbox():
        return None
    x0, y0, x1, y1 = box + np.array([-1, -1, 1, 1]) * MARGIN * _EM
    extent = Extent(*np.array([box[2] - box[0], baseline - box[3], baseline - box[1]]) / _EM)
    if (zoom := extent.pixels_per_em / _EM) < 1:
        glyph = glyph.resize(np.ceil(np.multiply(glyph.size, zoom)).astype(int).tolist(), Image.Resampling.BOX)
    return picture_of(glyph, np.array([(x0, y0), (x0, y1), (x1, y1), (x1, y0)]) * zoom, extent), extent
