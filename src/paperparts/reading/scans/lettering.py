"""A strip's characters to glyphs such as a PDF has: with boxes, sizes and styles."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from paperparts.core.arrays import Floats, Ints, Mask, changes
from paperparts.core.page import PageContent, Style
from paperparts.reading.fonts import Font
from paperparts.reading.glyph_table import GLYPH, Glyphs, GlyphTable
from paperparts.reading.scans.characters import Characters

# Heights and distances are in ems.
_ASCENDER, _X_HEIGHT = 0.70, 0.47
_TALL, _HALF_TALL = re.compile(r"[^\W_a-z]|[bdfhkl(\[/]"), re.compile(r"[ijt]")
_OTHER_COLUMN = 0.9  # after such a gap, the size is measured anew
_BEARING = 0.03
_RAISED = 0.22
_MAY_BE_RAISED = "0123456789*†‡§"
_SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", strict=True))
_BOLD = 1.27  # times the page's usual weight
_ITALIC = 0.08  # slant
_SAME_SIZE = 0.05  # as a share
_FONTS = [
    Font(name, style, {}) for name, style in (("plain", Style(0)), ("bold", Style.BOLD), ("italic", Style.ITALIC))
]


class Lettering(NamedTuple):
    glyphs: GlyphTable
    weights: Floats  # of each glyph's word: the ink in its strokes, for its size


def lettered(characters: Characters) -> Lettering:
    text, spaced, size = characters.text, characters.spaced, _sizes(characters)
    glyphs = np.zeros(len(text), GLYPH)
    glyphs["code"] = [ord(_SUPERSCRIPTS.get(each, each)) for each in text]
    glyphs["size"], glyphs["spaced"], glyphs["follows"][1:], glyphs["settled"] = size, spaced, True, len(text) > 5
    glyphs["origin"] = characters.origin * 2
    glyphs["ink"] = characters.boxes + glyphs["origin"]
    cells = glyphs["ink"] + np.outer(size, (-_BEARING, 0, _BEARING, 0))
    cells[1:, 0] = np.where(spaced[1:], cells[1:, 0], cells[:-1, 2])
    cells[:, 0] = np.maximum.accumulate(cells[:, 0])  # keeps their order
    glyphs["cell"] = cells

    word = np.cumsum(np.append(0, spaced[1:]))
    weights, slants = _strokes(characters.crop, characters.starts[changes(word)])
    letters = np.bincount(word, [each.isalpha() for each in text])  # an upright 2, 7 or / slants too
    is_italic = (slants > _ITALIC * (1 + 1 / np.maximum(letters, 1) ** 2)) & (3 * letters > np.bincount(word))
    glyphs["style"] = (
        is_italic[word] * Style.ITALIC + _are_raised(characters, float(np.median(size))) * Style.SUPERSCRIPT
    )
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


def _are_raised(characters: Characters, em: float) -> Mask:
    """The digits and signs nearest to ink that stands clear of the baseline, and is too tall for a quotation mark."""
    edges = np.flatnonzero(np.diff(np.isfinite(characters.tops), prepend=False, append=False)).reshape(-1, 2)
    top = np.minimum.reduceat(characters.tops, edges[:, 0])
    bottom = np.maximum.reduceat(characters.bottoms, edges[:, 0])
    places = np.where([each in _MAY_BE_RAISED for each in characters.text], characters.places, np.inf)
    raised = np.zeros(len(places), bool)
    for left, right in edges[(bottom < -_RAISED * em) & (bottom - top > 0.34 * em)]:
        if (distances := np.where(raised, np.inf, np.abs(places - (left + right) / 2))).min() < 0.7 * em:
            raised[distances.argmin()] = True
    return raised | [each in _SUPERSCRIPTS for each in characters.text]


def _sizes(characters: Characters) -> Floats:
    boxes, height = characters.boxes, len(characters.crop)
    breaks = np.flatnonzero(characters.spaced[1:] & (boxes[1:, 0] - boxes[:-1, 2] > _OTHER_COLUMN * height)) + 1
    parts = list(pairwise([0, *breaks, len(boxes)]))
    sizes = [_size(characters.text[start:end], -boxes[start:end, 1], height) for start, end in parts]
    return np.repeat(sizes, np.diff(parts).ravel())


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
