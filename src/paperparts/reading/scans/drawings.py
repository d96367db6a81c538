"""The ink that is not text, as the graphics and rules that a PDF would have."""

import cv2
import numpy as np

from paperparts.core.arrays import Floats
from paperparts.core.geometry import centres
from paperparts.core.page import Graphic, GraphicKind
from paperparts.reading.graphics import PANEL_AREA, gathered
from paperparts.reading.scans.ink import SCALE, ConnectedComponents, Foreground, window_of

_FAINTEST = 10  # of 255, below clean paper
_SHADING = 25  # sixteens of pixels; a tint that reaches further each way is the paper's own
_EDGE = 0.035  # of the picture
_SPECK = 3.5 * SCALE  # pixels, along its longer side
_FRAME = 10  # pixels, with the ticks of an axis


def read_drawings(pixels: np.ndarray, foreground: Foreground, text: Floats) -> tuple[list[Graphic], Floats]:
    """In points. `text` has the boxes of the strips that were read."""
    tone = cv2.blur(cv2.min(cv2.min(pixels[..., 0], pixels[..., 1]), pixels[..., 2]), (3, 3))
    marked, is_text = _off_paper(tone), np.zeros(tone.shape, bool)
    for box in text:
        is_text[window_of(box, 4)] = True
    x, y = centres(foreground.rules).astype(int).T
    is_level = foreground.rules[:, 2] - foreground.rules[:, 0] > foreground.rules[:, 3] - foreground.rules[:, 1]
    rules = foreground.rules[is_level | ~is_text[y, x]]  # no tall l
    rules = rules[(np.abs(centres(rules) / tone.shape[::-1] - 0.5) < 0.5 - _EDGE).all(axis=1)]
    marked &= ~is_text
    components = ConnectedComponents.of(marked)

    boxes, kinds = [*rules], [GraphicKind.DRAWING] * len(rules)
    for number in np.flatnonzero((components.boxes[:, 2:] - components.boxes[:, :2]).max(axis=1) > _SPECK).tolist():
        window = window_of(box := components.boxes[number] + (1, 1, -1, -1))
        own = components.numbers[window] == number + 1
        is_faint = own.size and max(own.shape) < 12 * SCALE and foreground.darkness[window].max() < foreground.threshold
        if own.size and not is_faint and not _is_border(box, own, tone.shape):
            boxes.append(box)
            kinds.append(
                _kind(own, is_text[window], tone[window]) if own.size > PANEL_AREA * tone.size else GraphicKind.DRAWING
            )
    return gathered(np.reshape(boxes, (-1, 4)) / SCALE, np.array(kinds)), rules[np.lexsort(rules.T)] / SCALE


def _off_paper(tone: np.ndarray) -> np.ndarray:
    """A scan's paper is neither white nor evenly lit."""
    small = cv2.resize(tone, None, fx=1 / 16, fy=1 / 16, interpolation=cv2.INTER_AREA)
    wider = np.pad(small, _SHADING, mode="edge")
    paper = cv2.morphologyEx(wider, cv2.MORPH_CLOSE, np.ones((2 * _SHADING + 1,) * 2, np.uint8))
    paper = np.maximum(paper[_SHADING:-_SHADING, _SHADING:-_SHADING], int(0.8 * small.max()))
    grain = np.quantile(np.abs(np.diff(tone[::8, ::4].astype(int))), 0.4)
    marked: np.ndarray = cv2.subtract(cv2.resize(paper, tone.shape[::-1]), tone) > _FAINTEST + 4 * grain
    return marked


def _is_border(box: Floats, own: np.ndarray, shape: tuple[int, ...]) -> bool:
    """The shadow of a page's edge or of a book's fold: it reaches the picture's edge, and not its middle."""
    if min(*box[:2], shape[1] - box[2], shape[0] - box[3]) > 0.01 * min(shape):
        return False
    y, x = np.nonzero(own[::4, ::4])
    inner = (np.abs((4 * x + box[0]) / shape[1] - 0.5) < 0.42) & (np.abs((4 * y + box[1]) / shape[0] - 0.5) < 0.44)
    return bool(inner.sum() <= 0.1 * len(inner))


def _kind(own: np.ndarray, is_text: np.ndarray, tone: np.ndarray) -> GraphicKind:
    if (own | is_text).mean() > 0.75 and own.mean() > 0.2:
        levels = np.quantile(tone[::3, ::3][own[::3, ::3]], (0.15, 0.85))
        return GraphicKind.PANEL if levels[1] - levels[0] < 12 else GraphicKind.IMAGE
    inner = own[_FRAME:-_FRAME, _FRAME:-_FRAME]
    return GraphicKind.PANEL if inner.size and inner.sum() < 0.03 * own.sum() else GraphicKind.DRAWING
