"""The abstract is one run of the running text. Find the run that agrees best with the model."""

import re
from itertools import takewhile

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.core.document import Role
from paperparts.core.page import Style
from paperparts.parsing.roles.model import ROLES
from paperparts.parsing.roles.segments import Segment

ABSTRACT = re.compile(
    r"(?i)[\[【]?(?:(?P<abstract>a ?b ?s ?t ?r ?a ?c ?t\b|аннотация\b|摘 ?要|תקציר|ملخص)|"
    r"(summary|resum[eo]n?|résumé|zusammenfassung|анотація|概要|要旨|요 ?약|초 ?록|الملخص|چکیده)\b)"
    r"(?-i:(?! [a-z]+ ))[\]】]?[\s.:：—–-]*"
)
INTRODUCTION = re.compile(r"(?i)([1I]\.? ?\|? ?)?(introduction|background)\.?")
_FOR_LAY_READERS = re.compile(r"(?i)(plain[ -](language|english)|lay|non-?technical|author) (summary|abstract)")
_RUNNING: tuple[Role, ...] = ("abstract", "paragraph", "heading")
_FRONT_PAGES = 6  # cover sheets and a long list of authors may come first
_SHORTEST = 300  # characters of a run that the model doubts
_OTHER_SIZE = 0.7  # points by which its paragraphs may differ
# In log odds.
_SUREST = 4
_UNDER_ITS_HEADING = 1.5
_LEAST = -2  # for the best run of a paper whose abstract has no heading

_Run = list[tuple[int, float]]  # the index of each segment, and its log odds


def with_one_abstract(segments: list[Segment], roles: list[Role], chances: Floats) -> list[Role]:
    """`chances` is (segments, ROLES). Notices, keywords and the like may interrupt the run."""
    places = [at for at, segment in enumerate(segments) if segment.draft.page < _FRONT_PAGES]
    heading = next((at for at in places if _is_its_heading(segments[at], roles[at])), None)
    if heading is None:
        run = _unheaded_run(places, segments, roles, chances)
    else:
        run = _headed_run(places[heading + 1 :], segments, roles, chances)
    result = [
        _without_abstract(segment) if role == "abstract" else role
        for segment, role in zip(segments, roles, strict=True)
    ]
    if run and heading is not None:
        result[heading] = "heading"
    for at, odds in run:
        is_foreign = odds <= -_SUREST or (roles[at] == "heading" and odds < 0)  # as in a box between its parts
        result[at] = result[at] if is_foreign else "abstract"
    return result


def _headed_run(places: list[int], segments: list[Segment], roles: list[Role], chances: Floats) -> _Run:
    """`places` start under the heading. The model takes an abstract in another language there for a notice."""
    front = [at for at in places if roles[at] in _RUNNING or (at == places[0] and roles[at] == "notice")]
    front = list(takewhile(lambda at: not _is_past_it(segments[at], roles[at], is_headed=True), front))
    return _best_run(front, _odds(chances[front]), segments, roles, is_headed=True) if front else []


def _unheaded_run(places: list[int], segments: list[Segment], roles: list[Role], chances: Floats) -> _Run:
    front = [at for at in places if roles[at] in _RUNNING]
    front = list(takewhile(lambda at: not _is_past_it(segments[at], roles[at], is_headed=False), front))
    if not front or segments[0].draft.page > 0:
        return []
    if not _is_a_paper(roles) and not any(ABSTRACT.match(segments[at].rows[0].text) for at in front):
        return []  # mere prose
    odds = _odds(chances[front])
    if not odds.max() > _LEAST:
        return []
    start = _best_start(odds)
    run = _best_run(front[start:], odds[start:], segments, roles, is_headed=False)
    is_short = sum(len(row.text) for at, _ in run for row in segments[at].rows) < _SHORTEST
    return [] if is_short and run[0][1] < 0 else run


def _odds(chances: Floats) -> Floats:
    """Of being the abstract, against other running text."""
    own, others = (
        chances[:, [ROLES.index(role) for role in each]].sum(axis=1) for each in (_RUNNING[:1], _RUNNING[1:])
    )
    odds: Floats = np.log((own + 1e-6) / (others + 1e-6)).clip(-_SUREST, _SUREST)
    return odds


def _best_run(front: list[int], odds: Floats, segments: list[Segment], roles: list[Role], is_headed: bool) -> _Run:
    """From the first of `front`, as far as the sum of the odds is greatest."""
    odds = _with_evidence(odds, [segments[at] for at in front], [roles[at] for at in front], is_headed)
    return list(zip(front, odds.tolist(), strict=True))[: int(odds.cumsum().argmax()) + 1]


def _is_its_heading(segment: Segment, role: Role) -> bool:
    label = ABSTRACT.fullmatch(segment.rows[0].text) if "heading" in (role, segment.draft.role) else None
    return label is not None and (bool(label["abstract"]) or segment.draft.page == 0)


def _is_a_paper(roles: list[Role]) -> bool:
    return "authors" in roles or ("title" in roles and "heading" in roles)


def _is_past_it(segment: Segment, role: Role, is_headed: bool) -> bool:
    text = segment.rows[0].text
    return bool(_FOR_LAY_READERS.match(text) or (role == "heading" and not is_headed and INTRODUCTION.fullmatch(text)))


def _best_start(odds: Floats) -> int:
    """Of the run with the greatest sum."""
    before = np.append(0, odds.cumsum())
    end = int((before[1:] - np.minimum.accumulate(before[:-1])).argmax())
    return int(before[: end + 1].argmin())


def _with_evidence(odds: Floats, segments: list[Segment], roles: list[Role], is_headed: bool) -> Floats:
    """Its paragraphs are in one type; one follows each label; and under its heading, it lasts until the next."""
    odds, first = odds.copy(), None
    for at, (segment, role) in enumerate(zip(segments, roles, strict=True)):
        is_headed = is_headed and not (role == "heading" and odds[at] < 0)
        odds[at] += _UNDER_ITS_HEADING * (is_headed and segment.draft.page == segments[0].draft.page)
        if segment.draft.role == "heading" or segment.is_lead:
            continue
        follows_label = (
            at > 0 and odds[at - 1] > 0 and (segments[at - 1].is_lead or segments[at - 1].draft.role == "heading")
        )
        first = first or (segment if len(segment.rows) > 1 else None)
        if follows_label or (at == 0 and is_headed):
            odds[at] = max(odds[at], _UNDER_ITS_HEADING)
        elif at > 0 and segment.draft is segments[at - 1].draft and not segments[at - 1].rows[-1].text.endswith("."):
            odds[at] = max(odds[at], min(odds[at - 1], _UNDER_ITS_HEADING))  # the sentence goes on
        elif first and not _has_one_type(first, segment):
            odds[at] = -_SUREST
    return odds


def _has_one_type(first: Segment, other: Segment) -> bool:
    row, own = first.rows[-1], other.rows[-1]
    return abs(row.size - own.size) <= _OTHER_SIZE and (own.is_mostly(Style.BOLD) or not row.is_mostly(Style.BOLD))


def _without_abstract(segment: Segment) -> Role:
    return segment.draft.role if segment.draft.role != "authors" else "paragraph"
