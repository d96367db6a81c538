"""The cells of a JATS table."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

_WIDEST_SPAN = 200  # columns; beyond it, a span is a slip of the pen


class SourceCell(NamedTuple):
    row: int
    column: int
    row_span: int
    column_span: int
    is_header: bool
    element: Element  # the <td> or <th>


def source_cells(table: Element) -> list[SourceCell]:
    """Those of a <table>, or of all the tables in a <table-wrap>, one below the other. Empty cells are among them.

    They come row by row and never overlap. A header cell is one in <thead>, or in a first row of nothing but <th>.
    """
    cells: list[SourceCell] = []
    for rows, is_head in _row_groups(table):
        top = max((cell.row + cell.row_span for cell in cells), default=0)
        taken_until: dict[int, int] = {}  # for each column, its first row that no cell from above covers
        for number, row in enumerate(rows):
            is_header = is_head or (top + number == 0 and row.find("td") is None)
            column = 0
            for element in row:
                while taken_until.get(column, 0) > number:
                    column += 1
                height, width = _span(element, "rowspan", len(rows) - number), _span(element, "colspan", _WIDEST_SPAN)
                width = next((at for at in range(width) if taken_until.get(column + at, 0) > number), width)
                taken_until |= dict.fromkeys(range(column, column + width), number + height)
                cells.append(SourceCell(top + number, column, height, width, is_header, element))
                column += width
    return cells


def _row_groups(element: Element) -> list[tuple[list[Element], bool]]:
    """The rows of each head, body and foot in the order in which they are printed, and whether it is a head."""
    if element.tag != "table":
        return [group for child in element if child.tag != "table-wrap-foot" for group in _row_groups(child)]
    parts = [*element.findall("thead"), element, *element.findall("tbody"), *element.findall("tfoot")]
    return [([row for row in part.findall("tr") if len(row)], part.tag == "thead") for part in parts]


def _span(cell: Element, name: str, most: int) -> int:
    value = cell.get(name, "").strip()
    return min(max(int(value), 1), most) if value.isdecimal() else 1
