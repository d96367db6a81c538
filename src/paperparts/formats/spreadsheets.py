"""A table's cells as CSV, and as a data frame."""

import csv
import io
import re
from typing import Any

from paperparts.core.document import Cell, grid_of, header_height
from paperparts.core.errors import needing_extra
from paperparts.formats.plain import cell_text

_STARTS_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]((\d+([.,]\d+)*|\.\d+)([eE][+-]?\d+)?%?)?")  # or a sign alone


def to_csv(cells: list[Cell]) -> str:
    file = io.StringIO()
    # Quoted, because a spreadsheet may also cut at semicolons and tabs.
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(_as_text, row) for row in _texts(cells))
    return file.getvalue()


def to_data_frame(cells: list[Cell]) -> Any:
    with needing_extra("data"):
        import pandas

    rows, height = _texts(cells), header_height(cells)
    header = pandas.MultiIndex.from_arrays(rows[:height]) if height > 1 else rows[0] if height else None
    return pandas.DataFrame(rows[height:], columns=header)


def _texts(cells: list[Cell]) -> list[list[str]]:
    return [[cell_text(cell, column) for column, cell in enumerate(row)] for row in grid_of(cells)]


def _as_text(text: str) -> str:
    """After an apostrophe, a spreadsheet runs no formula."""
    return f"'{text}" if _STARTS_FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text
