"""Crops filled with small words. Those are what gets lost, and an ordinary crop has only a few cells of them."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from PIL import Image

from paperparts.tokenizer.training.pictures import TrainingImage

_HEIGHTS = (4, 11)  # pixels, of a word's ink
_GAPS = (1, 12)  # pixels, on average; a network learns to keep part of a word in the blank cells around it
_MAX_ZOOM = 1.1  # a word that is enlarged more is blurred
_UPRIGHT = 0.1  # the chance that the words run upwards, as an axis's title does
_TRIES = 60


def collage(side: int, draw_picture: Callable[[], TrainingImage], dice: Generator) -> tuple[Image.Image, np.ndarray]:
    """With the boxes of its words. Each row has the words of one picture, at one scale."""
    canvas, placed, top = Image.new("RGB", (side, side), "white"), [], -int(dice.integers(8))
    gap = dice.uniform(*_GAPS)
    for _ in range(_TRIES):
        if top < side and (row := _row(side, gap, draw_picture(), dice)):
            for left, word in row:
                canvas.paste(word, (left, top))
                placed.append((left, top, left + word.width, top + word.height))
            top += max(word.height for _, word in row) + int(dice.uniform(0, 2 * gap))
    boxes = np.array(placed, int).reshape(-1, 4).clip(0, side)
    if dice.random() < _UPRIGHT:
        return canvas.rotate(90), np.stack([boxes[:, 1], side - boxes[:, 2], boxes[:, 3], side - boxes[:, 0]], axis=1)
    return canvas, boxes


def _row(side: int, gap: float, picture: TrainingImage, dice: Generator) -> list[tuple[int, Image.Image]]:
    if not len(boxes := picture.boxes):
        return []
    first, heights = int(dice.integers(len(boxes))), boxes[:, 3] - boxes[:, 1]
    scale = min(np.exp(dice.uniform(*np.log(_HEIGHTS))) / max(heights[first], 1), _MAX_ZOOM)
    fitting = np.flatnonzero((heights * scale >= 0.7 * _HEIGHTS[0]) & (heights < 1.5 * heights[first]))
    row, left = [], -int(dice.integers(12))
    for index in np.roll(fitting, -np.searchsorted(fitting, first)).tolist() * 3:
        corner = np.maximum(boxes[index, :2] - dice.uniform(1, 3, 2) / scale, 0)
        size = ((np.minimum(boxes[index, 2:] + 2.5 / scale, picture.image.size) - corner) * scale).astype(int)
        if left >= side:
            break
        if size.min() > 0:
            box = (*corner, *np.minimum(corner + size / scale, picture.image.size))
            row.append((left, picture.image.resize(size.tolist(), Image.Resampling.LANCZOS, box)))
            left += int(size[0] + dice.exponential(gap))
    return row
