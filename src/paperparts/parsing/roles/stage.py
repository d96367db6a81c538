"""Give a paper's drafts their roles, cutting and joining them where the model sees other blocks than the layout did."""

import re
from dataclasses import dataclass
from itertools import pairwise

from paperparts.core.document import Role
from paperparts.core.geometry import Box
from paperparts.core.page import PaperContent
from paperparts.parsing.drafts import DraftBlock, Row
from paperparts.parsing.roles.decoding import decode_roles
from paperparts.parsing.roles.levels import PrintedHeading, set_levels
from paperparts.parsing.roles.looks import look_of
from paperparts.parsing.roles.model import ROLES, Chances, RoleModel
from paperparts.parsing.roles.segments import Segment, are_alike, segments_of

_CUT_ROLES = ("affiliation", "keywords", "notice")  # the layout has several of these in one box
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
    roles = decode_roles(segments, chances)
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
    return is_near and not starts and are_alike(before, segment)


def _draft(segments: list[Segment], role: Role) -> DraftBlock:
    rows: list[Row] = []
    for segment in segments:
        if segment.cut_row and rows:
            rows[-1:] = [segment.cut_row, *segment.rows[1:]]
        else:
            rows += segment.rows
    old = segments[0].draft
    return DraftBlock(role, rows, old.page, Box.around(row.box for row in rows), is_stray=old.is_stray)
