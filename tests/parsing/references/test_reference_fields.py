import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperparts.core.document import Block, PageBox, Span
from paperparts.core.geometry import Box
from paperparts.parsing.references.addresses import arxiv_id_in, doi_in, printed_links
from paperparts.parsing.references.tagger import ReferenceTagger


def entry(text, spans=(), name="r"):
    return Block(id=name, role="reference", text=text, spans=list(spans), regions=[PageBox(0, Box(0, 0, 1, 1))])


def read(*texts):
    return ReferenceTagger().read([entry(text, name=f"r{place}") for place, text in enumerate(texts)])


def summary(reference):
    authors = " & ".join(f"{each.family}/{each.given or ''}" for each in reference.authors)
    fields = ("title", "venue", "publisher", "year", "volume", "issue", "pages")
    return "|".join([authors, *(str(getattr(reference, name) or "") for name in fields)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "12. Okafor NB, van der Meer T. Salt in the soils of estuaries. J Coast Res. 2016;32(4):770–8.",
            "Okafor/NB & van der Meer/T|Salt in the soils of estuaries|J Coast Res||2016|32|4|770-8",
        ),
        (
            "Szabó, L. K., & Chen, W. (2020b). Does sleep help? A review. Memory and Cognition, 48(2), 101–119.",
            "Szabó/L. K. & Chen/W.|Does sleep help? A review|Memory and Cognition||2020|48|2|101-119",
        ),
        (
            "[3] Mara Ortiz, Kai Li, and Jon R Berg. Sparse graphs for parsing. In Proceedings of the 4th Workshop on "
            "Trees, pages 12–19. ACM, 2018.",
            "Ortiz/Mara & Li/Kai & Berg/Jon R|Sparse graphs for parsing|"
            "Proceedings of the 4th Workshop on Trees|ACM|2018|||12-19",
        ),
        (
            "[7] A. Rossi and J.-P. Blanc, “A filter for noisy radar,” IEEE Trans. Signal Process., vol. 61, no. 3, "
            "pp. 55–64, Feb. 2013.",
            "Rossi/A. & Blanc/J.-P.|A filter for noisy radar|IEEE Trans. Signal Process.||2013|61|3|55-64",
        ),
        ("[9] T. Novak and S. Ito, Phys. Rev. B 54, 11169 (1996).", "Novak/T. & Ito/S.||Phys. Rev. B||1996|54||11169"),
        (
            "Halloran, S. (2004). The Life of Rivers, 2nd ed. Oxford: Westbrook University Press.",
            "Halloran/S.|The Life of Rivers||Westbrook University Press|2004|||",
        ),
        (
            "SOUZA, M. A.; LIMA, P. A água nas cidades do sertão. Revista de Geografia, v. 12, n. 2, p. 33-47, 2011.",
            "SOUZA/M. A. & LIMA/P.|A água nas cidades do sertão|Revista de Geografia||2011|12|2|33-47",
        ),
        (
            "World Tide Organization. Report on coastal floods. Available online: https://example.org/r (accessed on "
            "3 May 2021).",
            "World Tide Organization/|Report on coastal floods||||||",
        ),
        (
            "[4] a) K. Lund, R. Shah, J. Chem. Phys. 2013, 135, 1167–1176; b) M. Reddy, Chem. Rev. 2015, 113, 5364.",
            "Lund/K. & Shah/R.||J. Chem. Phys.||2013|135||1167-1176",
        ),
    ],
)
def test_fields(text, expected):
    assert summary(read(text)[0]) == expected


def test_labels_count_only_if_most_entries_have_one():
    assert [each.label for each in read("[HZ+16] K. He. Nets. 2016.", "(2) K. He. Nets. 2017.")] == ["HZ+16", "2"]
    assert [each.label for each in read("3 Rivers Trust. Fish. 2016.", "He K. Nets.", "Li K. Nets.")] == [None] * 3


def test_a_dash_stands_for_the_authors_before():
    first, second = read(
        "Ann Roe and Kai Li, On groups, Math. Z. 3 (1990), 1–9.", "———, On rings, Math. Z. 4 (1991), 2."
    )
    assert second.authors == first.authors != [] and second.title == "On rings"


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("(doi:10.1016/S0140-6736(20)30183-5).", "10.1016/S0140-6736(20)30183-5"),
        ("https://doi.org/10.1007/ s00431-009-0965-7 PMID: 123", "10.1007/s00431-009-0965-7"),
        ("doi: 10.1109/CVPR.2016.90. 2, 5", "10.1109/CVPR.2016.90"),
        ("doi:10.1000/abc. 2019.", "10.1000/abc"),
        ("vol. 10. 1234–1240.", None),
    ],
)
def test_dois(text, doi):
    assert doi_in(entry(text)) == doi


def test_a_link_mends_a_broken_doi_but_adds_none():
    link = {"style": "link", "url": "https://doi.org/10.1000/abcdef"}
    assert doi_in(entry("10.1000/abc def", [Span(0, 15, **link)])) == "10.1000/abcdef"
    assert doi_in(entry("[CrossRef]", [Span(0, 10, **link)])) is None


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("arXiv preprint arXiv:1512.03385v2, 2015.", "1512.03385v2"),
        ("CoRR, abs/1409.0473, 2014", "1409.0473"),
        ("[hep-th/9901001].", "hep-th/9901001"),
        ("https://example.org/pubmed/9901001", None),
    ],
)
def test_arxiv_ids(text, name):
    assert arxiv_id_in(text) == name


def test_a_printed_address_ends_before_its_punctuation():
    text = "see (www.example.org/a_(b)), or https://example.org/ x/y. Then"
    assert [(text[span.start : span.end], span.url) for span in printed_links(text)] == [
        ("www.example.org/a_(b)", "http://www.example.org/a_(b)"),
        ("https://example.org/ x/y", "https://example.org/x/y"),
    ]


@given(
    st.lists(st.text(max_size=30) | st.sampled_from(["[1] Roe, A. (2001). Ice.", "2.", "—, 1999", "(3) “"]), max_size=4)
)
def test_any_entries_give_one_reference_each_whose_fields_are_printed(texts):
    references = read(*texts)
    assert len(references) == len(texts)
    for text, reference in zip(texts, references, strict=True):
        assert all(value in text for value in (reference.title, reference.venue, reference.volume) if value)
        assert re.fullmatch(r"\d{4}|None", str(reference.year))
