"""From detected boxes, which may overlap, to detections that share out a page's lines."""

import numpy as np

from paperparts.core.document import Region
from paperparts.core.geometry import Box, as_array, centres, points_within
from paperparts.core.labels import FLOATS, TEXT_ONLY, Label
from paperparts.core.page import Detection, PageContent

_MIN_SCORE = 0.3
_MARGIN = 2  # points
_MAX_TAKEN = 0.5  # of a box's lines, or of its area; with more in better boxes, it repeats those


def detections_of(page: PageContent, regions: list[Region]) -> list[Detection]:
    """The best box gets its lines and graphics first. A box of text then shrinks or grows to fit its lines."""
    middles = centres(as_array(token.box for tokens in (page.lines, page.graphics) for token in tokens))
    is_free, detections, count = np.ones(len(middles), bool), list[Detection](), len(page.lines)
    for region in sorted((each for each in regions if each.score >= _MIN_SCORE), key=lambda each: -each.score):
        inside = np.sort(points_within(as_array([region.box.grown(_MARGIN)]), middles)[1])
        inside = inside[inside < count] if region.label in TEXT_ONLY else inside
        own = inside[is_free[inside]].tolist()
        lines = [page.lines[n] for n in own if n < count]
        graphics = [page.graphics[n - count] for n in own if n >= count]
        if region.label in FLOATS:
            covered = sum(region.box.overlap(detection.box) for detection in detections)
            is_new = covered < _MAX_TAKEN * region.box.area
        else:
            is_new = bool(lines) and len(own) >= (1 - _MAX_TAKEN) * len(inside)
        if is_new:
            is_free[own] = False
            fits = region.label in TEXT_ONLY or region.label == Label.FORMULA
            box = Box.around(token.box for tokens in (lines, graphics) for token in tokens) if fits else region.box
            detections.append(Detection(region.label, box, region.score, lines, graphics))
    return detections
