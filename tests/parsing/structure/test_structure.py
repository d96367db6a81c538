import pytest
from papers import document_of
from pdfs import rectangle, rows, text

from paperparts.core.numbering import caption_prefix
from paperparts.parsing.structure.mentions import mentioned


def texts(document, *roles):
    return [block.text for block in document.blocks if block.role in roles]


def test_a_paragraph_runs_on_across_a_column_a_page_a_figure_and_a_footnote():
    document = document_of(
        [
            (None, text(72, 40, "Running head")),
            ("Text", rows(72, 100, "One paragraph starts here", "and fills the left column")),
            ("Footnote", text(72, 700, "A note.", 8)),
            ("Text", rows(320, 100, "and then the right column", "up to its very last hyph-")),
        ],
        [
            ("Figure", rectangle(72, 60, 220, 160)),
            ("Caption", text(72, 175, "Figure 1: A square.")),
            ("Text", rows(72, 200, "enated word.")),
            ("Text", rows(72, 224, "Another one.")),
        ],
    )
    first, second = (block for block in document.blocks if block.role == "paragraph")
    assert first.text.endswith("left column and then the right column up to its very last hyphenated word.")
    assert [place.page for place in first.regions] == [0, 0, 1]
    assert (second.text, texts(document, "furniture")) == ("Another one.", ["Running head"])


def test_an_indented_start_is_a_new_paragraph():
    left, right = (
        rows(72, 100, "This one fills its lines,", "and ends with a sentence."),
        rows(320, 100, "The next is indented", "in the other column.", indent=15),
    )
    assert len(texts(document_of([("Text", left), ("Text", right)]), "paragraph")) == 2


def test_a_short_line_after_a_centred_formula_follows_it():
    page = [
        ("Text", text(72, 100, "We have")),
        ("Formula", text(250, 120, "a = b")),
        ("Text", text(72, 140, "and")),
        ("Formula", text(250, 160, "c = d")),
    ]
    assert [block.text for block in document_of(page).blocks] == ["We have", "a = b", "and", "c = d"]


def test_references_under_two_columns_come_after_both():
    page = [
        ("Text", rows(72, 100, "Left column.")),
        ("Text", rows(320, 100, "Right column.")),
        ("Title", text(72, 200, "References")),
        ("Citation", rows(72, 220, "1. First entry.")),
        ("Citation", rows(320, 220, "2. Second entry.")),
    ]
    assert [block.text[:5] for block in document_of(page).blocks] == ["Left ", "Right", "Refer", "1. Fi", "2. Se"]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("an exam-", "ple here", "an example here"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("well-", "known", "well-known"),
        ("non-", "Euclidean", "non-Euclidean"),
        ("COVID-", "19 cases", "COVID-19 cases"),
        ("pre-", "and post-test", "pre- and post-test"),
        ("https://example.org/a-", "b/c here", "https://example.org/a-b/c here"),
    ],
)
def test_line_end_hyphens_follow_the_papers_own_vocabulary(end, start, joined):
    elsewhere = rows(
        72, 300, "The state of the art is well-known, so is hyph-", "enation, and so is syllab-", "ification."
    )
    assert texts(document_of([("Text", rows(72, 100, end, start)), ("Text", elsewhere)]), "paragraph")[0] == joined


def test_lists_are_cut_into_nested_items():
    content = rows(72, 100, "1. first item that", "   runs on") + rows(96, 124, "• inner") + rows(72, 136, "2. second")
    blocks = document_of([("List", content)]).blocks
    assert [(block.text, block.level) for block in blocks] == [
        ("1. first item that runs on", 1),
        ("• inner", 2),
        ("2. second", 1),
    ]


@pytest.mark.parametrize("marks", [("[1] ", "[2] "), ("", "")])
def test_references_are_cut_into_entries(marks):
    content = rows(
        72, 100, f"{marks[0]}Abara A. A long title", "    12. 2020.", f"{marks[1]}Chen W. Another title", "    in 2021."
    )
    entries = texts(document_of([("Citation", content)]), "reference")
    assert entries == [f"{marks[0]}Abara A. A long title 12. 2020.", f"{marks[1]}Chen W. Another title in 2021."]


def test_a_footnote_is_tied_to_its_mark_and_not_to_a_power():
    prose = (
        text(72, 100, "5 m", font="C")
        + text(90, 96, "2", 7)
        + text(100, 100, "of land", font="C")
        + text(142, 96, "2", 7)
    )
    paragraph, note = document_of(
        [("Text", prose), ("Footnote", text(72, 696, "2", 6) + text(76, 700, "Roughly.", 8))]
    ).blocks
    assert [(span.start, span.target) for span in paragraph.spans if span.style == "note"] == [(12, note.id)]
    assert note.number == "2"


def test_a_listing_keeps_its_lines_and_indents():
    assert texts(document_of([("Listing", rows(72, 100, "for x in y:", "    f(x)"))]), "listing") == [
        "for x in y:\n     f(x)"
    ]


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Figure 3: A", ("figure", "3")),
        ("Fig. S1. A", ("figure", "S1")),
        ("Table A.2 A", ("table", "A.2")),
        ("TABLE IV", ("table", "IV")),
        ("Extended Data Fig. 1 | A", ("figure", "Extended Data 1")),
        ("S2 Table. A", ("table", "S2")),
        ("Graph 2 Growth", ("figure", "2")),
        ("Graph G is planar", None),
        ("Table Characteristics", None),
        ("Figures show", None),
    ],
)
def test_caption_numbers_stay_distinct(caption, expected):
    prefix = caption_prefix(caption)
    assert (prefix[:2] if prefix else None) == expected


@pytest.mark.parametrize(
    ("sentence", "numbers"),
    [
        ("see Figs. 2-4", "2 3 4"),
        ("Figures 1 and 3", "1 3"),
        ("in Fig. 3(b) and Fig. 5a,c", "3 5"),
        ("Figures 1A, 2B and S1–S3", "1 2 S1 S2 S3"),
        ("In Figure 2, 40 cells", "2"),
        ("we configure 3 of them", ""),
    ],
)
def test_mentions(sentence, numbers):
    assert mentioned(sentence) == [("figure", number) for number in numbers.split()]


def figure(y, number, x=72):
    return [
        ("Figure", rectangle(x, y, x + 150, y + 110)),
        ("Caption", text(x, y + 130, f"Figure {number}: Caption {number}.")),
    ]


def captions(document):
    return [(each.page, round(each.box.y0), each.caption.text if each.caption else None) for each in document.figures]


def test_in_a_stack_each_caption_goes_to_its_own_float():
    tables = [
        *[("Table", rectangle(72, 100, 300, 150)), ("Caption", text(72, 175, "Table 1: Upper."))],
        *[("Table", rectangle(72, 180, 300, 230)), ("Caption", text(72, 255, "Table 2: Lower."))],
    ]
    assert captions(document_of(tables)) == [(0, 100, "Table 1: Upper."), (0, 180, "Table 2: Lower.")]


def test_a_caption_may_be_beside_its_figure_or_on_the_next_page():
    beside = [("Caption", rows(72, 110, "Fig. 1 A", "beside.")), ("Figure", rectangle(160, 100, 400, 300))]
    document = document_of(
        beside,
        [("Figure", rectangle(72, 72, 500, 700)), (None, text(300, 760, "2"))],
        [("Caption", text(72, 80, "Fig. 2 Overleaf."))],
    )
    assert captions(document) == [(0, 100, "Fig. 1 A beside."), (1, 72, "Fig. 2 Overleaf.")]
    assert (document.figures[1].caption.page, document.warnings) == (2, [])


def test_a_caption_that_goes_on_overleaf_is_whole():
    rest = rows(72, 80, "Figure 1 continued", "and this is the second half of the caption.")
    (only,) = document_of(figure(500, 1), [("Caption", rest)]).figures
    assert only.caption.text.endswith("second half of the caption.")
    assert [place.page for place in only.caption.continued] == [1]


def test_figure_words_stay_out_of_the_prose_and_mentions_name_their_section():
    upright = "BT /H 10 Tf 0 1 -1 0 68 500 Tm (time) Tj ET "
    prose = text(72, 130, "As shown in Figure 1.", font="C") + text(198, 126, "2", 7)
    page = [
        ("Title", text(72, 60, "The Title", 20)),
        ("Title", text(72, 100, "Results")),
        ("Text", prose),
        ("Figure", rectangle(72, 200, 222, 310) + upright),
        figure(200, 1)[1],
    ]
    document = document_of(page)
    assert [word.text for word in document.figures[0].words] == ["time"]
    assert all("time" not in block.text for block in document.blocks)
    assert [(each.text, each.section) for each in document.figures[0].mentions] == [
        ("As shown in Figure 1.²", "Results")
    ]


def test_it_says_when_it_is_unsure():
    page = [
        *figure(60, 1),
        *figure(220, 3),
        ("Text", text(72, 400, "See Table 7 and Figure S1.")),
        ("Caption", text(72, 760, "Table 1: Alone.")),
    ]
    garbled = [("Text", rows(72, 100, *["#$% &*! @#$ %^& *() !@# $%^ &*( )!@ #$% ^&* ()!"] * 14))]
    assert sorted((warning.code, warning.page) for warning in document_of(page, garbled).warnings) == [
        ("caption_without_figure", 0),
        ("mention_without_target", 0),
        ("numbering_gap", 0),
        ("unreadable_text", 1),
    ]


def test_an_overfull_formula_does_not_tie_the_columns_together():
    def column(x, y, name):
        return ("Text", rows(x, y, *[f"{name} has a line of 33 letters."] * 3))

    wide = ("Formula", text(100, 150, "x = a very long right-hand side, far too wide here"))
    page = [
        column(72, 100, "First"),
        wide,
        column(72, 175, "Secnd"),
        column(290, 100, "Third"),
        column(290, 175, "Forth"),
    ]
    assert [block.text[:5] for block in document_of(page).blocks] == ["First", "x = a", "Secnd", "Third", "Forth"]


def test_a_caption_in_two_columns_is_whole():
    page = [
        ("Figure", rectangle(72, 100, 500, 200)),
        (
            "Caption",
            rows(
                72, 220, "Figure 1: A wide picture, whose long caption", "fills the left column, and then goes", size=8
            ),
        ),
        ("Text", rows(300, 220, "on in the right one.", size=8)),
        ("Text", rows(72, 300, "Prose.")),
    ]
    document = document_of(page)
    assert document.figures[0].caption.text.endswith("and then goes on in the right one.")
    assert texts(document, "paragraph") == ["Prose."]


def test_a_table_goes_on_in_the_next_column():
    page = [
        ("Text", rows(72, 80, *["Some prose."] * 45)),
        ("Caption", text(72, 640, "Table 1: Long.")),
        ("Table", text(72, 660, "Oak") + text(172, 660, "12") + text(72, 675, "Ash") + text(172, 675, "14")),
        ("Table", text(320, 80, "Elm") + text(420, 80, "16") + text(320, 95, "Fir") + text(420, 95, "18")),
    ]
    (table,) = document_of(page).tables
    assert len(table.regions) == 2 and table.text.split() == "Oak 12 Ash 14 Elm 16 Fir 18".split()


def test_a_paragraph_goes_on_past_notes_that_were_taken_for_prose():
    first = [
        ("Text", rows(72, 100, "This paragraph is not done", "when it reaches the end of")),
        ("Text", rows(72, 700, "The authors declare no conflict.", size=8)),
    ]
    document = document_of(first, [("Text", rows(72, 100, "the first page."))])
    assert texts(document, "paragraph")[0].endswith("the end of the first page.")


def test_a_title_over_the_later_columns_is_read_first():
    page = [
        ("Text", rows(72, 140, *["The first column has prose."] * 5)),
        ("Title", text(300, 100, "A Title to the Right", 18)),
        ("Text", rows(300, 140, *["The second has some more."] * 5)),
    ]
    assert [block.role for block in document_of(page).blocks] == ["title", "paragraph", "paragraph"]
