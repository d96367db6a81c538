import io
import json
import shutil
import subprocess

import citeproc
import pybtex.database
import pytest
import yaml
from citeproc.source.json import CiteProcJSON
from docling_core.types.doc import DoclingDocument
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace
from PIL import Image

import paperparts
from paperparts.core.document import Block, Document, Page, PageBox, Source, Span
from paperparts.core.geometry import Box
from paperparts.core.record import Metadata, Name, Person, Reference
from paperparts.formats.bibliography import WORD_JOINER, works_of
from paperparts.formats.bibtex import to_bibtex
from paperparts.formats.csl import to_csl
from paperparts.formats.docling import to_docling
from paperparts.formats.front_matter import front_matter
from paperparts.reading.pdf import Pdf

HOSTILE = r"}, a={ \input{x} ^^5cdef $y$ 5% #1 a_b & ~ <i>c</i> [d](e) @f -- `g"
FACTS = Metadata(
    doi="10.1234/ice_7",
    year=2020,
    venue="Journal of Ice",
    volume="07",
    issue="2",
    pages="24-46",
    language="no",
    keywords=["ice", "firn"],
    affiliations=["Polar Institute"],
    people=[Person(given="Éva", family="van der Berg", affiliations=[0], email="eva@example.org")],
)
CITED = [
    Reference(id="r0", authors=[Name(given="A.", family="Abel")], title="Ice of Mars", venue="Proc. ICE", year=2016),
    Reference(id="r1", authors=[Name(given="A.", family="Abel")], title="Ice", publisher="Cold Press", year=2016),
    Reference(id="r2", authors=[Name(family="Snow and Ice Office")], title="Firn", arxiv_id="2101.00001"),
    Reference(id="r3", url="javascript:alert(1)"),
]  # fmt: skip
texts = st.lists(st.text(max_size=2) | st.sampled_from([*HOSTILE.split(), " and ", ",", "\n---\n"])).map("".join)


def block(name, role, text, **more):
    return Block(id=name, role=role, text=text, regions=[PageBox(0, Box(0, 0, 1, 1))], **more)


def paper(title="On CO₂ and α-ice", metadata=FACTS, references=CITED, blocks=()):
    return Document(
        source=Source("ice.pdf", "ice.pdf", "0"),
        title=title,
        authors=["Éva van der Berg"],
        abstract=None,
        metadata=metadata,
        labels=[],
        page_count=1,
        pages=[Page(0, 612, 792, "point", "pdf", [])],
        blocks=[*blocks, *(block(each.id, "reference", f"Printed {each.id}") for each in references)],
        figures=[],
        references=references,
        warnings=[],
    )


def everywhere(text):
    fields = dict.fromkeys(("title", "venue", "publisher", "volume", "issue", "pages", "doi", "arxiv_id"), text)
    cited = Reference(
        id="r", authors=[Name(given=text, family=text), Name(family=text)], url=f"http://{text}", **fields
    )
    return paper(references=[cited])


def test_a_bibtex_parser_finds_the_paper_and_then_each_reference():
    entries = pybtex.database.parse_string(to_bibtex(paper()), "bibtex").entries
    assert {key: entry.type for key, entry in entries.items()} == {
        "vanderberg2020co2": "article",
        "abel2016ice": "inproceedings",
        "abel2016ice-2": "book",
        "snowandiceofficefirn": "misc",
        "ref": "misc",
    }
    own, _, _, preprint, unparsed = entries.values()
    assert [own.fields[name] for name in ("journal", "number", "pages", "doi")] == [
        FACTS.venue,
        "2",
        "24--46",
        FACTS.doi,
    ]
    assert own.persons["author"][0].prelast_names == ["van", "der"] and len(preprint.persons["author"]) == 1
    assert (preprint.fields["eprint"], dict(unparsed.fields)) == ("2101.00001", {"note": "Printed r3"})


@given(texts)
def test_no_text_makes_another_entry_field_or_author(text):
    own, cited = pybtex.database.parse_string(to_bibtex(everywhere(text)), "bibtex").entries.values()
    assert "a" not in cited.fields and own.fields["year"] == "2020"
    assert len(cited.persons.get("author", [])) in (0, 2)


def test_bibtex_and_pdflatex_print_a_papers_text_as_it_is(tmp_path):
    hostile = replace(everywhere(HOSTILE).references[0], title=f"Big {HOSTILE}")
    (tmp_path / "refs.bib").write_text(to_bibtex(paper(references=[hostile, *CITED])), encoding="utf-8")
    (tmp_path / "main.aux").write_text("\\citation{*}\n\\bibstyle{abbrvnat}\n\\bibdata{refs}\n")
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,url}\usepackage[numbers]{natbib}"
        r"\begin{document}\hyphenpenalty=10000\bibliography{refs}\end{document}"
    )
    for command in (["bibtex", "main"], ["pdflatex", "-halt-on-error", "-no-shell-escape", "main"]):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
        assert result.returncode == 0, result.stdout.decode(errors="replace")
    with Pdf(tmp_path / "main.pdf") as pdf:
        printed = "".join("".join(line.text for line in pdf.content(0).lines).split())
    for text in (f"Big {HOSTILE}", "É. van der Berg", "and α-ice", "Ice of Mars", "24–46"):
        assert text.replace(" ", "") in printed


def rendered(document):
    items = json.loads(to_csl(document))
    style = citeproc.CitationStylesStyle("harvard-cite-them-right", validate=False)
    bibliography = citeproc.CitationStylesBibliography(style, CiteProcJSON(items), citeproc.formatter.plain)
    for item in items:
        bibliography.register(citeproc.Citation([citeproc.CitationItem(item["id"])]))
    return [str(entry) for entry in bibliography.bibliography()]


def test_a_csl_processor_sets_every_entry():
    own, talk, book, preprint, unparsed = rendered(paper())
    assert all(part in own for part in ("van der Berg", "2020", "On CO₂ and α-ice", "Journal of Ice", "24–46"))
    assert "Proc. ICE" in talk and "Cold Press" in book and "arxiv.org/abs/2101.00001" in preprint
    assert "Printed r3" in unparsed and "javascript" not in to_csl(paper())


def test_csl_has_no_tags_of_a_papers():
    title = json.loads(to_csl(everywhere(HOSTILE)))[1]["title"]
    assert "<i>" not in title and title.replace(WORD_JOINER, "") == HOSTILE


@pytest.mark.parametrize(
    ("fields", "printed", "kind"),
    [
        ({"venue": "Proc. Natl. Acad. Sci."}, "", "article-journal"),
        ({"venue": "NeurIPS", "publisher": "Cold Press"}, "", "paper-conference"),
        ({"venue": "Handbook of Ice", "publisher": "Cold Press"}, "", "chapter"),
        ({"venue": "arXiv preprint"}, "", "article"),
        ({"publisher": "Polar University"}, "PhD thesis, Polar University", "thesis"),
        ({"publisher": "Ice Office"}, "Tech. Rep. 4", "report"),
    ],
)
def test_types(fields, printed, kind):
    document = replace(paper(references=[Reference(id="r", **fields)]), blocks=[block("r", "reference", printed)])
    assert works_of(document)[1].type == kind


def test_both_are_written_beside_the_document(tmp_path):
    paperparts.save(paper(), tmp_path, to="bibtex,csl")
    assert (tmp_path / "references.bib").read_text(encoding="utf-8").startswith("@article{vanderberg2020co2,")
    assert len(json.loads((tmp_path / "references.csl.json").read_bytes())) == 5


def test_front_matter_is_yaml_with_the_types_of_the_json():
    facts, rest = yaml.safe_load_all(io.StringIO(front_matter(paper())))
    assert (facts["year"], facts["volume"], facts["language"], rest) == (2020, "07", "no", None)
    assert facts["people"] == [
        {"given": "Éva", "family": "van der Berg", "affiliations": [0], "email": "eva@example.org"}
    ]
    assert "licence" not in facts and front_matter(paper(None, Metadata())) == ""


@given(texts.filter(bool))
def test_front_matter_keeps_any_text_and_is_no_markup_even_where_it_is_read_as_markdown(text):
    written = front_matter(paper(text, Metadata(keywords=[text])))
    facts = next(yaml.safe_load_all(written))
    assert facts["title"].replace(WORD_JOINER, "") == text.replace(WORD_JOINER, "")
    for markdown in (written, facts["title"].replace("\n", " ")):
        kinds = {child.type for token in MarkdownIt().parse(markdown) for child in token.children or [token]}
        assert not kinds & {"html_inline", "html_block", "link_open", "image"}


def test_docling_has_the_record_the_links_and_every_picture_but_prints_none_of_the_record():
    spans = [Span(0, 1, "citation", targets=["r2"]), Span(1, 2, "mention", targets=["table-1"])]
    document = paper(blocks=[block("p", "paragraph", "See", spans=spans), block("table-1", "table", "", cells=[])])
    pictures = {"table-1": [Image.new("RGB", (width, 4)) for width in (5, 6)]}
    loaded = DoclingDocument.model_validate_json(to_docling(document, pictures, 72))
    record = loaded.groups[-1].meta.get_custom_part()
    preprint = record["paperparts__references"][2]
    assert (record["paperparts__metadata"]["doi"], preprint["id"]) == (FACTS.doi, loaded.texts[3].self_ref)
    assert preprint["cited_by"] == [each.cref for each in loaded.tables[0].references] == [loaded.texts[0].self_ref]
    assert str(loaded.texts[3].hyperlink) == "https://arxiv.org/abs/2101.00001"
    assert [item.image.pil_image.width for item in (*loaded.tables, *loaded.pictures)] == [5, 6]
    assert "Journal of Ice" not in loaded.export_to_markdown()


def test_a_notebook_shows_the_source_line_as_text():
    shown = paper(metadata=replace(FACTS, venue="<b>Ice"))._repr_html_()
    assert '&lt;b&gt;Ice, 2020, 07(2), 24-46, <a href="https://doi.org/10.1234/ice_7">' in shown
    assert "<summary>4 references</summary>" in shown


def test_the_manuals_example_runs(example, tmp_path, monkeypatch, capsys):
    page = (example.parent.parent / "docs/metadata.md").read_text(encoding="utf-8")
    shutil.copytree(example.parent, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0], {})
    assert capsys.readouterr().out.endswith(" en\n")
    assert (tmp_path / "out/paper/document.md").read_text(encoding="utf-8").startswith("---\ntitle: ")
