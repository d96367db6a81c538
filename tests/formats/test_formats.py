import json
import os
import re
import shutil
import subprocess
from html import unescape
from itertools import pairwise

import cmarkgfm
import pytest
from docling_core.types.doc import DoclingDocument
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from msgspec.structs import replace
from papers import document_of
from pdfs import rule, text
from PIL import Image
from pycocotools.coco import COCO

import paperparts
from paperparts.core.document import Block, Cell, PageBox, Span
from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.formats.coco import read_labelled_papers
from paperparts.formats.docling import to_docling
from paperparts.formats.markdown import block_markdown
from paperparts.formats.markdown_inline import safe_latex
from paperparts.reading.pdf import Pdf

PLACE = PageBox(0, Box(0, 0, 1, 1))
DOCLING = "paper/document.docling.json"
HOSTILE = "<script>alert(1)</script> [a](b) ![c](d) &amp; *e* `f` $g$ | h"
pieces = st.sampled_from([*"ab1 .:()[]<>*_`\\&#$|~!-+=", "<b>", "&amp;", "1. ", "[2]", "word", "http://x.y"])
texts = st.lists(pieces, min_size=1, max_size=14).map(lambda parts: " ".join("".join(parts).split())).filter(bool)


def shown(markdown):
    tokens = [
        child
        for token in MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
        for child in token.children or [token]
    ]
    assert not [
        t
        for t in tokens
        if t.type in ("link_open", "image", "html_block", "hr") or (t.type == "html_inline" and "su" not in t.content)
    ]
    return "".join(token.content for token in tokens if token.type in ("text", "code_inline"))


@given(texts, st.sampled_from(["paragraph", "heading", "footnote"]), st.data())
def test_a_papers_text_stays_text_in_markdown(text, role, data):
    edges = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=4)))
    styles = st.sampled_from(["bold", "italic", "code", "superscript"])
    spans = [Span(start, end, data.draw(styles)) for start, end in pairwise(edges)]
    block = Block(id="b", role=role, level=1, text=text, spans=spans, regions=[PLACE])
    assert shown(block_markdown(block, None, {})) == text


@pytest.mark.parametrize("span", [1, 2])
def test_tables_are_pipes_or_html_and_their_text_stays_text(span):
    cells = [
        Cell(row=0, column=0, column_span=span, text=HOSTILE, page=0, box=PLACE.box),
        Cell(row=1, column=1, text="2", page=0, box=PLACE.box),
    ]
    html = (
        MarkdownIt()
        .enable("table")
        .render(block_markdown(Block(id="t", role="table", text="", cells=cells, regions=[PLACE]), None, {}))
    )
    assert "&lt;script&gt;" in html and "<script" not in html and "<a " not in html
    assert ('colspan="2"' in html, html.count("<tr>")) == (span == 2, 2)


def test_formulas_footnotes_and_code_in_markdown():
    spans = [Span(4, 7, "math", "a<b"), Span(7, 8, "note", target="n")]
    assert (
        block_markdown(
            Block(id="b", role="paragraph", text="Let a<b1.", spans=spans, regions=[PLACE]), None, {"n": "1"}
        )
        == "Let $a< b$ [^1]."
    )
    assert (
        block_markdown(Block(id="n", role="footnote", text="1Why.", number="1", regions=[PLACE]), None, {"n": "1"})
        == "[^1]: Why."
    )
    assert (
        block_markdown(Block(id="f", role="formula", text="?", image="f.png", regions=[PLACE]), None, {})
        == "![f](f.png)"
    )
    assert block_markdown(Block(id="c", role="listing", text="```", regions=[PLACE]), None, {}) == "````\n```\n````"


@pytest.fixture(scope="module")
def parsed(example, tmp_path_factory):
    out = tmp_path_factory.mktemp("parsed")
    (status,) = paperparts.parse_many(example, out, to="images,vectors,html,coco,docling", dpi=100)
    assert status.reason is None
    return out


def test_json_round_trips_and_a_newer_version_is_refused(example_document, tmp_path):
    paperparts.save(example_document, tmp_path, to=["json"])
    assert paperparts.load(tmp_path) == example_document
    paperparts.save(replace(example_document, format_version=99), tmp_path, to=["json"])
    with pytest.raises(InputError, match="upgrade"):
        paperparts.load(tmp_path)


def test_crops_have_the_chosen_resolution_and_no_cut_edge(parsed):
    for figure in paperparts.load(parsed / "paper").figures:
        image = Image.open(parsed / "paper" / figure.image).convert("L")
        assert sorted(image.size) == pytest.approx(
            sorted(side * 100 / 72 + 6 for side in (figure.box.width, figure.box.height)), abs=3
        )
        left, top, right, bottom = image.point(lambda value: 255 * (value < 200)).getbbox()
        # A caption may leave no room for a margin on its side.
        assert sorted((left, top, image.width - right, image.height - bottom))[1] > 0
        with Pdf(parsed / "paper" / figure.vector) as pdf:
            assert sorted(word for line in pdf.content(0).lines for word in line.text.split()) == sorted(
                word.text for word in figure.words
            )


def test_docling_loads_with_every_caption_tied(parsed, example_document):
    loaded = DoclingDocument.load_from_json(parsed / "paper/document.docling.json")
    assert loaded.validate_tree(loaded.body)
    assert {item.caption_text(loaded) for item in (*loaded.pictures, *loaded.tables)} == {
        each.caption.text for each in example_document.figures
    }
    assert example_document.title in loaded.export_to_markdown()


def test_coco_comes_back_from_an_annotation_tool(parsed, example, example_document):
    coco = COCO(parsed / "coco/predicted.json")
    assert all(annotation["segmentation"] == [] for annotation in coco.anns.values())
    # As CVAT exports it: other ids, its own folder, and none of our fields.
    kept = ("id", "width", "height")
    corrected = {
        "images": [
            {key: image[key] for key in kept} | {"file_name": f"images/{image['file_name']}"}
            for image in coco.imgs.values()
        ],
        "categories": [
            {"id": 50 - each["id"], "name": each["name"], "supercategory": ""} for each in coco.cats.values()
        ],
        "annotations": [
            each | {"category_id": 50 - each["category_id"], "attributes": {}} for each in coco.anns.values()
        ],
    }
    (parsed / "coco/corrected.json").write_text(json.dumps(corrected))
    truth, region = (
        read_labelled_papers(parsed / "coco/corrected.json").papers[example][0][0],
        example_document.pages[0].regions[0],
    )
    assert (truth.label, truth.box) == (region.label, pytest.approx(region.box, abs=0.1))
    settings = paperparts.LineSettings(data=(str(parsed / "coco/corrected.json"),), steps=2, width=8, layers=1)
    assert set(paperparts.parse(example, model=paperparts.train_lines(parsed / "run", settings)).labels) == set(
        paperparts.Label
    )


def test_the_html_page_is_self_contained_and_escapes_text(example_document, tmp_path):
    paperparts.save(replace(example_document, title=HOSTILE), tmp_path, to=["html"])
    html = (tmp_path / "document.html").read_text(encoding="utf-8")
    assert "<script" not in html + replace(example_document, title=HOSTILE)._repr_html_()
    assert set(re.findall(r'(?:src|href)="(data:|#|.)', html)) == {"data:", "#"}


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_class_filter_hides_boxes_in_a_browser(parsed, example_document, tmp_path):
    html = (parsed / "paper/document.html").read_text(encoding="utf-8")
    count = "[...document.querySelectorAll('.box')].filter(box => box.offsetWidth).length"
    click = "document.querySelector('#show-2').click()"
    probe = f"<script>const all = {count}; {click}; document.title = all + ' ' + {count}</script>"
    (tmp_path / "probe.html").write_text(re.sub("<meta http-equiv.*", "", html) + probe, encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking "
    flags += "disable-component-update disable-sync dump-dom"
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/profile",
        tmp_path / "probe.html",
    ]
    page = subprocess.run(
        command + ["--no-sandbox"] * (os.geteuid() == 0), capture_output=True, text=True, timeout=120
    ).stdout
    labels = [region.label for each in example_document.pages for region in each.regions]
    assert f"<title>{len(labels)} {len(labels) - labels.count('Text')}</title>" in page


@pytest.mark.parametrize("limit", [80, 1500])
def test_chunks_keep_every_word_within_sections_and_the_limit(example_document, limit):
    plain = replace(example_document, blocks=[replace(block, spans=[]) for block in example_document.blocks])
    found = paperparts.chunks(plain, max_characters=limit)
    tables = {name for chunk in found if chunk.blocks[0].startswith("table") for name in chunk.blocks}
    wanted = [block for block in plain.blocks if block.role not in ("heading", "furniture", "reference")]
    prose = " ".join(chunk.text for chunk in found if not tables & set(chunk.blocks))
    assert prose.split() == " ".join(block.text for block in wanted if block.id not in tables).split()
    assert {word for block in wanted for word in block.text.split()} <= {w for each in found for w in each.text.split()}
    assert all(len(chunk.text) <= limit and chunk.regions for chunk in found)
    assert any(len(chunk.sections) == 2 for chunk in found)


def test_each_chunk_of_a_table_has_its_header_its_caption_and_its_empty_cells():
    table = text(72, 120, "Plot") + text(150, 120, "Spring") + text(230, 120, "Autumn") + rule(72, 124, 270, 124)
    for row in range(12):
        table += text(72, 136 + 12 * row, f"Plot{row}") + text(230 if row % 2 else 150, 136 + 12 * row, "1.5")
    document = document_of([("Caption", text(72, 100, "Table 1: Water held.")), ("Table", table)])
    found = [chunk.text.split("\n") for chunk in paperparts.chunks(document, max_characters=100)]
    assert len(found) > 1
    assert {(lines[0], lines[-1]) for lines in found} == {("Plot\tSpring\tAutumn", "Table 1: Water held.")}
    rows = [f"Plot{row}\t\t1.5" if row % 2 else f"Plot{row}\t1.5\t" for row in range(12)]
    assert [row for lines in found for row in lines[1:-2]] == rows == document.blocks[0].text.split("\n")[1:]


def test_docling_has_markers_once_latex_pictures_and_the_characters_of_each_region(parsed, example_document):
    assert all(item.image.pil_image.width > 100 for item in DoclingDocument.load_from_json(parsed / DOCLING).pictures)
    places = [PLACE, PageBox(1, PLACE.box)]
    blocks = [
        Block(id="a", role="list_item", level=1, text="• one", regions=[PLACE]),
        Block(id="b", role="list_item", level=2, text="2. two", regions=[PLACE]),
        Block(
            id="c", role="paragraph", text="Let xi be so", spans=[Span(4, 6, "math", "x_i")], regions=places, breaks=[7]
        ),
    ]
    loaded = DoclingDocument.model_validate_json(to_docling(replace(example_document, blocks=blocks), {}, 72))
    assert [(item.marker, item.text, item.enumerated) for item in loaded.texts[:2]] == [
        ("•", "one", False),
        ("2.", "two", True),
    ]
    assert [loaded.texts[2].text[slice(*each.charspan)] for each in loaded.texts[2].prov] == ["Let $x_i$ ", "be so"]


FORMULAS = [
    r"x\in\{0,1\}",
    r"\mathbf{x}_i",
    r"\mathbf{y}_{j}",
    r"a_{1}^{*}+b^{*}",
    r"\|v\|_2<|u|",
    r"[0,1](t)_k",
    r"f\,(x)",
    r"50\%",
]


def github_formulas(markdown):
    """GitHub reads the Markdown with cmark-gfm, and then takes the formulas from the text that is left."""
    shown = cmarkgfm.github_flavored_markdown_to_html(markdown)
    found = re.findall(r"(?s)\$\$(.*?)\$\$|\$(?:<code>)?(.*?)(?:</code>)?\$", shown)
    assert not re.search("<(?!/?(p|code)>)", shown)
    return [unescape(display or inline).strip() for display, inline in found]


@given(st.lists(st.sampled_from(FORMULAS), min_size=1, max_size=4))
def test_markdown_readers_keep_inline_formulas(formulas):
    spans = [Span(6 * place, 6 * place + 1, "math", latex) for place, latex in enumerate(formulas)]
    block = Block(id="b", role="paragraph", text="x and " * len(formulas), spans=spans, regions=[PLACE])
    markdown = block_markdown(block, None, {})
    assert github_formulas(markdown) == list(map(safe_latex, formulas))
    tokens = MarkdownIt().use(dollarmath_plugin).parseInline(markdown)[0].children
    assert [each.content.strip("`") for each in tokens if each.type == "math_inline"] == list(map(safe_latex, formulas))


def test_markdown_readers_keep_the_rows_of_a_display():
    latex = "\\begin{gathered}\n\\{a\\}_1 \\\\\n- \\{b\\}_2\n\\end{gathered}"
    block = Block(id="f", role="formula", text="ab", spans=[Span(0, 2, "math", latex)], regions=[PLACE])
    (kept,) = github_formulas(block_markdown(block, None, {}))
    assert kept.split() == r"\begin{gathered} \lbrace a\rbrace _ 1 \cr {}- \lbrace b\rbrace _ 2 \end{gathered}".split()


def test_a_notebook_shows_the_title_and_the_captions(example_document):
    assert example_document.title in example_document._repr_html_()
    assert example_document.figures[0].caption.text[:20] in example_document._repr_html_()
