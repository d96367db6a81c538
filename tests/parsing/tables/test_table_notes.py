from papers import document_of
from pdfs import text
from printing import PLOTS, ruled

from paperparts import to_markdown


def raised(x, y, mark):
    return text(x, y - 3.5, mark, 6.5)


def test_marks_point_to_the_notes_that_explain_them():
    rows = [["Plot", "Area in m", "Spring", "Summer"], *PLOTS[1:3], ["Open slope", "48", "120.8**", "51.6*"]]
    marks = raised(88.5, 100, "a") + raised(240, 100, "2") + raised(210, 118, "a,b") + raised(210, 132, "c")
    first = raised(72, 165, "a") + text(76, 165, "Terraced.", 8) + raised(112, 165, "2") + text(116, 165, "Rough.", 8)
    second = raised(72, 177, "b") + text(76, 177, "Estimated. ** p < 0.01.", 8)
    far = text(72, 700, "* A note of the page.", 8)
    page = [("Table", ruled(*rows) + marks), ("Footnote", first), ("Footnote", second), ("Footnote", far)]
    document = document_of(page)
    table, first, second, _ = document.blocks
    found = {
        (cell.text, cell.text[span.start : span.end], span.target)
        for cell in table.cells
        for span in cell.spans
        if span.style == "note"
    }
    assert found == {
        ("Plota", "a", first.id),
        ("62a,b", "a", first.id),
        ("62a,b", "b", second.id),
        ("120.8**", "**", second.id),
    }
    assert "Plot<sup>a</sup>" in to_markdown(document)
