"""A strip's characters and its ink, to glyphs such as a PDF has: with boxes, sizes and styles."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from paperparts.core.arrays import Floats, Ints, Mask
from paperparts.core.page import PageContent, Style
from paperparts.reading.fonts import Font
from paperparts.reading.glyphs import GLYPH, Glyphs, GlyphTable
from paperparts.reading.scans.ink import window_of
from paperparts.reading.scans.readers import Spelling
from paperparts.reading.scans.strips import baseline_of

# Heights and distances are in ems.
_ASCENDER, _X_HEIGHT = 0.70, 0.47
_TALL, _HALF_TALL = re.compile(r"[^\W_a-z]|[bdfhkl(\[/]"), re.compile(r"[ijt]")
_LEVEL = re.compile(r"[0-9A-IK-PR-Z.:%]{1,6}")  # has no descender; in a short strip, the bar of a 4 outweighs its foot
_OTHER_COLUMN = 0.9  # after such a gap, the size is measured anew
_SURE_SPACE = 0.54  # of a strip's height
_BEARING = 0.03
_RAISED = 0.22
_MAY_BE_RAISED = "0123456789*†‡§"
_SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", strict=True))
_BOLD = 1.27  # times the page's usual weight
_ITALIC = 0.08  # slant
_SAME_SIZE = 0.05  # as a share
_FONTS = [
    Font(name, style, {}, {}) for name, style in (("plain", Style(0)), ("bold", Style.BOLD), ("italic", Style.ITALIC))
]


class Lettering(NamedTuple):
    glyphs: GlyphTable
    weights: Floats  # of each glyph's word: the ink in its strokes, for its size


def lettered(darkness: np.ndarray, threshold: float, box: Floats, spelling: Spelling) -> Lettering:
    """The spelling must have a character other than a space."""
    rows, columns = window_of(box, 1)
    crop = darkness[rows, columns].astype(np.float32)
    shown = np.array([not character.isspace() for character in spelling.text])
    text, spaced = "".join(spelling.text.split()), np.append(False, ~shown[:-1])[shown]
    inked = crop > threshold
    filled, x = inked.max(axis=0), np.arange(crop.shape[1])
    starts, spaced = _starts(filled, places := spelling.places[shown] - columns.start, spaced, len(crop))
    spaced &= ~_are_within_numbers(text, filled, starts, len(crop))

    first = inked.argmax(axis=0)
    tops = np.where(filled, first + 1 - (crop[first, x] + crop[first - 1, x] * (first > 0)) / crop.max(), np.inf)
    bottoms = np.where(filled, len(crop) - inked[::-1].argmax(axis=0), -np.inf)
    baseline = baseline_of(darkness, box, 0.15 if _LEVEL.fullmatch(text) else 0.45) - rows.start
    ink = np.stack(
        [
            np.minimum.reduceat(np.where(filled, x, np.inf), starts),
            np.minimum.reduceat(tops, starts),
            np.maximum.reduceat(np.where(filled, x + 1, -np.inf), starts),
            np.maximum.reduceat(bottoms, starts),
        ],
        axis=1,
    )
    ink = np.where(
        np.isfinite(ink), ink, np.add.outer(starts, (0, 0, 1, 0)) * (1, 0, 1, 0) + (0, baseline - 1, 0, baseline)
    )

    glyphs, gaps = np.zeros(len(text), GLYPH), np.append(0, ink[1:, 0] - ink[:-1, 2])
    for start, end in pairwise(
        [0, *np.flatnonzero(spaced[1:] & (gaps[1:] > _OTHER_COLUMN * len(crop))) + 1, len(text)]
    ):
        glyphs["size"][start:end] = _size(text[start:end], baseline - ink[start:end, 1], len(crop))
    size = glyphs["size"]
    glyphs["code"], glyphs["spaced"], glyphs["follows"][1:] = (
        [ord(_SUPERSCRIPTS.get(each, each)) for each in text],
        spaced,
        True,
    )
    glyphs["ink"] = ink + (columns.start, rows.start) * 2
    glyphs["cell"] = glyphs["ink"] + np.outer(size, (-_BEARING, 0, _BEARING, 0))
    glyphs["cell"][1:, 0] = np.where(spaced[1:], glyphs["cell"][1:, 0], glyphs["cell"][:-1, 2])
    glyphs["cell"][:, 0] = np.maximum.accumulate(glyphs["cell"][:, 0])  # keeps their order
    glyphs["origin"], glyphs["settled"] = (columns.start, baseline + rows.start) * 2, len(text) > 5

    word, word_starts = np.cumsum(np.append(0, spaced[1:])), starts[np.append(True, spaced[1:])]
    weights, slants = _strokes(crop, word_starts)
    raised = _are_raised(text, tops - baseline, bottoms - baseline, places, float(np.median(size)))
    raised |= [each in _SUPERSCRIPTS for each in text]
    letters = np.bincount(word, [each.isalpha() for each in text])  # an upright 2, 7 or / slants too
    is_italic = (slants > _ITALIC * (1 + 1 / np.maximum(letters, 1) ** 2)) & (3 * letters > np.bincount(word))
    glyphs["style"] = is_italic[word] * Style.ITALIC + raised * Style.SUPERSCRIPT
    return Lettering(glyphs, weights[word] / size**0.45)


def as_glyphs(letterings: list[Lettering]) -> Glyphs:
    """Of a whole page, since bold is only heavier than the rest."""
    if not letterings:
        return Glyphs(np.zeros(0, GLYPH), _FONTS)
    table, weights = (np.concatenate(each) for each in zip(*letterings, strict=True))
    table["object"] = np.cumsum(~table["follows"])
    bold = weights > _BOLD * np.median(weights)
    table["font"] = np.where(bold, 1, 2 * (table["style"] & Style.ITALIC > 0))
    table["style"][bold] |= np.uint8(Style.BOLD)
    return Glyphs(table, _FONTS)


def with_few_sizes(pages: list[PageContent]) -> list[PageContent]:
    """A paper has few sizes of type, so each measured one goes to the commonest near it."""
    lines = [line for page in pages for line in page.lines]
    sizes, weights = np.log([line.size for line in lines]), np.array([len(line.text) for line in lines])
    waiting = np.arange(len(lines))
    while len(waiting):
        steps = ((sizes[waiting] - (least := sizes[waiting].min())) * 100).round().astype(int)
        peak = least + (np.convolve(np.bincount(steps, weights[waiting]), (1, 2, 3, 2, 1)).argmax() - 2) / 100
        near = np.abs(sizes[waiting] - peak) < _SAME_SIZE
        sizes[waiting[near]], waiting = peak, waiting[~near]
    snapped = iter(np.exp(sizes).round(2).tolist())
    return [replace(page, lines=[replace(line, size=next(snapped)) for line in page.lines]) for page in pages]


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


def _are_raised(text: str, tops: Floats, bottoms: Floats, places: Floats, em: float) -> Mask:
    """The digits and signs nearest to ink that stands clear of the baseline, and is too tall for a quotation mark."""
    edges = np.flatnonzero(np.diff(np.isfinite(tops), prepend=False, append=False)).reshape(-1, 2)
    top, bottom = np.minimum.reduceat(tops, edges[:, 0]), np.maximum.reduceat(bottoms, edges[:, 0])
    raised, places = np.zeros(len(text), bool), np.where([each in _MAY_BE_RAISED for each in text], places, np.inf)
    for left, right in edges[(bottom < -_RAISED * em) & (bottom - top > 0.34 * em)]:
        if (distances := np.where(raised, np.inf, np.abs(places - (left + right) / 2))).min() < 0.7 * em:
            raised[distances.argmin()] = True
    return raised


def _size(text: str, heights: Floats, strip_height: int) -> float:
    """From as many of the highest glyphs as it has tall letters, since a glyph may have its neighbour's ink."""
    tall = len(_TALL.findall(text)) or len(_HALF_TALL.findall(text))
    highest = np.sort(heights[heights > 0])[::-1][: tall or len(text)]
    if not len(highest) or not any(map(str.isalnum, text)):
        return float(strip_height)
    return max(float(highest[(len(highest) - 1) // 2]) / (_ASCENDER if tall else _X_HEIGHT), 0.3 * strip_height)


def _strokes(crop: np.ndarray, word_starts: Ints) -> tuple[Floats, Floats]:
    """The weight and the slant of each word's strokes. A short word borrows some evidence from those beside it."""
    down, across = np.gradient(crop)
    sums = np.stack(
        [np.square(crop).sum(0), np.hypot(across, down).sum(0), (across * down).sum(0), np.square(across).sum(0)]
    )
    sums = np.add.reduceat(sums, word_starts, axis=1)
    around = np.pad(sums, ((0, 0), (1, 1)))
    mass, edges, sheared, steep = sums + 0.15 * (around[:, :-2] + around[:, 2:]) + 1e-6
    return mass / edges, sheared / steep
