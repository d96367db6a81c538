"""The characters of a page, as one table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paperparts.core.arrays import Mask
from paperparts.reading.fonts import Font

GlyphTable = NDArray[np.void]
GLYPH = np.dtype(
    [
        ("code", np.uint32),
        ("colour", np.uint8, 4),  # of its filling: red, green, blue and alpha
        ("ink", np.float64, 4),
        ("cell", np.float64, 4),  # the box that the character's advance takes up
        ("origin", np.float64, 4),  # of its text object, as an empty box
        ("size", np.float64),
        ("object", np.int32),  # its place in PageObjects
        ("font", np.int32),
        ("direction", np.int8),  # anticlockwise quarter turns, or OBLIQUE
        ("style", np.uint8),
        ("follows", np.bool_),  # the character before it is of the same text object
        ("spaced", np.bool_),  # and PDFium saw a space between them
        ("invisible", np.bool_),  # it is neither filled nor stroked
        ("settled", np.bool_),  # it is known to be no script of another row
    ],
    align=True,
)
OBLIQUE = 4
TINY = 1.5  # points; smaller text cannot be read


@dataclass(frozen=True)
class Glyphs:
    table: GlyphTable  # boxes are on the displayed page
    fonts: list[Font]

    def without(self, dropped: Mask) -> "Glyphs":
        if not dropped.any():
            return self
        kept = np.flatnonzero(~dropped)
        table = self.table.take(kept)
        table["follows"][1:] &= np.diff(kept) == 1
        return Glyphs(table, self.fonts)


def usual_size(table: GlyphTable) -> float:
    """Of the page's body text."""
    sizes = table["size"][:: 1 + len(table) // 200]
    return float(np.partition(sizes, len(sizes) // 2)[len(sizes) // 2])
