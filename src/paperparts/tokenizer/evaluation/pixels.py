"""Scores that need no network."""

import numpy as np
from PIL import Image
from skimage.color import rgb2lab
from skimage.measure import label
from skimage.metrics import structural_similarity

_BEST_PSNR = 60.0  # dB; a blank figure would make the mean infinite
_VIVID = 30  # CIELAB chroma
_MARK_AREA = (8, 600)  # pixels: from a marker to a legend's key
_SAME_COLOUR = 1 / 3  # of the mark's chroma


def psnr(real: Image.Image, made: Image.Image) -> float:
    error = np.square(np.asarray(real, np.float32) - np.asarray(made)).mean()
    return min(float(10 * np.log10(255**2 / max(error, 1e-9))), _BEST_PSNR)


def ssim(real: Image.Image, made: Image.Image) -> float:
    return float(structural_similarity(np.asarray(real), np.asarray(made), channel_axis=2))


def coloured_marks(real: Image.Image, made: Image.Image) -> tuple[int, int]:
    """How many small vivid marks keep their hue and saturation, and how many there are."""
    before, after = (rgb2lab(np.asarray(picture, np.float32) / 255)[..., 1:] @ (1, 1j) for picture in (real, made))
    marks = label(abs(before) > _VIVID).ravel()
    areas = np.bincount(marks)
    chosen = (np.arange(len(areas)) > 0) & (_MARK_AREA[0] <= areas) & (areas <= _MARK_AREA[1])
    before, after = (
        (np.bincount(marks, each.real.ravel()) + 1j * np.bincount(marks, each.imag.ravel()))[chosen]
        for each in (before, after)
    )
    return int((abs(after - before) < _SAME_COLOUR * abs(before)).sum()), int(chosen.sum())
