"""Only what a reader sees is the paper's text."""

import io

import pikepdf
import pytest
from papers import document_of
from pdfs import HEIGHT, WITH_IMAGE, build, read, rectangle, rows, rule, stream, text

import paperparts
from paperparts.core.geometry import Box
from paperparts.core.page import Style
from paperparts.reading.pdf import Pdf

SEEN = rows(72, 100, *["Ordinary words fill the first lines of the page."] * 3, font="R")
SECRET = text(72, 400, "Unseen words")
PROSE = rows(
    72, 200, *["Terraces hold their water through the summer, and open slopes lose theirs early on."] * 25, font="R"
)
LAYERS = "/OCProperties << /OCGs [3 0 R 4 0 R] /D << /OFF [3 0 R] >> >>"
GROUPS = ["<< /Type /OCG /Name (off) >>", "<< /Type /OCG /Name (on) >>"]


def texts(page):
    return {line.text for line in page.lines}


def annotated(entries):
    return {"page_entries": f"/Annots [<< /Type /Annot /Rect [70 {HEIGHT - 404} 140 {HEIGHT - 390}] {entries} >>]"}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (text(72, 400, "Unseen words", more="1 g"), {}, "in the colour of its background"),
        (text(72, 400, "Unseen words", more="0.98 0.97 1 rg"), {}, "in the colour of its background"),
        (rectangle(60, 380, 200, 410, "0 0 0") + SECRET, {}, "in the colour of its background"),
        (
            text(72, 400, "Unseen words", more="/G gs"),
            {"resources": "/ExtGState << /G << /ca 0 >> >>"},
            "in the colour of its background",
        ),
        (text(72, 400, "Unseen words", size=0.6), {}, "too small to read"),
        (text(72, 400, "Unseen words", more="3 Tr"), {}, "invisible"),
        (SECRET + rectangle(70, 390, 140, 404, "1 1 1"), {}, "covered"),
        (SECRET + rectangle(70, 390, 140, 404, "0 0 0"), {}, "covered"),
        (SECRET + f"q 100 0 0 60 60 {HEIGHT - 420} cm /Image Do Q", WITH_IMAGE, "covered"),
        (SECRET, annotated("/Subtype /Redact"), "covered"),
        (SECRET, annotated("/Subtype /Square /F 4 /IC [0 0 0] /C [0 0 0]"), "covered"),
        (
            f"/OC /Off BDC {SECRET} EMC",
            {"objects": GROUPS, "catalog": LAYERS, "resources": "/Properties << /Off 3 0 R >>"},
            "in a layer that is off",
        ),
        (
            "/Form Do",
            {
                "objects": [*GROUPS, stream(SECRET, "/Subtype /Form /BBox [0 0 612 792] /OC 3 0 R")],
                "catalog": LAYERS,
                "xobjects": "/Form 5 0 R",
            },
            "in a layer that is off",
        ),
    ],
)
def test_hidden_text_is_left_out_and_its_place_is_known(content, options, cause):
    page = read(SEEN + content, **options)
    (hidden,) = page.hidden
    assert texts(page) == texts(read(SEEN))
    assert (hidden.cause, hidden.characters) == (cause, len("Unseenwords"))
    assert hidden.box.overlap(Box(70, 390, 140, 404)) == pytest.approx(hidden.box.area)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (rectangle(60, 380, 200, 410, "0 0 0.4") + text(72, 400, "Plain words", more="1 g"), {}),
        (f"q 100 0 0 60 60 {HEIGHT - 420} cm /Image Do Q " + text(72, 400, "Plain words", more="1 g"), WITH_IMAGE),
        (text(72, 400, "Plain words", more="0.7 g"), {}),
        (text(72, 400, "Plain words", size=20, more="1 g 2 Tr"), {}),
        (
            text(72, 400, "Plain words") + "q /G gs " + rectangle(70, 390, 140, 404, "1 1 0") + "Q",
            {"resources": "/ExtGState << /G << /ca 0.4 >> >>"},
        ),
        (text(72, 400, "Plain words") + f"60 {HEIGHT - 420} 100 40 re 64 {HEIGHT - 416} 92 32 re f*", {}),
        (text(72, 400, "Plain words") + rectangle(70, 390, 140, 404, "1 1 1") + text(72, 400, "Plain words"), {}),
        (text(72, 400, "Plain words"), annotated("/Subtype /Square /F 4 /C [1 0 0]")),
        (
            f"/OC /On BDC {text(72, 400, 'Plain words')} EMC",
            {"objects": GROUPS, "catalog": LAYERS, "resources": "/Properties << /On 4 0 R >>"},
        ),
    ],
)
def test_text_that_shows_stays(content, options):
    page = read(SEEN + content, **options)
    assert "Plain words" in texts(page) and not page.hidden


def test_unseen_text_on_the_outlines_of_its_letters_stays():
    blots = "".join(
        f"{72 + 6 * at} 392 m " + f"{77 + 6 * at} 392 l {77 + 6 * at} 399 l {72 + 6 * at} 399 l " * 3 + "f "
        for at in range(5)
    )
    page = read(
        SEEN + blots + text(72, 400, "Plain", font="C", more="/G gs"), resources="/ExtGState << /G << /ca 0 >> >>"
    )
    assert "Plain" in texts(page) and not page.hidden and not page.graphics


def test_a_layer_is_found_in_a_compressed_file_too():
    options = {"objects": GROUPS, "catalog": LAYERS, "resources": "/Properties << /Off 3 0 R >>"}
    with pikepdf.open(io.BytesIO(build(f"{SEEN} /OC /Off BDC {SECRET} EMC", **options))) as plain:
        plain.save(packed := io.BytesIO(), object_stream_mode=pikepdf.ObjectStreamMode.generate)
    assert b"/OFF" not in packed.getvalue()
    with Pdf(packed.getvalue()) as pdf:
        assert texts(pdf.content(0)) == texts(read(SEEN))


def test_a_page_of_invisible_text_on_no_picture_is_no_scan():
    page = read(text(72, 100, "Seen") + text(72, 400, "Many more words that nobody can see", more="3 Tr"))
    assert (texts(page), page.text_source) == ({"Seen"}, "pdf")


def test_a_correction_on_a_patch_replaces_what_it_covers():
    old = text(72, 100, "It held 137 mm in all", font="C")
    assert texts(read(old + rectangle(120, 91, 138, 103, "1 1 1") + text(120, 100, "152", font="C"))) == {
        "It held 152 mm in all"
    }


def test_hidden_text_is_in_no_output_and_the_warning_says_where(tmp_path):
    hidden = text(72, 700, "Unseen words", more="1 g")
    (tmp_path / "a.pdf").write_bytes(build(PROSE, PROSE + hidden))
    (status,) = paperparts.parse_many(tmp_path / "a.pdf", tmp_path / "out", to="json,md,html,docling")
    assert status.warnings == [
        "text at the foot of page 2 is in the colour of its background, and was left out (11 characters)"
    ]
    assert not [path for path in (tmp_path / "out").rglob("*.*") if path.is_file() and b"Unseen" in path.read_bytes()]


def test_a_redaction_is_in_the_pictures_too():
    with Pdf(build(SECRET, **annotated("/Subtype /Redact"))) as pdf:
        assert pdf.render(0, 144, Box(72, 392, 138, 402)).getextrema() == ((0, 0),) * 3


def slanted(x, y, words, size, colour):
    return f"q {colour} g BT /H {size} Tf .8 .6 -.6 .8 {x} {y} Tm ({words}) Tj ET Q\n"


@pytest.mark.parametrize(
    "mark",
    [
        slanted(100, 300, "DRAFT", 120, 0.8),
        slanted(100, 300, "DRAFT", 80, 0),
        text(80, 300, "ACCEPTED MANUSCRIPT", 30, "H", "0.85 g"),
        "".join(slanted(x, y, "Reading copy", 11, 0.8) for x in (80, 250, 480) for y in (100, 400, 520)),
    ],
)
def test_a_watermark_is_furniture(mark):
    page = read(mark + PROSE)
    assert [(line.text, line.box) for line in page.lines] == [(line.text, line.box) for line in read(PROSE).lines]
    assert page.watermarks and not page.hidden


def test_a_drawn_watermark_is_no_graphic():
    letter = "0.85 g 200 380 m 260 380 l 270 420 l 260 480 l 240 490 l 200 480 l 190 450 l 195 420 l 198 400 l f 0 g\n"
    assert not read(letter + PROSE).graphics
    assert not read(f"q 150 0 0 150 150 370 cm /Image Do Q {PROSE}", **WITH_IMAGE).graphics


def test_a_pale_title_and_slanted_labels_are_no_watermark():
    page = read(text(72, 100, "A Pale Title", 28, more="0.65 g") + PROSE + slanted(100, 100, "tick label", 9, 0))
    assert {"A Pale Title", "tick label"} <= texts(page)


def test_struck_out_text_is_marked_and_kept_apart():
    content = text(72, 100, "It took 1215 litres and did not change.", font="C") + rule(120, 97, 132, 97)
    document = document_of([("Text", content + rule(240, 97, 258, 97))])
    assert (
        paperparts.to_markdown(document).replace("`", "")
        == "It took <del>12</del> 15 litres and did <del>not</del> change.\n"
    )
    assert paperparts.chunks(document)[0].text == "It took ~~12~~ 15 litres and did ~~not~~ change."


@pytest.mark.parametrize("line", [rule(72, 101.5, 102, 101.5), rule(40, 97, 200, 97)])
def test_an_underline_or_a_line_of_a_grid_strikes_nothing_out(line):
    assert not any(style & Style.STRUCK for style in read(text(72, 100, "words", font="C") + line).lines[0].styles)
