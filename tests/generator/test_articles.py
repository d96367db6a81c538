import json
import tarfile
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paperparts
from paperparts import SynthSettings, synthesize
from paperparts.core.errors import InputError
from paperparts.formats.jats.article import metadata_of
from paperparts.formats.jats.files import parse_article
from paperparts.generator.compose import Composer
from paperparts.generator.content import Float, Tabular, TabularCell
from paperparts.generator.escape import is_printable, printable
from paperparts.generator.generate import content_of
from paperparts.generator.material import ArticleFile, Material
from paperparts.generator.text import Cite, Text

ARTICLE = Path(__file__).with_name("article.xml")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("articles")
    with tarfile.open(folder / "my articles.tar.gz", "w:gz") as archive:
        archive.add(ARTICLE, "Pond Study.XML")
    chosen = SynthSettings(articles=str(folder / "my articles.tar.gz"), templates=("article", "house"), variants=2)
    synthesize(folder / "out", 2, replace(chosen, images=False), workers=1)
    return folder / "out"


@pytest.fixture(scope="module", params=[0, 1])
def truth(out, request):
    return paperparts.load(out / f"truth/00000{request.param}.json")


def blocks(truth, role):
    return [block for block in truth.blocks if block.role == role]


def spans(truth, style):
    return [(block, span) for block in truth.blocks for span in block.spans if span.style == style]


def test_the_front_matter_is_read():
    facts = metadata_of(parse_article("pond", ARTICLE.read_bytes()))
    assert facts.affiliations == [
        "Pond Institute, Northfield, Nowhere",
        "Department of Weeds, Lake College, Southfield, Nowhere",
    ]
    assert [(person.family, person.affiliations) for person in facts.people] == [
        ("Firstname", [1]),
        ("Secondname", [0, 1]),
    ]
    assert (facts.year, facts.volume, facts.pages, facts.keywords) == (2021, "12", "5-9", ["duckweed", "shade"])


def test_the_truth_has_the_front_matter(truth):
    assert truth.title.lower() == "growth of lemna minor at 50% light: a pond study"
    assert truth.authors == ["Zoë A. Firstname", "Łukasz Secondname"]
    assert "It fixed CO₂ at 10³ sites." in truth.abstract
    assert "Pond Institute" in " ".join(block.text for block in blocks(truth, "affiliation"))
    assert "Pond Institute" not in " ".join(block.text for block in blocks(truth, "authors"))


def test_headings_and_items_have_their_levels(truth):
    levels = {block.text.lower().rstrip(".:").split()[-1]: block.level for block in blocks(truth, "heading")}
    assert [levels[word] for word in ("model", "assumptions", "findings", "ponds")] == [2, 3, 1, 2]
    assert [block.level for block in blocks(truth, "list_item") if "ven" in block.text] == [1, 2]


def test_an_articles_text_and_formulas_never_run_as_commands(truth):
    assert r"The log says \input{paper} \end{document} $x$ #1 a_b ^^5c % and more." in [
        block.text for block in truth.blocks
    ]
    assert [span.latex for _, span in spans(truth, "math")] == ["r^{2}", r"n = \frac{a}{b}"]
    assert [block.number for block in blocks(truth, "formula")] == ["1"]


def test_cells_have_their_places_and_spans(truth):
    (table,) = truth.tables
    assert table.text == "Pond\tFronds\t\n\tMay\tJune\nNorth\t12\t\nSouth & east\t7\t9"
    assert [(cell.row_span, cell.column_span, cell.is_header) for cell in table.cells[:2]] == [
        (2, 1, True),
        (1, 2, True),
    ]
    assert all(cell.box.overlap(table.regions[0].box) > 0.9 * cell.box.area for cell in table.cells)


def test_citations_mentions_and_notes_have_their_targets(truth):
    ((_, citation),) = spans(truth, "citation")
    assert citation.targets == [reference.id for reference in truth.references] and len(citation.targets) == 3
    assert [span.targets for _, span in spans(truth, "mention")] == [["table-1"], ["figure-1"]]
    ((_, note),) = spans(truth, "note")
    assert next(block for block in truth.blocks if block.id == note.target).text.endswith("Mostly by willows.")
    first = truth.references[0]
    assert (first.authors[0].family, first.venue, first.year) == ("Alpha", "Pond Letters", 2001)


def test_each_paper_credits_its_article(out):
    credit = json.loads((out / "credits.jsonl").read_text().splitlines()[0])
    assert (credit["file"], credit["doi"]) == ("Pond Study", "10.5555/fixture.7")
    assert credit["licence"] == paperparts.load(out / "truth/000000.json").source.licence
    subject = pypdfium2.PdfDocument(out / credit["pdf"]).get_metadata_value("Subject")
    assert subject.startswith("Synthetic paper") and "Łukasz Secondname" in subject and "licenses/by/4.0" in subject


@pytest.mark.parametrize(
    ("content", "message"), [(None, "holds no .xml"), ("<article><front/></article>", "none of the articles")]
)
def test_articles_that_cannot_be_set_give_a_clear_error(tmp_path, content, message):
    (tmp_path / "in").mkdir()
    if content:
        (tmp_path / "in/empty.xml").write_text(content)
    with pytest.raises(InputError, match=message):
        synthesize(tmp_path / "out", 1, SynthSettings(articles=str(tmp_path / "in")), workers=1)


def test_a_broken_article_is_passed_over_and_counted(tmp_path):
    (tmp_path / "broken.xml").write_text("<article>")
    material = Material(articles=[ArticleFile("broken", str(tmp_path / "broken.xml")), ArticleFile("ok", str(ARTICLE))])
    flaws = []
    assert [content_of(SynthSettings(), n, 0, material, flaws)[0].credit.file for n in (0, 1)] == ["ok", "ok"]
    assert len(flaws) == 1 and flaws[0].startswith("broken is not well-formed")


def test_no_article_is_on_both_sides_and_each_is_used_before_any_is_repeated():
    material = Material(articles=[ArticleFile(str(number), str(ARTICLE)) for number in range(10)])
    used = {"train": [], "test": []}
    for number in range(20):
        split = "test" if number % 5 == 4 else "train"
        used[split].append(content_of(SynthSettings(), number, 0, material.share_of(split), [])[0].credit.file)
    assert sorted(used["train"][:8]) == list("01235678") and set(used["test"]) == {"4", "9"}


@settings(derandomize=True, max_examples=60)
@given(st.text())
def test_any_text_becomes_printable(text):
    assert all(map(is_printable, printable(text)))


def test_a_made_up_figure_cites_nothing(monkeypatch):
    cell = TabularCell(0, 0, Text.of("Method ", Cite((99,))))
    monkeypatch.setattr(Composer, "float_body", lambda self, kind: (Tabular((cell,)), False))
    paper, _ = content_of(SynthSettings(), 0, 0, Material(articles=[ArticleFile("pond", str(ARTICLE))]), [])
    (figure,) = (each for each in paper.body if isinstance(each, Float) and each.kind == "figure")
    assert not any(isinstance(piece, Cite) for piece in figure.body.cells[0].text.pieces)
