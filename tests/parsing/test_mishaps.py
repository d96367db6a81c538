"""Inputs and surroundings that are rare, and that once cost a result, much memory or a process."""

import json
import os
import subprocess
import sys

import pytest
from commands import PAPERPARTS, statuses
from msgspec.structs import replace
from pdfs import build, rectangle, rule, small_paper, text
from PIL import Image

import paperparts
from paperparts.core.document import PageBox
from paperparts.core.errors import SetupError
from paperparts.core.geometry import Box
from paperparts.figure_datasets.duplicates import Fingerprint
from paperparts.figure_datasets.storage.rows import FigureWord
from paperparts.formats.coco import read_labelled_images
from paperparts.reading import ocr
from paperparts.reading.pdf import Pdf


@pytest.mark.parametrize("source", ["pdf", "ocr"])
def test_diagrams_that_differ_in_one_number_are_no_duplicates(source):
    def fingerprint(number, dpi=100):
        labels = ["Input", "Encoder", "with", number, "layers", "and", "a", "linear", "head", "Output"]
        with Pdf(build(rectangle(80, 80, 400, 200) + rule(80, 260, 400, 260) + text(90, 240, " ".join(labels)))) as pdf:
            return Fingerprint.of(pdf.render(0, dpi), [FigureWord(word, (0, 0, 1, 1), source, 1.0) for word in labels])

    assert fingerprint("12").matches(fingerprint("12")) and not fingerprint("12").matches(fingerprint("24"))


def test_a_class_named_ignore_in_any_case_is_not_scored(tmp_path):
    image = {"id": 1, "file_name": "a.png", "width": 9, "height": 9}
    box = {"id": 1, "image_id": 1, "category_id": 1, "bbox": [0, 0, 5, 5], "area": 25, "iscrowd": 0}
    coco = {"images": [image], "annotations": [box], "categories": [{"id": 1, "name": "ignore"}]}
    (tmp_path / "a.json").write_text(json.dumps(coco))
    assert [truth.label for truth in read_labelled_images(tmp_path / "a.json")[1][0][1]] == ["Ignore"]


def test_ocr_models_are_taken_by_name(tmp_path, monkeypatch):
    wanted = ocr.model_path("rec").name
    monkeypatch.setattr(type(ocr.distribution("rapidocr")), "locate_file", lambda *_: tmp_path)
    (tmp_path / "AA_rec_other.onnx").touch()
    with pytest.raises(SetupError, match=wanted):
        ocr.model_path("rec")
    (tmp_path / wanted).touch()
    assert ocr.model_path("rec") == tmp_path / wanted


def test_a_table_over_many_pages_becomes_pictures_of_a_few_pages(example_document, tmp_path):
    box, table = Box(50, 50, 550, 550), next(each for each in example_document.figures if each.kind == "table")
    long = replace(table, page=0, box=box, continued=[PageBox(number % 5, box) for number in range(1, 30)])
    (saved,) = paperparts.save(replace(example_document, figures=[long]), tmp_path, to=["images"], dpi=72).figures
    heights = [Image.open(tmp_path / name).height for name in (saved.image, *saved.more_images)]
    assert max(heights) < 3100 and sum(heights) == pytest.approx(30 * 504, rel=0.02)


def test_long_names_with_one_stem_get_their_own_tokens(tmp_path):
    for suffix, colour in ((".png", "red"), (".jpg", "blue")):
        Image.new("RGB", (32, 32), colour).save(tmp_path / ("x" * 251 + suffix))
    result = paperparts.encode_many(tmp_path, tmp_path / "tokens", model="compact")
    assert not result.failed and len(set(result.written.values())) == 2


def test_names_in_an_ascii_locale(example, tmp_path):
    small_paper(tmp_path / "in/Müller é.pdf")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in (["parse", "in", "--out", "out", "--to", "json,md,coco"], ["dataset", "out", "--out", "set"]):
        subprocess.run([*PAPERPARTS, *command], cwd=tmp_path, env=ascii_only, check=True)
    assert [line["folder"] for line in statuses(tmp_path / "out")] == ["Müller é"]
    assert paperparts.load(tmp_path / "out/Müller é").source.name == "Müller é.pdf"


FORKING = """
import os, signal, sys, threading, paperparts
from PIL import Image
def encode(): paperparts.load_tokenizer("compact").encode(Image.new("RGB", (256, 256), "red"))
def parse(): paperparts.parse(sys.argv[1])
def again_and_again():
    while not stop.is_set(): parse()
stop = threading.Event()
encode(), parse()
(thread := threading.Thread(target=again_and_again)).start()
codes = []
for _ in range(3):
    if not (child := os.fork()):
        signal.alarm(60)
        parse(), encode()
        os._exit(0)
    codes.append(os.waitpid(child, 0)[1])
stop.set()
sys.exit(any(codes))
"""


def test_a_child_that_is_forked_after_encoding_and_during_a_parse_works(example):
    subprocess.run([sys.executable, "-c", FORKING, example], check=True)
