"""Cut proposals that one wrong link has joined across prose or a caption, or across two figures."""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS
from paperparts.core.page import Graphic, GraphicKind
from paperparts.parsing.layout.lines.proposals import Proposal

_X, _Y = 0, 1  # axes; a box's edges on an axis are box[axis] and box[axis + 2]
_SLIVER = 12  # points; what is left of a graphic that was cut
_MARGIN_REACH = 170  # points; less than the width of a column
_HOLLOW = 0.25  # coverage of a frame drawn as four rules


def cut_clear_of(proposal: Proposal, obstacles: list[Proposal]) -> list[Proposal]:
    """A short text in the midst of a figure is no obstacle, but a caption always is."""
    for obstacle in obstacles:
        if obstacle.is_crossed_by(proposal.box) and (
            obstacle.prefix or proposal.label not in FLOATS or not obstacle.is_inside(proposal.box, 0.9)
        ):
            unframed = _without_frames(proposal, obstacle.box)
            parts = [unframed] if not obstacle.is_crossed_by(unframed.box) else _cut_around(unframed, obstacle)
            if parts:
                rest = [other for other in obstacles if other is not obstacle]
                return [each for part in parts for each in cut_clear_of(part, rest)]
    return [proposal]


def cut_at_words(formula: Proposal, texts: list[Box]) -> list[Proposal]:
    """A short word such as "and" parts two formulas from the margin."""
    for start, end in _channels(formula, _Y):
        gap = Box(formula.box.x0 - _MARGIN_REACH, start - 3, formula.box.x1, end + 3)
        if any(gap.overlap(box) > 0.9 * box.area for box in texts):
            return [part for side in _sides(formula, _Y, start, end) for part in cut_at_words(side, texts)]
    return [formula]


def cut_between(proposal: Proposal, left: Box, right: Box) -> list[Proposal]:
    """In two for captions side by side: at the white channel that is nearest to the gap between them."""
    middle = (left.x1 + right.x0) / 2
    reach = ((left.x0 + left.x1) / 2, (right.x0 + right.x1) / 2)
    channels = [(start, end) for start, end in _channels(proposal, _X) if end > reach[0] and start < reach[1]]
    # One image may hold both figures.
    start, end = min(
        channels,
        key=lambda gap: max(gap[0] - right.x0, left.x1 - gap[1], 0) - (gap[1] - gap[0]) / 2,
        default=(middle, middle),
    )
    return _sides(proposal, _X, start, end)


def cut_across(proposal: Proposal, upper: Box, lower: Box) -> list[Proposal]:
    """In two for captions beside it, one above the other: at the widest white channel between them, if there is one."""
    channels = [(start, end) for start, end in _channels(proposal, _Y) if end > upper.y0 and start < lower.y1]
    return _sides(proposal, _Y, *max(channels, key=lambda gap: gap[1] - gap[0])) if channels else [proposal]


def _cut_around(proposal: Proposal, obstacle: Proposal) -> list[Proposal]:
    box = obstacle.box
    beside = any(own.gaps(box)[0] > 0 and own.gaps(box)[1] < -min(own.height, box.height) / 2 for own in proposal.boxes)
    if not beside and (obstacle.prefix or not any(own.overlap(box) > 0.2 * own.area for own in proposal.boxes)):
        return _sides(proposal, _Y, box.y0 - 1, box.y1 + 1)
    for start, end in _channels(proposal, _X):
        if any(start - _SLIVER <= edge <= end + _SLIVER for edge in (box.x0, box.x1)):
            left, right = _sides(proposal, _X, start, end)
            return [
                each
                for side in (left, right)
                for each in (obstacle.is_crossed_by(side.box) and _cut_around(side, obstacle)) or [side]
            ]
    return []


def _without_frames(proposal: Proposal, held: Box) -> Proposal:
    def is_frame(graphic: Graphic) -> bool:
        plain = graphic.kind == GraphicKind.PANEL or (
            graphic.kind == GraphicKind.DRAWING and graphic.coverage < _HOLLOW
        )
        return plain and graphic.box.overlap(held) > 0.9 * held.area

    rest = replace(proposal, graphics=[graphic for graphic in proposal.graphics if not is_frame(graphic)])
    return rest if any(box.area > 0.1 * proposal.box.area for box in rest.boxes) else proposal


def _channels(proposal: Proposal, axis: int) -> Iterator[tuple[float, float]]:
    reach = None
    for box in sorted(proposal.boxes, key=lambda box: box[axis]):
        if reach is not None and box[axis] > reach:
            yield reach, box[axis]
        reach = max(reach or 0, box[axis + 2])


def _sides(proposal: Proposal, axis: int, start: float, end: float) -> list[Proposal]:
    """What lies before `start` and what lies after `end`. Graphics that run through are clipped."""
    sides = []
    for low, high in ((-1e9, start), (end, 1e9)):
        lines = [
            line for line in proposal.lines if (line.box[axis] + line.box[axis + 2] < start + end) == (high == start)
        ]
        graphics = []
        for graphic in proposal.graphics:
            edges = list(graphic.box)
            edges[axis], edges[axis + 2] = max(edges[axis], low), min(edges[axis + 2], high)
            if Box(*edges) == graphic.box or edges[axis + 2] - edges[axis] > _SLIVER:
                graphics.append(structs.replace(graphic, box=Box(*edges)))
        if lines or graphics:
            sides.append(replace(proposal, lines=lines, graphics=graphics))
    return sides
