"""The numbers that describe each segment to the role model. Lengths are in ems of the paper's body font."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints
from paperparts.core.geometry import Box
from paperparts.core.page import Pages, Style
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.layout.lines.cues import cue_table
from paperparts.parsing.roles.looks import Look, depth_guesses, look_of, top_look
from paperparts.parsing.roles.segments import LAYOUT_ROLES, SECTION_NUMBER, Segment

FEATURE_VERSION = "1"  # weights record it; raise it whenever a feature changes its meaning
FIRST_WORDS, LAST_WORDS = 20, 4  # that the model reads of a segment
LOOKS = 48  # the rarer ones share the last
_NEIGHBOURS = ("table", "figure", "caption", "formula", "reference")
_ROMAN, _LETTER = re.compile(r"[IVX]{1,4}\.\s"), re.compile(r"[A-Z]\.?\s")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_MOST_GRAPHICS = 60  # of a page; with more, they are a figure's
_DEEPEST = 4


@dataclass(frozen=True)
class Features:
    words: list[list[str]]  # (segments, FIRST_WORDS + LAST_WORDS), in lower case; "" where there is none
    of_text: Floats  # (segments, features)
    of_type: Floats  # (segments, features), with the geometry
    looks: Ints  # (segments,)


class _Body(NamedTuple):
    size: float
    font: str
    width: float  # of a column
    shares: dict[Look, float]  # of all rows


def features_of(segments: list[Segment], drafts: list[DraftBlock], pages: Pages) -> Features:
    looks, boxes = list(map(look_of, segments)), [segment.box for segment in segments]
    body = _body(segments, looks, boxes)
    words = list(map(_words, segments))
    own = [list(_own(*each, body, pages)) for each in zip(segments, looks, boxes, strict=True)]
    of_type = np.hstack(
        [
            own,
            _against_previous(segments, looks, boxes, body),
            _of_graphics(segments, boxes, pages, body),
            _of_other_blocks(segments, drafts),
            _among_headings(segments, looks),
        ],
        dtype=np.float32,
    )
    order = {look: at for at, (look, _) in enumerate(Counter(looks).most_common(LOOKS - 1))}
    return Features(
        [_padded([_key(word) for word in each]) for each in words],
        _of_text(words),
        of_type,
        np.array([order.get(look, LOOKS - 1) for look in looks]),
    )


def _words(segment: Segment) -> list[str]:
    rows = segment.rows
    words = " ".join([row.text for row in (rows if len(rows) < 5 else [*rows[:3], rows[-1]])]).split(" ")
    return words if len(words) <= FIRST_WORDS + LAST_WORDS else words[:FIRST_WORDS] + words[-LAST_WORDS:]


def _key(word: str) -> str:
    return (
        word.lower()
        if word.isalpha()
        else _NOT_LETTERS.sub("", word).lower() or ("0" if word[0].isdigit() else word[0])
    )


def _padded(words: list[str]) -> list[str]:
    """The last word stands last."""
    tail = min(len(words) - 1, LAST_WORDS)
    head = len(words) - tail
    return words[:head] + [""] * (FIRST_WORDS + LAST_WORDS - len(words)) + words[head:]


def _of_text(words: list[list[str]]) -> Floats:
    counts = np.array(list(map(len, words)))
    first = np.cumsum(counts) - counts
    cues = cue_table([word for each in words for word in each])
    shares = np.add.reduceat(cues, first, dtype=np.int32) / counts[:, None]
    return np.hstack([cues[first], cues[first + counts - 1], np.sqrt(shares)], dtype=np.float32)


def _body(segments: list[Segment], looks: list[Look], boxes: list[Box]) -> _Body:
    rows = Counter[Look]()
    for segment, look in zip(segments, looks, strict=True):
        rows[look] += len(segment.rows)
    commonest = rows.most_common(1)[0][0]
    widths = [box.width for box, look in zip(boxes, looks, strict=True) if look == commonest]
    shares = {look: count / rows.total() for look, count in rows.items()}
    return _Body(commonest.size, commonest.font, max(float(np.quantile(widths, 0.7)), commonest.size), shares)


def _squash(value: float) -> float:
    return math.copysign(math.log1p(abs(value)), value)


def _own(segment: Segment, look: Look, box: Box, body: _Body, pages: Pages) -> Iterator[float]:
    draft, first, last = segment.draft, segment.rows[0], segment.rows[-1]
    page, text, styles = pages[draft.page], first.text, first.styles
    yield from (draft.role == role for role in LAYOUT_ROLES)
    yield from (first.lines[0] is draft.rows[0].lines[0] or segment.is_lead, last is draft.rows[-1], draft.is_stray)
    yield from (segment.is_lead, segment.cut_row is not None, page.is_scan, first.lines[0].horizontal)
    yield from (draft.page == 0, draft.page == 1, draft.page == 2, draft.page + 1 not in pages)
    yield from (box.x0 / page.width, box.x1 / page.width, box.y0 / page.height, box.y1 / page.height)
    yield _squash(abs(box.x0 + box.x1 - page.width) / body.size) / 2
    yield from (min(box.width / body.width, 3), min(draft.box.width / body.width, 3))
    yield from (_squash(first.indent), _squash(last.shortfall))
    yield from (
        math.log(len(segment.rows)),
        math.log(len(draft.rows)),
        math.log(len(text)) / 2,
        math.log(len(first.lines)),
    )
    yield _squash(10 * math.log(look.size / body.size))
    yield from (look.font == body.font, math.sqrt(body.shares[look]), *look.flags)
    yield from (bool(styles[0] & style) for style in (Style.BOLD, Style.ITALIC, Style.SUPERSCRIPT, Style.MATH))
    yield math.log1p(styles.count(Style.SUPERSCRIPT) + styles.count(Style.SUPERSCRIPT | Style.BOLD))
    yield bool(last.lines[-1].styles[-1] & Style.SUPERSCRIPT)
    number = SECTION_NUMBER.match(text)
    depth = min(1 + number[1].count("."), _DEEPEST) if number else 0
    yield from (depth == each for each in range(1, _DEEPEST + 1))
    yield from (_ROMAN.match(text) is not None, _LETTER.match(text) is not None)


def _against_previous(segments: list[Segment], looks: list[Look], boxes: list[Box], body: _Body) -> Floats:
    largest: dict[int, float] = {}
    for segment, look in zip(segments, looks, strict=True):
        largest[segment.draft.page] = max(largest.get(segment.draft.page, 0), look.size)
    table = []
    for at, (segment, look, box) in enumerate(zip(segments, looks, boxes, strict=True)):
        before = max(at - 1, 0)
        other, its_box, same_page = looks[before], boxes[before], segments[before].draft.page == segment.draft.page
        is_below = at > 0 and same_page and box.y0 > its_box.y0 and box.gaps(its_box)[0] < 0
        pitch = segment.rows[0].lines[0].baseline - segments[before].rows[-1].lines[0].baseline
        table.append(
            (
                same_page,
                is_below,
                same_page and box.y1 < its_box.y0,
                _squash(4 * (pitch / look.size - 1.2)) * is_below,
                _squash((box.x0 - its_box.x0) / body.size) / 2,
                _squash((box.x0 + box.x1 - its_box.x0 - its_box.x1) / body.size) / 2,
                _squash((segment.draft.box.width - segments[before].draft.box.width) / body.size) / 2,
                _squash(10 * math.log(look.size / other.size)),
                look.font == other.font,
                look == other,
                _squash(10 * math.log(look.size / largest[segment.draft.page])),
            )
        )
    return np.array(table, np.float32)


def _of_graphics(segments: list[Segment], boxes: list[Box], pages: Pages, body: _Body) -> Floats:
    """Whether it is in a frame, in the same one as the segment before, and under a rule that parts it from that."""
    table, last_frame = np.zeros((len(segments), 3), np.float32), None
    for at, (segment, box) in enumerate(zip(segments, boxes, strict=True)):
        frame, top = None, max(boxes[at - 1].y1 - 1, box.y0 - 3 * body.size)
        for graphic in pages[segment.draft.page].graphics[:_MOST_GRAPHICS]:
            x0, y0, x1, y1 = graphic.box
            if x0 < box.x1 and box.x0 < x1:
                frame = graphic if x0 <= box.x0 + 1 and y0 <= box.y0 and box.y1 <= y1 else frame
                table[at, 2] += top < y1 <= box.y0
        table[at, :2] = frame is not None, frame is not None and frame is last_frame
        last_frame = frame
    return np.minimum(table, 1)


def _of_other_blocks(segments: list[Segment], drafts: list[DraftBlock]) -> Floats:
    """What stands before and after its draft, and whether the references have begun."""
    content = [draft for draft in drafts if draft.role != "furniture"]
    before = {draft: previous.role for previous, draft in pairwise(content)}
    after = {draft: following.role for draft, following in pairwise(content)}
    first = next((at for at, draft in enumerate(content) if draft.role == "reference"), len(content))
    late = set(content[first:])
    roles = np.array([(before.get(each.draft, ""), after.get(each.draft, "")) for each in segments])
    matches = (roles[:, :, None] == np.array(_NEIGHBOURS)).reshape(len(segments), -1)
    return np.column_stack([matches, [each.draft in late for each in segments]]).astype(np.float32)


def _among_headings(segments: list[Segment], looks: list[Look]) -> Floats:
    """How the look of each possible heading compares with the one before it, and with that of the main sections."""
    table = np.zeros((len(segments), 18), np.float32)
    places = [at for at, each in enumerate(segments) if each.draft.role == "heading" or each.is_lead]
    if not places:
        return table
    own = [looks[at] for at in places]
    top, counts = top_look([segments[at] for at in places], own), Counter(own)
    for at, look, before, depth in zip(places, own, [own[0], *own], depth_guesses(own, top), strict=False):
        table[at] = (
            1,
            math.log(counts[look]),
            look == top,
            look.font == top.font,
            _squash(10 * math.log(look.size / top.size)),
            look == before,
            _squash(10 * math.log(look.size / before.size)),
            *top.flags,
            *(min(depth, _DEEPEST) == each for each in range(1, _DEEPEST + 1)),
            (look.prominence > top.prominence) - (look.prominence < top.prominence),
            (look.prominence > before.prominence) - (look.prominence < before.prominence),
        )
    return table
