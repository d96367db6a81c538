"""Papers that are only pixels, made by rendering our own."""

import io
import random
import re
import time
from collections import Counter

import numpy as np
import pikepdf
import pytest
from commands import run, statuses
from hypothesis import given
from hypothesis import strategies as st
from pdfs import SCAN, build, rectangle, rows, stream, text
from PIL import Image, ImageDraw

import paperparts
from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.core.page import PageContent, Style
from paperparts.parsing.training.lines.degrade import as_scans
from paperparts.reading.inputs import open_paper, read_pages
from paperparts.reading.pdf import Pdf
from paperparts.reading.scans import readers
from paperparts.runs.deadline import extend_time_limit
from paperparts.runs.jobs import Failure, Limits
from paperparts.runs.pool import run_jobs

PROSE = [
    "Rivers carry fine sediment toward the coast, where it settles",
    "in quiet water and slowly builds new land behind the dunes.",
    "Our survey measured this growth at twelve stations in spring,",
    "and found that storms remove almost half of it every winter.",
]
PAGE = rows(72, 100, *PROSE, font="R", size=11)


def picture(content=PAGE, dpi=150):
    with Pdf(build(content)) as pdf:
        return pdf.render(0, dpi)


def scanned(*pages, shown=PAGE):
    """A PDF in which SCAN draws a picture of `shown`."""
    (image := picture(shown)).save(file := io.BytesIO(), "JPEG", quality=80)
    entries = f"/Subtype /Image /Width {image.width} /Height {image.height} /ColorSpace /DeviceRGB /BitsPerComponent 8"
    data = stream(file.getvalue().hex() + ">", entries + " /Filter [/ASCIIHexDecode /DCTDecode]")
    return build(*pages, objects=[data], xobjects="/Image 3 0 R")


def pages_of(data):
    with Pdf(data) as pdf:
        return read_pages(pdf)


def texts(page):
    return [line.text for line in page.lines]


def words(document):
    return Counter(re.findall("[A-Za-z]{3,}", " ".join(block.text for block in document.blocks)))


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(readers, "_recogniser", None)


def test_a_rendered_paper_parses_as_its_pdf_does(example, example_document, tmp_path):
    with Pdf(example) as pdf:
        first, *rest = (pdf.render(page, 150) for page in range(pdf.page_count))
    first.save(tmp_path / "页 1.TIFF", save_all=True, append_images=rest, compression="tiff_lzw")
    result = run("parse", tmp_path / "页 1.TIFF", "--out", tmp_path / "out", "--to", "json,md,images,vectors,html,coco")
    assert result.returncode == 0, result.stderr
    document = paperparts.load(tmp_path / "out/页 1")
    assert {(page.unit, page.text_source) for page in document.pages} == {("pixel", "ocr")}
    assert (
        document.pages[0].width,
        document.pages[0].height,
    ) == first.size and document.title == example_document.title
    assert (words(document) & words(example_document)).total() > 0.97 * words(example_document).total()
    assert [each.id for each in document.figures] == [each.id for each in example_document.figures]
    for figure, wanted in zip(document.figures, example_document.figures, strict=True):
        assert figure.caption and figure.box.iou(Box(*np.multiply(wanted.box, 150 / 72))) > 0.85
        assert np.prod(Image.open(tmp_path / "out/页 1" / figure.image).size) == pytest.approx(figure.box.area, rel=0.1)
    formulas = [block for block in document.blocks if block.role == "formula"]
    assert formulas and all(block.image and not block.spans for block in formulas)
    assert len(paperparts.parse_many(tmp_path, tmp_path / "out")) == 1


@pytest.mark.parametrize(("degrees", "turns"), [(2.5, 0), (-4, 0), (90, 1), (181, 2), (270, 3)])
def test_skewed_and_sideways_pages(tmp_path, degrees, turns):
    turned = picture().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    turned.save(tmp_path / "page.jpg", quality=80)
    document = paperparts.parse(tmp_path / "page.jpg")
    assert " ".join(block.text for block in document.blocks) == " ".join(PROSE)
    assert document.pages[0].quarter_turns == turns
    assert document.pages[0].skew == pytest.approx(degrees - 90 * turns, abs=0.25)
    ink = Box(*turned.convert("L").point(lambda level: level < 128).getbbox())
    assert Box.around(region.box for region in document.pages[0].regions).iou(ink) > 0.85


@given(st.integers(0, 3), st.floats(-8, 8), st.floats(0.5, 5))
def test_a_point_of_a_scan_comes_back_from_the_displayed_page(turns, skew, zoom):
    page = PageContent(600, 800, turns, "ocr", [], [], np.zeros((0, 4)), skew, zoom)
    assert page.from_displayed(page.to_displayed(Box(200, 300, 200, 300))) == pytest.approx((200, 300) * 2, abs=0.03)


def test_only_the_pages_that_need_it_are_read_by_ocr():
    pages = pages_of(scanned(PAGE, SCAN, "", SCAN + text(72, 760, "Downloaded from an archive")))
    assert [page.text_source for page in pages] == ["pdf", "ocr", "none", "ocr"] and texts(pages[1]) == PROSE


def test_a_figure_on_a_page_of_its_own_needs_no_ocr(without_ocr):
    figure = rectangle(72, 100, 500, 500) + text(72, 520, "Figure 1: A square.")
    assert [page.text_source for page in pages_of(build(PAGE, figure, rectangle(72, 100, 500, 500)))] == [
        "pdf",
        "pdf",
        "none",
    ]


@pytest.mark.parametrize(("size", "label"), [((280, 200), ""), ((800, 240), ""), ((612, 792), "Figure 2")])
def test_a_figure_file_at_the_end_of_a_manuscript_is_a_figure(tmp_path, without_ocr, size, label):
    whole = pikepdf.open(io.BytesIO(scanned(PAGE, SCAN + text(20, 780, label))))
    whole.pages[1].MediaBox = [0, 0, *size]
    whole.pages[1].contents_add(b"1.4 0 0 1 0 0 cm", prepend=True)
    whole.save(tmp_path / "paper.pdf")
    document = paperparts.parse(tmp_path / "paper.pdf")
    assert [(each.page, each.kind) for each in document.figures] == [(1, "figure")]


def test_a_run_of_small_scans_after_a_typed_cover_is_read():
    whole = pikepdf.open(io.BytesIO(scanned(PAGE, SCAN, SCAN, SCAN)))
    for page in whole.pages[1:]:
        page.MediaBox = [0, 0, 153, 198]
        page.contents_add(b"0.25 0 0 0.25 0 0 cm", prepend=True)
    whole.save(file := io.BytesIO())
    assert [page.text_source for page in pages_of(file.getvalue())] == ["pdf", "ocr", "ocr", "ocr"]


@pytest.mark.parametrize(("alpha", "source"), [("20", "pdf"), ("FF", "ocr_layer")])
def test_text_under_a_watermark_is_no_ocr_layer(alpha, source):
    image = "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /ASCIIHexDecode"
    objects = [stream("80>", image + " /SMask 4 0 R"), stream(alpha + ">", image)]
    with Pdf(build(PAGE + SCAN, SCAN + PAGE, objects=objects, xobjects="/Image 3 0 R")) as pdf:
        assert [pdf.content(page).text_source for page in (0, 1)] == [source, "pdf"]


@pytest.mark.parametrize("order", [SCAN + "3 Tr {}", "{} " + SCAN])
def test_an_ocr_layer_keeps_its_words_and_gains_the_pictures(order):
    layer = order.format(PAGE.replace("twelve", "twe1ve"))
    (page,) = pages_of(scanned(layer, shown=PAGE + rectangle(100, 200, 300, 350)))
    assert page.text_source == "ocr_layer" and texts(page) == [line.replace("twelve", "twe1ve") for line in PROSE]
    assert Box.around(graphic.box for graphic in page.graphics) == pytest.approx((100, 200, 300, 350), abs=1.5)


@pytest.mark.parametrize(("first", "source"), [("0061", "pdf"), ("0024", "ocr"), ("E000", "pdf"), ("0430", "pdf")])
def test_a_scrambled_text_layer_is_replaced_but_another_script_is_not(first, source):
    ranges = f"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <61> <7A> <{first}> endbfrange"
    font = "/X << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /ToUnicode 3 0 R >>"
    (page,) = pages_of(build(rows(72, 100, *PROSE, font="X", size=11), objects=[stream(ranges)], fonts=font))
    assert page.text_source == source and (texts(page) == PROSE) == (first != "0430")


def test_sound_text_that_looks_scrambled_is_kept():
    genes = ["GGCC CGGC GCGG CCGG GGCG CGCC GCCG GGCC CGGC GCGG"] * 6
    (page,) = pages_of(build(rows(72, 100, *genes, font="H")))
    assert (page.text_source, texts(page)) == ("pdf", genes)


def test_columns_styles_sizes_and_light_letters(tmp_path):
    short = [line[:44].strip() for line in PROSE * 2]
    content = (
        text(72, 80, "Heavy heading", 14, "B") + rows(72, 100, *short, font="R") + rows(275, 100, *short, font="R")
    )
    content += text(72, 220, "Slanted words are here", 10, "I") + text(72, 300, "Small print stands below", 7)
    content += rectangle(60, 400, 300, 424, "0 0 0.5") + text(72, 416, "White words on a band", 11, "H", "1 g")
    picture(content).save(tmp_path / "page.png")
    with open_paper(tmp_path / "page.png") as paper:
        lines = {line.text: line for line in read_pages(paper)[0].lines}
    assert {short[0], short[2], "White words on a band"} <= lines.keys()
    for name, size, style in (
        ("Heavy heading", 14, Style.BOLD),
        ("Slanted words are here", 10, Style.ITALIC),
        (short[0], 10, 0),
        ("Small print stands below", 7, 0),
    ):
        assert (lines[name].size, lines[name].styles[0]) == (pytest.approx(size, rel=0.08), style)


def test_a_dirty_scan_with_a_black_border(tmp_path):
    pixels = np.asarray(picture().convert("L"), float) * np.linspace(0.75, 0.92, 1275)
    pixels[:, :30] = pixels[-25:] = 10
    noisy = Image.fromarray(
        (pixels + np.random.default_rng(0).normal(0, 6, pixels.shape)).clip(0, 255).astype(np.uint8)
    )
    noisy.save(tmp_path / "page.png")
    with open_paper(tmp_path / "page.png") as paper:
        (page,) = read_pages(paper)
    assert (texts(page), page.graphics) == (PROSE, [])


def test_a_page_that_cannot_be_read_well_gets_a_warning(tmp_path):
    picture().save(tmp_path / "sharp.png")
    picture().transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / "mirrored.png")
    assert not paperparts.parse(tmp_path / "sharp.png").warnings
    assert "OCR is unsure of page 1" in paperparts.parse(tmp_path / "mirrored.png").warnings[0].message


def test_a_folder_is_many_papers_or_one(tmp_path):
    (tmp_path / "scan").mkdir()
    for name, line in zip(("p1.png", "P2.JPG", "p10.png"), PROSE, strict=False):
        picture(text(72, 100, line, 11)).save(tmp_path / "scan" / name)
    assert len(paperparts.parse_many(tmp_path / "scan", tmp_path / "many", workers=1)) == 3
    assert run("parse", tmp_path / "scan", "--out", tmp_path / "one", "--folder-as-paper").returncode == 0
    assert " ".join(block.text for block in paperparts.load(tmp_path / "one/scan").blocks) == " ".join(PROSE[:3])
    (tmp_path / "scan/p3.png").write_bytes((tmp_path / "scan/p1.png").read_bytes()[:300])
    assert run("parse", tmp_path / "scan", "--out", tmp_path / "one", "--folder-as-paper").returncode == 1
    assert statuses(tmp_path / "one")[0]["reason"].startswith("p3.png: cannot read the image")


@pytest.mark.parametrize("size", [(1, 1), (3, 4000), (600, 800)])
@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_picture_without_text_is_refused(tmp_path, size, colour):
    ImageDraw.Draw(image := Image.new("RGB", size, colour)).ellipse((100, 100, 400, 300), "red")
    image.save(tmp_path / "blank.png")
    with pytest.raises(InputError, match="no text was found"):
        paperparts.parse(tmp_path / "blank.png")


def sleep_after_extending(share):
    extend_time_limit(share)
    time.sleep(1)
    return share


def test_a_job_may_extend_its_own_time_limit_only():
    outcomes = [outcome for _, outcome in run_jobs(sleep_after_extending, [60, 0], 1, Limits(0.3), ordered=True)]
    assert outcomes == [60, Failure("it took more than the limit of 0.3 seconds")]


def test_worn_pages_for_training_need_no_ocr_and_keep_their_lines(example, without_ocr):
    with Pdf(example) as pdf:
        (page,) = pages = [pdf.content(0)]
        (worn,) = as_scans(pdf, pages, random.Random(1))
    found = [
        any(line.box.iou(page.from_displayed(worn.to_displayed(each.box))) > 0.6 for each in worn.lines)
        for line in page.lines
    ]
    assert worn.is_scan and np.mean(found) > 0.85


def layer(lines):
    return rows(72, 100, *lines, font="R", size=11).replace(" Tf ", " Tf 3 Tr ")


def test_the_words_of_a_layer_that_overlap_keep_their_letters():
    x, content = 72, SCAN
    for word in ("DBSCAN", "requires", "two", "parameters"):
        content += text(x, 100, word, font="C", more="3 Tr")
        x += 6 * len(word) - 4
    with Pdf(scanned(content)) as pdf:
        assert texts(pdf.content(0)) == ["DBSCAN requires two parameters"]


def test_a_poor_layer_is_read_again_unless_ocr_is_off():
    poor = [line.replace("e", "c").replace("m", "rn") for line in PROSE]
    with Pdf(scanned(SCAN + layer(poor))) as pdf:
        (read_again,), (kept,) = read_pages(pdf), read_pages(pdf, ocr="never")
    assert (read_again.text_source, texts(read_again)) == ("ocr", PROSE)
    assert (kept.text_source, texts(kept)) == ("ocr_layer", poor)


def test_ocr_can_be_forced_or_forbidden(tmp_path):
    (tmp_path / "text.pdf").write_bytes(build(PAGE))
    for ocr, source in (("auto", "pdf"), ("always", "ocr")):  # into one folder, so the second must not be skipped
        assert run("parse", tmp_path / "text.pdf", "--out", tmp_path / "out", "--ocr", ocr).returncode == 0
        assert paperparts.load(tmp_path / "out/text").pages[0].text_source == source
    picture().save(tmp_path / "page.png")
    with pytest.raises(InputError, match="OCR is turned off"):
        paperparts.parse(tmp_path / "page.png", ocr="never")
    with pytest.raises(InputError, match="auto, always, never"):
        paperparts.parse(tmp_path / "page.png", ocr="sometimes")


def test_noise_gives_no_text(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(256, size=(300, 300), dtype=np.uint8)).save(tmp_path / "a.png")
    with pytest.raises(InputError, match="no text"):
        paperparts.parse(tmp_path / "a.png")
