import pytest
from papers import document_of
from pdfs import text

ENTRIES = [
    ["Abara A. A title that is long enough to fill a whole row.", "J Ice 2019; 3: 1-9."],
    ["Chen W. Another title, which runs over two rows and", "The Rest of it, to reach a third one. J Snow", "2020."],
    ["de Vries K. A short one. J Ice 2021."],
    ["Diaz M. The last title, which fills its whole row as well.", "J Snow 2022; 5: 7."],
]
JOINED = [" ".join(rows) for rows in ENTRIES]


def typeset(entries, x=72, y=100, first=0, later=12, gap=0, size=10):
    content = ""
    for rows in entries:
        for place, row in enumerate(rows):
            content += text(x + (later if place else first), y, row, size)
            y += 1.2 * size
        y += gap
    return content


def found(*pages, role="reference"):
    return [block.text for block in document_of(*pages).blocks if block.role == role]


@pytest.mark.parametrize("layout", [{}, {"later": 0, "gap": 5}, {"first": 12, "later": 0}, {"later": 0}])
def test_entries_are_cut_by_indents_gaps_or_short_rows(layout):
    assert found([("Citation", typeset(ENTRIES, **layout))]) == JOINED


def test_numbers_cut_even_where_one_is_lost_or_a_row_starts_with_a_number():
    entries = [
        ["1. Abara A. Ice. 2019, volume"],
        ["3. Berlin."],
        ["2. Chen W. Snow. 2020."],
        ["4. Diaz M. Hail. 2022."],
    ]
    assert found([("Citation", typeset(entries))]) == [f"{entries[0][0]} 3. Berlin.", entries[2][0], entries[3][0]]


def test_an_entry_runs_over_a_page_and_past_a_running_head():
    first = [("Title", text(72, 80, "References")), ("Citation", typeset([ENTRIES[0], ENTRIES[1][:1]]))]
    rest = typeset([ENTRIES[1][1:]], first=12) + typeset(ENTRIES[2:], y=124)
    assert found(first, [("Title", text(72, 50, "The Journal of Ice")), ("Citation", rest)]) == JOINED


def test_entries_that_were_taken_for_text_join_the_list():
    parts = [("Citation", typeset(ENTRIES[:1])), ("Text", typeset(ENTRIES[1:2], y=130))]
    page = [("Title", text(72, 80, "References")), *parts, ("Citation", typeset(ENTRIES[2:], y=180))]
    assert found(page) == JOINED


def test_addresses_and_the_papers_own_citation_are_no_entries():
    address, own = ["Department of Ice, University of the North,", "Cold Town."], "How to cite this article: Roe, 2023."
    page = [
        ("Citation", typeset([address], y=40)),
        ("Title", text(72, 80, "References")),
        ("Citation", typeset([*ENTRIES, [own]])),
    ]
    assert found(page) == JOINED and found(page, role="paragraph") == [" ".join(address), own]


def test_one_box_around_two_columns_is_read_down_each():
    assert found([("Citation", typeset(ENTRIES * 2, x=60) + typeset(ENTRIES * 2, x=320))]) == JOINED * 4
