import json

import pytest
from commands import run
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from paperparts.core.document import Block, Caption, Cell, Document, Figure, Source, Span
from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.core.record import Metadata, Name, Reference
from paperparts.formats.jats.files import parse_article
from paperparts.parsing.evaluation.content.evaluate import MEASURES, evaluate_content, score_content
from paperparts.parsing.evaluation.content.floats import GridCell, adjacency_relations

BOX = Box(0, 0, 1, 1)
NAMES = ["Abel", "Borel", "Cantor", "Dirac"]


def prose(stem, count=35):
    return " ".join(stem + chr(97 + number % 26) * (1 + number // 26) for number in range(count))


ARTICLE = f"""<article><front><article-meta>
<article-id pub-id-type="doi">10.1234/ICE.7</article-id>
<title-group><article-title>On <italic>ice</italic><xref>*</xref></article-title></title-group>
<contrib-group><contrib><name><surname>Núñez</surname></name></contrib></contrib-group>
<contrib-group content-type="editor"><contrib><name><surname>Other</surname></name></contrib></contrib-group>
<aff><label>1</label>Polar Institute, Tromsø</aff>
<pub-date><year>2020</year></pub-date><pub-date><year>2021</year></pub-date>
<abstract><p>{prose("sum")}</p></abstract><kwd-group><kwd>ice</kwd><kwd>firn</kwd></kwd-group>
</article-meta></front><body>
<sec><title>Methods</title><p>{prose("one")} α = −1 ± 2 ⩽ 3<fn><p>{prose("note")}</p></fn></p>
  <sec><title>Drills</title><p>{prose("two")} [<xref rid="r0">1</xref>–<xref rid="r2">3</xref>]</p></sec>
  <p>{prose("three")} <xref rid="r0 r1 r3">[1, 2, 4]</xref></p></sec>
<sec><title>Funding</title><p>{prose("money")}</p></sec>
<table-wrap><label>Table 1</label><caption>{prose("depth", 8)}</caption><table>
  <tr><td colspan="2">Depth</td></tr><tr><td>1.5</td><td>2</td></tr></table></table-wrap>
</body><back><ref-list>{
    "".join(
        f'<ref id="r{number}"><element-citation><surname>{name}</surname><article-title>{prose(name, 4)}'
        f"</article-title><source>Cold</source><year>199{number}a</year><fpage>77</fpage></element-citation></ref>"
        for number, name in enumerate(NAMES)
    )
}</ref-list></back></article>"""


def block(name, role, text, **more):
    return Block(id=name, role=role, text=text, regions=[], **more)


def citing(*numbers):
    return [Span(0, 1, "citation", targets=[f"ref-{number}" for number in numbers])]


def cell(row, column, text, width=1):
    return Cell(row=row, column=column, column_span=width, text=text, page=0, box=BOX)


RIGHT = Document(
    source=Source("", "", ""),
    title="On Ice",
    authors=["A. Nunez"],
    abstract=prose("sum"),
    metadata=Metadata(doi="10.1234/ice.7", year=2021, keywords=["Ice", "firn"], affiliations=["Polar Institute"]),
    labels=[],
    page_count=1,
    pages=[],
    blocks=[
        block("head", "furniture", "doi:10.1234/ice.7 Keywords: ice, firn"),
        block("methods", "heading", "2. Methods", level=1),
        block("one", "paragraph", prose("one") + " α = -1 ± 2 ≤ 3"),
        block("drills", "heading", "2.1 Drills", level=2),
        block("two", "paragraph", prose("two"), spans=citing(0, 1, 2)),
        block("three", "paragraph", prose("three"), spans=citing(0, 1, 3)),
        block("table", "table", "", cells=[cell(0, 0, "Depth", 2), cell(1, 0, "1.5"), cell(1, 1, "2")]),
        *(block(f"ref-{n}", "reference", f"{name}. {prose(name, 4)}. Cold 199{n}") for n, name in enumerate(NAMES)),
    ],
    figures=[
        Figure(
            id="table",
            kind="table",
            number="1",
            page=0,
            box=BOX,
            caption=Caption("Table 1: " + prose("depth", 8), 0, BOX),
        )
    ],
    references=[
        Reference(id=f"ref-{n}", authors=[Name(family=name)], title=prose(name, 4), venue="Cold", year=1990 + n)
        for n, name in enumerate(NAMES)
    ],
    warnings=[],
)


def shortfalls(document):
    scores = score_content(parse_article("ice", ARTICLE.encode()), document)
    return {measure: round(score.value, 3) for measure, score in scores.items() if score.value < 1}


def with_block(name, **changes):
    return replace(RIGHT, blocks=[replace(each, **changes) if each.id == name else each for each in RIGHT.blocks])


def test_a_right_document_has_every_measure_in_full():
    scores = score_content(parse_article("ice", ARTICLE.encode()), RIGHT)
    assert {measure: score.value for measure, score in scores.items()} == dict.fromkeys(MEASURES, 1.0)


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (replace(RIGHT, title="On"), {"title": 0}),
        (replace(RIGHT, authors=["A. Nunez", "B. Other"]), {"authors": 0}),
        (replace(RIGHT, abstract=prose("sum", 28)), {"abstract": 0}),
        (
            replace(RIGHT, metadata=Metadata(keywords=["ice"])),
            {"doi": 0, "year": 0, "keywords": 0.667, "affiliations": 0},
        ),
        (with_block("one", text=prose("one", 28)), {"paragraphs": 0.667}),
        (with_block("one", text=prose("one") + " a = 1 ± 2 ≤ 3"), {"symbols": 0.6}),
        (replace(RIGHT, blocks=[RIGHT.blocks[5], *RIGHT.blocks[:5], *RIGHT.blocks[6:]]), {"order": 0}),
        (with_block("drills", level=1), {"headings": 0.5}),
        (with_block("two", spans=citing(0, 1, 3)), {"citation links": 0.8}),
        (
            with_block("table", cells=[cell(0, 0, "Depth"), cell(1, 0, "1.5"), cell(1, 1, "2")]),
            {"table cells": 0.8, "tables right": 0},
        ),
        (replace(RIGHT, figures=[]), {"captions": 0}),
        (with_block("ref-2", role="footnote"), {"reference entries": 0.857, "citation links": 0.8}),
        (replace(RIGHT, references=RIGHT.references[1:]), {"reference fields": 0.75}),
    ],
)  # fmt: skip
def test_each_fault_costs_in_its_own_measure(document, expected):
    assert shortfalls(document) == expected


def test_what_is_not_printed_is_not_asked_for():
    assert shortfalls(replace(with_block("head", text=""), metadata=Metadata(year=2020))) == {"affiliations": 0}


@given(st.integers(1, 6), st.integers(1, 6))
def test_empty_rows_and_columns_change_no_relation(height, width):
    def grid(step):
        return [GridCell(step * r, step * c, 1, 1, f"{r}.{c}") for r in range(height) for c in range(width)]

    assert adjacency_relations(grid(1)) == adjacency_relations(grid(3))
    assert adjacency_relations(grid(1)).total() == 2 * height * width - height - width


def test_the_command_scores_a_folder_and_counts_a_broken_paper_as_missed(example, example_document, tmp_path):
    title = f"<title-group><article-title>{example_document.title}</article-title></title-group>"
    for name, pdf in (("good one", example.read_bytes()), ("broken", b"%PDF")):
        (tmp_path / f"{name}.PDF").write_bytes(pdf)
        (tmp_path / f"{name}.XML").write_text(f"<article><front><article-meta>{title}</article-meta></front></article>")
    result = run("evaluate", "content", tmp_path, "--misses", "title", "--out", tmp_path / "out.json", "--workers", 1)
    assert result.returncode == 1 and "counted as missed: broken" in result.stderr
    assert "0.500" in result.stdout and "0.00 'broken'" in result.stdout
    papers = json.loads((tmp_path / "out.json").read_text())["measures"]["title"]["papers"]
    assert {name: each["value"] for name, each in papers.items()} == {"broken": 0, "good one": 1}


def test_a_folder_without_articles_is_refused(tmp_path):
    with pytest.raises(InputError, match="no article in"):
        evaluate_content(tmp_path)
