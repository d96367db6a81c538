from papers import document_of
from pdfs import rule, text


def grid(*rows, y=100, pitch=14, columns=(72, 200, 280)):
    return "".join(
        text(x, y + pitch * number, cell)
        for number, row in enumerate(rows)
        for x, cell in zip(columns, row, strict=True)
        if cell
    )


def cells(*pages):
    (table,) = (block for block in document_of(*pages).blocks if block.role == "table")
    return [
        (
            cell.row,
            cell.column,
            cell.text,
            *((cell.row_span, cell.column_span) if cell.row_span * cell.column_span > 1 else ()),
        )
        for cell in table.cells
    ]


def test_empty_cells_keep_the_others_in_their_columns():
    found = cells([("Table", grid(("Name", "Low", "High"), ("Alpha beta", "", "2.5"), ("Gamma", "1.0", "")))])
    assert found == [
        (0, 0, "Name"),
        (0, 1, "Low"),
        (0, 2, "High"),
        (1, 0, "Alpha beta"),
        (1, 2, "2.5"),
        (2, 0, "Gamma"),
        (2, 1, "1.0"),
    ]


def test_a_heading_spans_the_columns_over_its_rule_and_a_stub_spans_both_header_rows():
    content = (
        text(235, 100, "Score")
        + rule(195, 104, 310, 104)
        + grid(("Name", "Low", "High"), ("Alpha", "1", "2"), y=116)
        + rule(70, 120, 310, 120)
    )
    assert cells([("Table", content)])[:3] == [(0, 0, "Name", 2, 1), (0, 1, "Score", 1, 2), (1, 1, "Low")]


def test_a_label_between_two_rows_spans_both():
    content = grid(("Group", "Low", "High"), ("", "1", "2"), ("", "3", "4")) + text(72, 121, "Both")
    assert (1, 0, "Both", 2, 1) in cells([("Table", content)])


def test_cells_of_prose_run_over_lines():
    content = grid(
        ("Term", "Meaning"),
        ("Alpha", "The first letter of the"),
        ("", "Greek alphabet, and a"),
        ("", "name."),
        ("Beta", "The second."),
        columns=(72, 150),
    )
    assert cells([("Table", content)])[2:] == [
        (1, 0, "Alpha"),
        (1, 1, "The first letter of the Greek alphabet, and a name."),
        (2, 0, "Beta"),
        (2, 1, "The second."),
    ]


def test_a_table_runs_over_a_page_without_its_repeated_header():
    head = ("Name", "Low", "High")
    first = [("Caption", text(72, 680, "Table 1: Long.")), ("Table", grid(head, ("Alpha", "1", "2"), y=700))]
    second = [("Caption", text(72, 80, "Table 1 (continued)")), ("Table", grid(head, ("Beta", "3", "4")))]
    assert cells(first, second)[3:] == [
        (1, 0, "Alpha"),
        (1, 1, "1"),
        (1, 2, "2"),
        (2, 0, "Beta"),
        (2, 1, "3"),
        (2, 2, "4"),
    ]
    (table,) = document_of(first, second).figures
    assert (table.caption.text, [place.page for place in table.continued]) == ("Table 1: Long.", [1])
