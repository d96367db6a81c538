"""Batches of pages, in epochs, resized and cropped as DiT does it. They are never flipped, since text would be."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from paperparts.core.errors import InputError
from paperparts.core.geometry import Box, as_array
from paperparts.core.labels import IGNORE
from paperparts.parsing.layout.mdt.pages import IGNORED, Boxes, PageInput, position_of, scale_for, stacked
from paperparts.parsing.training.mdt.settings import MdtSettings
from paperparts.parsing.training.mdt.sheets import Sheet

_CROP_SIDES, _CROPPED_FROM = (384, 600), (400, 500, 600)  # pixels; the second are short sides of the page


class PageBatch(NamedTuple):
    pixels: Tensor
    pages: list[PageInput]
    truths: list[Boxes]


class PageSampler:
    def __init__(self, sheets: list[Sheet], classes: list[str], settings: MdtSettings, words: Path) -> None:
        self._sheets, self._settings, self._words = sheets, settings, words
        self._numbers = {name: number for number, name in enumerate(classes, 1)} | {IGNORE: IGNORED}

    def __call__(self, step: int, part: slice) -> PageBatch:
        batch = self._settings.batch
        images, pages, truths = zip(*map(self._example, range(step * batch, (step + 1) * batch)[part]), strict=True)
        return PageBatch(stacked(list(images)), list(pages), list(truths))

    def sheets_in_use(self) -> list[Sheet]:
        """In the files' order. A short run sees only some."""
        first = _order(self._settings.seed, 0, len(self._sheets))[: self._settings.steps * self._settings.batch]
        return [self._sheets[index] for index in np.sort(first)]

    def _example(self, number: int) -> tuple[Image.Image, PageInput, Boxes]:
        settings, (epoch, place) = self._settings, divmod(number, len(self._sheets))
        sheet = self._sheets[_order(settings.seed, epoch, len(self._sheets))[place]]
        dice = np.random.default_rng([settings.seed, 0, number])
        try:
            whole = sheet.picture(settings.short_sides[1])
        except InputError as error:
            raise InputError(f"{sheet.source}: {error}") from error
        size, share = np.array(whole.size), np.ones(2)
        if dice.random() < settings.crop_share:
            share = np.minimum(dice.uniform(*_CROP_SIDES, 2) / (size / size.min() * dice.choice(_CROPPED_FROM)), 1)
        corner = dice.uniform(0, 1 - share)
        short_side = int(dice.integers(settings.short_sides[0], settings.short_sides[1] + 1))
        width, height = (
            (size * share * scale_for(tuple(size * share), short_side, settings.network.long_side))
            .round()
            .astype(int)
            .tolist()
        )
        image = whole.resize(
            (width, height), Image.Resampling.BICUBIC, (*corner * size, *np.minimum(corner + share, 1) * size)
        )

        def in_pixels(boxes: list[Box]) -> Tensor:
            return torch.from_numpy(
                (as_array(boxes) - np.tile(corner, 2)) * np.tile((width, height) / share, 2)
            ).float()

        words = sheet.words(self._words) if settings.network.text else []
        page = PageInput(
            (height, width),
            position_of(sheet.page, sheet.page_count),
            [text for text, _ in words],
            in_pixels([box for _, box in words]),
        )
        boxes = torch.minimum(in_pixels(sheet.boxes).clamp(min=0), torch.tensor([width, height] * 2))
        shown = (boxes[:, 2:] - boxes[:, :2] >= 1).all(dim=1)
        return (
            image,
            page,
            Boxes(boxes[shown], torch.tensor([self._numbers[name] for name in sheet.labels], dtype=torch.long)[shown]),
        )


@lru_cache(maxsize=2)
def _order(seed: int, epoch: int, count: int) -> np.ndarray:
    return np.random.default_rng([seed, 1, epoch]).permutation(count)
