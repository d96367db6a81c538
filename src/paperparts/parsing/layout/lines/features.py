"""The numbers that describe each node to the model. Lengths are in ems of the paper's body font."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask
from paperparts.core.geometry import areas
from paperparts.core.page import GraphicKind, Line, PageContent
from paperparts.parsing.layout.lines.cues import (
    CAPTION_START,
    REFERENCES_HEADING,
    TEXT_FEATURES,
    style_features,
    text_features,
)
from paperparts.parsing.layout.lines.neighbours import Side, enclosures, find_neighbours, node_boxes
from paperparts.parsing.layout.norms import Norms, font_key, measure, repeats_of

FEATURE_VERSION = "1"  # weights record it; raise it whenever a feature changes its meaning
TEXT_COLUMNS, POSITION_COLUMNS = slice(TEXT_FEATURES + 3), slice(-4, None)
_EDGE = 0.08  # share of the page's height
_ALIGNED = 1.0  # points


@dataclass(frozen=True)
class Graph:
    boxes: Floats  # (nodes, 4)
    neighbours: Ints  # (nodes, sides)
    features: Floats  # (nodes, features)
    running: Mask  # heads and feet: at the edge of the page, and the same on at least a third of the pages


def graphs_of(pages: list[PageContent], page_count: int) -> Iterator[Graph | None]:
    """One entry for each page: None where it has no text. `page_count` includes those that were left out."""
    kinds = {page.is_scan for page in pages if page.text_source != "none"}  # their fonts cannot be compared
    all_norms = {kind: measure([page for page in pages if page.is_scan == kind]) for kind in kinds}
    references_page = None
    for number, (page, repeated) in enumerate(zip(pages, repeats_of(pages), strict=True)):
        if page.text_source == "none":
            yield None
            continue
        norms, boxes = all_norms[page.is_scan], node_boxes(page)
        neighbours = find_neighbours(page, boxes)
        of_text = text_features(page.lines)
        headings = np.cumsum(of_text[:, REFERENCES_HEADING]) > 0
        pages_since = 0 if references_page is None else 1 / (number - references_page)
        of_lines = np.hstack(
            [
                of_text,
                np.stack([headings, headings | bool(pages_since), np.full(len(headings), pages_since)], axis=1),
                style_features(page.lines),
                _line_features(page.lines, norms),
            ]
        )
        references_page = number if headings[-1] else references_page
        position = (page.number == 0, page.number == 1, page.number == page_count - 1, page.number / page_count)
        repeats = np.array(repeated)
        at_edge = (boxes[:, 3] < _EDGE * page.height) | (boxes[:, 1] > (1 - _EDGE) * page.height)
        of_graphics = _graphic_features(page, boxes, of_text[:, CAPTION_START])
        of_all = [*_box_features(page, boxes, repeats, norms), *_neighbour_features(page, boxes, neighbours, norms)]
        features = np.hstack(
            [_diagonal(of_lines, of_graphics), np.array(of_all).T, np.full((len(boxes), len(position)), position)],
            dtype=np.float32,
        )
        yield Graph(boxes, neighbours, features, at_edge & (repeats >= max(2, len(pages) / 3 - 1)))


def _diagonal(first: Floats, second: Floats) -> Floats:
    """One table with the rows and the columns of both, and zeros elsewhere."""
    (rows, columns), whole = first.shape, np.zeros(np.add(first.shape, second.shape), np.float32)
    whole[:rows, :columns], whole[rows:, columns:] = first, second
    return whole


def _squash(values: Floats) -> Floats:
    """Keeps small differences and tames large ones."""
    squashed: Floats = np.copysign(np.log1p(np.abs(values)), values)
    return squashed


def _line_features(lines: list[Line], norms: Norms) -> Floats:
    size = np.array([line.size for line in lines])
    length, words = np.array([(len(line.text), len(line.word_boxes)) for line in lines]).T
    first_word = np.cumsum(words) - words
    word_boxes = np.concatenate([line.word_boxes for line in lines])
    gaps = np.append(0, word_boxes[1:, 0] - word_boxes[:-1, 2]).clip(0)
    gaps[first_word] = 0
    growth = np.log(size / norms.size)
    columns = (
        _squash(10 * growth),
        np.abs(growth) < 0.02,
        np.log(size / size[length >= min(length.max(), 8)].max()),
        [line.horizontal for line in lines],
        [line.font == norms.font for line in lines],
        np.sqrt([norms.font_shares[font_key(line)] for line in lines]),
        np.log(length) / 2,
        np.log(words) / 2,
        np.log1p(np.maximum.reduceat(gaps, first_word) / size * 3),
        np.log1p(gaps[first_word + (words > 1)] / size * 3),
        np.log1p(gaps[first_word + words - 1] / size * 3),
        np.arange(len(lines)) / len(lines),
    )
    return np.array(columns).T


def _graphic_features(page: PageContent, boxes: Floats, caption_starts: Floats) -> Floats:
    lines = len(page.lines)
    holder, held = enclosures(boxes, lines)
    is_line = held < lines

    def total(weights: Floats) -> Floats:
        """Over the lines that each graphic holds."""
        return np.bincount(holder[is_line] - lines, weights[held[is_line]], len(page.graphics)).astype(float)

    counts = np.reshape([(g.objects, g.horizontal_rules, g.vertical_rules, g.coverage) for g in page.graphics], (-1, 4))
    lengths = np.array([len(line.text) for line in page.lines])
    columns = (
        *([graphic.kind == kind for graphic in page.graphics] for kind in GraphicKind),
        *np.log1p(counts.T) / 2,
        (counts[:, 1] + counts[:, 2]) / counts[:, 0],
        np.log1p(np.bincount(holder[~is_line] - lines, minlength=len(page.graphics))) / 2,
        np.log1p(total(np.ones(lines))) / 2,
        np.log1p(total(1.0 * (lengths > 45))) / 2,
        np.sqrt(np.minimum(total(areas(boxes)) / np.maximum(areas(boxes[lines:]), 1), 1)),
        total(caption_starts) > 0,
    )
    return np.array(columns).T


def _box_features(page: PageContent, boxes: Floats, repeats: Ints, norms: Norms) -> Iterator[Floats]:
    x0, y0, x1, y1 = boxes.T
    area, em = norms.text_area, norms.size
    yield from (boxes / (page.width, page.height, page.width, page.height) * 2 - 1).T
    yield from _squash((boxes - area) / em).T / 2
    yield _squash((x0 + x1 - area.x0 - area.x1) / em) / 2
    # The same, against the column that the node's centre is in.
    two_columns = norms.column_width < 0.6 * area.width
    column = np.where(two_columns & (x0 + x1 > area.x0 + area.x1), area.x1 - norms.column_width, area.x0)
    indent, shortfall = (x0 - column) / em, (column + norms.column_width - x1) / em
    yield from _squash(np.array([indent, shortfall, indent - shortfall]) * 2) / 2
    yield np.minimum((x1 - x0) / norms.column_width, 3)
    yield from np.log1p(np.array([x1 - x0, y1 - y0]) / em) / 2
    for edge in (x0, x1, (x0 + x1) / 2, y1):
        ordered = np.sort(edge)
        yield (np.log(np.searchsorted(ordered, edge + _ALIGNED) - np.searchsorted(ordered, edge - _ALIGNED)) / 2)
    yield np.minimum(repeats, 2) / 2
    yield repeats / norms.pages
    for value in (two_columns, norms.leading - 1.2, page.quarter_turns != 0):
        yield np.full(len(boxes), value, dtype=float)


def _neighbour_features(page: PageContent, boxes: Floats, neighbours: Ints, norms: Norms) -> Iterator[Floats]:
    em, graphics = norms.size, len(page.graphics)
    x0, y0, x1, y1 = boxes.T / em
    size = np.array([line.size / em for line in page.lines] + [1.0] * graphics)
    baseline = np.append([line.baseline / em for line in page.lines], y1[len(page.lines) :])
    first_word = np.array([(line.word_boxes[0, 2] - line.box.x0) / em for line in page.lines] + [0.0] * graphics)
    font = np.unique([line.font for line in page.lines] + ["\n"] * graphics, return_inverse=True)[1]
    own = np.arange(len(boxes))

    for side in Side:
        other = neighbours[:, side]
        vertical_gap = np.maximum(y0[other] - y1, y0 - y1[other])
        offsets = [x0 - x0[other], x1 - x1[other]]
        likeness = [_squash(10 * np.log(size / size[other])), 1.0 * (font == font[other])]
        if side in (Side.ABOVE, Side.BELOW):
            pitch = np.abs(baseline - baseline[other])
            upper, lower = (other, own) if side == Side.ABOVE else (own, other)
            margin = np.maximum(np.maximum(x1, x1[other]), x1[neighbours[upper, Side.ABOVE]])
            values = [
                *_squash(2 * np.array([vertical_gap, *offsets, offsets[0] + offsets[1]])),
                _squash(8 * (pitch / np.minimum(size, size[other]) - norms.leading)),
                _squash(4 * (pitch / size - 1.2)),
                _squash(8 * (pitch - pitch[other])),
                _squash(margin - x1[upper] - first_word[lower]),  # would the lower line's first word have fitted?
                *likeness,
            ]
        elif side in (Side.LEFT, Side.RIGHT):
            gap = np.maximum(x0[other] - x1, x0 - x1[other])
            values = [
                *_squash(np.array([gap, 4 * (baseline - baseline[other])])),
                1.0 * (other >= len(page.lines)),
                *likeness,
            ]
        elif side in (Side.GRAPHIC_ABOVE, Side.GRAPHIC_BELOW):
            line = neighbours[:, Side.ABOVE if side == Side.GRAPHIC_ABOVE else Side.BELOW]
            nearer = (line == own) | (vertical_gap < np.maximum(y0[line] - y1, y0 - y1[line]))
            values = [*_squash(np.array([vertical_gap, *offsets, 4 * (y1 - y0)[other]])), 1.0 * nearer]
        else:
            values = list(_squash(np.array([*offsets, y0 - y0[other], y1 - y1[other]])))
        yield from np.array([np.ones(len(own)), *values]) * (other != own) / 1.5
