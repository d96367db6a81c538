import re
from html import unescape
from itertools import pairwise

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import paperparts
from paperparts.core.document import Block, Cell, PageBox, Span
from paperparts.core.geometry import Box
from paperparts.formats.markdown import block_markdown

PLACE = PageBox(0, Box(0, 0, 1, 1))
LABELS = {"a": "3", "b": "4", "c": "5", "d": "", "e": ""}
pieces = st.sampled_from([*"ab1 .:()[]<>*_`\\&#$|~!-", "<b>", "&amp;", "[2]", "[3]", "word"])
texts = st.lists(pieces, min_size=1, max_size=12).map(lambda parts: " ".join("".join(parts).split())).filter(bool)


def paragraph(text, *spans, name="p"):
    return Block(id=name, role="paragraph", text=text, spans=list(spans), regions=[PLACE])


def on_github(block):
    """The text that is shown, and the text and address of each link."""
    html = cmarkgfm.github_flavored_markdown_to_html(block_markdown(block, None, LABELS), Options.CMARK_OPT_UNSAFE)

    def shown(part):
        return unescape(re.sub(r"</?(p|a|em|strong|sup|code)\b[^<>]*>", "", part))

    links = [(shown(words), unescape(address)) for address, words in re.findall(r'<a href="(.*?)">(.*?)</a>', html)]
    return shown(html).strip(), links


@given(texts, st.data())
def test_text_stays_text_and_links_are_links(text, data):
    def stretches():
        return pairwise(sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=4))))

    links = [Span(start, end, "citation", targets=["a"]) for start, end in stretches()]
    styles = st.sampled_from(["bold", "italic", "code", "superscript"])
    block = paragraph(text, *links, *(Span(start, end, data.draw(styles)) for start, end in stretches()))
    assert on_github(block) == (text, [(text[span.start : span.end], "#a") for span in links])


@pytest.mark.parametrize(
    ("text", "targets", "links"),
    [
        ("[3–5]", "abc", [("3", "#a"), ("5", "#c")]),
        ("³,⁴", "ab", [("³", "#a"), ("⁴", "#b")]),
        ("Li, Wu (2020a, b)", "de", [("Li, Wu (2020a", "#d"), ("b)", "#e")]),
        ("[9]", "z", []),
    ],
)
def test_each_target_of_a_citation_has_its_own_link(text, targets, links):
    assert on_github(paragraph(text, Span(0, len(text), "citation", targets=list(targets)))) == (text, links)


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ('https://example.org/a b)"><i>?x=1&lt;', "https://example.org/a%20b%29%22%3E%3Ci%3E?x=1&lt;"),
        ("mailto:roe@example.org", "mailto:roe@example.org"),
        ("javascript:alert(1)", None),
        (" data:text/html,x", None),
        ("file:///notes.txt", None),
    ],
)
def test_only_safe_addresses_are_links_in_text_and_in_cells(url, address):
    span, links = Span(0, 4, "link", url=url), [("code", address)] if address else []
    assert on_github(paragraph("code", span)) == ("code", links)
    for width in (1, 2):  # pipes, and HTML
        cells = [Cell(row=0, column=0, column_span=width, text="code", spans=[span], page=0, box=PLACE.box)]
        assert on_github(Block(id="t", role="table", text="", cells=cells, regions=[PLACE]))[1] == links


def test_the_mark_of_a_note_in_a_cell_stays_as_it_is_printed():
    spans = [Span(1, 2, "superscript"), Span(1, 2, "note", target="a")]
    cells = [Cell(row=0, column=0, text="7b", spans=spans, page=0, box=PLACE.box)]
    table = Block(id="t", role="table", text="", cells=cells, regions=[PLACE])
    assert block_markdown(table, None, LABELS).startswith("| 7<sup>b</sup> |")


def test_a_chunk_lists_the_references_that_its_own_text_cites(example_document):
    text = "Ice melts when it is warm, as is well known [3]. " * 2 + "Snow falls when it is cold [4]."
    spans = [Span(*at.span(), "citation", targets=["a" if "3" in at[0] else "b"]) for at in re.finditer(r"\[.\]", text)]
    cell = Cell(row=0, column=0, text="[5]", spans=[Span(0, 3, "citation", targets=["c"])], page=0, box=PLACE.box)
    table = Block(id="t", role="table", text="", cells=[cell], regions=[PLACE])
    document = replace(example_document, blocks=[paragraph(text, *spans), table])
    assert [chunk.references for chunk in paperparts.chunks(document)] == [["a", "b"], ["c"]]
    assert [chunk.references for chunk in paperparts.chunks(document, max_characters=100)] == [["a"], ["b"], ["c"]]
