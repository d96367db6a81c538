"""Cut lists into their items, and the reference list into its entries."""

import re
from itertools import groupby, pairwise

from paperparts.core.document import BULLET, ENUMERATOR
from paperparts.parsing.drafts import DraftBlock, Row

_ENTRY_NUMBER = re.compile(r"[\[(]?(\d{1,3})(?:[\])]|\.(?!\d)|\s(?=[A-Z]))")
_AUTHOR = re.compile(r"[^\W\d][\w’-]+,? [A-Z]{1,3}\b|[A-Z]\. ")
_PAGE_NUMBER = re.compile(r"(?:(?P<leader>(?: ?[.·…]){3,}) ?| )(?P<page>\d{1,4}|[ivx]{1,5})$")
_CONTENTS_ROWS = 0.6  # the share of a list's rows that end with a page's number
_HANG = 0.4  # ems


def split_items(draft: DraftBlock) -> list[DraftBlock]:
    if draft.role not in ("list_item", "reference"):
        return [draft]
    pointers = [index + 1 for index, row in enumerate(draft.rows) if _points_to_page(row)]
    is_contents = draft.role == "list_item" and len(pointers) >= max(2, _CONTENTS_ROWS * len(draft.rows))
    if is_contents:
        starts = pointers
    else:
        starts = _item_starts(draft.rows) if draft.role == "list_item" else _entry_starts(draft.rows)
    groups = [draft.rows[start:end] for start, end in pairwise(sorted({0, *starts, len(draft.rows)}))]
    items = [DraftBlock(draft.role, rows, rows[0].page, rows[0].box, is_contents_entry=is_contents) for rows in groups]
    if draft.role == "list_item":
        _set_levels(items)
    return items


def with_one_leader(entry: str) -> str:
    """An entry of a table of contents, with an ellipsis in place of its dots."""
    return _PAGE_NUMBER.sub(r" … \g<page>", entry)


def _points_to_page(row: Row) -> bool:
    number = _PAGE_NUMBER.search(row.text) if row.text[-1] in "0123456789ivx" else None
    return number is not None and (bool(number["leader"]) or row.lines[-1].text == number["page"])


def _item_starts(rows: list[Row]) -> list[int]:
    """A row may start like an item by chance; then it is flush with the text of the item above."""
    starts: list[int] = []
    for index, row in enumerate(rows):
        if BULLET.match(row.text) or ENUMERATOR.match(row.text):
            above = rows[index - 1]
            runs_on = index > 0 and above.shortfall < 1 and above.text[-1].isalpha() and not BULLET.match(row.text)
            if not (runs_on and starts and row.indent > rows[starts[-1]].indent + _HANG):
                starts.append(index)
    return starts


def _marker_kind(text: str) -> str:
    marker = BULLET.match(text) or ENUMERATOR.match(text)
    return re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", re.sub(r"\d+", "1", marker[0].strip()))) if marker else ""


def _set_levels(items: list[DraftBlock]) -> None:
    open_levels: list[tuple[str, Row]] = []
    for item in items:
        kind, row = _marker_kind(item.opening), item.rows[0]
        for depth, (open_kind, other) in enumerate(open_levels):
            same_column = (row.page, row.column) == (other.page, other.column)
            indent = (row.box.x0 - other.box.x0) / row.size if same_column else 0
            if indent < -0.9 or (indent < 0.9 and (kind == open_kind or not open_kind)):
                del open_levels[depth:]
                break
        open_levels.append((kind, row))
        item.level = len(open_levels)


def _entry_starts(rows: list[Row]) -> list[int]:
    """By their numbers if they count up; else by a hanging indent, a gap or a short last line."""
    numbered: list[int] = []
    expected = None
    for index, row in enumerate(rows):
        match = _ENTRY_NUMBER.match(row.text)
        if match and (expected is None or 0 <= int(match[1]) - expected <= 1) and row.indent < 1.3:
            numbered.append(index)
            expected = int(match[1]) + 1
    if len(numbered) > len(rows) / 8 and len(numbered) > 1:
        return numbered
    columns = [list(run) for _, run in groupby(rows, key=lambda row: (row.page, row.column))]
    if sum(row.indent > _HANG for row in rows) > len(rows) / 6:
        # A column that holds only the end of an entry has no flush line to show its indent.
        tails = [
            column[0]
            for column in columns[1:]
            if all(row.indent < _HANG for row in column) and not column[0].text[0].isupper()
        ]
        return [
            index
            for index, row in enumerate(rows)
            if row.indent < _HANG and not any(row.column == tail.column for tail in tails)
        ]
    pitches = [below.lines[0].baseline - above.lines[0].baseline for above, below in pairwise(rows)]
    leading = min((pitch for pitch in pitches if pitch > 0.8 * rows[0].size), default=0)
    spaced = sum(1.15 * leading < pitch < 3 * leading for pitch in pitches) > len(rows) / 8
    return [
        index
        for index, (above, row) in enumerate(pairwise(rows), start=1)
        if (pitches[index - 1] > 1.15 * leading if spaced and row.column == above.column else _ends_entry(above, row))
    ]


def _ends_entry(above: Row, row: Row) -> bool:
    ends_with_pages_or_address = re.search(r"(\d|https?:\S+)\.?$", above.text) is not None
    return row.text[0].isupper() and (
        above.shortfall > 2 or (ends_with_pages_or_address and bool(_AUTHOR.match(row.text)))
    )
