"""Cut a table's lines into fragments, and find the columns that they stand in."""

from itertools import pairwise

from paperparts.core.geometry import Box
from paperparts.core.page import Line

Extent = tuple[float, float]

_CELL_GAP = 0.62  # ems; wider than a space in text that is not justified
_TIGHT_GAP = 0.44
_BULLETS = ("•", "–", "-", "∙", "◦", "±")


def fragments_of(line: Line, verticals: list[Box]) -> list[Line]:
    """Cut at wide gaps, and where a vertical rule passes between two words."""
    if not line.horizontal or len(line.word_boxes) == 1:
        return [line]
    rules = [rule.x0 for rule in verticals if rule.y0 < line.baseline - 0.3 * line.size < rule.y1]
    gaps = list(zip(line.word_boxes[:-1, 2].tolist(), line.word_boxes[1:, 0].tolist(), strict=True))
    widths = [end - start for start, end in gaps]
    # A justified line stretches all its spaces alike.
    stretched = (
        len(widths) > 1 and max(widths) - min(widths) < 0.22 * line.size and any(c.islower() for c in line.text[-3:])
    )
    cuts = [
        place
        for place, ((start, end), word) in enumerate(zip(gaps, line.text.split(" "), strict=False), 1)
        if any(start < x < end for x in rules)
        or (end - start > _CELL_GAP * line.size and not stretched and word not in _BULLETS)
    ]
    return line.cut_before(cuts) if cuts else [line]


def find_columns(rows: list[list[Line]]) -> list[Extent]:
    """A gutter is where many rows have a gap between two fragments, and fewer rows have a fragment."""
    gaps = [(left.box.x1, right.box.x0) for row in rows for left, right in pairwise(row) if right.box.x0 > left.box.x1]
    spans = [(fragment.box.x0, fragment.box.x1) for row in rows for fragment in row]
    events = sorted(
        [
            (x, kind, step)
            for kind, extents in enumerate((gaps, spans))
            for extent in extents
            for x, step in zip(extent, (1, -1), strict=True)
        ]
    )
    counts, slices = [0, 0], []
    for (x, kind, step), (following, _, _) in pairwise(events):
        counts[kind] += step
        if following > x and counts[0] > counts[1]:
            slices.append((counts[1], -counts[0], x - following, (x + following) / 2))

    # The emptiest places come first. A further cut is needed only for gaps that no cut has served yet.
    cuts: list[float] = []
    open_gaps = gaps
    for crossing, _, _, x in sorted(slices):
        served = sum(start < x < end for start, end in open_gaps)
        is_chance = served < len(rows) / 5 and not _is_in_header(x, rows)  # wide spaces in a few cells
        if served > crossing and not is_chance:
            cuts.append(x)
            open_gaps = [(start, end) for start, end in open_gaps if not start < x < end]
    edges = [min(start for start, _ in spans), *sorted(cuts), max(end for _, end in spans)]
    columns = []
    for left, right in pairwise(edges):
        own = [span for span in spans if left <= span[0] and span[1] <= right] or [(left, right)]
        columns.append((min(start for start, _ in own), max(end for _, end in own)))
    return columns


def _is_in_header(x: float, rows: list[list[Line]]) -> bool:
    return any(left.box.x1 < x < right.box.x0 for row in rows[:2] for left, right in pairwise(row))


def cut_at_gutters(line: Line, columns: list[Extent]) -> list[Line]:
    """Where the widest cells of two columns meet, their gap is too narrow to tell by itself."""
    first, last = columns_under(line.box.x0, line.box.x1, columns)
    if first == last or not line.horizontal:
        return [line]
    gaps = zip(line.word_boxes[:-1, 2].tolist(), line.word_boxes[1:, 0].tolist(), strict=True)
    cuts = [
        place
        for place, (start, end) in enumerate(gaps, 1)
        if end - start > _TIGHT_GAP * line.size
        and any(start < right[0] + 1 and end > left[1] - 1 for left, right in pairwise(columns))
    ]
    return line.cut_before(cuts)


def columns_under(x0: float, x1: float, columns: list[Extent]) -> tuple[int, int]:
    """The first and the last column that an extent touches; or the nearest one."""
    touched = [place for place, (start, end) in enumerate(columns) if min(x1, end) - max(x0, start) > 0]
    nearest = min(range(len(columns)), key=lambda place: max(columns[place][0] - x1, x0 - columns[place][1]))
    return (touched[0], touched[-1]) if touched else (nearest, nearest)
