import pytest
from papers import document_of
from pdfs import rectangle, rule, text
from printing import PLOTS, grid, read, rotated, ruled, tables, texts


def test_empty_cells_keep_the_others_in_their_columns():
    rows = [["Name", "Low", "High"], ["Alpha beta", "", "2.5"], ["Gamma", "1.0", ""]]
    assert read(grid(*rows)) == rows


def test_a_heading_spans_the_columns_over_its_rule():
    content = text(240, 86, "Score") + rule(195, 90, 310, 90) + grid(("Name", "Low", "High"))
    content += grid(("Alpha", "1.5", "2.5"), ("Beta", "3.5", "4.5"), y=118)
    (table,) = tables([("Table", content + "".join(rule(70, y, 310, y) for y in (74, 105, 138)))])
    assert [row[1:] for row in texts(table)] == [["Score", "Score"], ["Low", "High"], ["1.5", "2.5"], ["3.5", "4.5"]]
    assert {cell.text for cell in table.cells if cell.is_header} == {"Name", "Score", "Low", "High"}


def test_a_label_between_two_rows_spans_both():
    content = ruled(("Group", "Low", "High"), ("", "1", "2"), ("", "3", "4")) + text(72, 125, "Both")
    assert read(content)[1:] == [["Both", "1", "2"], ["Both", "3", "4"]]


def test_cells_of_prose_and_heads_run_over_lines():
    content = ruled(
        ("Term", "Usual meaning", "Papers"),
        ("", "in this survey", "(n = 40)"),
        ("Alpha", "The first letter of the", "12"),
        ("", "Greek alphabet, and a", ""),
        ("", "name.", ""),
        ("Beta", "The second.", "28"),
        columns=(72, 130, 240),
        head=2,
    )
    assert read(content) == [
        ["Term", "Usual meaning in this survey", "Papers (n = 40)"],
        ["Alpha", "The first letter of the Greek alphabet, and a name.", "12"],
        ["Beta", "The second.", "28"],
    ]


def test_a_rule_parts_columns_that_are_no_further_apart_than_words():
    rows = [["Size", "N", "Loss"], ["base", "6", "4.92"], ["base", "2", "6.11"], ["base", "4", "5.19"]]
    assert read(ruled(*rows, columns=(72, 93, 130)) + rule(91, 88, 91, 152)) == rows


@pytest.mark.parametrize("dots", ["." * 120, ". " * 60, "-" * 90, "_" * 60])
def test_a_typed_rule_is_no_text(dots):
    assert read(grid(PLOTS[0]) + text(72, 109, dots) + grid(*PLOTS[1:], y=124)) == PLOTS


def test_leaders_are_no_text_but_an_ellipsis_and_dashes_for_no_value_are():
    rows = [[PLOTS[0][0], "Depth"], ["Wall", "1, 2, ..., 9"], ["Open slope", "------"], ["Floor", ".25"]]
    dotted = [rows[0], *([label + "." * 20, value] for label, value in rows[1:])]
    assert read(ruled(*dotted)) == rows


@pytest.mark.parametrize("degrees", [90, -90])
def test_a_table_on_its_side_beside_upright_text(degrees):
    prose = "".join(text(60, 60 + 12 * row, "The soil under the old walls held more water.") for row in range(9))
    content = rotated(ruled(*PLOTS, y=400, columns=(330, 410, 460, 510)), degrees, 430, 420)
    (table,) = tables([("Text", prose), ("Table", content)])
    assert texts(table) == PLOTS
    assert all(table.regions[0].box.grown(1).overlap(cell.box) == pytest.approx(cell.box.area) for cell in table.cells)


@pytest.mark.parametrize(("degrees", "pitch"), [(45, 70), (45, 32), (60, 32), (30, 36)])
def test_slanted_heads_name_their_columns_even_where_they_overlap(degrees, pitch):
    heads, columns = ["Depth of the roots", "Water in spring", "Summer store"], (72, 150, 150 + pitch, 150 + 2 * pitch)
    content = "".join(
        rotated(text(x + 8, 200, head), degrees, x + 8, 200) for x, head in zip(columns[1:], heads, strict=True)
    )
    content += text(72, 200, "Plot") + rule(70, 206, 350, 206) + grid(*PLOTS[1:], y=218, columns=columns)
    assert read(content) == [["Plot", *heads], *PLOTS[1:]]


def test_turned_heads_of_two_lines_are_read_in_order():
    heads = [("Mean rooting depth", "(cm)"), ("Water held in spring", "(mm)"), ("Summer", "store at its lowest")]
    content = text(72, 200, "Plot") + rule(70, 206, 290, 206) + grid(*PLOTS[1:], y=218, columns=(72, 150, 200, 250))
    for x, (first, second) in zip((156, 206, 256), heads, strict=True):
        content += rotated(text(x, 200, first) + text(x, 212, second), 90, x, 200)
    prose = "".join(text(60, 400 + 12 * row, "The soil under the old walls held more water.") for row in range(9))
    (table,) = tables([("Table", content), ("Text", prose)])
    assert texts(table) == [["Plot", *map(" ".join, heads)], *PLOTS[1:]]


OTHER = [["Crop", "Yield"], ["Barley", "2.1"], ["Millet", "1.4"], ["Lentils", "0.9"], ["Vetch", "1.2"]]
BELOW, BESIDE = ruled(*OTHER, y=200, columns=(72, 170)), ruled(*OTHER, columns=(400, 470))


@pytest.mark.parametrize("other", [BELOW, BESIDE], ids=["below", "beside"])
def test_two_tables_in_one_box_are_parted(other):
    first, second = tables([("Table", ruled(*PLOTS, columns=(72, 150, 210, 270)) + other)])
    assert (texts(first), texts(second)) == (PLOTS, OTHER)
    assert first.id != second.id and not first.regions[0].box.overlap(second.regions[0].box)


def test_two_tables_under_one_caption_stay_one_with_their_own_columns():
    (table,) = tables([("Caption", text(72, 80, "Table 1: Both.")), ("Table", ruled(*PLOTS) + BELOW)])
    assert texts(table) == PLOTS + [[*row, "", ""] for row in OTHER]


def test_a_table_runs_over_a_page_without_its_repeated_header():
    first = [("Caption", text(72, 660, "Table 1: Long.")), ("Table", ruled(*PLOTS[:2], y=690))]
    second = [("Caption", text(72, 70, "Table 1 (continued)")), ("Table", ruled(PLOTS[0], *PLOTS[2:]))]
    document = document_of(first, second)
    (table,), (record,) = document.tables, document.figures
    assert texts(table) == PLOTS and [cell.page for cell in table.cells] == [0] * 8 + [1] * 8
    assert (record.caption.text, [place.page for place in record.continued]) == ("Table 1: Long.", [1])


def test_a_column_that_is_empty_on_a_later_page_keeps_its_place():
    rest = [["Terrace", "", "133.0", "71.9"], ["Valley floor", "", "172.4", "99.1"]]
    first = [("Caption", text(72, 640, "Table 1: Long.")), ("Table", ruled(*PLOTS, y=670))]
    second = [("Caption", text(72, 70, "Table 1 (continued)")), ("Table", grid(*rest))]
    assert texts(*tables(first, second)) == PLOTS + rest


def test_notes_within_the_box_are_a_footnote_after_the_caption():
    note = "Note: Values are means of six samples, which were taken at the same depth in each of the plots."
    page = [("Table", ruled(*PLOTS) + text(72, 165, note, 8)), ("Caption", text(72, 185, "Table 1: Water."))]
    table, caption, footnote = document_of(page).blocks
    assert (texts(table), caption.role, footnote.role, footnote.text) == (PLOTS, "caption", "footnote", note)


def test_a_table_that_is_a_picture_has_no_cells_and_no_confidence():
    (table,) = tables([("Caption", text(72, 80, "Table 1: Drawn.")), ("Table", rectangle(72, 90, 300, 200))])
    assert (table.cells, table.confidence) == ([], 0)


def test_a_plain_table_gets_more_confidence_than_a_jumble():
    words = "some of 12 the Words 3.4 lie (about) In no 7 order at All here".split()
    jumble = "".join(text(72 + 53 * at % 170, 100 + 7 * at, word) for at, word in enumerate(words * 2))
    (plain,), unsure = tables([("Table", ruled(*PLOTS))]), tables([("Table", jumble)])
    assert plain.confidence > 0.9 and min(each.confidence for each in unsure) < 0.5


@pytest.mark.parametrize("remark", ["", "Continued", "(Table 1 continues on next page)"])
def test_a_long_table_with_its_caption_under_its_last_part(remark):
    first = [("Table", ruled(*PLOTS[:3], y=670) + text(72, 722, remark, 8))]
    rest = grid(*PLOTS[2:]) if remark else ruled(PLOTS[0], *PLOTS[2:])
    document = document_of(first, [("Table", rest), ("Caption", text(72, 160, "Table 1: Long."))])
    (table,), (record,) = document.tables, document.figures
    assert texts(table) == PLOTS[:3] + PLOTS[2:] and (table.id, record.caption.page) == ("table-1", 1)
