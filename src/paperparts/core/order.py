"""Reading order from geometry alone: columns from left to right, each from top to bottom."""

from bisect import bisect
from collections.abc import Sequence

from paperparts.core.geometry import Box

_MIN_GUTTER = 4.0  # points; narrower channels are chance alignments of words
_PAIRED_SHARE = 0.6
_MAX_DEPTH = 12  # real pages nest columns two or three deep; dense plots nest without end

_Span = tuple[float, float]


def reading_order(boxes: Sequence[Box]) -> list[int]:
    """The indices of `boxes` in the order in which a person reads them."""
    from_top = sorted(range(len(boxes)), key=lambda index: (boxes[index].y0, boxes[index]))
    return _ordered(boxes, from_top, _MAX_DEPTH)


def _ordered(boxes: Sequence[Box], group: list[int], depth: int) -> list[int]:
    if len(group) < 2 or depth == 0:
        return group
    bands = _bands(boxes, group)
    if len(bands) == len(group):  # nothing stands beside anything
        return group
    parts = _columns(boxes, group)
    if len(parts) == 1 or not _stand_side_by_side(bands, parts):
        parts = _sections(boxes, bands)
    if len(parts) == 1:
        return group
    return [index for part in parts for index in _ordered(boxes, part, depth - 1)]


def _columns(boxes: Sequence[Box], group: list[int]) -> list[list[int]]:
    spans = _spans(boxes, [group])
    starts = [start for start, _ in spans]
    columns: list[list[int]] = [[] for _ in spans]
    for index in group:
        columns[bisect(starts, boxes[index].x0) - 1].append(index)
    return columns


def _stand_side_by_side(bands: list[list[int]], columns: list[list[int]]) -> bool:
    """Short lines at the margin and centred formulas leave a channel too, but they take turns down the page."""
    column_of = {index: number for number, column in enumerate(columns) for index in column}
    paired = {index for band in bands if len({column_of[each] for each in band}) > 1 for index in band}
    return any(sum(index in paired for index in column) > _PAIRED_SHARE * len(column) for column in columns)


def _sections(boxes: Sequence[Box], bands: list[list[int]]) -> list[list[int]]:
    """Cut at blank rows, except where a gutter runs through: two columns may pause at the same height."""
    sections: list[list[list[int]]] = []  # the bands of each
    section_spans: list[_Span] = []
    for band in bands:
        spans = _spans(boxes, [band])
        together = _merged(section_spans + spans)
        if sections and len(together) > 1:
            sections[-1].append(band)
            section_spans = together
            continue
        # A centred line above two columns seems to be in one of them, until the other has a line of full width.
        rest = sections[-1][1:] if sections else []
        if (
            rest
            and len(_spans(boxes, sections[-1][:1])) == 1
            and len(together := _merged(_spans(boxes, rest) + spans)) > 1
        ):
            sections[-1:] = [sections[-1][:1], [*rest, band]]
            section_spans = together
        else:
            sections.append([band])
            section_spans = spans
    return [[index for band in section for index in band] for section in sections]


def _spans(boxes: Sequence[Box], bands: list[list[int]]) -> list[_Span]:
    return _merged([(boxes[index].x0, boxes[index].x1) for band in bands for index in band])


def _bands(boxes: Sequence[Box], group: list[int]) -> list[list[int]]:
    bands: list[list[int]] = []
    bottom = float("-inf")
    for index in group:
        _, y0, _, y1 = boxes[index]
        if y0 >= bottom:
            bands.append([])
        bands[-1].append(index)
        bottom = max(bottom, y1 - (y1 - y0) / 4, y1 - 2.0)  # descenders may reach into the next line
    return bands


def _merged(spans: list[_Span]) -> list[_Span]:
    merged: list[_Span] = []
    for start, end in sorted(spans):
        if not merged or start - merged[-1][1] >= _MIN_GUTTER:
            merged.append((start, end))
        elif end > merged[-1][1]:
            merged[-1] = (merged[-1][0], end)
    return merged
