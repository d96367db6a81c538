"""One picture of a page to PageContent."""

import math
import re
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from PIL import Image

from paperparts.core.arrays import Floats, Ints, Mask
from paperparts.core.geometry import rotated, turned, unions
from paperparts.core.lazy import cached_property
from paperparts.core.page import Line, PageContent, TextSource
from paperparts.reading.content import in_order
from paperparts.reading.graphics import without_inline
from paperparts.reading.images import upright
from paperparts.reading.lines import read_lines
from paperparts.reading.scans.characters import characters_of
from paperparts.reading.scans.drawings import read_drawings
from paperparts.reading.scans.ink import SCALE, Foreground, foreground_of
from paperparts.reading.scans.lettering import Lettering, as_glyphs, lettered
from paperparts.reading.scans.readers import Reader, from_layer, recognised
from paperparts.reading.scans.strips import are_alone, letter_runs, long_slopes, strips_of

_SHORTEST_TEXT, _WORD = re.compile(r"\w\w"), re.compile(r"\w[\w.,]{2,}\w")
_COMPONENTS_IN_NOISE, _WORDS_IN_NOISE = 4, 0.3  # for each character that was read; the share of those in words
_LEVEL = 0.1  # degrees
_SURE, _LEGIBLE = 0.9, 0.6  # confidences: of a page's longest strips, and of any strip
_SAMPLES, _SAMPLE_LENGTH = 3, 400  # strips, and pixels of each
_PROSE = 150 * SCALE  # the length of a run
_SENTENCE = 25  # components of a strip
_LARGE = 20 * SCALE  # the height of a strip
_MAX_STRIPS = 2500  # the longest; a photograph may have many times as many


@dataclass(frozen=True)
class Scan:
    """A picture of a displayed page, at SCALE, and how it is turned for reading."""

    picture: Image.Image
    quarter_turns: int = 0
    skew: float = 0

    @cached_property
    def pixels(self) -> np.ndarray:
        return np.asarray(upright(self.picture, self.quarter_turns, self.skew))

    @cached_property
    def foreground(self) -> Foreground:
        return foreground_of(self.pixels)

    @cached_property
    def runs(self) -> Ints:
        return letter_runs(self.foreground.components.boxes)

    @cached_property
    def strips(self) -> Ints:
        return strips_of(self.foreground.components.boxes, self.runs, self.foreground.darkness)

    @property
    def prose_rows(self) -> int:
        return int((long_slopes(self.foreground.components.boxes, self.runs)[1] > _PROSE).sum())

    def levelled(self) -> "Scan":
        """Runs hold together at any slope. Strips are longer and so more exact, but only once they are near level."""
        scan = self._turned_by(self.runs)
        return scan._turned_by(scan.strips)

    def _turned_by(self, rows: Ints) -> "Scan":
        slopes, lengths = long_slopes(self.foreground.components.boxes, rows)
        if len(slopes) < _SAMPLES or lengths.sum() < 2 * _PROSE:
            return self
        skew = -math.degrees(math.atan(np.quantile(slopes, 0.5, weights=lengths**2, method="inverted_cdf")))
        least = max(_LEVEL, math.degrees(2 * np.median(np.abs(slopes - np.median(slopes))) / math.sqrt(len(slopes))))
        return replace(self, skew=round(self.skew + skew, 3)) if abs(skew) > least else self

    def with_level_rows(self) -> "Scan":
        """Turned by a quarter if its rows run up or down. It may then be on its head."""
        sideways = self.foreground.components.boxes[:, [1, 0, 3, 2]]
        across = long_slopes(self.foreground.components.boxes, self.runs)[1]
        down = long_slopes(sideways, letter_runs(sideways))[1]
        return (Scan(self.picture, 1) if down.sum() > 1.5 * across.sum() + _PROSE else self).levelled()

    def longest_strips(self, count: int) -> Floats:
        boxes = _boxes_of(self.strips, self.foreground.components.boxes)
        return boxes[np.argsort(boxes[:, 0] - boxes[:, 2])[:count]]

    def right_way_up(self) -> "Scan":
        boxes = self.longest_strips(_SAMPLES)
        boxes[:, 2] = np.minimum(boxes[:, 2], boxes[:, 0] + _SAMPLE_LENGTH)

        def confidence(turns: int) -> float:
            darkness = self.foreground.darkness
            spellings = recognised(np.rot90(darkness, turns), turned(boxes, turns, *darkness.shape[::-1]))
            return sum(each.confidence for each in spellings) / max(len(boxes), 1)

        if (as_it_is := confidence(0)) > _SURE + 0.05 or confidence(2) < max(as_it_is + 0.05, _SURE - 0.05):
            return self
        return Scan(self.picture, self.quarter_turns + 2, self.skew)

    def layer_reader(self, layer: PageContent) -> Reader:
        size = self.pixels.shape[1::-1]
        return from_layer(layer.lines, lambda boxes: rotated(boxes * size[0] / layer.width, self.skew, *size))

    def content(self, reader: Reader, source: TextSource, zoom: float) -> PageContent:
        foreground, (height, width) = self.foreground, self.foreground.darkness.shape
        boxes = foreground.components.boxes

        # Text that runs upwards, as at an axis, is looked for among the components that no level row wants.
        loose = np.flatnonzero(are_alone(self.strips, boxes))
        sideways, darkness = turned(boxes[loose], 1, width, height), np.rot90(foreground.darkness, -1)
        strips = strips_of(sideways, letter_runs(sideways), darkness)
        strips[are_alone(strips, sideways)] = -1
        upwards, taken, _ = _read(reader, darkness, foreground.threshold, sideways, strips, is_turned=True)
        for each in upwards:
            each.glyphs["direction"] = 1
            for field in ("ink", "cell", "origin"):
                each.glyphs[field] = turned(each.glyphs[field], -1, height, width)

        strips = self.strips.copy()
        strips[loose[taken]] = -1
        level, is_text, confidence = _read(
            reader, foreground.darkness, foreground.threshold, boxes, strips, is_turned=False
        )
        text = np.vstack([_boxes_of(np.where(is_text, strips, -1), boxes), boxes[loose[taken]]])

        glyphs = as_glyphs(level + upwards)
        for field in ("ink", "cell", "origin", "size"):
            glyphs.table[field] /= SCALE
        lines = read_lines(glyphs, 0, width / SCALE, height / SCALE)
        if not _is_writing(lines, len(boxes)):
            lines, text, source = [], text[:0], "none"
        graphics, rules = read_drawings(self.pixels, foreground, text)
        graphics, size = without_inline(graphics, lines), (width / SCALE, height / SCALE)
        return in_order(
            PageContent(*size, self.quarter_turns, source, lines, graphics, rules, self.skew, zoom, confidence)
        )


def _is_writing(lines: list[Line], components: int) -> bool:
    """In noise the recogniser is sure of a letter here and there, but of hardly any word."""
    text = " ".join(line.text for line in lines)
    in_words, characters = sum(map(len, _WORD.findall(text))), len(text) - text.count(" ")
    is_noise = components > _COMPONENTS_IN_NOISE * characters and in_words < _WORDS_IN_NOISE * characters
    return _SHORTEST_TEXT.search(text) is not None and not is_noise


def _boxes_of(strips: Ints, boxes: Floats) -> Floats:
    """Of the strips that have a component, in the order of their numbers."""
    if not (inside := strips >= 0).any():
        return np.zeros((0, 4))
    return unions(boxes[inside], np.unique(strips[inside], return_inverse=True)[1])


def _fills(text: str, box: Floats) -> bool:
    """A shape in a figure may be read as a letter or two. Only a drop capital is that large alone."""
    letters, (width, height) = "".join(text.split()), box[2:] - box[:2]
    if len(letters) < 3 and max(letters, default="") > "\u2e7f":  # Chinese has a character for most shapes
        return False
    is_capital = len(letters) == 1 and letters.isupper() and letters.isascii() and letters not in "OCDIL"
    return bool(width < 2 * height * len(letters) and (height < _LARGE or len(letters) > 4 or is_capital))


def _read(
    reader: Reader, darkness: np.ndarray, threshold: float, boxes: Floats, strips: Ints, is_turned: bool
) -> tuple[list[Lettering], Mask, float]:
    """The strips that are text, whether each component is in one, and the reader's confidence in the long ones."""
    around, (numbers, components) = _boxes_of(strips, boxes), np.unique(strips[strips >= 0], return_counts=True)
    longest = np.sort(np.argsort(around[:, 0] - around[:, 2], kind="stable")[:_MAX_STRIPS])
    read, confidences = {}, []
    for index, spelling in zip(longest, reader(darkness, around[longest], is_turned), strict=True):
        box = around[index]
        is_text = spelling.confidence > (_SURE if is_turned else _LEGIBLE) and _fills(spelling.text, box)
        if is_text:
            read[int(numbers[index])] = lettered(characters_of(darkness, threshold, box, spelling))
        if components[index] > _SENTENCE and box[3] - box[1] < _LARGE:
            confidences.append(spelling.confidence * is_text)
    return list(read.values()), np.isin(strips, list(read)), fmean([*confidences, 1, 1])
