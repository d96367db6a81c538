"""Text in a table that is not level: a whole table on its side, and heads that are turned or slanted."""

from collections import Counter
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from paperparts.core.arrays import Floats, Ints
from paperparts.core.geometry import Box, as_array, as_boxes, centres, run_unions, turned
from paperparts.core.page import Line, PageContent

UP, DOWN = 1, 3  # the clockwise quarter turns that make a line level if it is read upwards, or downwards

# Distances are in ems.
_MOSTLY = 0.7  # of a table's lines
_SAME_PLACE = 0.1
_BETWEEN_LINES = 0.45  # between the middles of slanted letters, across their direction
_FOOT = 1.0  # the width at which a slanted head meets its column
_SLANTS: list[float] = np.radians([angle * sign for angle in range(10, 85, 5) for sign in (1, -1)]).tolist()


def turns_to_level(line: Line, page: PageContent) -> int | None:
    """None for a slanted line. The reader keeps each line's glyphs upright, so their place tells how it is turned."""
    if line.horizontal:
        return 0
    start, top = line.glyphs[_has_ink(line), :2].min(axis=0).tolist()
    across = {UP: top - line.box.x0, DOWN: top + line.box.x1 - page.width}
    along = {UP: start + line.box.y1 - page.height, DOWN: start - line.box.y0}  # it tells them apart in mid-page
    fitting = [turns for turns in (UP, DOWN) if abs(across[turns]) < _SAME_PLACE * line.size]
    return min(fitting, key=lambda turns: abs(along[turns]), default=None)


def table_turns(lines: list[Line], page: PageContent) -> int:
    """Those that make a table level."""
    turns, count = Counter(turns_to_level(line, page) for line in lines).most_common(1)[0]
    return turns if turns and count > _MOSTLY * len(lines) else 0


def levelled_page(page: PageContent, lines: list[Line], turns: int) -> PageContent:
    """The page of a table that lies on its side, turned upright, with these lines alone."""

    def levelled(line: Line) -> Line:
        own, is_level = turned_line(line, turns, page), turns_to_level(line, page) == turns
        baseline = float(np.median(line.glyphs[_has_ink(line), 4])) if is_level else own.box.y1
        return replace(own, baseline=baseline, horizontal=is_level)

    return replace(
        page,
        width=page.height,
        height=page.width,
        quarter_turns=(page.quarter_turns + (-turns if page.is_mirrored else turns)) % 4,
        lines=list(map(levelled, lines)),
        graphics=[replace(graphic, box=turned_box(graphic.box, turns, page)) for graphic in page.graphics],
        rules=turned(page.rules, turns, page.width, page.height),
    )


def turned_box(box: Box, turns: int, page: PageContent) -> Box:
    return as_boxes(turned(as_array([box]), turns, page.width, page.height))[0]


def turned_line(line: Line, turns: int, page: PageContent) -> Line:
    word_boxes = turned(line.word_boxes, turns, page.width, page.height)
    return replace(line, box=turned_box(line.box, turns, page), word_boxes=word_boxes)


def shared_middles(boxes: Floats) -> Floats:
    """The y of each turned line's middle. Those side by side share one, however long each is."""
    order = np.argsort(boxes[:, 1])
    is_below = np.append(True, boxes[order[1:], 1] > np.maximum.accumulate(boxes[order[:-1], 3]))
    middles: Floats = centres(run_unions(boxes[order], np.flatnonzero(is_below)))[is_below.cumsum() - 1, 1]
    return middles[np.argsort(order)]


def slanted_heads(lines: list[Line], page: PageContent) -> tuple[list[Line], list[Box], bool]:
    """Each head as a line of its own, with the box by which it stands over its column; and whether they run downwards.

    Slanted heads overlap from left to right, so the reader may have run them together, or shuffled their letters.
    """
    letters = [(" " + line.text)[at : at + 2] for line in lines for at in np.flatnonzero(_has_ink(line)).tolist()]
    letters = [pair if pair[0] == " " else pair[1] for pair in letters]  # the first of a word keeps its space
    styles = np.concatenate([np.frombuffer(line.styles, np.uint8)[_has_ink(line)] for line in lines])
    glyphs = np.concatenate([line.glyphs[_has_ink(line)] for line in lines])
    glyphs[:, :4] = turned(glyphs[:, :4], page.quarter_turns, *page.displayed_size)
    groups, slant = _slanted_lines(centres(glyphs[:, :4]) / lines[0].size)
    heads = []
    for group in groups:
        own = [letters[at] for at in group.tolist()]
        own[0] = own[0][-1]
        places = np.repeat(group, list(map(len, own)))
        heads.append(line_of_glyphs(lines[0], "".join(own), styles[places].tobytes(), glyphs[places]))

    heads.sort(key=lambda head: head.box.x0)
    stands, foot = [head.box for head in heads], _FOOT * lines[0].size
    if any(left.x1 > right.x0 for left, right in pairwise(stands)):
        stands = [box._replace(x0=box.x1 - foot) if slant < 0 else box._replace(x1=box.x0 + foot) for box in stands]
    return heads, stands, slant < 0


def _slanted_lines(middles: Floats) -> tuple[list[Ints], float]:
    """The letters of each line in order, and the angle at which they rise: that along which they bunch most."""
    slant = max(_SLANTS, key=lambda angle: _bunching(middles @ (np.sin(angle), np.cos(angle))))
    across, along = middles @ (np.sin(slant), np.cos(slant)), middles @ (np.cos(slant), -np.sin(slant))
    order = np.argsort(across)
    groups = np.split(order, np.flatnonzero(np.diff(across[order]) > _BETWEEN_LINES) + 1)
    return [group[np.argsort(along[group])] for group in groups], slant


def line_of_glyphs(like: Line, text: str, styles: bytes, glyphs: Floats) -> Line:
    """With its boxes made from those of the glyphs."""
    has_ink = np.array([character != " " for character in text])
    word_boxes = run_unions(glyphs[has_ink, :4], np.flatnonzero(np.append(True, ~has_ink[:-1])[has_ink]))
    box = Box.around(as_boxes(word_boxes))
    return replace(like, text=text, styles=styles, glyphs=glyphs, word_boxes=word_boxes, box=box)


def _has_ink(line: Line) -> list[bool]:
    return [character != " " for character in line.text]


def _bunching(places: Floats) -> int:
    """How many pairs lie close together."""
    places = np.sort(places)
    return int((np.searchsorted(places, places + _BETWEEN_LINES / 2) - np.arange(len(places))).sum())
