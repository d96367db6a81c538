"""Batches of square crops. Each crop depends only on the seed, the step and its place in the batch."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from PIL import Image
from torch import Tensor

from paperparts.tokenizer.pixels import to_tensor
from paperparts.tokenizer.training.augment import as_in_the_paper, painted, recoloured
from paperparts.tokenizer.training.collage import collage
from paperparts.tokenizer.training.pictures import TrainingImage, TrainingImages
from paperparts.tokenizer.training.settings import TokenizerSettings

_PAINTED, _ON_A_WORD = 0.05, 0.7  # shares of the crops
_TRIES_FOR_INK = 3
_POOREST, _RICHEST = 0.5, 3  # a crop is busier than its figure, and gets tokens that the blank parts do not need
_WORD_MARGIN = np.array([-1, -1, 2, 2])  # pixels, before rounding down
_LEGIBLE = 10  # pixels, of a word with its margins
_FILTERS = (Image.Resampling.LANCZOS, Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.HAMMING)


class CropBatch(NamedTuple):
    pixels: Tensor  # (crops, 3, side, side), from -1 to 1
    text: Tensor  # (crops, 1, side, side): 1 in the box of a word, else 0
    words: Tensor  # (crops, 4): a box, twice as wide as high, on a word of each crop; the whole crop if it has none
    richness: Tensor  # (crops,): its tokens for each cell, as a multiple of what a whole figure has


class Crops:
    def __init__(self, pictures: TrainingImages, settings: TokenizerSettings) -> None:
        self._pictures, self._settings = pictures, settings
        # Each folder has an equal share, in which figures with many words come up more often.
        weights = np.sqrt(10 + pictures.word_counts)
        self._shares = np.cumsum(weights / np.bincount(pictures.sources, weights)[pictures.sources])

    def __call__(self, step: int, part: slice) -> CropBatch:
        batch = self._settings.batch
        draw = self._in_epochs if self._settings.sampling == "paper" else self._around_words
        images, boxes = zip(*map(draw, range(step * batch, (step + 1) * batch)[part]), strict=True)
        richness = _POOREST * (_RICHEST / _POOREST) ** np.random.default_rng([self._settings.seed, 2, step]).random(
            batch
        )
        side, text = self._settings.crop, torch.zeros(len(images), 1, self._settings.crop, self._settings.crop)
        for mask, words in zip(text, boxes, strict=True):
            for x0, y0, x1, y1 in words.tolist():
                mask[0, y0:y1, x0:x1] = 1
        strips = torch.tensor([_strip(words, side) for words in boxes])
        return CropBatch(to_tensor(np.stack(images)), text, strips, torch.tensor(richness[part].tolist()))

    def _in_epochs(self, number: int) -> tuple[Image.Image, np.ndarray]:
        epoch, place = divmod(number, len(self._shares))
        index = np.random.default_rng([self._settings.seed, 1, epoch]).permutation(len(self._shares))[place]
        dice = np.random.default_rng([self._settings.seed, 0, number])
        image, words = self._cut(self._pictures.load(index), dice, on_a_word=False)
        return as_in_the_paper(image, dice), words

    def _around_words(self, number: int) -> tuple[Image.Image, np.ndarray]:
        dice, side = np.random.default_rng([self._settings.seed, 0, number]), self._settings.crop
        if dice.random() < _PAINTED:
            return painted(side, dice), np.zeros((0, 4), int)

        def draw_picture() -> TrainingImage:
            return self._pictures.load(int(np.searchsorted(self._shares, dice.uniform(0, self._shares[-1]))))

        if self._pictures.word_counts.any() and dice.random() < self._settings.collage_share:
            image, words = collage(side, draw_picture, dice)
            return recoloured(image, dice), words
        picture = draw_picture()
        on_a_word = len(picture.boxes) > 0 and dice.random() < _ON_A_WORD
        for _ in range(_TRIES_FOR_INK):
            image, words = self._cut(picture, dice, on_a_word)
            if np.ptp(np.asarray(image)):
                break
        return recoloured(image, dice), words

    def _cut(self, picture: TrainingImage, dice: Generator, on_a_word: bool) -> tuple[Image.Image, np.ndarray]:
        """A crop, and the boxes of the words in it."""
        side, size = self._settings.crop, np.array(picture.image.size)
        scale = np.exp(dice.uniform(*np.log(self._settings.short_side))) / size.min()
        span = min(side / scale, size.min())  # of the crop, in the picture's own pixels
        if on_a_word:
            word = picture.boxes[dice.integers(len(picture.boxes))]
            corner = (
                dice.uniform(size=2) * (word[2:] - word[:2]) + word[:2] - dice.uniform(0.15, 0.85, 2) * span
            ).clip(0, size - span)
        else:
            corner = dice.uniform(0, size - span)
        box = (*corner, *np.minimum(corner + span, size))
        image = picture.image.resize((side, side), _FILTERS[dice.integers(len(_FILTERS))], box)
        edges = ((picture.boxes - np.tile(corner, 2)) * scale + _WORD_MARGIN).clip(0, side).astype(int)
        return image, edges[(edges[:, 2:] > edges[:, :2]).all(axis=1)]


def _strip(words: np.ndarray, side: int) -> tuple[float, float, float, float]:
    for x0, y0, x1, y1 in words.tolist():
        if y0 > 0 and y1 < side and _LEGIBLE <= (height := y1 - y0 + 2) <= min(x1 - x0, side / 2):
            left = min(x0, side - 2 * height)
            return float(left), y0 - 1.0, left + 2.0 * height, y1 + 1.0
    return 0.0, 0.0, float(side), float(side)
