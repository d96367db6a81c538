"""Cut lists into their items."""

import re

from paperparts.core.markers import BULLET, ENUMERATOR
from paperparts.parsing.drafts import DraftBlock, Row

_PAGE_NUMBER = re.compile(r"(?:(?P<leader>(?: ?[.·…]){3,}) ?| )(?P<page>\d{1,4}|[ivx]{1,5})$")
_CONTENTS_ROWS = 0.6  # the share of a list's rows that end with a page's number
_HANG = 0.4  # ems


def split_items(draft: DraftBlock) -> list[DraftBlock]:
    pointers = [index + 1 for index, row in enumerate(draft.rows) if _points_to_page(row)]
    is_contents = len(pointers) >= max(2, _CONTENTS_ROWS * len(draft.rows))
    items = draft.cut_before(pointers if is_contents else _item_starts(draft.rows))
    for item in items:
        item.is_contents_entry = is_contents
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
