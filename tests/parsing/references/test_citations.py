import re

import pytest
from papers import document_of
from pdfs import HEIGHT, text

import paperparts
from paperparts.core.document import Block, Cell, PageBox, Span
from paperparts.core.geometry import Box
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.references.stage import link_references
from paperparts.parsing.references.tagger import ReferenceTagger

PLACE = PageBox(0, Box(0, 0, 1, 1))
NUMBERED = [f"{number}. Roe A. On ice. J Ice. 2001;3:1–9." for number in range(1, 13)]
BY_YEAR = [
    f"{authors} ({year}). On ice. Journal of Ice, 3, 1–9."
    for authors, year in [
        ("Li, K., Wu, B., & Ito, C.", "2020a"),
        ("Li, K., Roe, A., & Ito, C.", "2020b"),
        ("Li, K., & Wu, B.", 2020),
        ("Li, K.", 2020),
        ("Wu, B.", 2020),
        ("van der Müller, T.", 1999),
        ("van der Müller, T.", 2001),
        ("World Ice Organization", 2015),
        ("Young, P.", 2010),
    ]
]


def linked(*blocks):
    """Each is a role and a text, or a Block. An entry's id is its place in its list, from 1."""
    blocks = [
        each if isinstance(each, Block) else Block(id=str(place), role=each[0], text=each[1], regions=[PLACE])
        for place, each in enumerate(blocks)
    ]
    drafts = [DraftBlock(block.role, [], 0, PLACE.box) for block in blocks]
    return link_references(blocks, drafts, {}, ReferenceTagger())[0]


def cited(holder):
    spans = [span for span in holder.spans if span.style == "citation"]
    return {holder.text[span.start : span.end]: " ".join(span.targets) for span in spans}


def citations(sentence, entries):
    return cited(linked(("paragraph", sentence), *(("reference", entry) for entry in entries))[0])


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("as in [3–5, 9] and [1]-[3]", {"[3–5, 9]": "3 4 5 9", "[1]-[3]": "1 2 3"}),
        ("by [2, Theorem 4] and [see, e.g., 7]", {"[2, Theorem 4]": "2", "[see, e.g., 7]": "7"}),
        ("in [0, 1], for x ∈ [1, 2], on the interval [2, 4], aged 5 [3–8], [2000] or [6]", {"[6]": "6"}),
        ("(1) It melts [4], and (2) it flows (3), in 5 m² [5].", {"[4]": "4", "[5]": "5"}),
        ("It melts¹,³⁻⁵ and flows.¹⁰ ¹² See ref. 7.", {"¹,³⁻⁵": "1 3 4 5", "¹⁰ ¹²": "10 12", "ref. 7": "7"}),
        ("¹ A note on ∥x∥² in mice³", {"³": "3"}),
        ("10⁵ cells in 3 cm², R² of Ca²⁺, s⁻¹ and ¹²C in mice²", {"²": "2"}),
        ("It melts (1, 4) by Eq. (2), F(1, 9), and flows (5–7).", {"(1, 4)": "1 4", "(5–7)": "5 6 7"}),
        ("Two aims: (1) to melt (8), and (2) to flow (9).", {"(8)": "8", "(9)": "9"}),
    ],
)
def test_numbers(sentence, expected):
    assert citations(sentence, NUMBERED) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Li et al. (2020a, b) say", {"Li et al. (2020a, b)": "1 2"}),
        ("so (Li et al., 2020b).", {"(Li et al., 2020b)": "2"}),
        ("(Li & Wu 2020; Wu, 2020; see Li 2020, p. 3)", {"Li & Wu 2020": "3", "Wu, 2020": "5", "Li 2020": "4"}),
        ("[LI; WU, 2020]", {"[LI; WU, 2020]": "3"}),
        ("Van der Muller’s (1999, 2001) work", {"Van der Muller’s (1999, 2001)": "6 7"}),
        ("(WIO, 2015) and (Yuong, 2010)", {"(WIO, 2015)": "8", "(Yuong, 2010)": "9"}),
        ("the young (2010) left in May 2020 (Park, 2020)", {}),
    ],
)
def test_authors_and_years(sentence, expected):
    assert citations(sentence, BY_YEAR) == expected


def test_keys():
    entries = ["[HZ⁺16] K. He. On ice. 2016.", "[Roe99] A. Roe. On snow. 1999."]
    assert citations("see [Roe99, HZ⁺16], [Roe99, §2] and [sic]", entries) == {
        "[Roe99, HZ⁺16]": "2 1",
        "[Roe99, §2]": "2",
    }


def test_a_raised_citation_is_no_footnote_and_an_index_is_no_citation():
    def after(words, span):
        block = Block(id="p", role="paragraph", text=words, spans=[span], regions=[PLACE])
        return [span.style for span in linked(block, *(("reference", entry) for entry in NUMBERED))[0].spans]

    assert after("ice¹ and snow²,³", Span(3, 4, "note", target="n")) == ["citation", "citation"]
    assert after("ice¹ and snow [2]", Span(3, 4, "note", target="n")) == ["note", "citation"]
    assert after("x[1] is", Span(0, 4, "math", "x[1]")) == ["math"]


def test_cells_cite_too():
    cells = [Cell(row=0, column=at, text=words, page=0, box=PLACE.box) for at, words in enumerate(["Roe [2]", "5 [3]"])]
    table = Block(id="t", role="table", text="", cells=cells, regions=[PLACE])
    blocks = linked(table, *(("reference", entry) for entry in NUMBERED))
    assert [cited(cell) for cell in blocks[0].cells] == [{"[2]": "2"}, {}]


def test_a_supplement_cites_its_own_list():
    entries = [("reference", entry) for entry in NUMBERED[:3]]
    blocks = linked(("paragraph", "see [1]"), *entries, ("paragraph", "see [1] and [3]"), *entries[:2])
    assert (cited(blocks[0]), cited(blocks[4])) == ({"[1]": "1"}, {"[1]": "5", "[3]": "3"})


def test_a_list_that_is_broken_in_two_is_cited_as_one():
    entries = [("reference", entry) for entry in NUMBERED[:4]]
    blocks = linked(("paragraph", "see [1, 4]"), *entries[:2], ("heading", "Funding"), *entries[2:])
    assert cited(blocks[0]) == {"[1, 4]": "1 5"}


def test_the_pdfs_links_settle_doubts_and_lead_to_the_web():
    def link(first, last, action):  # over these characters of Courier
        return f"<< /Subtype /Link /Rect [{72 + 6 * first} {HEIGHT - 103} {72 + 6 * last} {HEIGHT - 91}] {action} >>"

    links = [
        link(0, 9, "/A << /S /URI /URI (https://example.org/code) >>"),
        link(22, 26, f"/Dest [3 0 R /XYZ 72 {HEIGHT - 310} 0]"),
        link(33, 37, f"/Dest [3 0 R /XYZ 72 {HEIGHT - 290} 0]"),
    ]
    entries = text(72, 300, "Li, K. (2020). On ice. J Ice, 3, 1-9.") + text(
        72, 320, "Li, M. (2020). On snow. J Ice, 4."
    )
    page = [("Text", text(72, 100, "Our tools follow (Li, 2020), and 2020 too.", font="C")), ("Citation", entries)]
    paragraph, first, second = document_of(page, page_entries=f"/Annots [{' '.join(links)}]").blocks
    assert cited(paragraph) == {"(Li, 2020)": second.id, "2020": first.id}
    assert Span(0, 9, "link", url="https://example.org/code") in paragraph.spans


def test_every_entry_of_the_example_is_read_and_every_link_in_its_markdown_leads_somewhere(example_document):
    entries = [block.id for block in example_document.blocks if block.role == "reference"]
    assert [each.id for each in example_document.references] == entries
    assert all(each.authors and each.title and each.year for each in example_document.references)
    markdown = paperparts.to_markdown(example_document)
    targets = set(re.findall(r'(?:\]\(|href=")#([^)"]+)', markdown))
    assert targets == set(re.findall('<a id="(.*?)">', markdown)) and "figure-1" in targets and targets & set(entries)
