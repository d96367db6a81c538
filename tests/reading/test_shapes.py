"""Fonts that lie or say nothing. Their glyphs are TeX Live's, under codes and claims of the test's own."""

import string
from pathlib import Path

import freetype
import numpy as np
import pytest
from papers import document_of
from pdfs import HEIGHT, coded, read, stream, text, to_unicode

import paperparts
from paperparts.core.onnx import session_of
from paperparts.generator.latex import kpsewhich
from paperparts.parsing.training.glyphs.settings import GlyphSettings
from paperparts.parsing.training.glyphs.train import train_glyphs
from paperparts.reading.shapes.alphabet import SHAPES

SYMBOL, TIMES, HELVETICA, SMALL_CAPITALS = "usyr.pfb", "utmr8a.pfb", "uhvr8a.pfb", "cmcsc10.pfb"


def font(file, glyphs, claims=None):
    """`glyphs` has the name of the glyph at each code. Unless `claims` says more, a code claims to be itself."""
    differences = " ".join(f"{code} /{name}" for code, name in glyphs.items())
    descriptor = "<< /Type /FontDescriptor /FontName /Opaque /Flags 4 /FontBBox [0 -250 1000 900] /FontFile 4 0 R >>"
    entries = f"/Encoding << /Differences [{differences}] >> /FontDescriptor {descriptor} /ToUnicode 3 0 R"
    return {
        "fonts": f"/F << /Type /Font /Subtype /Type1 /BaseFont /Opaque {entries} >>",
        "objects": [
            to_unicode({code: chr(code) for code in glyphs} | (claims or {})),
            stream(Path(kpsewhich(file)).read_bytes().hex() + ">", "/Filter /ASCIIHexDecode"),
        ],
    }


def between(before, code, after):
    return f"BT /R 10 Tf 72 700 Td ({before}) Tj /F 10 Tf <{code:02x}> Tj /R 10 Tf ({after}) Tj ET\n"


def line_of(*arguments, **options):
    return " ".join(line.text for line in read(*arguments, **options).lines)


@pytest.mark.parametrize(
    ("claim", "glyph", "character"),
    [
        ("2", "minus", "−"),
        ("\t", "minus", "−"),
        (" ", "minus", "−"),
        ("5", "equal", "="),
        ("¼", "equal", "="),
        ("þ", "plus", "+"),
        ("3", "multiply", "×"),
        ("6", "plusminus", "±"),
        (",", "less", "<"),
        ("8", "degree", "°"),
        ("\x02", "lessequal", "≤"),
        ("m", "mu", "μ"),
        ("a", "alpha", "α"),
        ("k", "kappa", "κ"),
        ("D", "Delta", "Δ"),
    ],
)
def test_a_sign_is_read_by_its_shape(claim, glyph, character):
    found = line_of(between("it was ", ord(claim), "5.4"), **font(SYMBOL, {ord(claim): glyph}))
    assert found == f"it was {character}5.4"


@pytest.mark.parametrize("rotation", [0, 90, 180])
def test_a_sign_is_read_on_a_turned_page_and_in_a_scaled_form(rotation):
    options = font(SYMBOL, {ord("m"): "mu"})
    options["objects"].append(stream(between("dose in ", ord("m"), "g"), "/Subtype /Form /BBox [0 0 600 800]"))
    page = "q 0 0.7 -0.7 0 600 100 cm /Form Do Q"
    assert line_of(page, xobjects="/Form 5 0 R", page_entries=f"/Rotate {rotation}", **options) == "dose in μg"


def test_an_accent_that_claims_to_be_a_sign_joins_its_letter():
    page = text(72, 100, "L") + coded(78.9, 100, [0x80]) + text(78.1, 100, "oss")
    assert line_of(page, **font(TIMES, {0x80: "dieresis"}, {0x80: "€"})) == "Löss"


@pytest.mark.parametrize("file", [TIMES, HELVETICA])
def test_a_shifted_alphabet_is_mended(file):
    glyphs = {ord(letter) - 29: letter for letter in string.ascii_letters} | {3: "space"}
    codes = [ord(each) - 29 for each in "Initialization of all Input Weights"]
    assert line_of(coded(72, 100, codes), **font(file, glyphs)) == "Initialization of all Input Weights"


def test_texs_stroke_joins_its_l():
    options = font("cmr10.pfb", {32: "suppress", **{ord(each): each for each in "Michal"}})
    assert line_of("BT /F 10 Tf 72 700 Td [(Micha ) 278 (l)] TJ ET", **options) == "Michał"


def test_private_codes_are_small_capitals_and_old_style_digits():
    letters = font(
        SMALL_CAPITALS, {ord(each): each for each in "ridge"}, {ord(e): chr(0xF700 + ord(e)) for e in "ridge"}
    )
    assert line_of(coded(72, 100, b"ridge"), **letters) == "ridge"
    names = {48: "zerooldstyle", 49: "oneoldstyle", 52: "fouroldstyle", 55: "sevenoldstyle"}
    digits = font("cmmi10.pfb", names, {code: chr(0xF700 + code) for code in names})
    assert line_of(coded(72, 100, b"1047"), **digits) == "1047"


def test_words_private_codes_for_symbols_are_believed_only_if_the_shape_agrees():
    options = font(SYMBOL, {1: "nu", 2: "bullet"}, {1: "\uf06e", 2: "\uf06c"})
    assert line_of(coded(72, 100, [1, 2]), **options) in ("ν•", "ν●")


def test_glyphs_that_share_one_claim_are_told_apart():
    options = font(SYMBOL, {1: "beta", 2: "greaterequal"}, {1: "\ufffd", 2: "\ufffd"})
    assert line_of(coded(72, 100, [1, 2]), **options) == "β≥"


def test_a_ligature_that_claims_to_be_a_rare_letter_is_spelled_out():
    options = font(TIMES, {1: "fi", **{ord(each): each for each in "dened"}}, {1: "\u019f"})
    assert line_of(coded(72, 100, b"de\x01ned"), **options) == "defined"


@pytest.mark.parametrize("file", [TIMES, HELVETICA, SMALL_CAPITALS, "uzcmi8a.pfb", "ucrr8a.pfb"])
def test_an_honest_font_is_never_overridden(file):
    names = {ord(each): each for each in string.ascii_letters} | {48: "zero", 49: "one", 45: "hyphen", 44: "comma"}
    page = "".join(coded(72 + 40 * (at % 10), 100 + 30 * (at // 10), [code]) for at, code in enumerate(names))
    assert sorted(line_of(page, **font(file, names)).split()) == sorted(map(chr, names))


def bitmap_font(characters, scale):
    """As dvips writes one: nameless glyphs in pixels, and a size that says nothing."""
    face, procedures, widths = freetype.Face(kpsewhich("lmr10.pfb")), [], [0] * 256
    face.set_pixel_sizes(0, 83)
    for code, character in characters.items():
        face.load_char(character, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_TARGET_MONO)
        glyph, widths[code] = face.glyph, face.glyph.advance.x // 64
        width, height, x, y = glyph.bitmap.width, glyph.bitmap.rows, glyph.bitmap_left, glyph.bitmap_top
        bits = np.array(glyph.bitmap.buffer, np.uint8).reshape(height, -1)[:, : (width + 7) // 8].tobytes().hex()
        image = f"BI /IM true /W {width} /H {height} /D [1 0] /F /AHx ID {bits}> EI"
        box = f"{widths[code]} 0 {x} {y - height} {x + width} {y} d1"
        procedures.append(stream(f"{box} {width} 0 0 {height} {x} {y - height} cm {image}"))
    names = " ".join(f"{code} /a{code}" for code in characters)
    references = " ".join(f"/a{code} {place} 0 R" for place, code in enumerate(characters, 3))
    entries = f"/FontBBox [0 -30 90 70] /FontMatrix [{scale} 0 0 {scale} 0 0] /FirstChar 0 /LastChar 255"
    entries += f" /Widths [{' '.join(map(str, widths))}] /Encoding << /Differences [{names}] >>"
    return {
        "objects": procedures,
        "fonts": f"/F << /Type /Font /Subtype /Type3 {entries} /CharProcs << {references} >> >>",
    }


@pytest.mark.parametrize(("size", "scale"), [(10, 0.012), (0.12, 1)])
def test_a_bitmap_font_gets_its_letters_and_its_size_from_its_ink(size, scale):
    options = bitmap_font({12: "ﬁ", 255: "ß", 247: "œ", **{ord(each): each for each in "Groenuld"}}, scale)
    (line,) = read(coded(72, 100, b"Gro\xffe\x0cnd\xf7ul", size), **options).lines
    assert (line.text, line.size) == ("Großefindœul", pytest.approx(10, rel=0.06))


def test_one_unknown_glyph_gives_a_warning_with_its_place():
    prose = "".join(text(72, 200 + 12 * row, "A line of ordinary words in an honest font.") for row in range(20))
    page = [("Text", between("see ", 1, " here")), ("Text", prose)]
    document = document_of([("Text", text(72, 100, "A first page."))], page, **font("uzdr.pfb", {1: "a11"}))
    (warning,) = document.warnings
    assert "see \ufffd here" in paperparts.to_markdown(document)
    assert (warning.code, warning.page, "page 2" in warning.message) == ("unreadable_text", 1, True)
    assert warning.box.y0 < HEIGHT - 700 < warning.box.y1 + 1


def test_the_model_trains_on_tex_lives_fonts(tmp_path):
    settings = GlyphSettings(steps=3, glyphs_per_step=16, fonts_per_family=1, families=4)
    session = session_of(train_glyphs(tmp_path, settings, workers=1).read_bytes())
    (logits,) = session.run(None, {"pictures": np.zeros((2, 32, 32), np.uint8), "extents": np.ones((2, 3), np.float32)})
    assert logits.shape == (2, len(SHAPES)) and np.isfinite(logits).all()
