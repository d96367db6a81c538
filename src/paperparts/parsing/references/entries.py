"""Cut the reference list into its entries."""

import re
from itertools import groupby, pairwise

from paperparts.parsing.drafts import DraftBlock, Row

_ENTRY_NUMBER = re.compile(r"[\[(]?(\d{1,3})(?:[\])]|\.(?!\d)|\s(?=[A-Z]))")
_AUTHOR = re.compile(r"[^\W\d][\w’-]+,? [A-Z]{1,3}\b|[A-Z]\. ")
_HANG = 0.4  # ems


def split_entries(draft: DraftBlock) -> list[DraftBlock]:
    return draft.cut_before(_entry_starts(draft.rows))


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
