"""Draw one glyph of a page upright, with nothing behind it."""

import ctypes

import numpy as np
import pypdfium2
from PIL import Image
from pypdfium2 import raw

from paperparts.core.arrays import Floats
from paperparts.core.geometry import Box
from paperparts.reading.shapes.pictures import MARGIN, Extent, picture_of

_FLAT = 0.005  # ems; the box of a space
_SPECK = 6  # pixels that a neighbour may leave in the box of a space
_MAX_PIXELS = 20_000_000  # of one text object


def draw_glyph(
    page: pypdfium2.PdfPage, handle: int, placement: Floats, glyph: np.void, extent: Extent
) -> np.ndarray | None:
    """None if it has no ink. `handle` is its text object, which `placement` puts on the displayed page.

    PDFium does not say which glyph of its font a character is, so the whole object is drawn and the glyph cut out.
    """
    if min(extent.width, extent.top - extent.bottom) < _FLAT:
        return None
    text_object, bounds = ctypes.cast(handle, raw.FPDF_PAGEOBJECT), [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(text_object, *bounds)
    left, bottom, right, top = (each.value for each in bounds)
    (a, b, _), (c, d, _), shift = placement.tolist()
    determinant = a * d - b * c
    scale = extent.pixels_per_em / glyph["size"] * abs(determinant) ** 0.5
    if not 0 < (right - left) * (top - bottom) * scale**2 < _MAX_PIXELS:
        return None
    if not (drawn := raw.FPDFTextObj_GetRenderedBitmap(page.pdf, page, text_object, scale)):
        return None
    size = raw.FPDFBitmap_GetWidth(drawn), raw.FPDFBitmap_GetHeight(drawn)
    pixels = ctypes.string_at(raw.FPDFBitmap_GetBuffer(drawn), 4 * size[0] * size[1])
    raw.FPDFBitmap_Destroy(drawn)

    x0, y0, x1, y1 = Box(*glyph["ink"].tolist()).grown(MARGIN * glyph["size"])
    corners, turns = [(x0, y0), (x0, y1), (x1, y1), (x1, y0)], int(glyph["direction"]) % 4
    unplaced = np.subtract(corners[turns:] + corners[:turns], shift[:2]) @ [(d, -b), (-c, a)] / determinant
    coverage = Image.frombytes("L", size, pixels[3::4])
    picture = picture_of(coverage, (unplaced - (left, top)) * (scale, -scale), extent)
    return picture if np.count_nonzero(picture) > _SPECK else None
