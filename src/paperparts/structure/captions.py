"""Tie each figure and table to its caption."""

import math

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.core.page import Area
from paperparts.structure.numbering import caption_prefix

# Costs, in points of distance.
_UNUSUAL_SIDE = {("figure", "above"): 60, ("table", "below"): 10}
_BESIDE = 45
_OTHER_KIND = 90
_UNNUMBERED = 30
_MAX_SIDE_GAP = 110
_MAX_COST = 260


def link_cost(label: str, box: Box, caption_box: Box, caption_text: str) -> float:
    """How unlikely it is that the caption belongs to this figure or table; infinite if it cannot."""
    prefix = caption_prefix(caption_text)
    kind = prefix.kind if prefix else label.lower()
    cost: float = _UNNUMBERED if prefix is None else _OTHER_KIND * (kind != label.lower())
    across, down = box.gaps(caption_box)
    if across < 0 and across < down or across < -0.5 * min(box.width, caption_box.width):
        side = "above" if caption_box.y0 + caption_box.y1 < box.y0 + box.y1 else "below"
        uncovered = 1 + across / max(min(box.width, caption_box.width), 1)
        return cost + max(down, 0) + _UNUSUAL_SIDE.get((kind, side), 0) + 40 * uncovered
    if down < 0 and across < _MAX_SIDE_GAP:
        return cost + _BESIDE + max(across, 0)
    return math.inf


def pair_captions(areas: list[Area]) -> dict[int, int]:
    """The index of each float's caption among the areas of one page, by the float's index."""
    candidates = sorted(
        (link_cost(body.label, body.box, caption.box, caption.lines[0].text), body_index, caption_index)
        for body_index, body in enumerate(areas)
        if body.label in FLOATS
        for caption_index, caption in enumerate(areas)
        if caption.label == Label.CAPTION and caption.lines
    )
    pairs: dict[int, int] = {}
    for cost, body_index, caption_index in candidates:
        if cost < _MAX_COST and body_index not in pairs and caption_index not in pairs.values():
            pairs[body_index] = caption_index
    return pairs
