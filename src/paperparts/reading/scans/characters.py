"""Share a strip's ink among the characters that were read in it."""

import re
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask
from paperparts.reading.scans.ink import window_of
from paperparts.reading.scans.readers import Spelling
from paperparts.reading.scans.strips import baseline_of

_NO_DESCENDER = re.compile(r"[0-9A-IK-PR-Z.:%]{1,6}")  # in so short a strip, the bar of a 4 outweighs its foot
_SURE_SPACE = 0.54  # of a strip's height


class Characters(NamedTuple):
    """In pixels from `origin`, which is at the strip's left end, on its baseline."""

    text: str  # without spaces
    spaced: Mask  # a space comes before it
    places: Floats  # where the reader saw each
    starts: Ints  # the first column of each
    boxes: Floats
    origin: tuple[float, float]  # on the page
    crop: Floats  # the strip's darkness
    tops: Floats  # of the ink in each column; infinite where there is none
    bottoms: Floats


def characters_of(darkness: np.ndarray, threshold: float, box: Floats, spelling: Spelling) -> Characters:
    """The spelling must have a character other than a space."""
    rows, columns = window_of(box, 1)
    crop = darkness[rows, columns].astype(np.float32)
    inked, x = crop > threshold, np.arange(crop.shape[1])
    filled, first = inked.max(axis=0), inked.argmax(axis=0)

    shown = np.array([not character.isspace() for character in spelling.text])
    text, places = "".join(spelling.text.split()), spelling.places[shown] - columns.start
    starts, spaced = _starts(filled, places, np.append(False, ~shown[:-1])[shown], len(crop))
    spaced &= ~_are_within_numbers(text, filled, starts, len(crop))

    baseline = baseline_of(darkness, box, 0.15 if _NO_DESCENDER.fullmatch(text) else 0.45) - rows.start
    covered = (crop[first, x] + crop[first - 1, x] * (first > 0)) / crop.max()  # sizes need parts of a pixel
    tops = np.where(filled, first + 1 - covered, np.inf) - baseline
    bottoms = np.where(filled, len(crop) - inked[::-1].argmax(axis=0), -np.inf) - baseline
    least = np.minimum.reduceat(np.column_stack([np.where(filled, x, np.inf), tops]), starts)
    most = np.maximum.reduceat(np.column_stack([np.where(filled, x + 1, -np.inf), bottoms]), starts)
    boxes = np.where(
        np.isfinite(least[:, :1]), np.hstack([least, most]), np.add(np.outer(starts, (1, 0, 1, 0)), (0, -1, 1, 0))
    )
    return Characters(text, spaced, places, starts, boxes, (columns.start, baseline + rows.start), crop, tops, bottoms)


def _starts(filled: Mask, places: Floats, spaced: Mask, height: int) -> tuple[Ints, Mask]:
    """The first column of each character, and whether it starts a word.

    A place may be off by most of a letter, so words are parted first, at the widest gaps.
    """
    gaps = np.flatnonzero(np.diff(filled, prepend=True, append=True)).reshape(-1, 2)
    gaps = gaps[(gaps[:, 0] > 0) & (gaps[:, 1] < len(filled))]
    between = np.append(0, (places[1:] + places[:-1]) / 2)
    starts, spaced, is_fixed = between.copy(), spaced.copy(), np.arange(len(places)) == 0
    if len(gaps) and len(places) > 1:
        middles, widths, pitch = gaps.mean(axis=1), gaps[:, 1] - gaps[:, 0], max(np.median(np.diff(places)), 1)
        distances = (np.abs(between[1:, None] - middles) - widths / 2).clip(0) / pitch
        # A space takes the widest gap near it, and a letter the nearest gap.
        gap = np.where(spaced[1:, None], distances - 8 * widths / height + 9 * (distances > 1.3), distances).argmin(1)
        is_near = distances[np.arange(len(gap)), gap] < np.where(spaced[1:], 1.3, 0.35)
        starts[1:] = np.where(is_near, middles[gap], starts[1:])
        for wide in np.flatnonzero(widths > _SURE_SPACE * height).tolist():  # the recogniser leaves out some spaces
            character = 1 + (distances[:, wide] - 1.5 * spaced[1:]).argmin()
            starts[character], spaced[character] = middles[wide], True
        is_fixed |= spaced
    latest = np.minimum.accumulate(np.where(is_fixed, starts, len(filled) - 1)[::-1])[::-1]
    return np.maximum.accumulate(np.minimum(starts, latest)).clip(0, len(filled) - 1).astype(int), spaced


def _are_within_numbers(text: str, filled: Mask, starts: Ints, height: int) -> Mask:
    """Digits that follow a digit with no real gap. In a short cell, the recogniser may read "50" as "5 0"."""
    digits, reach = np.array([each.isdecimal() for each in text]), max(round(0.11 * height), 1)
    is_tight = np.convolve(filled, np.ones(2 * reach))[reach - 1 :][starts] > 0
    within: Mask = digits & np.append(False, digits[:-1]) & is_tight
    return within
