"""Pages on which the columns are not simply read from left to right."""

import pytest
from papers import document_of
from pdfs import build, read, rows, rule, text

import paperparts


def paragraph(x, y, name, count=4, width=36, **options):
    return rows(x, y, *[f"{name} {'words ' * 20}"[: width - 1] + "."] * count, **options)


def order_of(*detections, **options):
    return [block.text.split()[0] for block in document_of(list(detections), **options).blocks]


FRONT = [
    ("Title", text(150, 80, "Title of a paper that is wide", 22)),
    ("Author", text(250, 110, "Ann Author and Bo Li")),
]


def test_a_very_short_second_column_comes_last():
    left = [("Title", text(72, 150, "Abstract", 12, "B")), ("Text", paragraph(72, 180, "First"))]
    right = ("Text", paragraph(310, 150, "Last", 2))
    found = order_of(*FRONT, *left, ("Text", paragraph(72, 250, "Second", 9, indent=10)), right)
    assert found[:5] == ["Title", "Ann", "Abstract", "First", "Second"] and found[5:] in ([], ["Last"])


@pytest.mark.parametrize("sign", ["rule", "gap"])
def test_an_abstract_in_both_columns_comes_before_the_text_below_it(sign):
    top = 216 if sign == "rule" else 230
    above = [("Text", paragraph(72, 150, "Summary1", 5)), ("Text", paragraph(310, 150, "Summary2", 5, indent=10))]
    below = [("Title", text(72, top, "Introduction", 12, "B")), ("Text", paragraph(72, top + 20, "Body1", indent=10))]
    line = [(None, rule(72, 204, 526, 204))] if sign == "rule" else []
    found = order_of(*FRONT, *above, *below, ("Text", paragraph(310, top, "Body2", 6, indent=10)), *line)
    assert found[2:] == ["Summary1", "Summary2", "Introduction", "Body1", "Body2"]


def test_a_heading_beside_a_new_paragraph_does_not_end_the_columns():
    left = [("Text", paragraph(72, 150, "One", 4)), ("Title", text(72, 212, "Two", 12, "B"))]
    right = [("Text", paragraph(310, 150, "Four", 5, indent=10)), ("Text", paragraph(310, 210, "Five", indent=10))]
    found = order_of(*FRONT, *left, ("Text", paragraph(72, 230, "Three", indent=10)), *right)
    assert found[2:] == ["One", "Two", "Three", "Four", "Five"]


def test_an_abstract_to_the_right_of_the_introduction_comes_first():
    left = [("Title", text(72, 150, "1 Introduction", 12, "B")), ("Text", paragraph(72, 170, "Body", 9))]
    right = [("Title", text(310, 150, "Abstract", 12, "B")), ("Text", paragraph(310, 170, "Summary1", 5))]
    assert order_of(*FRONT, *left, *right)[2:] == ["Abstract", "Summary1", "1", "Body"]


def test_two_pages_on_a_sheet_are_read_one_after_the_other():
    left = [("Title", text(100, 330, "One")), ("Text", paragraph(40, 400, "Two")), ("Footnote", text(40, 700, "Three"))]
    right = [("Title", text(340, 300, "Four")), ("Text", paragraph(340, 315, "Five", 2))]
    found = order_of(*left, *right, page_entries="/CropBox [0 60 612 530]")
    assert found == ["One", "Two", "Three", "Four", "Five"]


@pytest.mark.parametrize("gap", [2, 5])
def test_captions_side_by_side_are_not_mixed(gap):
    left, right = (
        ("Figure 1: Water held by the", "walled plots in a dry year."),
        ("Figure 2: Water lost by the", "slopes"),
    )
    page = read(rows(72, 300, *left) + rows(72 + 6 * len(left[0]) + gap, 300, *right))
    assert sorted(line.text for line in page.lines) == sorted(left + right)


def test_a_wide_caption_above_two_narrow_ones_stays_whole():
    wide = "Figure 7. Water held by walled plots in a very dry year of the survey."
    page = read(
        rows(72, 300, wide) + rows(72, 340, "Table 1. Walled") + rows(72 + 6 * wide.index("in a"), 340, "Table 2. Open")
    )
    assert page.lines[0].text == wide


def test_a_caption_that_names_the_next_figure_stays_whole():
    caption = "Figure 1. The plots that are mapped in Figure 2. All are walled."
    assert [line.text for line in read(text(72, 300, caption)).lines] == [caption]


def test_references_in_three_columns_are_read_down_each(tmp_path):
    def entry(number):
        return (
            f"{number}. Okafor A, Silva M, Novak P. Water in",
            "terraced soils of dry hills. J Soil Res",
            f"2011;{number}:1-9.",
        )

    content = text(40, 80, "References", 11, "B")
    for number in range(1, 58):
        x, y = 40 + 150 * ((number - 1) // 19), 100 + 29 * ((number - 1) % 19)
        content += rows(x + 12, y, *entry(number), size=8, font="R", indent=-12)
    body = "".join(paragraph(40, 80 + 100 * place, "Body", 8, 110, font="R") for place in range(6))
    (tmp_path / "a.pdf").write_bytes(build(body, content))
    references = [block.text for block in paperparts.parse(tmp_path / "a.pdf").blocks if block.role == "reference"]
    assert references == [" ".join(entry(number)) for number in range(1, 58)]
