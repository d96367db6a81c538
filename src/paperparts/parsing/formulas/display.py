"""Display formulas: where one ends and the next begins, their numbers, and how their rows align."""

import logging
import re
from operator import attrgetter
from typing import NamedTuple

from paperparts.core.document import Role
from paperparts.core.geometry import Box
from paperparts.core.markers import EQUATION_NUMBER
from paperparts.core.page import Line, PageContent
from paperparts.parsing.formulas.parse import MOST_SIGNS, size_of, with_structures
from paperparts.parsing.formulas.regions import is_prose
from paperparts.parsing.formulas.rows import bands, bottom_of, cells_of, check_rows, level_of, row_of, top_of
from paperparts.parsing.formulas.signs import rules_near, signs_of, with_variables
from paperparts.parsing.formulas.tree import SCRIPT_SIZE, Node, UnsureError, box_of, middle_of
from paperparts.parsing.formulas.writing import grid_latex, latex_of, row_latex, tidied
from paperparts.reading.shapes.symbols import OPERATIONS, RELATIONS

_log = logging.getLogger(__name__)

_NUMBER_AFTER, _NUMBER_BEFORE = re.compile(rf"(?:^| ){EQUATION_NUMBER}$"), re.compile(rf"{EQUATION_NUMBER}(?: |$)")
_MOST_DISPLAYS = 4  # of the greatest length, in one region
# Distances are in ems.
_NUMBER_GAP = 0.45
_AT_THE_EDGE = 0.3
_DISPLAY_GAP, _WIDEST_ROW_GAP = 1.0, 2.2  # between them, rows that align are of one display
_ALIGNED = 0.04
_REACH = 0.5  # of a bar, above or below the glyphs


class Display(NamedTuple):
    lines: list[Line]
    box: Box
    latex: str | None  # None if it is in doubt
    numbers: list[str]
    role: Role = "formula"  # or "paragraph", for the words between two displays


class _Number(NamedTuple):
    baseline: float
    text: str


def displays_in(lines: list[Line], box: Box, page: PageContent) -> list[Display]:
    """Those that a region of the page holds, from the top."""
    if not lines:
        return [Display(lines, box, None, [])]
    ink = Box.around(line.box for line in lines)
    parts = {id(line): _without_number(line, ink, max(each.size for each in lines)) for line in lines}
    is_too_long = sum(len(signs) for signs, _ in parts.values()) > _MOST_DISPLAYS * MOST_SIGNS
    if page.is_scan or page.is_mirrored or is_too_long or not all(line.horizontal for line in lines):
        _log.debug(
            "page %d: the formula at %s stays a picture: it is scanned, turned or too long", page.number + 1, box
        )
        return [Display(lines, box, None, [number.text for _, number in parts.values() if number])]
    groups = _parted(lines, {key: signs for key, (signs, _) in parts.items()})
    displays = []
    for group in groups:
        signs = [node for line in group for node in parts[id(line)][0]]
        numbers = sorted(number for line in group if (number := parts[id(line)][1]))
        own = Box.around(line.box for line in group)
        if is_prose(group, _others(lines, group)):
            displays.append(Display(group, own, None, [], "paragraph"))
            continue
        try:
            latex = _latex(signs, numbers, page)
        except (UnsureError, RecursionError) as error:
            _log.debug("page %d: the formula at %s stays a picture: %s", page.number + 1, own.rounded(), error)
            latex, own = None, box if len(groups) == 1 else own  # the region has what is drawn, too
        displays.append(Display(group, own, latex, [number.text for number in numbers]))
    return displays


def _without_number(line: Line, ink: Box, size: float) -> tuple[list[Node], _Number | None]:
    """A number stands apart at either edge."""
    start, end, number = 0, len(line.text), None
    gaps = (line.word_boxes[1:, 0] - line.word_boxes[:-1, 2]) / line.size
    is_large = line.size > SCRIPT_SIZE * size or len(gaps) == 0
    is_last = len(gaps) == 0 and line.box.y1 == ink.y1  # in a row of its own, under a formula that is too wide
    if (match := _NUMBER_AFTER.search(line.text)) and ink.x1 - line.box.x1 < (2 if is_last else _AT_THE_EDGE) * size:
        if is_large and (len(gaps) == 0 or gaps[-1] > _NUMBER_GAP):
            end, number = match.start(), _Number(line.baseline, match[1])
    elif (match := _NUMBER_BEFORE.match(line.text)) and line.box.x0 - ink.x0 < _AT_THE_EDGE * size:
        is_apart = len(gaps) == 0 or gaps[0] > _NUMBER_GAP
        if is_large and is_apart:
            start, number = match.end(), _Number(line.baseline, match[1])
    return signs_of(line.text[start:end], line.styles[start:end], line.glyphs[start:end]), number


def _others(lines: list[Line], group: list[Line]) -> list[Line]:
    own = set(map(id, group))
    return [line for line in lines if id(line) not in own]


def _parted(lines: list[Line], signs: dict[int, list[Node]]) -> list[list[Line]]:
    everything = [node for own in signs.values() for node in own]
    if len(lines) == 1 or not everything or len(rows := bands(everything)) == 1:
        return [lines]
    size, cuts = size_of(everything), []
    above: list[Node] = []
    line_of, was_prose = {node: line for line in lines for node in signs[id(line)]}, False
    for band in rows:
        own = list({id(line_of[node]): line_of[node] for node in band}.values())
        is_text = is_prose(own, _others(lines, own))
        top, bottom = min(map(top_of, band)), max(map(bottom_of, above), default=None)
        gap = 0 if bottom is None else (top - bottom) / size
        is_apart = gap > _DISPLAY_GAP and (gap > _WIDEST_ROW_GAP or not _goes_on(above, band, size))
        if bottom is not None and (is_apart or is_text != was_prose):
            cuts.append((top + bottom) / 2)
            above = []
        above, was_prose = above + band, is_text
    groups: list[list[Line]] = [[] for _ in range(len(cuts) + 1)]
    for line in lines:
        groups[sum(line.baseline > cut for cut in cuts)].append(line)
    return [group for group in groups if group]


def _goes_on(above: list[Node], below: list[Node], size: float) -> bool:
    first = min(below, key=attrgetter("left"))
    places = [node.left for node in above if node.text in RELATIONS]
    aligns = any(abs(node.left - x) < _ALIGNED * size for node in below if node.text in RELATIONS for x in places)
    return aligns or first.text in RELATIONS or first.text == "+"


def _latex(signs: list[Node], numbers: list[_Number], page: PageContent) -> str:
    if not signs:
        raise UnsureError("it has nothing but a number")
    with_variables(signs)
    size = size_of(signs)
    rules = rules_near(box_of(signs), page.rules, size, _REACH)
    _check_drawings(signs, rules, page)
    groups = bands(with_structures(signs + rules, size))
    check_rows(groups, size)
    rows = [row_of(group, size) for group in groups]
    tag = rf" \tag{{{numbers[0].text}}}" if len(numbers) == 1 else ""
    if len(rows) == 1 and len(numbers) <= 1:
        return latex_of(rows[0]) + tag

    edge = _alignment(rows, size)
    cells = [list(map(row_latex, cells_of(row, [] if edge is None else [edge]))) for row in rows]
    for row, own in zip(rows, cells, strict=True):
        if edge is not None and row[0].left > edge + size:
            own[-1] = r"\quad " + own[-1]
    if len(numbers) > 1:
        for baseline, number in numbers:
            nearest = min(range(len(rows)), key=lambda at: abs(level_of(rows[at]).baseline - baseline))
            cells[nearest][-1] += (r"\qquad " if edge is None else "&&") + rf"\text{{({number})}}"
    return tidied(grid_latex("gathered" if edge is None else "aligned", cells, "\n")) + tag


def _check_drawings(signs: list[Node], rules: list[Node], page: PageContent) -> None:
    """A bracket or an arrow that is drawn as a path would be lost without a trace."""
    ink = box_of(signs).grown(signs[0].size)
    for graphic in page.graphics:
        box = graphic.box
        if ink.x0 < box.x0 and box.x1 < ink.x1 and ink.y0 < box.y0 and box.y1 < ink.y1:
            near = box.grown(1)
            is_inside = ink.y0 + signs[0].size < (box.y0 + box.y1) / 2 < ink.y1 - signs[0].size
            if is_inside and graphic.objects > sum(near.x0 < r.x < near.x1 and near.y0 < r.y < near.y1 for r in rules):
                raise UnsureError("a part of it is drawn")


def _alignment(rows: list[list[Node]], size: float) -> float | None:
    """Where the rows are aligned: at a relation, else at their left edge. None if they are centred."""
    slack = _ALIGNED * size
    starts = [row[0].left for row in rows]
    relations = [[node.left for node in row if node.text in RELATIONS or node.text == ":"] for row in rows]
    for x in sorted({x for own in relations for x in own}):
        has = [any(abs(x - other) < slack for other in own) for own in relations]
        is_continued = [
            start > x - size and (row[0].text in OPERATIONS or start > x)
            for row, start in zip(rows, starts, strict=True)
        ]
        if all(own or goes_on for own, goes_on in zip(has, is_continued, strict=True)):
            return min(x, *(start for start, own in zip(starts, has, strict=True) if not own), x) - slack
    middles = [middle_of(row) for row in rows]
    is_centred = max(middles) - min(middles) < min(size, max(starts) - min(starts) - slack)
    return None if is_centred else min(starts) - slack
