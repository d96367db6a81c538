import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import SCAN, WITH_IMAGE, build, locked, read, rectangle, stream, text, to_unicode

from paperparts.core.errors import InputError, LockedError
from paperparts.core.geometry import Box
from paperparts.core.page import GraphicKind, Style
from paperparts.reading import glyphs
from paperparts.reading.calls import address
from paperparts.reading.pdf import Pdf


def texts(page):
    return [line.text for line in page.lines]


def test_a_line_has_its_words_size_font_and_styles():
    (line,) = read(text(72, 100, "Bold", font="B") + text(96, 100, "and plain words")).lines
    assert (line.text, line.size, line.font, line.baseline) == ("Bold and plain words", 10, "Times-Roman", 100)
    assert [bool(style & Style.BOLD) for style in line.styles[:6]] == [True] * 4 + [False] * 2
    assert line.word_boxes[:, 0] == pytest.approx([72, 96, 113, 135.5], abs=0.6)


def test_size_comes_from_the_text_matrix_too():
    assert read("BT /R 1 Tf 12 0 0 12 72 700 Tm (scaled) Tj ET").lines[0].size == 12


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_lie_on_the_ink_of_cropped_and_rotated_pages(rotation):
    data = build(text(200, 300, "Heavy ink", 30), page_entries=f"/CropBox [100 200 500 700] /Rotate {rotation}")
    with Pdf(data) as pdf:
        page = pdf.content(0)
        ink = pdf.ink_box(0, Box(0, 0, *pdf.size(0)), dpi=200)
    assert texts(page) == ["Heavy ink"]
    assert page.displayed_size == ((500, 400) if rotation % 180 else (400, 500))
    assert page.to_displayed(page.lines[0].box) == pytest.approx(ink, abs=1.5)


def test_nested_forms_are_placed_and_clipped():
    inner = stream(
        "0 0 1 rg 0 0 500 10 re f BT /R 10 Tf 0 20 Td (inside) Tj 200 0 Td (beyond) Tj ET",
        "/Subtype /Form /BBox [0 0 50 50]",
    )
    outer = stream("q 2 0 0 2 10 10 cm /Inner Do Q", "/Subtype /Form /BBox [0 0 600 600] /Matrix [1 0 0 1 5 0]")
    page = read("q 1 0 0 1 100 500 cm /Outer Do Q", objects=[inner, outer], xobjects="/Inner 3 0 R /Outer 4 0 R")
    assert texts(page) == ["inside"]
    assert (page.lines[0].size, page.lines[0].baseline) == (20, 792 - 550)
    assert page.graphics[0].box == pytest.approx((115, 792 - 530, 215, 792 - 510))


def test_clipped_off_page_and_invisible_text_is_dropped():
    clipped = "q 60 680 100 30 re W n " + text(72, 100, "seen in the clip") + text(72, 200, "clipped") + "Q "
    page = read(clipped + text(700, 300, "off") + text(72, 400, "hidden", more="3 Tr"))
    assert texts(page) == ["seen in the clip"]


def test_a_scan_keeps_its_ocr_layer():
    page = read(SCAN + text(72, 100, "recognised words", more="3 Tr"), **WITH_IMAGE)
    assert (texts(page), page.text_source, page.graphics) == (["recognised words"], "ocr_layer", [])


@pytest.mark.parametrize("content", ["", SCAN, SCAN + text(72, 780, "Downloaded from an archive")])
def test_a_page_without_text_says_so(content):
    assert read(content, **WITH_IMAGE).text_source == "none"


def test_a_line_end_hyphen_stays_a_hyphen_and_ends_its_line():
    assert texts(read(text(72, 100, "the hyphen-") + text(72, 112, "ated word"))) == ["the hyphen-", "ated word"]


def mapped(codes):
    return {
        "objects": [to_unicode({ord(code): target for code, target in codes.items()})],
        "fonts": "/M << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 3 0 R >>",
    }


def test_ligatures_and_maths_letters_become_text():
    page = read(text(72, 100, "eAect oBce x = a", font="M"), **mapped({"A": "ff", "B": "\ufb03", "x": "𝑥"}))
    assert texts(page) == ["effect office 𝑥 = a"]
    assert len(page.lines[0].styles) == len(page.lines[0].text)


def test_separate_accents_join_their_letters():
    assert texts(read(text(72, 100, "Mu") + text(81.7, 100, "¨") + text(85.9, 100, "ller"))) == ["Müller"]


def test_overprinted_bold_is_read_once():
    letters = [
        text(72 + 6 * place + shift, 100, letter, font="C")
        for shift in (0, 0.3)
        for place, letter in enumerate("overprinted")
    ]
    assert texts(read("".join(letters))) == ["overprinted"]


def test_scripts_join_their_line():
    (line,) = read(
        text(72, 100, "area in m") + text(110, 96, "2", 7) + text(117, 100, "of CO") + text(142, 102, "2", 7)
    ).lines
    assert line.text == "area in m2 of CO2"
    assert (line.styles[9], line.styles[-1]) == (Style.SUPERSCRIPT, Style.SUBSCRIPT)


def test_a_drop_capital_starts_the_first_line():
    rows = ["HIS is the opening line of it", "and here is the second line", "and here is the third line"]
    page = read(text(72, 124, "T", 44) + "".join(text(100, 100 + 12 * n, row) for n, row in enumerate(rows)))
    assert texts(page) == ["THIS is the opening line of it", *rows[1:]]


ROWS = [f"row {name} of this column" for name in ("one", "two", "six", "ten")]
WORDS = [
    text(x + 6 * row.index(word), 100 + 12 * number, word, font="C")
    for x in (72, 72 + 6 * len(ROWS[0]) + 9)
    for number, row in enumerate(ROWS)
    for word in row.split()
]


@given(st.permutations(WORDS))
def test_drawing_order_does_not_matter_even_across_a_narrow_gutter(words):
    assert texts(read("".join(words))) == ROWS * 2


def test_a_bullet_stays_with_its_item_but_a_line_number_does_not():
    items = "".join(text(72, 100 + 24 * n, f"{n + 1}.") + text(95, 100 + 24 * n, "an item of a list") for n in range(3))
    assert texts(read(items))[0] == "1. an item of a list"
    numbered = "".join(
        text(50, 100 + 12 * n, str(n + 10)) + text(72, 100 + 12 * n, "a line of prose") for n in range(12)
    )
    assert texts(read(numbered)).count("a line of prose") == 12


def test_an_upright_label_is_a_line_of_its_own():
    page = read(text(72, 100, "Most text is horizontal") + "BT /H 10 Tf 0 1 -1 0 60 500 Tm (time axis) Tj ET")
    assert {(line.text, line.horizontal) for line in page.lines} == {
        ("Most text is horizontal", True),
        ("time axis", False),
    }


def test_touching_paths_are_one_graphic_and_white_ones_are_none():
    page = read(
        rectangle(100, 100, 120, 150)
        + rectangle(120, 120, 140, 150)
        + rectangle(90, 90, 300, 300, "1 1 1")
        + text(72, 400, "x")
    )
    assert [(graphic.box, graphic.kind, graphic.objects) for graphic in page.graphics] == [
        ((100, 100, 140, 150), GraphicKind.DRAWING, 2)
    ]


WHOLE = build(text(72, 100, "words"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf<!DOCTYPE html><html>Sign in</html>", "HTML page"),
        (b"PK\x03\x04 an archive", "not a PDF"),
        (WHOLE[: len(WHOLE) // 2], "truncated"),
        (WHOLE + b"9 0 obj\n<< >>\nendobj\n10 0 obj\n<<", "truncated"),
        (b"%PDF-1.4\nnothing\nstartxref\n0\n%%EOF", "damaged"),
    ],
)
def test_a_broken_file_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        Pdf(data)


def test_a_locked_file_has_its_own_error():
    with pytest.raises(LockedError, match="password"):
        Pdf(locked())


@pytest.mark.parametrize("odd", ["0003", "D835DC65", "0003 D835DC65", "0000"])
def test_the_codes_of_a_page_are_those_of_its_characters(odd):
    pairs = " ".join(f"<{0x61 + place:x}> <{code}>" for place, code in enumerate(odd.split()))
    cmap = f"1 begincodespacerange <00> <FF> endcodespacerange {len(odd.split())} beginbfchar {pairs} endbfchar"
    font = "/X << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /ToUnicode 3 0 R >>"
    data = build(text(72, 100, "xaybz hy-", font="X") + text(72, 112, "phen"), objects=[stream(cmap)], fonts=font)
    page = pypdfium2.PdfDocument(data)[0].get_textpage()
    wanted = [pypdfium2.raw.FPDFText_GetUnicode(page, index) for index in range(page.count_chars())]
    assert glyphs._codes(address(page.raw), len(wanted)).tolist() == wanted
