from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

import paperparts
from paperparts import SynthSettings
from paperparts.core.record import Name, Reference
from paperparts.generator.content import CitedWork, Heading, Tabular, TabularCell
from paperparts.generator.dice import Dice
from paperparts.generator.generate import content_of
from paperparts.generator.headings import heading_styles, section_number
from paperparts.generator.material import Material
from paperparts.generator.references import entry, printed_fields
from paperparts.generator.tabular import table_pages
from paperparts.generator.text import Text, letters
from paperparts.reading.pdf import Pdf


@pytest.fixture(scope="module")
def truths(synthetic):
    return [paperparts.load(path) for path in sorted(synthetic.glob("truth/*.json"))]


def test_words_spell_their_blocks_text_and_lie_in_its_regions(truths):
    for block in (block for truth in truths for block in truth.blocks if block.role not in ("figure", "table")):
        printed = letters("".join(word.text for word in block.words))
        assert printed == letters(block.text) or "©" in block.text  # some fonts draw it as a c in a ring
        assert len(block.breaks) in (0, len(block.regions) - 1) and block.breaks == sorted(block.breaks)
        for word in block.words:
            assert any(place.page == word.page and max(place.box.gaps(word.box)) <= 0 for place in block.regions)


def test_the_words_are_those_that_the_reader_finds(synthetic, truths):
    true = Counter(word.text for block in truths[0].blocks for word in block.words)
    with Pdf(synthetic / "pdfs/000000.pdf") as pdf:
        read = Counter(word for page in range(pdf.page_count) for word in pdf.content(page).words()[0])
    assert (true & read).total() > 0.93 * max(true.total(), read.total())


def test_every_target_is_a_block_and_every_paper_has_its_markdown(synthetic, truths):
    for truth in truths:
        roles = {block.id: block.role for block in truth.blocks}
        spans = [span for block in truth.blocks for span in block.spans]
        assert {roles[target] for span in spans if span.style == "citation" for target in span.targets} == {"reference"}
        assert {roles[span.target] for span in spans if span.style == "note"} <= {"footnote"}
        assert (synthetic / f"truth/{truth.source.name}.md").read_text() == paperparts.to_markdown(truth)


def test_yolo_labels_are_cocos_boxes(synthetic):
    coco = COCO(synthetic / "test.json")
    assert (synthetic / "yolo-val.txt").read_text().split() == [f"./{each['file_name']}" for each in coco.imgs.values()]
    for image in coco.imgs.values():
        path = synthetic / image["file_name"].replace("images", "labels").replace(".jpg", ".txt")
        annotations = [each for each in coco.imgToAnns[image["id"]] if not each["iscrowd"]]
        for line, annotation in zip(path.read_text().splitlines(), annotations, strict=True):
            x, y, width, height = annotation["bbox"]
            wanted = [(x + width / 2) / image["width"], (y + height / 2) / image["height"], width / image["width"]]
            assert [*map(float, line.split()[:4])] == pytest.approx([annotation["category_id"] - 1, *wanted], abs=0.003)


def test_an_excerpt_keeps_the_front_matter_and_every_heading():
    whole, short = (content_of(SynthSettings(excerpt=excerpt), 0, 0, Material(), [])[0] for excerpt in (False, True))
    headings = [[each for each in paper.body if isinstance(each, Heading)] for paper in (whole, short)]
    assert (short.title, short.authors, headings[1]) == (whole.title, whole.authors, headings[0])
    assert len(short.body) < len(whole.body) and len(short.references) <= 10


@settings(derandomize=True, max_examples=100)
@given(st.integers())
def test_unnumbered_headings_differ_from_the_text_and_from_one_another(seed):
    styles = heading_styles(Dice(seed), numbered=False, coloured=False, other_family=False)
    assert len(set(styles)) == 4 and all(style.stands_out for style in styles)


@pytest.mark.parametrize(
    ("style", "counts", "in_appendix", "number"),
    [
        ("bar", [1], False, "1 |"),
        ("dotted", [2, 1], True, "B.1."),
        ("roman", [14], False, "XIV."),
        ("roman", [1, 3], False, "C."),
    ],
)
def test_sections_are_numbered(style, counts, in_appendix, number):
    assert section_number(style, counts, in_appendix) == number


def test_a_long_table_repeats_its_header_and_breaks_in_no_merged_cell():
    cells = [TabularCell(0, column, Text.of("Head"), is_header=True) for column in (0, 1)]
    for row in range(1, 31):
        cells += [TabularCell(row, 0, Text.of("Group"), row_span=3)] * (row % 3 == 1)
        cells.append(TabularCell(row, 1, Text.of("a few words " * 9)))
    pages = table_pages(Tabular(tuple(cells)), room=40, lines=20)
    assert len(pages) > 2 and sum(not row.is_repeated for page in pages for row in page) == 31
    assert all(page[0].is_header and page[1].slots[0].cell and page[1].slots[1].width for page in pages)


def test_a_references_truth_has_only_the_fields_that_its_style_prints():
    names = [Name(given="Ana Maria", family="Silva")]
    fields = Reference(id="", authors=names, title="On ponds", venue="Ponds", year=2001, volume="3", pages="10-19")
    text = entry(CitedWork(fields, "article"), "physics", with_doi=False).plain()
    shown = printed_fields(fields, f"[7] {text}")
    assert (shown.label, shown.authors[0].given) == ("7", "A. M.")
    assert (shown.title, shown.volume, shown.pages) == (None, "3", "10")


def test_every_paper_names_its_authors_as_it_prints_them(truths):
    for truth in truths:
        printed = letters(" ".join(block.text for block in truth.blocks if block.role == "authors"))
        assert truth.authors and all(letters(name) in printed for name in truth.authors)
