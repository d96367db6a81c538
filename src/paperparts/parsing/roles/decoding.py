"""From the model's chances to one role for each segment, by what holds for nearly every paper."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.core.document import Role
from paperparts.parsing.roles.abstract import with_one_abstract
from paperparts.parsing.roles.model import ROLES, Chances
from paperparts.parsing.roles.segments import Segment, are_alike

_FRONT_PAGES = 3  # for the title and the names; a cover sheet or two may come first
_NOTICE_PAGES = 2
_BODY_ROLES = ("heading", "paragraph", "list_item", "footnote")
_TRUST = 3  # how much more the layout's class weighs than the other _BODY_ROLES after the first page
_LEAST_CHANCE = 0.02  # from which the likeliest block is the title, or the names, of a paper that would have none
_SMALL_PRINT, _LARGE_PRINT = 0.95, 1.4  # of the body's size
_TWO_LETTERS = re.compile(r"[^\W\d_].{0,3}[^\W\d_]|\d\.\d")


def decode_roles(segments: list[Segment], chances: Chances) -> list[Role]:
    """Segments of one draft that the model takes for one block decide together."""
    is_new = [
        True,
        *(above.draft is not each.draft or not are_alike(above, each) for above, each in pairwise(segments)),
    ]
    starts = np.array(is_new) | (chances.starts > 0.5)
    votes = np.add.reduceat(_weighted(segments, chances.roles), np.flatnonzero(starts))
    votes /= votes.sum(axis=1, keepdims=True) + 1e-9
    sizes = np.array([segment.rows[0].size for segment in segments])
    sizes /= np.median(np.repeat(sizes, [len(segment.rows) for segment in segments]))

    voted = [ROLES[best] for best in votes.argmax(axis=1).tolist()]
    if segments[0].draft.page == 0:
        on_first_page = np.array([segment.draft.page == 0 for segment in segments])
        _add_title(voted, votes, (sizes * on_first_page)[starts])
        _add_names(voted, votes)
    roles = _with_body(segments, [voted[at] for at in (np.cumsum(starts) - 1).tolist()], sizes)
    return with_one_abstract(segments, roles, chances.roles)


def _weighted(segments: list[Segment], chances: Floats) -> Floats:
    """(segments, ROLES), by the length of each."""
    pages = np.array([[segment.draft.page] for segment in segments])
    weights: Floats = chances * np.sqrt([[len(segment.rows[0].text) * len(segment.rows)] for segment in segments])
    is_other = np.array([[segment.draft.role] for segment in segments]) != np.array(ROLES)
    weights[(pages > 0) & is_other & np.isin(ROLES, _BODY_ROLES)] /= _TRUST
    weights[(pages >= _FRONT_PAGES) & np.isin(ROLES, ("title", "authors"))] = 0
    weights[[not _has_words(segment) for segment in segments], ROLES.index("heading")] = 0
    return weights


def _has_words(segment: Segment) -> bool:
    """An ornament or a lone symbol is no heading. A section's number may have a row of its own."""
    rows = segment.rows if segment.is_lead else segment.draft.rows
    return any(_TWO_LETTERS.search(row.text) for row in rows)


def _add_title(roles: list[Role], votes: Floats, sizes: Floats) -> None:
    """The likeliest block that is larger than the body; or else the largest, if it stands out."""
    if "title" in roles:
        return
    chances = votes[:, ROLES.index("title")] * (sizes > 1)
    if chances.max() > _LEAST_CHANCE:
        roles[chances.argmax()] = "title"
    elif sizes.max() >= _LARGE_PRINT and roles[sizes.argmax()] != "heading":
        roles[sizes.argmax()] = "title"


def _add_names(roles: list[Role], votes: Floats) -> None:
    chances = votes[:, ROLES.index("authors")].copy()
    if "title" in roles:
        chances[roles.index("title")] = 0
    if "authors" not in roles and chances.max() > _LEAST_CHANCE:
        roles[chances.argmax()] = "authors"


def _with_body(segments: list[Segment], roles: list[Role], sizes: Floats) -> list[Role]:
    """The model takes strange prose for a notice. But in the body's type, notices are few and stand near the ends."""
    is_body = [size > _SMALL_PRINT and each.draft.role != "authors" for each, size in zip(segments, sizes, strict=True)]
    rows = Counter[Role]()
    for segment, role, counts in zip(segments, roles, is_body, strict=True):
        rows[role] += len(segment.rows) * counts
    has_notices = "authors" in roles and rows["notice"] < rows["paragraph"] + rows["abstract"]
    last = segments[-1].draft.page
    middle = range(_NOTICE_PAGES, last) if has_notices else range(last + 1)
    return [
        segment.draft.role if role == "notice" and counts and segment.draft.page in middle else role
        for segment, role, counts in zip(segments, roles, is_body, strict=True)
    ]
