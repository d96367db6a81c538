"""The pixels of a part of a page."""

import numpy as np
import pypdfium2
from pypdfium2 import raw

from paperparts.reading.window import Window


def pixels_of(page: pypdfium2.PdfPage, window: Window, flags: int = 0) -> np.ndarray:
    """(height, width, 4) bytes: red, green, blue and one unused."""
    size, scale = window.size, window.scale
    pixels = np.full((size[1], size[0], 4), 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(*size, raw.FPDFBitmap_BGRx, pixels.ctypes.data, 4 * size[0])
    matrix, clip = raw.FS_MATRIX(scale, 0, 0, scale, -window.left, -window.top), raw.FS_RECTF(0, 0, *size)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, clip, flags | raw.FPDF_REVERSE_BYTE_ORDER)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels
