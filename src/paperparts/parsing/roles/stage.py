"""Give a paper's drafts their roles, cutting and joining them where the model sees other blocks than the layout did."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from paperparts.core.document import Role
from paperparts.core.geometry import Box
from paperparts.core.page import PaperContent
from paperparts.parsing.drafts import DraftBlock, Row
from paperparts.parsing.roles.abstract import with_one_abstract
from paperparts.parsing.roles.levels import PrintedHeading, set_levels
from paperparts.parsing.roles.looks import look_of
from paperparts.parsing.roles.model import ROLES, Chances, RoleModel
from paperparts.parsing.roles.segments import Segment, segments_of

_FRONT_PAGES = 3  # a cover sheet or two may come first
# Nearly every paper has these. Where none is found, the likeliest block gets the role, from this chance.
_FRONT_ROLES: dict[Role, float] = {"title": 0.02, "authors": 0.02}
_TRUST = 3  # how much more the layout's class weighs than the other _BODY_ROLES after the first page
_CUT_ROLES = ("affiliation", "keywords", "notice")  # the layout has several of these in one box
_SAME_SIZE = 0.15  # share; a row of small capitals is smaller
_BODY_ROLES = ("heading", "paragraph", "list_item", "footnote")
_TWO_LETTERS = re.compile(r"[^\W\d_].{0,3}[^\W\d_]|\d\.\d")
_ADDRESSES = re.compile(r"(?i)authors?['’]? (details|(and )?affiliations?)|affiliations")
_ROWS_APART = 1.5  # ems between two rows of one heading, at most


@dataclass
class _Group:
    role: Role
    members: list[int]  # indices of segments


def with_roles(drafts: list[DraftBlock], content: PaperContent, model: RoleModel) -> list[DraftBlock]:
    segments = segments_of(drafts)
    if not segments:
        return drafts
    chances = model.chances(segments, drafts, content.pages)
    chances.starts[1:][[_is_mid_sentence(*pair) for pair in pairwise(segments)]] = 0
    roles = with_one_abstract(segments, _roles(segments, chances), chances.roles)
    replacements: dict[DraftBlock, list[DraftBlock]] = {segment.draft: [] for segment in segments}
    headings = []
    for group in _groups(segments, roles, chances):
        first = segments[group.members[0]]
        draft = _draft([segments[at] for at in group.members], group.role)
        draft.confidence = float(chances.roles[group.members, ROLES.index(group.role)].mean())
        replacements[first.draft].append(draft)
        if group.role == "heading":
            headings.append(
                PrintedHeading(draft, look_of(segments[group.members[-1]]), chances.levels[group.members[0]])
            )
    set_levels(headings, content.bookmarks)
    drafts = [part for draft in drafts for part in replacements.get(draft, [draft])]
    _mark_closing_addresses(drafts)
    return drafts


def _roles(segments: list[Segment], chances: Chances) -> list[Role]:
    """Segments of one draft that the model takes for one block decide together."""
    pages = np.array([segment.draft.page for segment in segments])
    is_new = np.array([True, *(a.draft is not b.draft or not _are_alike(a, b) for a, b in pairwise(segments))])
    starts = is_new | (chances.starts > 0.5)
    lengths = np.sqrt([[len(segment.rows[0].text) * len(segment.rows)] for segment in segments])
    weights = chances.roles * lengths
    is_other = np.array([each.draft.role for each in segments])[:, None] != np.array(ROLES)
    weights[(pages > 0)[:, None] & is_other & np.isin(ROLES, _BODY_ROLES)] /= _TRUST
    weights[(pages >= _FRONT_PAGES)[:, None] & np.isin(ROLES, list(_FRONT_ROLES))] = 0
    weights[[not _has_words(each) for each in segments], ROLES.index("heading")] = 0
    votes = np.add.reduceat(weights, np.flatnonzero(starts))
    votes /= votes.sum(axis=1, keepdims=True) + 1e-9
    roles = [ROLES[best] for best in votes.argmax(axis=1).tolist()]
    for role, least in _FRONT_ROLES.items():
        own = np.where(
            np.isin(roles, list(_FRONT_ROLES)) & (np.array(roles) != "title"), 0, votes[:, ROLES.index(role)]
        )
        is_only_title = roles[own.argmax()] == "title" and roles.count("title") == 1
        if role not in roles and pages[0] == 0 and own.max() > least and not is_only_title:
            roles[own.argmax()] = role
    return [roles[at] for at in (np.cumsum(starts) - 1).tolist()]


def _has_words(segment: Segment) -> bool:
    """An ornament or a lone symbol is no heading. A section's number may have a row of its own."""
    rows = segment.rows if segment.is_lead else segment.draft.rows
    return any(_TWO_LETTERS.search(row.text) for row in rows)


def _is_mid_sentence(before: Segment, segment: Segment) -> bool:
    if before.draft is not segment.draft or before.is_lead:
        return False
    word = segment.rows[0].text.partition(" ")[0]
    return before.rows[-1].text.endswith(",") and len(word) > 1 and word.isalpha() and word.islower()


def _mark_closing_addresses(drafts: list[DraftBlock]) -> None:
    """Under a heading such as "Author details". The layout model often takes them for references."""
    for heading, text in pairwise(drafts):
        if (
            heading.role == "heading"
            and text.role in ("paragraph", "reference")
            and _ADDRESSES.fullmatch(heading.opening)
        ):
            text.role = "affiliation"


def _groups(segments: list[Segment], roles: list[Role], chances: Chances) -> list[_Group]:
    groups: list[_Group] = []
    for at, (segment, role, starts) in enumerate(zip(segments, roles, (chances.starts > 0.5).tolist(), strict=True)):
        if groups and groups[-1].role == role and _goes_on(segments[at - 1], segment, role, starts):
            groups[-1].members.append(at)
        else:
            groups.append(_Group(role, [at]))
    return groups


def _goes_on(before: Segment, segment: Segment, role: Role, starts: bool) -> bool:
    if segment.cut_row:
        return True
    if role not in ("title", "heading"):
        return before.draft is segment.draft and not (starts and role in _CUT_ROLES)
    last, first = before.rows[-1], segment.rows[0]
    is_near = last.page == first.page and max(last.column.gaps(first.column)) < _ROWS_APART * first.size
    return is_near and not starts and _are_alike(before, segment)


def _are_alike(before: Segment, segment: Segment) -> bool:
    return abs(before.rows[-1].size / segment.rows[0].size - 1) < _SAME_SIZE


def _draft(segments: list[Segment], role: Role) -> DraftBlock:
    rows: list[Row] = []
    for segment in segments:
        if segment.cut_row and rows:
            rows[-1:] = [segment.cut_row, *segment.rows[1:]]
        else:
            rows += segment.rows
    old = segments[0].draft
    return DraftBlock(role, rows, old.page, Box.around(row.box for row in rows), is_stray=old.is_stray)
