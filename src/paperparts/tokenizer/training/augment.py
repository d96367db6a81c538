"""Vary a crop's colours, and paint what figures have too little of."""

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageChops, ImageDraw, ImageFilter

_SHUFFLED, _TINTED, _WITH_KEYS = 0.5, 0.12, 0.12  # chances
_SMOOTHING = 3  # strokes are drawn this many times too large, and shrunk


def as_in_the_paper(image: Image.Image, dice: Generator) -> Image.Image:
    """What OCR-VQGAN's code does: some blur, and one of three changes of colour."""
    if dice.random() < 0.1:
        image = image.filter(ImageFilter.GaussianBlur(float(dice.choice((0.8, 1.1, 1.4)))))
    match dice.integers(10):
        case 0:
            shifted = np.asarray(image.convert("HSV")) + dice.uniform(-1, 1, 3) * (28, 30, 20)
            shifted[..., 0] %= 256
            return Image.frombytes("HSV", image.size, shifted.clip(0, 255).astype(np.uint8).tobytes()).convert("RGB")
        case 1:
            return image.convert("L").convert("RGB")
        case 2:
            return _shuffled(image, dice)
    return image


def recoloured(image: Image.Image, dice: Generator) -> Image.Image:
    if dice.random() < _SHUFFLED:
        image = _shuffled(image, dice)
    if dice.random() < _TINTED:
        ink, paper = dice.uniform(0, 230, 3) * dice.integers(2), 255 - dice.uniform(0, 110, 3) * (dice.random() < 0.6)
        ink, paper = (paper, ink) if dice.random() < 0.2 else (ink, paper)
        image = Image.fromarray((ink + (paper - ink) / 255 * np.asarray(image)).round().astype(np.uint8))
    return _with_keys(image, dice) if dice.random() < _WITH_KEYS else image


def painted(side: int, dice: Generator) -> Image.Image:
    """Blank paper, a plain colour, a smooth blend or the cells of a heat map."""
    if dice.random() < 0.15:
        return Image.new("RGB", (side, side), "white")
    ends, cells = dice.uniform(0, 300, (2, 3)).clip(0, 255), dice.choice((1, 2, 3, 6), 2)
    colours = ends[0] + (ends[1] - ends[0]) * dice.random((*cells, 1))
    blend = Image.Resampling.BICUBIC if dice.random() < 0.6 else Image.Resampling.NEAREST
    x, y = dice.integers(side // 4, size=2).tolist()
    whole = Image.fromarray(colours.astype(np.uint8)).resize((side + side // 4,) * 2, blend)
    return whole.crop((x, y, x + side, y + side))


def _shuffled(image: Image.Image, dice: Generator) -> Image.Image:
    bands = image.split()
    return Image.merge("RGB", [bands[band] for band in dice.permutation(3)])


def _with_keys(image: Image.Image, dice: Generator) -> Image.Image:
    """Thin coloured strokes and dots, as in a legend: a pixel loss alone lets those turn grey."""
    side = image.width * _SMOOTHING
    draw = ImageDraw.Draw(layer := Image.new("RGB", (side, side), "white"))
    for _ in range(dice.integers(1, 4)):
        colour = tuple(dice.uniform(-40, 295, 3).clip(0, 255).astype(int).tolist())
        start = dice.uniform(0, side, 2)
        end = start + dice.uniform(-40, 40, 2) * (1, dice.random() < 0.3) * _SMOOTHING
        draw.line([*start.tolist(), *end.tolist()], colour, int(dice.integers(2, 8)))
        if dice.random() < 0.3:
            draw.circle(((start + end) / 2).tolist(), dice.uniform(4, 12), colour)
    return ImageChops.multiply(image, layer.reduce(_SMOOTHING))
