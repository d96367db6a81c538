import pytest
from papers import document_of
from pdfs import rectangle, text


def floats(*captions, y=200):
    parts = []
    for place, caption in enumerate(captions):
        top, label = y + 110 * place, "Table" if caption.lower().startswith("tab") else "Figure"
        parts += [(label, rectangle(72, top, 300, top + 70)), ("Caption", text(72, top + 85, f"{caption}. Ice."))]
    return parts


def mentions(sentence, *others):
    document = document_of([("Text", text(72, 100, sentence, 8)), *others])
    spans = [(block, span) for block in document.blocks for span in block.spans if span.style == "mention"]
    doubts = [each.message for each in document.warnings if each.code == "mention_without_target"]
    return {block.text[span.start : span.end]: span.targets for block, span in spans}, doubts, document


def test_a_mention_is_a_span_and_a_captions_own_label_is_none():
    spans, doubts, _ = mentions("See Figs. 1 and 2b, or Scheme 1.", *floats("Scheme 1", "Figure 1", "Figure 2"))
    assert (spans, doubts) == ({"Figs. 1 and 2b": ["figure-1_2", "figure-2"], "Scheme 1": ["figure-1"]}, [])


def test_arabic_and_roman_numbers_are_the_same():
    spans, doubts, document = mentions("Table 1 has it.", *floats("TABLE I"))
    assert (spans, doubts, len(document.figures[0].mentions)) == ({"Table 1": ["table-i"]}, [], 1)


@pytest.mark.parametrize(
    "sentence",
    [
        "See (Supplementary data, Table 2) and Additional file 1: Figure 1.",
        "See Figure 1 in the supplementary material.",
        "See Figure 3 of [1] and Figure 1 in Ref. [2].",
        "We tilt the table 45-degree.",
    ],
)
def test_what_is_printed_elsewhere_is_neither_linked_nor_missed(sentence):
    entries = text(72, 600, "[1] A. Roe. Ice. 2019.") + text(72, 612, "[2] K. Li. Snow. 2020.")
    assert mentions(sentence, *floats("Figure 1"), ("Citation", entries))[:2] == ({}, [])


def test_equations_are_mentioned_by_name_or_by_their_number_alone():
    formulas = [("Formula", text(200, y, "x = y", font="I") + text(500, y, f"({n})")) for n, y in ((1, 200), (2, 300))]
    spans, _, document = mentions("By Eqs. (1)-(2), and (2), f(1) of Algorithm (1) has: (1) ice, (2) snow.", *formulas)
    first, second = (block.id for block in document.blocks if block.role == "formula")
    assert spans == {"Eqs. (1)-(2), and (2)": [first, second]}
    assert mentions("We solve (2) by Equation 1.", *formulas)[0] == {"(2)": [second], "Equation 1": [first]}
