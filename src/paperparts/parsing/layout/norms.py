"""What is usual in one paper. Every page is judged against it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from paperparts.core.geometry import Box, as_array
from paperparts.core.page import Line, PageContent

_PROSE_LENGTH = 30  # characters
_SAME_PLACE = 8  # points
_DIGITS = re.compile(r"\d\d*")  # quicker to search for than \d+


@dataclass(frozen=True)
class Norms:
    size: float  # of the body's font, in points
    font: str
    leading: float  # from one baseline to the next, in ems
    column_width: float
    text_area: Box
    font_shares: dict[tuple[str, float], float]  # of all characters, by font and size
    pages: int


def repeats_of(pages: list[PageContent]) -> list[list[int]]:
    """For each line and graphic of each page, how many of the other pages of its kind, scanned or not, have it too."""
    identities = [[(page.is_scan, key) for key in _identities(page)] for page in pages]
    counts = Counter(key for keys in identities for key in set(keys))
    return [[counts[key] - 1 for key in keys] for keys in identities]


def _identities(page: PageContent) -> list[object]:
    """A key for each line and graphic, equal for a running head or a logo on different pages."""
    return [
        *((_DIGITS.sub("0", line.text), round(line.baseline / _SAME_PLACE)) for line in page.lines),
        *((round(each.box.width), round(each.box.height), round(each.box.y0 / _SAME_PLACE)) for each in page.graphics),
    ]


def font_key(line: Line) -> tuple[str, float]:
    return line.font, round(line.size * 4) / 4


def measure(pages: list[PageContent]) -> Norms:
    """At least one page must have a line."""
    lines = [line for page in pages for line in page.lines]
    keys = list(map(font_key, lines))
    characters: Counter[tuple[str, float]] = Counter()
    # References and appendices in small type may outweigh the body, which comes first.
    early: Counter[tuple[str, float]] = Counter()
    for place, (line, key) in enumerate(zip(lines, keys, strict=True)):
        characters[key] += len(line.text)
        early[key] += len(line.text) ** 2 // 40 * (3 if place < len(lines) / 2 else 1)
    body_key = early.most_common(1)[0][0]
    body = [line for line, key in zip(lines, keys, strict=True) if key == body_key]
    prose = [line for line in body if len(line.text) >= _PROSE_LENGTH] or body
    size = float(np.median([line.size for line in prose]))

    pitches = [(below.baseline - above.baseline) / size for above, below in pairwise(prose)]
    boxes = as_array(line.box for line in prose)
    total = characters.total()
    return Norms(
        size=size,
        font=body_key[0],
        leading=float(np.quantile([pitch for pitch in pitches if 0.8 < pitch < 3] or [1.2], 0.4)),
        column_width=max(float(np.quantile(boxes[:, 2] - boxes[:, 0], 0.7)), size),
        text_area=Box(
            *np.quantile(boxes[:, :2], 0.01, axis=0).tolist(), *np.quantile(boxes[:, 2:], 0.99, axis=0).tolist()
        ),
        font_shares={key: count / total for key, count in characters.items()},
        pages=len(pages),
    )
