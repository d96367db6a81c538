"""What the glyph model is shown of a glyph, in training and in use."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from paperparts.core.arrays import Floats

SIDE = 32  # pixels
MARGIN = 0.02  # ems around the ink
_LEAST_FRAME = 0.35  # ems; a dot or a dash is not stretched to fill the picture
_PIXELS_PER_EM, _MOST_PIXELS = 40, 56


class Extent(NamedTuple):
    """Of a glyph's ink, in ems. Heights are above the baseline."""

    width: float
    bottom: float
    top: float

    @property
    def pixels_per_em(self) -> float:
        """At which to draw it."""
        return min(_PIXELS_PER_EM, _MOST_PIXELS / max(self.width, self.top - self.bottom, _LEAST_FRAME))


def picture_of(coverage: Image.Image, corners: Floats, extent: Extent) -> np.ndarray:
    """(SIDE, SIDE) bytes. `corners` of the ink and its margin in `coverage` go anticlockwise from the top left."""
    sides = extent.width + 2 * MARGIN, extent.top - extent.bottom + 2 * MARGIN
    width, height = (max(round(SIDE * min(side / _LEAST_FRAME, 1)), 1) for side in sides)
    ink = np.asarray(
        coverage.transform((width, height), Image.Transform.QUAD, corners.ravel().tolist(), Image.Resampling.BILINEAR)
    )
    picture, left, top = np.zeros((SIDE, SIDE), np.uint8), (SIDE - width) // 2, (SIDE - height) // 2
    picture[top : top + height, left : left + width] = ink * (255 / max(int(ink.max()), 1))
    return picture
