"""The ink on a picture of a page, as connected components."""

from dataclasses import dataclass

import cv2
import numpy as np

from paperparts.core.arrays import Floats, Ints

SCALE = 2.5  # pixels for each point, on a page that is scaled to the usual size

_THICKEST_STROKE = 25  # pixels; a wider patch is ground to print on
_DARK_GROUND, _LEAST_CONTRAST = 150, 96  # of 255
_RULE_LENGTH, _RULE_THICKNESS, _GRID = 31, 8, 120  # pixels; the last is more than a letter or a word that runs together
_AROUND = np.ones((3, 3), np.uint8)
_THRESHOLDS = (45, 110)  # of darkness, at least and at most


@dataclass(frozen=True)
class ConnectedComponents:
    numbers: Ints  # of each pixel's component, from 1
    boxes: Floats
    pixels: Ints  # how many each has

    @classmethod
    def of(cls, mask: np.ndarray) -> "ConnectedComponents":
        _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        return cls(numbers, np.hstack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]]).astype(float), stats[1:, 4])


@dataclass(frozen=True)
class Foreground:
    darkness: np.ndarray  # from 0 to 255, against the ground that it is printed on
    threshold: float  # of darkness
    components: ConnectedComponents
    rules: Floats  # thin straight strokes, also those of a grid


def foreground_of(pixels: np.ndarray) -> Foreground:
    grey = _with_light_grounds(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    ground = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, np.ones((_THICKEST_STROKE,) * 2, np.uint8))
    darkness = cv2.divide(cv2.subtract(ground, grey), np.maximum(ground, _LEAST_CONTRAST), scale=255)
    # Otsu's own level breaks hairlines.
    threshold = float(np.clip(0.8 * cv2.threshold(darkness[::3], 0, 1, cv2.THRESH_OTSU)[0], *_THRESHOLDS))
    components = ConnectedComponents.of(darkness > threshold)
    rules, has_changed = _take_out_grids(darkness, components)
    if has_changed:
        components = ConnectedComponents.of(darkness > threshold)
    return Foreground(darkness, threshold, components, rules)


def window_of(box: Floats, margin: int = 0) -> tuple[slice, slice]:
    x0, y0, x1, y1 = map(int, box)
    return slice(max(y0 - margin, 0), y1 + margin), slice(max(x0 - margin, 0), x1 + margin)


def _take_out_grids(darkness: np.ndarray, components: ConnectedComponents) -> tuple[Floats, bool]:
    """The boxes of all rules. A table's own are wiped from `darkness`, which frees the letters that touch them."""
    found, has_changed, sides = [np.zeros((0, 4))], False, components.boxes[:, 2:] - components.boxes[:, :2]
    longest = sides.max(axis=1)
    is_thin = (sides.min(axis=1) < _RULE_THICKNESS) & (longest >= _RULE_LENGTH)
    is_frame = (longest > _GRID) & (components.pixels < 0.4 * sides.prod(axis=1)) & ~is_thin
    for number in np.flatnonzero(is_frame).tolist():
        window = window_of(box := components.boxes[number])
        own = (components.numbers[window] == number + 1).view(np.uint8)
        straight = [
            cv2.morphologyEx(own, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=(0,))
            for shape in ((1, _RULE_LENGTH), (_RULE_LENGTH, 1))
        ]
        for axis, strokes in enumerate(straight):
            boxes = ConnectedComponents.of(strokes).boxes
            found.append(boxes[boxes[:, 3 - axis] - boxes[:, 1 - axis] < _RULE_THICKNESS] + np.tile(box[:2], 2))
        if np.count_nonzero(grid := straight[0] | straight[1]) > 0.5 * components.pixels[number]:
            rest = ConnectedComponents.of(own > cv2.dilate(grid, _AROUND))  # the upright rules of a low row are short
            grid |= np.append(False, rest.boxes[:, 2] - rest.boxes[:, 0] <= _RULE_THICKNESS / 2)[rest.numbers]
            darkness[window][cv2.dilate(grid, _AROUND) > 0], has_changed = 0, True
    return np.concatenate([*found, components.boxes[is_thin]]), has_changed


def _with_light_grounds(grey: np.ndarray) -> np.ndarray:
    """A dark band becomes paper, and whatever differs from it becomes ink."""
    components = ConnectedComponents.of(grey[::2, ::2] < _DARK_GROUND)
    width, height = 2 * (components.boxes[:, 2:] - components.boxes[:, :2]).T
    bands = (height > 8 * SCALE) & (width > 25 * SCALE) & (4 * components.pixels > 0.6 * width * height)
    for box in 2 * components.boxes[bands]:
        patch = grey[window_of(box)]
        difference = np.abs(patch - (level := np.median(patch)))
        if np.median(difference) < 8:
            patch[:] = (255 - difference * 255 / max(255 - level, _LEAST_CONTRAST)).clip(0)
    return grey
