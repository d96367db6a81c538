import json
import shutil
from random import Random
from xml.etree.ElementTree import fromstring

import pytest

from paperparts.core.document import Block, PageBox
from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.core.record import Name
from paperparts.parsing.references.tagger import ReferenceTagger
from paperparts.parsing.training.references.bibtex import printed_by, style_files
from paperparts.parsing.training.references.grammar import TextRules
from paperparts.parsing.training.references.settings import ReferenceSettings
from paperparts.parsing.training.references.styles import printed
from paperparts.parsing.training.references.train import train_references
from paperparts.parsing.training.references.works import Library, MadeUpWork

ARTICLE = """<article><back><ref><mixed-citation><name><surname>Roe</surname><given-names>AB</given-names></name>.
<article-title>On ice</article-title>. <source>Glaciers</source>. <year>2016</year>;<volume>3</volume>:<fpage>5</fpage>.
</mixed-citation></ref></back></article>"""
TEI = """<listBibl><bibl><author>K. Li</author>,
<title level="j">Glaciers</title> <biblScope unit="volume">4</biblScope>
(<date>May 2017</date>)</bibl></listBibl>"""


def labelled(parts, tag):
    return [part.text for part in parts if part.tags == (tag,)]


def test_a_choice_needs_its_values_and_some_values_are_used_once():
    grammar = TextRules(ALL="<{a}|{b}>{REST}", REST="< and {a}><, {c}>")
    assert list(grammar.expand("ALL", {"a": "1", "c": "3"}, Random(0), once="a")) == [
        ("1", "a"),
        (", ", None),
        ("3", "c"),
    ]


def test_a_printed_work_has_its_own_values_under_their_tags():
    library, random = Library(), Random(0)
    library.add(fromstring(ARTICLE))
    for work in [library.work(random) for _ in range(300)]:
        parts = printed(work, random)
        assert "".join(labelled(parts, "title")).lower() in ("", work.fields["title"].lower())
        assert labelled(parts, "year") in ([], [work.fields["year"]])


@pytest.mark.skipif(not shutil.which("bibtex"), reason="needs TeX Live")
def test_what_bibtex_prints_is_labelled():
    fields = {"title": "On Ice", "venue": "Glaciers", "year": "2016", "volume": "3", "pages": "3-16"}
    work = MadeUpWork("article", [Name(given="AB", family="Roe"), Name(given="Kai", family="van Li")], [], fields)
    (parts,) = printed_by(next(path for path in style_files() if path.name == "abbrv.bst"), [work])
    assert "".join(part.text for part in parts) == "A. B. Roe and K. van Li. On ice. Glaciers, 3:3–16, 2016."
    assert [labelled(parts, tag) for tag in ("given", "family", "volume", "pages")] == [
        ["A. B", "K"],
        ["Roe", "van Li"],
        ["3"],
        ["3–16"],
    ]


def test_a_short_run_writes_weights_that_the_tagger_loads(tmp_path):
    for name, xml in (("jats", ARTICLE), ("tei", TEI)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "one.xml").write_text(xml)
    settings = ReferenceSettings(steps=50, rows_per_step=4, learning_rate=0.03, generated=100, per_bibtex_style=0)
    with pytest.raises(InputError, match="JATS"):
        train_references(tmp_path / "tei", tmp_path / "run", settings)
    weights = train_references(tmp_path / "jats", tmp_path / "run", settings, labelled=tmp_path / "tei")
    entry = Block(
        id="r", role="reference", text="Roe AB. On ice. Glaciers. 2016;3:5.", regions=[PageBox(0, Box(0, 0, 1, 1))]
    )
    (reference,) = ReferenceTagger(weights).read([entry])
    assert (reference.authors[0].family, reference.title) == ("Roe", "On ice")
    assert set(json.loads((tmp_path / "run/held_out.json").read_text())) == {"jats", "tei", "generated"}
