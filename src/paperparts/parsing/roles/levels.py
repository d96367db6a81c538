"""The level of each heading: one for each look, by the model's votes or by the PDF's bookmarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.core.page import Bookmark
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.roles.looks import Look
from paperparts.parsing.roles.model import LEVELS
from paperparts.parsing.roles.segments import SECTION_NUMBER

_NOT_LETTERS = re.compile(r"^\s*[A-Z]?[\d.]+|^\s*[IVX]+\.|^[A-Z]\.? |[\W\d_]")
_NUMBERINGS = tuple(map(re.compile, (r"[IVX]+\. ", r"[A-Z]\. ", r"\(?\w\) ", r"\d+\.? ")))
_LEAST_BOOKMARKS = 4  # that must be found among the headings
_AGREEMENT = 0.9  # the share of those that must have the usual level of their look
_SURE = 0.98  # a heading of which the model is so sure keeps its level, whatever others of its look have


class PrintedHeading(NamedTuple):
    draft: DraftBlock
    look: Look
    chances: Floats  # of each level


def set_levels(headings: list[PrintedHeading], bookmarks: list[Bookmark]) -> None:
    """A heading is one level under the nearest before it that ranks higher, so that no level is skipped."""
    votes: dict[Hashable, Floats] = defaultdict(lambda: np.zeros(1))
    for heading in headings:
        votes[_kind(heading)] = votes[_kind(heading)] + heading.chances
    marked = _bookmarked_levels(headings, bookmarks)
    ranks = [_rank(heading, votes[_kind(heading)], marked.get(_kind(heading))) for heading in headings]
    bold_ranks = {rank for rank, heading in zip(ranks, headings, strict=True) if heading.look.bold}
    above: list[tuple[float, int]] = []  # the rank and the level of each open section
    for heading, rank in zip(headings, ranks, strict=True):
        if rank > 1 and rank in bold_ranks and not heading.look.bold and not _numbered_level(heading):
            rank += 0.5  # of a bold look and a light one, the light one is the lower
        above = [each for each in above if each[0] < rank]
        heading.draft.level = _numbered_level(heading) or (above[-1][1] + 1 if above else 1)
        above.append((rank, heading.draft.level))


def _rank(heading: PrintedHeading, votes: Floats, bookmarked: int | None) -> float:
    """A heading that runs in ranks under all that stand alone, unless its number or a bookmark says otherwise."""
    if stated := _numbered_level(heading) or bookmarked:
        return stated
    if not heading.look.stands_alone:
        return LEVELS + 1 + int(votes.argmax())
    return 1 + int((heading.chances if heading.chances.max() > _SURE else votes).argmax())


def _numbered_level(heading: PrintedHeading) -> int | None:
    """A number such as 2.1 tells it. A plain 2 does not, since sections and their parts may both count from 1."""
    number = SECTION_NUMBER.match(heading.draft.opening)
    return 1 + number[1].count(".") if number and number[1] else None


def _kind(heading: PrintedHeading) -> Hashable:
    form = next((at for at, each in enumerate(_NUMBERINGS) if each.match(heading.draft.opening)), None)
    return heading.look, _numbered_level(heading), form


def _bookmarked_levels(headings: list[PrintedHeading], bookmarks: list[Bookmark]) -> dict[Hashable, int]:
    """By kind of heading; none unless the bookmarks nest, and part the headings as their looks do."""
    levels = {(_letters(each.title), each.page): each.level for each in bookmarks}
    by_kind: dict[Hashable, Counter[int]] = defaultdict(Counter)
    for heading in headings:
        text = _letters(" ".join(row.text for row in heading.draft.rows))
        if level := levels.get((text, heading.draft.page)):
            by_kind[_kind(heading)][level] += 1
    usual = {kind: counts.most_common(1)[0][0] for kind, counts in by_kind.items()}
    found = sum(counts.total() for counts in by_kind.values())
    agreeing = sum(by_kind[kind][level] for kind, level in usual.items())
    ranks = sorted(set(usual.values()))  # the title may be the root
    if found < _LEAST_BOOKMARKS or agreeing < _AGREEMENT * found or len(ranks) < 2:
        return {}
    return {kind: ranks.index(level) + 1 for kind, level in usual.items()}


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()
