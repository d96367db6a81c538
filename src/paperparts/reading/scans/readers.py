"""Two ways to the characters of a strip: PP-OCR's recogniser, and the text layer that a PDF has already."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from paperparts.core.arrays import Floats, best_per_group, changes, split_by_group
from paperparts.core.geometry import centres, points_within, turned
from paperparts.core.onnx import session_of
from paperparts.core.page import Line
from paperparts.reading.ocr import model_path
from paperparts.reading.scans.ink import window_of

_HEIGHT, _STRIDE = 48, 8  # pixels: of the recogniser's input, and of one of its steps
_MARGIN = 0.04  # of a strip's height, above and below
# Its time goes with the width, and it reads narrow letters as well, as long as each has steps enough.
_SQUEEZE, _PER_STROKE = (0.7, 1.2), 9.0  # least and greatest; pixels
# A page of many strips is no text if its longest ones hold no word: a sure reading with several distinct letters.
_MANY_STRIPS, _PATIENCE, _SURE_WORD, _WORD_LETTERS = 150, 40, 0.9, 3
_WIDEST = 6000  # pixels
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # it knows Chinese punctuation too


class Spelling(NamedTuple):
    text: str  # with its spaces
    places: Floats  # the x of each character
    confidence: float


# From the darkness of a page, the boxes of its strips, and whether both were turned clockwise.
Reader = Callable[[np.ndarray, Floats, bool], list[Spelling]]


def recognised(darkness: np.ndarray, strips: Floats, is_turned: bool = False) -> list[Spelling]:
    usual = np.median(strips[:, 3] - strips[:, 1]) if len(strips) else 0
    spellings, has_word = [Spelling("", np.zeros(0), 0)] * len(strips), False
    for done, index in enumerate(np.argsort(strips[:, 0] - strips[:, 2], kind="stable").tolist()):
        if done == _PATIENCE and not has_word and len(strips) > _MANY_STRIPS:
            break  # specks or dots, of which there may be thousands
        spellings[index] = own = _recognised(darkness, strips[index], usual)
        has_word |= own.confidence > _SURE_WORD and len(set(filter(str.isalnum, own.text))) >= _WORD_LETTERS
    return spellings


def from_layer(lines: list[Line], to_pixels: Callable[[Floats], Floats]) -> Reader:
    """Each word goes whole to the strip that it lies on."""

    def read(darkness: np.ndarray, strips: Floats, is_turned: bool) -> list[Spelling]:
        spellings = [Spelling("", np.zeros(0), 0)] * len(strips)
        if not (own := [line for line in lines if line.horizontal != is_turned]):
            return spellings
        words = [word + " " for line in own for word in line.text.split(" ")]
        boxes = to_pixels(np.concatenate([line.word_boxes for line in own]))
        boxes = turned(boxes, is_turned, *darkness.shape)
        strip, word = points_within(strips + (strips[:, 3:] - strips[:, 1:2]) * (-0.5, -0.3, 0.5, 0.3), centres(boxes))
        best = best_per_group(word, np.abs(centres(strips)[strip, 1] - centres(boxes)[word, 1]))
        strip, word = strip[best], word[best]
        for members in split_by_group(strip):
            row = sorted(word[members].tolist(), key=lambda each: boxes[each, 0])
            places = [_spread(boxes[each], len(words[each]) - 1) for each in row]
            spellings[strip[members[0]]] = Spelling("".join(words[each] for each in row), np.concatenate(places), 1)
        return spellings

    return read


def _spread(box: Floats, letters: int) -> Floats:
    """With one more place, for the space after them."""
    places: Floats = box[0] + (box[2] - box[0]) * (np.arange(letters + 1) + 0.5) / letters
    return places


def _recognised(darkness: np.ndarray, box: Floats, usual_height: float) -> Spelling:
    """A low strip gets room above it, or its "c" would be read as "C"."""
    rows, columns = window_of(box, 1)
    height = max(rows.stop - rows.start, 0.75 * usual_height)
    margin, side = round(_MARGIN * height), round(0.3 * height)
    above = margin + round(height) - (rows.stop - rows.start)
    crop = np.pad(darkness[rows, columns], ((above, margin), (side, side)))
    inked = darkness[rows, columns].astype(int)
    strokes = np.abs(np.diff(inked)).sum(axis=1).max() / (2 * np.quantile(inked, 0.97) + 1) + 3
    width = np.clip(strokes * _PER_STROKE, *np.multiply(_SQUEEZE, crop.shape[1] * _HEIGHT / len(crop)))
    width = int(np.clip(width // _STRIDE * _STRIDE, 4 * _STRIDE, _WIDEST))
    levels = 1 - cv2.resize(crop, (width, _HEIGHT), interpolation=cv2.INTER_CUBIC) * np.float32(2 / max(crop.max(), 1))
    session, alphabet = _recogniser()
    chances = session.run(None, {"x": np.broadcast_to(levels, (1, 3, *levels.shape)).copy()})[0][0]
    best = chances.argmax(axis=1)
    steps = np.flatnonzero(changes(best) & (best > 0))
    text = "".join(alphabet[code] for code in best[steps].tolist()).translate(_FULL_WIDTH)
    places = columns.start - side + (steps + 0.5) * crop.shape[1] / len(best)
    return Spelling(text, places, float(chances[steps, best[steps]].mean()) if text else 0)


@cache
def _recogniser() -> tuple[Any, list[str]]:
    """With the character of each output; the first is CTC's blank."""
    session = session_of(model_path("rec").read_bytes(), keep_memory=True)
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
