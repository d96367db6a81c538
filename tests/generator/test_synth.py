import json
import re
from collections import Counter

import numpy as np
import pypdfium2
import pytest
from pdfs import build, rectangle, text
from PIL import Image
from pycocotools.coco import COCO

import paperparts
from paperparts import Label, SynthSettings, synthesize
from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.formats.coco import read_labelled_papers
from paperparts.generator.generate import generate_paper, source_of, template_of
from paperparts.generator.labels import FlawError, read_drawn, read_labels
from paperparts.generator.latex import compile_pdf
from paperparts.generator.material import Material, find_cutouts
from paperparts.generator.typeset import TEMPLATES
from paperparts.reading.pdf import Pdf


@pytest.fixture(scope="module")
def formats(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("template", TEMPLATES)
def test_every_template_passes_its_checks_at_once(template, formats):
    paper = generate_paper(SynthSettings(seed=5, templates=(template,)), 0, formats, Material())
    assert paper.flaws == []
    assert pypdfium2.PdfDocument(paper.pdf).get_metadata_value("Subject").startswith("Synthetic paper")
    assert {"Title", "Author", "Text", "Figure", "Table", "Caption", "Citation"} <= {box.label for box in paper.labels}


def test_there_are_fifteen_real_classes():
    assert len(set(TEMPLATES) - {"house"}) >= 15


def test_the_coco_files_load_and_split_four_to_one(synthetic):
    train, test = COCO(synthetic / "train.json"), COCO(synthetic / "test.json")
    assert [category["name"] for category in train.cats.values()] == [*Label, "Ignore"]
    contents = [{image["content"] for image in each.imgs.values()} for each in (train, test)]
    assert (len(contents[0]), len(contents[1]), contents[0] & contents[1]) == (8, 2, set())
    for annotation in train.anns.values():
        if train.cats[annotation["category_id"]]["name"] == "Caption":
            assert train.cats[train.anns[annotation["caption_of"]]["category_id"]]["name"] in ("Figure", "Table")


def test_images_masks_and_boxes_agree(synthetic):
    coco = COCO(synthetic / "test.json")
    for entry in coco.imgs.values():
        image, mask = (Image.open(synthetic / entry[key]) for key in ("file_name", "mask"))
        assert image.size == mask.size == (entry["width"], entry["height"])
        for annotation in coco.imgToAnns[entry["id"]]:
            x, y, width, height = annotation["bbox"]
            assert mask.getpixel((int(x + width / 2), int(y + height / 2))) == (
                255 if annotation["iscrowd"] else annotation["category_id"]
            )
            assert np.asarray(image.convert("L").crop((x, y, x + width, y + height))).min() < 200


def test_boxes_hug_the_ink(synthetic):
    errors = []
    for path, pages in read_labelled_papers(synthetic / "test.json").papers.items():
        with Pdf(path) as pdf:
            for page, truths in pages.items():
                errors += [np.subtract(pdf.ink_box(page, truth.box.grown(0.5), 200), truth.box) for truth in truths]
    assert (np.abs(errors) < 1.5).mean() > 0.99


def test_pdfs_say_they_are_synthetic_and_keep_no_labels(synthetic):
    path = synthetic / "pdfs" / "000000.pdf"
    assert b"Synthetic paper" in path.read_bytes()
    with Pdf(path) as pdf:
        assert {each.tag for page in range(pdf.page_count) for each in pdf.marked_objects(page)} == {""}


def test_workers_and_interruptions_do_not_change_the_data(tmp_path):
    settings = SynthSettings(seed=3, dpi=40)
    synthesize(tmp_path / "whole", 5, settings, workers=2)
    synthesize(tmp_path / "resumed", 3, settings, workers=1)
    (tmp_path / "resumed/records/000001.json").unlink()
    (tmp_path / "resumed/pdfs/000001.pdf").write_bytes(b"half")
    kept = (tmp_path / "resumed/pdfs/000000.pdf").stat().st_mtime_ns
    synthesize(tmp_path / "resumed", 5, settings, workers=1)
    assert files_of(tmp_path / "resumed") == files_of(tmp_path / "whole")
    assert (tmp_path / "resumed/pdfs/000000.pdf").stat().st_mtime_ns == kept


def test_other_settings_and_other_files_are_left_alone(synthetic, tmp_path):
    with pytest.raises(InputError, match="other settings"):
        synthesize(synthetic, 10, SynthSettings(seed=1))
    (tmp_path / "train.json").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        synthesize(tmp_path, 1)


def test_variants_set_one_content_in_different_templates(formats):
    settings = SynthSettings(variants=2, templates=("article", "llncs"))
    papers = [generate_paper(settings, number, formats, Material()) for number in range(3)]
    titles = [paper.labels[0].text.lower() for paper in papers]
    assert titles[0] == titles[1] != titles[2]
    assert {template_of(settings, 0), template_of(settings, 1)} == {"article", "llncs"}


def test_classes_can_be_chosen_and_merged(tmp_path):
    synthesize(tmp_path, 1, SynthSettings(classes=("Body=Text+Citation", "Figure"), dpi=40))
    coco = json.loads((tmp_path / "train.json").read_text())
    labels = Counter(each["label"] for each in json.loads((tmp_path / "records/000000.json").read_text())["labels"])
    found = Counter(annotation["category_id"] for annotation in coco["annotations"])
    assert [category["name"] for category in coco["categories"]] == ["Body", "Figure", "Ignore"]
    assert (found[1], found[2]) == (labels["Text"] + labels["Citation"], labels["Figure"])
    with pytest.raises(InputError, match="Txet"):
        SynthSettings(classes=("Txet",))


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        (r"\maketitle", r"\maketitle\pplabel{0}see ??\par", "unresolved"),
        (
            r"\end{abstract}",
            " and a great many words that its source has never had, not even as mathematics" * 3 + r"\end{abstract}",
            "differs",
        ),
        (r"\maketitle", r"\maketitle\vskip-70pt", "overlaps"),
    ],
)
def test_the_checks_catch_a_flawed_paper(old, new, flaw, formats):
    source = source_of(SynthSettings(templates=("artikel3",)), 0, 0, Material())
    with (
        Pdf(compile_pdf(source.preamble, source.document.replace(old, new), source.files, formats)) as pdf,
        pytest.raises(FlawError, match=flaw),
    ):
        read_labels(pdf, read_drawn(pdf, source.tagged))


USER_TEMPLATE = r"""<% extends "parts/base.tex" %>
<% block class %>\documentclass{ourjournal}<% endblock %>
<% block front %><< front.standard() >><% if chance(0.5) %>\pplabel{0}??<% endif %><% endblock %>
"""


def test_a_users_template_brings_its_class_and_its_failures_are_counted(tmp_path):
    (tmp_path / "ours.tex").write_text(USER_TEMPLATE.replace("\n", "\r\n"), encoding="utf-8-sig")
    settings = SynthSettings(templates=(str(tmp_path / "ours.tex"),), images=False)
    with pytest.raises(InputError, match=r"TeX has no ourjournal\.cls.*apt-get install"):
        synthesize(tmp_path / "out", 1, settings)
    (tmp_path / "ourjournal.cls").write_text(r"\LoadClass{article}")
    summary = synthesize(tmp_path / "out", 6, settings)
    assert 0 < summary.regenerated < 6
    assert summary.flaws["a reference is unresolved"] >= summary.regenerated


def test_formulas_that_do_not_compile_are_skipped_and_counted(tmp_path):
    good = [rf"Q_{{{number}}} = {{\cal Z}} \label{{eq}} % note" for number in range(12)]
    bad = [r"\undefinedcommand x", r"\frac{1}{2", r"\left( x", r"\input{paper}", "caf\xe9"]
    (tmp_path / "formulas.lst").write_bytes("\r\n".join(good + bad + [""]).encode("latin-1"))
    settings = SynthSettings(formulas=str(tmp_path / "formulas.lst"), grammars=("physics",), images=False)
    assert synthesize(tmp_path / "out", 2, settings).skipped_formulas == len(bad)
    formulas = [each["text"] for each in COCO(tmp_path / "out/train.json").anns.values() if each["category_id"] == 8]
    assert formulas and all(re.match(r"Q ?\d+ ?= ?𝒵", formula) for formula in formulas)


def test_parsed_figures_are_set_as_vectors_without_the_rest_of_their_page(example, example_document, tmp_path):
    paperparts.save(example_document, tmp_path / "parsed/paper")
    cutouts = find_cutouts(tmp_path / "parsed")
    assert len(cutouts) == len(example_document.figures)
    shares = [Material(cutouts).share_of(split).cutouts for split in ("train", "test")]
    assert sorted(map(len, shares)) == [0, len(cutouts)]

    paper = generate_paper(SynthSettings(), 0, tmp_path, Material(cutouts))
    tables = {"".join(sorted("".join(word.text for word in figure.words))) for figure in example_document.figures}
    captioned = {box.caption_of for box in paper.labels}
    found = [box.text.replace(" ", "") for box in paper.labels if box.label == "Table" and box.part in captioned]
    assert found and {"".join(sorted(text)) for text in found} <= tables


def test_an_excerpt_holds_its_box_and_nothing_else():
    with Pdf(build(text(72, 100, "body text") + rectangle(100, 200, 200, 260) + text(110, 280, "label"))) as pdf:
        data = pdf.excerpt((0, Box(100, 200, 200, 290), 0))
    with Pdf(data) as cut:
        assert (cut.size(0), cut.content(0).graphics[0].box) == ((100, 90), (0, 0, 100, 60))
    with Pdf(re.sub(rb"Box ?\[ ?100 502 200 592 ?\]", b"Box [ 0   0   612 792 ]", data)) as whole:
        assert (whole.size(0), [line.text for line in whole.content(0).lines]) == ((612, 792), ["label"])
