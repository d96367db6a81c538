"""Tie each figure and table to its caption."""

import math
from collections import defaultdict
from operator import itemgetter
from typing import TypeVar

from msgspec.structs import replace

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.core.numbering import caption_prefix
from paperparts.core.page import Detection
from paperparts.parsing.drafts import rows_of

Key = TypeVar("Key")
Value = TypeVar("Value")

# Costs, in points of distance.
_UNUSUAL_SIDE = {("figure", "above"): 60, ("table", "below"): 10}
_BESIDE = 45
_AT_A_CORNER = 80
_MAX_CORNER_GAP = 30
_OTHER_KIND = 90
_UNNUMBERED = 30
_MAX_SIDE_GAP = 110
_MAX_COST = 260
_BEAM = 16
_SAME_BOX = 0.5  # IoU
_TABLE_NOTE_GAP = 20  # points


def is_under_table(note: Box, table: Box) -> bool:
    return table.gaps(note)[0] < 0 and -2 < note.y0 - table.y1 < _TABLE_NOTE_GAP


def with_notes(label: str, box: Box, notes: list[Box]) -> Box:
    """A table reaches to the end of its notes, and its caption may come after them."""
    return box._replace(
        y1=max([box.y1, *(note.y1 for note in notes if label == Label.TABLE and is_under_table(note, box))])
    )


def link_cost(label: str, box: Box, caption_box: Box, caption_text: str) -> float:
    """How unlikely it is that the caption belongs to this figure or table; infinite if it cannot."""
    prefix = caption_prefix(caption_text)
    kind = prefix.kind if prefix else label.lower()
    cost: float = _UNNUMBERED if prefix is None else _OTHER_KIND * (kind != label.lower())
    across, down = box.gaps(caption_box)
    if (across < 0 and across < down) or across < -0.5 * min(box.width, caption_box.width):
        side = "above" if caption_box.y0 + caption_box.y1 < box.y0 + box.y1 else "below"
        uncovered = 1 + across / max(min(box.width, caption_box.width), 1)
        return cost + max(down, 0) + _UNUSUAL_SIDE.get((kind, side), 0) + 40 * uncovered
    if down < 0 and across < _MAX_SIDE_GAP:
        return cost + _BESIDE + max(across, 0)
    if down < _MAX_CORNER_GAP and across < 1.5 * _MAX_SIDE_GAP:  # a short caption at the margin, a narrow float centred
        return cost + _AT_A_CORNER + max(down, 0) + max(across, 0) / 3
    return math.inf


def cheapest_pairs(costs: dict[tuple[Key, Value], float]) -> dict[Key, Value]:
    """Pair captions with floats, one to one. In a stack of floats, each caption's nearest may be the next one's."""
    options: dict[Key, list[tuple[float, Value]]] = defaultdict(list)
    for (caption, body), cost in costs.items():
        if cost < _MAX_COST:
            options[caption].append((cost, body))
    beam: list[tuple[float, dict[Key, Value]]] = [(0, {})]
    for caption, bodies in options.items():
        cheapest = sorted(bodies, key=itemgetter(0))[:_BEAM]
        longer = [
            (total + cost, pairs | {caption: body})
            for total, pairs in beam
            for cost, body in cheapest
            if body not in pairs.values()
        ]
        beam = sorted(longer + [(total + _MAX_COST, pairs) for total, pairs in beam], key=itemgetter(0))[:_BEAM]
    return beam[0][1]


def with_captions(detections: list[Detection]) -> list[Detection]:
    """The detections of one page, where each caption that has a float is held by it."""
    captions = {at: each for at, each in enumerate(detections) if each.label == Label.CAPTION and each.lines}
    floats = {at: each for at, each in enumerate(detections) if each.label in FLOATS}
    pairs = {  # the model's own
        caption: at
        for at, body in floats.items()
        for caption, each in captions.items()
        if body.caption_box and each.box.iou(body.caption_box) > _SAME_BOX
    }
    notes = [each.box for each in detections if each.label == Label.FOOTNOTE]
    pairs |= cheapest_pairs(
        {
            (caption, at): link_cost(body.label, with_notes(body.label, body.box, notes), each.box, _opening(each))
            for at, body in floats.items()
            for caption, each in captions.items()
            if caption not in pairs and at not in pairs.values()
        }
    )
    held = {at: caption for caption, at in pairs.items()}
    return [
        replace(each, caption=captions[held[at]]) if at in held else each
        for at, each in enumerate(detections)
        if at not in held.values()
    ]


def _opening(caption: Detection) -> str:
    return rows_of(caption.lines, 0, caption.box)[0].text
