from xml.etree.ElementTree import fromstring

from hypothesis import given, settings
from hypothesis import strategies as st

from paperparts.formats.jats.tables import source_cells


def read(xml):
    return [(*cell[:5], cell.element.text) for cell in source_cells(fromstring(xml))]


def test_cells_step_round_spans_and_the_foot_comes_last():
    assert read(
        """<table-wrap><alternatives><table>
        <thead><tr><td rowspan="9">Plot</td><td colspan="2">Water</td></tr><tr><td>May</td><td>June</td></tr></thead>
        <tfoot><tr><td colspan="x">Sum</td></tr></tfoot>
        <tbody><tr><th>Wall</th><td/><td>3</td></tr></tbody>
        </table></alternatives></table-wrap>"""
    ) == [
        (0, 0, 2, 1, True, "Plot"),
        (0, 1, 1, 2, True, "Water"),
        (1, 1, 1, 1, True, "May"),
        (1, 2, 1, 1, True, "June"),
        (2, 0, 1, 1, False, "Wall"),
        (2, 1, 1, 1, False, None),
        (2, 2, 1, 1, False, "3"),
        (3, 0, 1, 1, False, "Sum"),
    ]


def test_a_first_row_of_heads_is_the_header():
    assert [cell[4] for cell in read("<table><tr><th>a</th></tr><tr><th>b</th></tr></table>")] == [True, False]


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=4), max_size=5))
def test_cells_never_overlap(rows):
    cells = ["".join(f'<td rowspan="{down}" colspan="{across}"/>' for down, across in row) for row in rows]
    found = read("<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>")
    places = [(r + i, c + j) for r, c, down, across, *_ in found for i in range(down) for j in range(across)]
    assert len(found) == sum(map(len, rows)) and len(places) == len(set(places))
