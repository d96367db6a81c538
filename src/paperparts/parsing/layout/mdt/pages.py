"""What the detector is given of a page."""

import math
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from paperparts.parsing.layout.mdt.backbones import STRIDES

IGNORED = -1  # the class of an area that counts neither for nor against a box


class PageInput(NamedTuple):
    size: tuple[int, int]  # height and width in pixels, without padding
    position: float  # in its paper, from 0 to 1
    words: list[str]  # in reading order
    word_boxes: Tensor  # (words, 4), in pixels


class Boxes(NamedTuple):
    """Labelled or found on one page."""

    boxes: Tensor  # (boxes, 4), in pixels
    classes: Tensor  # from 1, since 0 is the background
    scores: Tensor | None = None


def position_of(page: int, pages: int) -> float:
    return page / max(pages - 1, 1)


def scale_for(size: tuple[float, float], short_side: int, long_side: int) -> float:
    return min(short_side / min(size), long_side / max(size))


def stacked(images: list[Image.Image]) -> Tensor:
    """(pages, 3, height, width) from 0 to 1, with white added to the right and below."""
    width, height = (
        math.ceil(max(sides) / STRIDES[-1]) * STRIDES[-1] for sides in zip(*(each.size for each in images), strict=True)
    )
    pixels = np.full((len(images), height, width, 3), 255, np.uint8)
    for padded, image in zip(pixels, images, strict=True):
        padded[: image.height, : image.width] = image
    return torch.from_numpy(pixels).movedim(-1, 1) / 255
