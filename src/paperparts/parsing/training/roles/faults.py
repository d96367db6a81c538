"""The mistakes that a layout model makes on papers unlike those it learned from. On generated ones it makes too few."""

import random

from msgspec.structs import replace

from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.page import Detection
from paperparts.parsing.layout.stage import Layout

_MISTAKEN_FOR: dict[str, tuple[Label, ...]] = {
    Label.TITLE: (Label.TEXT, Label.TEXT, Label.AUTHOR),
    Label.AUTHOR: (Label.TEXT, Label.FOOTNOTE, Label.TITLE),
    Label.TEXT: (Label.FOOTNOTE, Label.FOOTNOTE, Label.AUTHOR, Label.LIST, Label.TITLE),
    Label.LIST: (Label.TEXT, Label.FOOTNOTE),
    Label.FOOTNOTE: (Label.TEXT, Label.TEXT, Label.AUTHOR, Label.TITLE),
}
# Chances for a detection on the first page, and on a later one.
_RELABELLED, _JOINED, _CUT = (0.15, 0.03), (0.15, 0.03), (0.08, 0.02)
_LOST = (0, 0, 0, 0, 0.1, 0.1, 0.4, 0.7)  # shares of the detections
_ONE_PAGE, _NO_FIRST_PAGE, _ANONYMOUS = 0.2, 0.13, 0.1  # chances for a paper
_NEAR = 25  # points
_HEADING_LINES = 3


def with_faults(layout: Layout, dice: random.Random) -> Layout:
    """Some papers also lose pages or most of their text, as abstracts, extracts and drafts do."""
    numbers, lost = list(layout), dice.choice(_LOST)
    if dice.random() < _NO_FIRST_PAGE:
        numbers = numbers[dice.randint(1, 2) :] or numbers
    if dice.random() < _ONE_PAGE:
        numbers = numbers[:1]
    is_anonymous = dice.random() < _ANONYMOUS

    def is_kept(detection: Detection) -> bool:
        return dice.random() >= lost and not (is_anonymous and detection.label == Label.AUTHOR)

    return {number: _with_faults(list(filter(is_kept, layout[number])), number, dice) for number in numbers}


def _with_faults(detections: list[Detection], page: int, dice: random.Random) -> list[Detection]:
    """`detections` are in reading order."""
    result: list[Detection] = []
    for each in detections:
        if each.label not in _MISTAKEN_FOR or each.is_listing or not each.lines:
            result.append(each)
            continue
        if dice.random() < _RELABELLED[page > 0]:
            each = _relabelled(each, page, dice)
        if result and dice.random() < _JOINED[page > 0] and _may_join(result[-1], each):
            result[-1] = _joined(result[-1], each)
        elif len(each.lines) > 1 and dice.random() < _CUT[page > 0]:
            at = dice.randrange(1, len(each.lines))
            result += [_with_lines(each, slice(at)), _with_lines(each, slice(at, None))]
        else:
            result.append(each)
    return result


def _relabelled(detection: Detection, page: int, dice: random.Random) -> Detection:
    label = dice.choice(_MISTAKEN_FOR[detection.label])
    is_unlikely = (label == Label.TITLE and len(detection.lines) > _HEADING_LINES) or (
        label == Label.AUTHOR and page > 1
    )
    return detection if is_unlikely else replace(detection, label=label.value)


def _may_join(above: Detection, below: Detection) -> bool:
    across, down = above.box.gaps(below.box)
    return above.label in _MISTAKEN_FOR and not above.is_listing and across < 0 and down < _NEAR


def _joined(above: Detection, below: Detection) -> Detection:
    larger = max(above, below, key=lambda each: len(each.lines))
    return replace(larger, box=Box.around([above.box, below.box]), lines=above.lines + below.lines)


def _with_lines(detection: Detection, part: slice) -> Detection:
    return replace(detection, lines=detection.lines[part], box=Box.around(line.box for line in detection.lines[part]))
