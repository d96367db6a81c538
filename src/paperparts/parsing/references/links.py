"""The PDF's own links: which characters each covers, and which entry of the reference list it leads to."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from paperparts.core.document import Block, Span
from paperparts.core.geometry import Box, as_array
from paperparts.core.page import Destination, Line, Link, Pages
from paperparts.parsing.drafts import DraftBlock, Row
from paperparts.parsing.references.addresses import printed_links

_MOST_LINKS = 2000  # on a page
_TALLEST = 2.5  # lines; a taller link lies over a picture or a whole paragraph
_ABOVE, _BELOW = 25, 12  # points by which a destination may miss the top of its entry
_SIDEWAYS = 0.2  # what a point to the side counts for, beside one above or below
_LONGEST_SEAM = 2  # characters between the parts of a link that is broken over lines


class TextLink(NamedTuple):
    start: int
    end: int
    link: Link


def text_links(blocks: list[Block], drafts: list[DraftBlock], pages: Pages) -> dict[str, list[TextLink]]:
    """By the id of their block, in the order of its text. `drafts` are those of the blocks."""
    lines: dict[int, list[tuple[Line, Row, Block]]] = defaultdict(list)
    for block, draft in zip(blocks, drafts, strict=True):
        for row in draft.rows:
            if pages[row.page].links:
                lines[row.page] += [(line, row, block) for line in row.lines]
    found: dict[str, list[TextLink]] = defaultdict(list)
    for number, on_page in lines.items():
        page, links = pages[number], pages[number].links[:_MOST_LINKS]
        is_upright = not (page.quarter_turns or page.skew or page.is_mirrored) and page.zoom == 1
        boxes = [link.box if is_upright else page.from_displayed(link.box) for link in links]
        for at, own in _covered(boxes, [line.box for line, _, _ in on_page]).items():
            line, row, block = on_page[at]
            if (offset := _offset(line, row, block)) is None:
                continue
            middles = (line.glyphs[:, 0] + line.glyphs[:, 2]) / 2
            edges = np.searchsorted(np.maximum.accumulate(middles), [(boxes[each].x0, boxes[each].x1) for each in own])
            for each, (start, end) in zip(own, edges.tolist(), strict=True):
                start += line.text.startswith((" ", ":"), start)
                end = min(end - line.text.endswith(" ", 0, end), len(block.text) - offset)
                if start < end:
                    found[block.id].append(TextLink(offset + start, offset + end, links[each]))
    return {name: sorted(own, key=lambda link: link.start) for name, own in found.items()}


def _covered(links: list[Box], lines: list[Box]) -> dict[int, list[int]]:
    """For each line, the links that lie on it."""
    link, line = as_array(links).T[:, :, None], as_array(lines).T[:, None, :]
    heights = link[3] - link[1], line[3] - line[1]
    shared = np.minimum(link[3], line[3]) - np.maximum(link[1], line[1])
    is_on = (2 * shared > np.minimum(*heights)) & (heights[0] < _TALLEST * heights[1])
    covered: dict[int, list[int]] = defaultdict(list)
    for each, at in np.argwhere(is_on & (link[0] < line[2]) & (link[2] > line[0])).tolist():
        covered[at].append(each)
    return covered


def _offset(line: Line, row: Row, block: Block) -> int | None:
    """Where the line starts in the block's text, which may lack the row's last character: a hyphen."""
    start = block.text.find(row.plain[:-1]) if len(row.text) > 1 else -1
    before = takewhile(lambda other: other is not line, row.lines)
    return start + sum(len(other.text) + 1 for other in before) if start >= 0 else None


def link_spans(text: str, links: list[TextLink]) -> list[Span]:
    """For the links to the web, and the addresses that are printed without one."""
    spans: list[Span] = []
    for start, end, link in links:
        if spans and link.address == spans[-1].url and start - spans[-1].end <= _LONGEST_SEAM:
            start, end = spans[-1].start, max(end, spans.pop().end)
        if link.address and not (spans and start < spans[-1].end):
            spans.append(Span(start, end, "link", url=link.address))
    for printed in printed_links(text):
        first = bisect_right(spans, printed.start, key=lambda span: span.end)
        last = bisect_left(spans, printed.end, key=lambda span: span.start)
        # A link may cover only the first line of its address, or lead only to that much of it.
        url = spans[first].url or "" if first < last else ""
        is_whole = first < last and spans[last - 1].end >= printed.end - 1
        if not is_whole:
            is_cut = (printed.url or "").startswith(url)
            spans[first:last] = [printed if is_cut else replace(printed, url=url)]
    return spans


class EntryFinder:
    def __init__(self, entries: list[Block]) -> None:
        self._on_page: dict[int, list[tuple[Box, str]]] = defaultdict(list)
        for entry in entries:
            self._on_page[entry.regions[0].page].append((entry.regions[0].box, entry.id))
        self._found: dict[Destination, str | None] = {}

    def at(self, destination: Destination | None) -> str | None:
        """The id of the entry that starts there."""
        if destination is None or destination.y is None or destination.page not in self._on_page:
            return None
        if destination not in self._found:
            x, y = destination.x, destination.y
            near = [
                (abs(box.y0 - y) + _SIDEWAYS * abs(box.x0 - x if x else 0), name)
                for box, name in self._on_page[destination.page]
                if -_BELOW < box.y0 - y < _ABOVE
            ]
            self._found[destination] = min(near)[1] if near else None
        return self._found[destination]
