"""Put the detections of a page in reading order."""

import math
from itertools import groupby

from paperparts.core.document import Page, Region
from paperparts.core.geometry import Box, as_boxes
from paperparts.core.labels import Label
from paperparts.core.order import reading_order
from paperparts.core.page import Detection, PageContent, Unit
from paperparts.parsing.layout.pairing import is_under_table
from paperparts.parsing.roles.abstract import ABSTRACT, INTRODUCTION

_OVERFULL = 0.25  # share of a box
_HEADING_REACH = 40  # points from a heading to its text
_PROSE_LINES, _TITLE_SIZE = 5, 1.4  # the second in sizes of that prose
_WIDE_GAP = 1.8  # ems; paragraphs are closer


def ordered(page: PageContent, detections: list[Detection]) -> list[Detection]:
    """Footnotes come last."""
    halves = (_with_abstract_first(_in_order(page, half)) for half in _halves(page, detections))
    result = [each for half in halves for each in half]
    return _with_title_first(result) if page.number == 0 else result


def page_record(page: PageContent, unit: Unit, detections: list[Detection]) -> Page:
    parts = (part for detection in detections for part in detection.with_caption)
    regions = [Region(part.label, page.to_displayed(part.box), round(part.score, 3)) for part in parts]
    width, height = (round(side, 2) for side in page.displayed_size)
    return Page(page.number, width, height, unit, page.text_source, regions, page.quarter_turns, page.skew)


def _halves(page: PageContent, detections: list[Detection]) -> list[list[Detection]]:
    """A wide sheet with nothing across its middle may be two pages."""
    left = [each for each in detections if _box(each).x1 < page.width / 2]
    right = [each for each in detections if _box(each).x0 > page.width / 2]
    return [left, right] if page.width > page.height and len(left) + len(right) == len(detections) else [detections]


def _box(detection: Detection) -> Box:
    return Box.around(part.box for part in detection.with_caption)


def _in_order(page: PageContent, detections: list[Detection]) -> list[Detection]:
    tables, gutter = [detection.box for detection in detections if detection.label == Label.TABLE], _gutter(detections)
    restarts = _top_of_closing_references(detections), _top_of_opening_section(page, detections)

    def stage(detection: Detection) -> int:
        if detection.label == Label.FOOTNOTE and not any(is_under_table(detection.box, box) for box in tables):
            return len(restarts) + 1
        return sum(detection.box.y1 > y for y in restarts)

    result = []
    for _, run in groupby(sorted(detections, key=stage), key=stage):
        group = list(run)
        result += [group[index] for index in reading_order([_kept_to_its_column(_box(each), gutter) for each in group])]
    return result


def _gutter(detections: list[Detection]) -> tuple[float, float] | None:
    """The commonest gap between two paragraphs that stand side by side."""
    texts = [
        detection.box
        for detection in detections
        if detection.label in (Label.TEXT, Label.CITATION) and len(detection.lines) > 2
    ]
    gaps = sorted(
        (left.x1, right.x0) for left in texts for right in texts if left.x1 < right.x0 and left.gaps(right)[1] < 0
    )
    return gaps[len(gaps) // 2] if gaps else None


def _kept_to_its_column(box: Box, gutter: tuple[float, float] | None) -> Box:
    """An overfull line or a wide formula that pokes into the other column must not tie the two together."""
    if gutter and box.x0 < gutter[0] < box.x1 and box.x1 - gutter[0] < _OVERFULL * box.width:
        return box._replace(x1=gutter[0])
    if gutter and box.x0 < gutter[1] < box.x1 and gutter[1] - box.x0 < _OVERFULL * box.width:
        return box._replace(x0=gutter[1])
    return box


def _top_of_closing_references(detections: list[Detection]) -> float:
    """Some journals end both columns of the text, and then start the references in both columns below."""
    lists = sorted(
        (detection.box for detection in detections if detection.label == Label.CITATION), key=lambda box: box.x0
    )
    if len(lists) < 2 or not any(
        detection.label == Label.TEXT
        and detection.box.y1 < lists[-1].y0
        and detection.box.gaps(lists[-1])[0] < 0
        and detection.box.x0 > lists[0].x1
        for detection in detections
    ):
        return math.inf
    headings = [
        detection.box.y0
        for detection in detections
        if detection.label == Label.TITLE
        and 0 < lists[0].y0 - detection.box.y1 < _HEADING_REACH
        and detection.box.x0 < lists[0].x1
    ]
    return min(*headings, lists[0].y0, lists[-1].y0) + 1


def _top_of_opening_section(page: PageContent, detections: list[Detection]) -> float:
    """An abstract may fill the top of both columns, and the text then start in both columns below."""
    if all(detection.label != Label.AUTHOR for detection in detections):
        return math.inf
    texts = sorted(
        (detection for detection in detections if detection.label == Label.TEXT), key=lambda detection: detection.box.y0
    )
    for heading in sorted(
        (detection.box for detection in detections if detection.label == Label.TITLE), key=lambda box: box.y0
    ):
        y = heading.y0 - 2
        beside = [detection for detection in texts if detection.box.x0 > max(heading.x1, page.width * 0.45)]
        above, below = (
            [detection for detection in beside if detection.box.y1 < y],
            [detection for detection in beside if detection.box.y1 >= y],
        )
        has_text_above = (
            any(detection.box.y1 < y and detection.box.x1 < beside[0].box.x0 for detection in texts)
            if beside
            else False
        )
        if not (above and below and has_text_above) or any(
            detection.box.y0 < y - 6 and y < detection.box.y1 for detection in detections
        ):
            continue
        last, first = above[-1], below[0]
        gap = Box(heading.x0, last.box.y1, first.box.x1, heading.y0)
        is_ruled = any(rule.width > 0.9 * gap.width and rule.overlap(gap) for rule in as_boxes(page.rules))
        is_blank = not any(
            detection.box.overlap(Box(first.box.x0, gap.y0, gap.x1, first.box.y0)) for detection in detections
        )
        end, start = last.lines[-1], first.lines[0]
        changes_type = abs(end.size - start.size) > 0.3 or end.font != start.font
        is_apart = first.box.y0 - last.box.y1 > _WIDE_GAP * start.size
        is_level = abs(first.box.y0 - heading.y0) < _WIDE_GAP * start.size
        if is_ruled or (is_blank and is_level and (changes_type or is_apart)):
            return y
    return math.inf


def _with_title_first(detections: list[Detection]) -> list[Detection]:
    """A title over the later columns only is still read before the prose that starts below it in the first."""
    headings = [at for at, each in enumerate(detections) if each.label == Label.TITLE and each.lines]
    if not headings:
        return detections
    title = detections[place := max(headings, key=lambda at: detections[at].lines[0].size)]
    for at, each in enumerate(detections[:place]):
        is_prose = each.label == Label.TEXT and len(each.lines) >= _PROSE_LINES
        if is_prose and each.box.y0 > title.box.y1 and title.lines[0].size > _TITLE_SIZE * each.lines[-1].size:
            end = place + 1
            while end < len(detections) and detections[end].box.y1 < each.box.y0:
                end += 1  # the names under it
            return detections[:at] + detections[place:end] + detections[at:place] + detections[end:]
    return detections


def _with_abstract_first(detections: list[Detection]) -> list[Detection]:
    """An abstract that stands to the right of the introduction, or below its start, is still read before it."""
    openings = [detection.lines[0].text if detection.lines else "" for detection in detections]
    headings = [at for at, detection in enumerate(detections) if detection.label == Label.TITLE]
    first = next((at for at in headings if INTRODUCTION.fullmatch(openings[at])), len(detections))
    start = next((at for at, text in enumerate(openings) if (word := ABSTRACT.match(text)) and word["abstract"]), 0)
    if start <= first:
        return detections
    end = start + 1 + (start in headings)
    while end < len(detections) and _is_alike(detections[end], detections[end - 1]):
        end += 1
    return detections[:first] + detections[start:end] + detections[first:start] + detections[end:]


def _is_alike(detection: Detection, above: Detection) -> bool:
    if detection.label != Label.TEXT or above.label != Label.TEXT:
        return False
    across, down = detection.box.gaps(above.box)
    own, other = detection.lines[-1], above.lines[-1]
    return across < 0 and down < _WIDE_GAP * own.size and abs(own.size - other.size) < 0.1
