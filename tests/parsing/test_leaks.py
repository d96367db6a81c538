"""What users pass on holds nothing that they do not see in it, and says what they may pass on."""

import io
import shutil

import pikepdf
import pytest
from commands import files_in, run
from pdfs import SCAN, WITH_IMAGE, build, rectangle, rows, stream, text

import paperparts
from paperparts.core.geometry import Box
from paperparts.core.licences import licence_name, printed_licence
from paperparts.reading.pdf import Pdf

BOX = Box(90, 190, 310, 310)
INSIDE = rectangle(100, 200, 300, 240) + text(110, 280, "inside")
OUTSIDE = text(72, 100, "secret")
FONT = "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >>"
FORM = f"/Subtype /Form /BBox [0 0 612 792] /Resources << /Font << /R {FONT} >> >>"
XMP = stream("<x>secret</x>", "/Type /Metadata /Subtype /XML")


def excerpt_of(data):
    """Its text, and all its bytes with nothing compressed."""
    with Pdf(data) as pdf:
        excerpt = pdf.excerpt((0, BOX, 0))
    with pikepdf.open(io.BytesIO(excerpt)) as cut, Pdf(excerpt) as pdf:
        cut.save(plain := io.BytesIO(), compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.all)
        return "".join(line.text for line in pdf.content(0).lines), plain.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        build(INSIDE + OUTSIDE),
        build("/Page Do", objects=[stream(INSIDE + OUTSIDE, FORM)], xobjects="/Page 3 0 R"),
        build(INSIDE, objects=[stream(OUTSIDE, FORM)], xobjects="/Unused 3 0 R"),
        build(INSIDE, objects=[XMP], page_entries="/Metadata 3 0 R", trailer="/Info << /Title (secret) >>"),
        build(INSIDE, page_entries="/Annots [<< /Subtype /Text /Rect [100 500 120 520] /Contents (secret) >>]"),
        build("/Drawing Do", objects=[stream(INSIDE, FORM + " /PTEX.FileName (secret)")], xobjects="/Drawing 3 0 R"),
    ],
    ids=["page", "form", "unused", "metadata", "remark", "file name"],
)
def test_a_vector_crop_holds_nothing_from_outside(data):
    words, everything = excerpt_of(data)
    assert words == "inside"
    assert b"secret" not in everything and b"secret".hex() not in everything.decode("latin-1").lower()


@pytest.mark.parametrize(
    "data",
    [
        build(INSIDE + text(290, 260, "a line that runs out with a secret")),
        build(text(110, 220, "secret") + rectangle(100, 200, 300, 240, "1 1 1") + INSIDE),
        build(SCAN + INSIDE, **WITH_IMAGE),
    ],
    ids=["across the edge", "covered", "a part of an image"],
)
def test_a_crop_that_would_hold_more_than_it_shows_is_a_picture(data):
    words, everything = excerpt_of(data)
    assert not words and b"/Image" in everything and b"/Width 2 " not in everything and b"/Font" not in everything


def test_no_output_has_a_path_of_the_machine(example, tmp_path):
    (papers := tmp_path / "papers").mkdir()
    shutil.copy(example, papers)
    (papers / "broken.pdf").write_text("no PDF")
    inputs = [papers, papers / "missing.pdf"]
    paperparts.parse_many(inputs, tmp_path / "out", to=["json", "md", "html", "coco", "docling"], dpi=30)
    paperparts.build_dataset(tmp_path / "out", tmp_path / "out/set", paperparts.DatasetSettings(ocr=False, dpi=30))
    paperparts.save(paperparts.parse(papers / "paper.pdf"), tmp_path / "out/saved", to=["json"])
    assert [name for name, data in files_in(tmp_path / "out").items() if tmp_path.name.encode() in data] == []


@pytest.mark.parametrize(
    ("notice", "name"),
    [
        ("This article is distributed under the terms of the Creative Commons Attribution License.", "cc-by"),
        ("© 2020 The Authors. Open access under the CC BY-NC-ND 4.0 license.", "cc-by-nc-nd"),
        ("This work is licensed under a Creative Commons Attribution-ShareAlike 3.0 License.", "cc-by-sa"),
        ("This paper is under CC BY (http://creativecommons.org/licenses/by-nc/4.0/).", "cc-by-nc"),
        ("CC BY: This article is under the Creative Commons Attribution 4.0 License.", "cc-by"),
        ("In this work we release a dataset under CC BY 4.0.", "unknown"),
        ("Photo © A. Person, CC BY-SA 2.0.", "unknown"),
        ("Many sites use Creative Commons Attribution licences.", "unknown"),
    ],
)
def test_which_notices_license_the_paper(notice, name):
    assert licence_name(printed_licence([notice])) == name


def test_the_terminal_says_how_many_figures_may_be_redistributed(example, tmp_path):
    notice = ["This article is distributed under the terms of the Creative", "Commons Attribution 4.0 License."]
    with pikepdf.open(example) as pdf, pikepdf.open(io.BytesIO(build(rows(72, 700, *notice, size=8)))) as last:
        pdf.pages.extend(last.pages)
        pdf.save(tmp_path / "a.pdf")
    figures = sum(figure.kind == "figure" for figure in paperparts.parse(example).figures)
    shutil.copy(example, tmp_path / "b.pdf")
    for name, said in (("a", f"({figures} cc-by); 0 may not"), ("b", f"redistributed; {figures} may not")):
        paperparts.parse_many(tmp_path / f"{name}.pdf", tmp_path / name, to=["json"])
        assert said in run("dataset", tmp_path / name, "--out", tmp_path / "set", "--keep", "all", "--no-ocr").stdout
