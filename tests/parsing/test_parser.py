import io
import logging
import pickle
import subprocess

import pytest
from commands import PAPERPARTS, run, statuses
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pdfs import build, text
from PIL import Image

import paperparts
from paperparts import InputError, Parser, Reference
from paperparts.core.options import page_ranges
from paperparts.core.page import Bookmark, Destination, Detection
from paperparts.reading.inputs import read_paper
from paperparts.reading.pdf import Pdf


class Trickle(io.RawIOBase):
    def __init__(self, data):
        self._file = io.BytesIO(data)

    def read(self, size=-1):
        return self._file.read(999)


@pytest.mark.parametrize("kind", [bytes, bytearray, io.BytesIO, Trickle])
def test_a_paper_in_memory_is_parsed_as_its_file_is(kind, example, example_document):
    document = paperparts.parse(kind(example.read_bytes()))
    assert replace(document, source=example_document.source) == example_document
    assert document.source.sha256 == example_document.source.sha256


def test_pictures_are_cut_from_a_paper_in_memory_which_is_not_stored(example, tmp_path):
    with example.open("rb") as file:
        document = paperparts.parse(file)
    saved = paperparts.save(document, tmp_path)
    assert saved.source.name == "paper.pdf" and (tmp_path / saved.figures[0].image).stat().st_size
    assert paperparts.load(tmp_path) == saved and b"%PDF" not in (tmp_path / "document.json").read_bytes()
    with pytest.raises(InputError, match="no longer where it was"):
        paperparts.save(pickle.loads(pickle.dumps(document)), tmp_path)


@pytest.mark.parametrize(
    ("source", "cause"), [(b"", "empty"), (b"text", "not a PDF"), (io.StringIO("x"), "rb"), (3, "cannot parse a")]
)
def test_what_is_no_paper_is_refused_with_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        paperparts.parse(source)


def test_an_image_in_memory_is_known_by_its_first_bytes():
    Image.new("RGB", (60, 80), "white").save(file := io.BytesIO(), "PNG")
    with pytest.raises(paperparts.NoTextError):
        paperparts.parse(file.getvalue(), ocr="never")


def test_chosen_pages_keep_their_numbers(example, example_document, tmp_path):
    document = paperparts.parse(example, pages=[3, 1, 1])
    assert [page.number for page in document.pages] == [1, 3] and document.page_count == len(example_document.pages)
    assert {place.page for block in document.blocks for place in block.regions} == {1, 3}
    assert all(len({place.page for place in block.regions}) == 1 for block in document.blocks)
    assert (document.title, document.warnings) == (None, [])
    whole = paperparts.save(example_document, tmp_path / "whole")
    part = paperparts.save(document, tmp_path / "part", to="images,html,vectors,docling")
    name = whole.figures[0].image
    assert part.figures[0].image == name
    assert (tmp_path / "part" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


@pytest.mark.parametrize("pages", [[], [5], [-1], [0.5], "1-2", 1, range(10**12)])
def test_a_page_that_is_not_there_is_refused(example, pages):
    with pytest.raises(InputError, match="page"):
        paperparts.parse(example, pages=pages)


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(0, 5)), min_size=1))
def test_ranges_count_from_one(ranges):
    written = ", ".join(f"{first}-{first + more}" if more else str(first) for first, more in ranges)
    assert page_ranges(written) == sorted({first - 1 + step for first, more in ranges for step in range(more + 1)})


@pytest.mark.parametrize("written", ["", "0", "3-2", "a", "1,,2", "-3"])
def test_a_bad_range_is_refused(written):
    with pytest.raises(InputError, match="1-2,7"):
        page_ranges(written)


def test_a_rerun_with_other_pages_parses_again(example, tmp_path):
    (status,) = paperparts.parse_many(example, tmp_path, to="coco", pages=range(3, 99))
    assert status.pages == 2 and len(list((tmp_path / "coco/images").iterdir())) == 2
    assert b'"page":3' in (tmp_path / "coco/predicted.json").read_bytes().replace(b" ", b"")
    assert paperparts.parse_many(example, tmp_path, to="json")[0].pages == 5
    assert "none of the chosen pages" in paperparts.parse_many(example, tmp_path, pages=[7])[0].reason


def piped(data, *arguments, cwd):
    return subprocess.run([*PAPERPARTS, "parse", "-", *arguments], input=data, capture_output=True, cwd=cwd)


def test_a_pipe_gives_markdown_and_writes_no_file(example, example_document, tmp_path):
    result = piped(example.read_bytes(), "--out", "-", cwd=tmp_path)
    assert result.stdout.decode() == paperparts.to_markdown(example_document) and not list(tmp_path.iterdir())
    result = piped(b"<html>", "--out", "-", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, b"") and b"HTML page" in result.stderr
    assert "one format" in run("parse", example, "--out", "-", "--to", "md,json").stderr


def test_each_piped_paper_keeps_its_own_folder(tmp_path):
    for word in ("First", "Second"):
        assert piped(build(text(72, 300, f"{word} paper of two.")), "--out", "out", cwd=tmp_path).returncode == 0
    texts = [paperparts.load(tmp_path / "out" / each["folder"]).blocks[0].text for each in statuses(tmp_path / "out")]
    assert sorted(texts) == ["First paper of two.", "Second paper of two."]


def test_debug_draws_each_stage_and_keeps_a_log(example, example_document, tmp_path):
    page = example_document.tables[0].regions[0].page + 1
    assert run("parse", example, "--out", tmp_path, "--debug", "--pages", page, "--to", "csv").returncode == 0
    pictures = sorted((tmp_path / "paper/debug").glob(f"page-{page}-*.png"))
    assert [path.stem.split("-")[3] for path in pictures] == ["lines", "graphics", "classes", "order", "cells"]
    assert len({path.read_bytes() for path in pictures}) == 5
    assert "regions" in (tmp_path / "paper/debug/log.txt").read_text()
    assert (tmp_path / "paper/tables/table-1.csv").is_file()


def test_a_parser_takes_models_of_ones_own(caplog):
    class AllReferences:
        labels, sha256 = ["Citation"], ""

        def find(self, paper, pages):
            return [[Detection("Citation", line.box, 1, [line]) for line in page.lines] for page in pages]

    class Shouting:
        def read(self, entries):
            return [Reference(id=entry.id, title=entry.text.upper()) for entry in entries]

    with caplog.at_level(logging.INFO, "paperparts"):
        document = Parser(model=AllReferences(), references=Shouting()).parse(build(text(72, 300, "Roe 2020")))
    assert [each.title for each in document.references] == ["ROE 2020"] and "1 blocks" in caplog.text


def test_links_bookmarks_and_the_files_own_metadata_are_read():
    objects = [
        "<< /Subtype /Link /Rect [72 680 100 692] /Dest [8 0 R /XYZ 50 700 null] >>",
        "<< /Type /Outlines /First 5 0 R /Last 5 0 R >>",
        "<< /Title (Methods) /Parent 4 0 R /Dest [8 0 R /Fit] >>",
        "<< /Title (Its title) >>",
        "(<x:xmpmeta>facts</x:xmpmeta>)",
    ]
    options = {"catalog": "/Outlines 4 0 R", "trailer": "/Info 6 0 R", "page_entries": "/Annots [3 0 R]"}
    with Pdf(build(text(72, 110, "See this"), objects=objects, **options)) as pdf:
        content = read_paper(pdf, None, "never", print)
    (link,) = content.pages[0].links
    assert (link.box, link.destination) == ((72, 100, 100, 112), Destination(0, 50, 92))
    assert content.bookmarks == [Bookmark("Methods", 1, 0)] and content.information == {"Title": "Its title"}
    assert content.xmp == ["<x:xmpmeta>facts</x:xmpmeta>"]


def test_every_public_name_loads():
    assert {"Block", "Figure", "Cell", "Chunk", "Status", "LockedError", "Parser"} <= set(paperparts.__all__)
    assert all(getattr(paperparts, name).__name__ == name for name in paperparts.__all__)
