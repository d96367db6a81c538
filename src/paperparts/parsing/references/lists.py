"""Find the reference lists. The layout model's boxes may break one up, miss a part, or take an address for one."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from statistics import median

from paperparts.core.document import Role
from paperparts.parsing.drafts import DraftBlock, Row
from paperparts.parsing.references.columns import in_columns
from paperparts.parsing.references.entries import entry_starts, is_dated

_PROSE = ("paragraph", "list_item")
_RUNNING = (*_PROSE, "heading", "formula")
_CITE_AS = re.compile(r"(?i)how to cite|(?:please )?cite this article")
_NOTICE = re.compile(rf"{_CITE_AS.pattern}|©|(?:manuscript )?(?:received|accepted|copyright|published)\b")
_STARTS_LIKE_AN_ENTRY = re.compile(r"\[\w{1,12}\] |\d{1,3}\. \w+,? [A-Z]|[^\W\d][\w’-]+, [A-Z]\.")
_OTHER_SIZE = 0.12  # by which type differs from that of the list
_LONGEST_UNDATED = 20  # rows
_MOST_BETWEEN = 3  # drafts between two parts of one list
_MOST_ROWS_A_YEAR = 8  # in a list without a heading
_FEWEST_YEARS = 4  # in a list without a heading, in a paper that has another


@dataclass
class _List:
    has_heading: bool
    parts: list[DraftBlock] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        return [row for part in self.parts for row in part.rows]


def with_entries(drafts: list[DraftBlock], is_heading: Callable[[str], bool]) -> list[DraftBlock]:
    """Each list is cut into its entries, which stand where it began. `is_heading` knows the heading of one."""
    lists = _lists([draft for draft in drafts if draft.rows and draft.role in (*_RUNNING, "reference")], is_heading)
    instead: dict[DraftBlock, list[DraftBlock]] = {}
    for each in lists:
        years = _years(each.rows)
        has_years = years * _MOST_ROWS_A_YEAR >= len(each.rows) and (years >= _FEWEST_YEARS or len(lists) == 1)
        if each.has_heading or has_years:
            instead |= {part: [] for part in each.parts} | {each.parts[0]: _entries(each.rows)}
        else:
            instead |= {part: [_draft("paragraph", part.rows)] for part in each.parts}
    return [new for draft in drafts for new in instead.get(draft, [draft])]


def _lists(drafts: list[DraftBlock], is_heading: Callable[[str], bool]) -> list[_List]:
    lists: list[_List] = []
    between: list[DraftBlock] = []  # since the last list's heading or latest part
    for draft in drafts:
        last = lists[-1] if lists and len(between) <= _MOST_BETWEEN else None
        if len(draft.rows) == 1 and draft.role != "reference" and is_heading(draft.opening.lstrip("■ ").rstrip(":.")):
            lists.append(_List(has_heading=True))
        elif draft.role == "reference" and last and _goes_on(last, between, draft):
            if all(each.role != "heading" for each in between):
                last.parts += [each for each in between if _belongs(each, draft)]
            last.parts.append(draft)
        elif draft.role == "reference":
            lists.append(_List(has_heading=False, parts=[draft]))
        elif last and last.has_heading and not between and _is_missed(draft, last):
            last.parts.append(draft)
        else:
            between.append(draft)
            continue
        between = []
    return [each for each in lists if each.parts]


def _goes_on(last: _List, between: list[DraftBlock], part: DraftBlock) -> bool:
    """A heading between them is a running head, if the type is the same after it."""
    if not any(each.role == "heading" for each in between):
        return last.has_heading or not between
    return (
        bool(last.parts) and between[-1].page > last.parts[-1].rows[-1].page and _has_size(part.rows, _size(last.rows))
    )


def _belongs(draft: DraftBlock, following: DraftBlock) -> bool:
    is_alike = draft.role in _PROSE and _has_size(draft.rows, _size(following.rows))
    return is_alike and not _NOTICE.match(draft.opening) and (not draft.opening[0].islower() or _years(draft.rows) > 0)


def _is_missed(draft: DraftBlock, last: _List) -> bool:
    """At the end of a list, or in place of it."""
    is_alike = not last.parts or _has_size(draft.rows, _size(last.parts[-1].rows))
    return (
        draft.role in _PROSE
        and is_alike
        and bool(_STARTS_LIKE_AN_ENTRY.match(draft.opening))
        and _years(draft.rows) > 0
    )


def _entries(rows: list[Row]) -> list[DraftBlock]:
    """What else has got into the list follows them as paragraphs: undated text, and the publisher's notices."""
    size = _size(rows)
    kept, strays = list[Row](), list[DraftBlock]()
    columns = [each for _, on_page in groupby(rows, key=attrgetter("page")) for each in in_columns(list(on_page))]
    for column in columns:
        for is_larger, run in groupby(column, key=lambda row: row.size > (1 + _OTHER_SIZE) * size):
            own = list(run)
            if len(own) > (1 if is_larger else _LONGEST_UNDATED) and not _years(own) and _years(rows):
                strays.append(_draft("paragraph", own))
            else:
                kept += own
    entries = _draft("reference", kept).cut_before(entry_starts(kept))
    for entry in dict.fromkeys((entries[0], entries[-1])):
        notice = next((at for at, row in enumerate(entry.rows) if _CITE_AS.match(row.text)), None)
        if notice is not None and (notice or len(entries) > 1):
            strays.append(_draft("paragraph", entry.rows[notice:]))
            entry.rows = entry.rows[:notice]
    return [entry for entry in entries if entry.rows] + strays


def _draft(role: Role, rows: list[Row]) -> DraftBlock:
    return DraftBlock(role, rows, rows[0].page, rows[0].box)


def _years(rows: list[Row]) -> int:
    return sum(map(is_dated, rows))


def _size(rows: list[Row]) -> float:
    return median(row.lines[-1].size for row in rows)


def _has_size(rows: list[Row], size: float) -> bool:
    return abs(_size(rows) / size - 1) < _OTHER_SIZE
