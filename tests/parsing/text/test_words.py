"""Words, addresses and numbers come out as a reader takes them."""

import gzip

import pytest
from papers import document_of
from pdfs import HEIGHT, WITH_IMAGE, AnyScript, build, read, rectangle, rows, text
from PIL import Image

import paperparts
from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.numbering import caption_prefix
from paperparts.core.page import Detection
from paperparts.parsing.layout.furniture import with_missed_text
from paperparts.parsing.structure.mentions import mentioned
from paperparts.parsing.training.words import make_word_list
from paperparts.reading.inputs import read_pages
from paperparts.reading.pdf import Pdf

HYPHENATING = ("the careful meas-", "urement of the infor-", "mation is the key to the")


def joined(*lines, **options):
    return document_of([("Text", rows(72, 100, *lines, font="R"))], **options).blocks[0].text


@pytest.mark.parametrize(
    "word", ["n-|heptane", "long-|term", "well-|known", "sequence-|aligned", "Poisson-|based", "X-|ray", "end-to-|end"]
)
def test_a_hyphen_that_belongs_to_its_word_stays(word):
    assert joined(*HYPHENATING, *word.split("|")).endswith(" " + word.replace("|", ""))


@pytest.mark.parametrize("word", ["care-|fully", "hyper-|parameter", "Chin-|tala", "METH-|ODS", "quark-|onium"])
def test_the_typesetters_hyphen_goes(word):
    assert joined(*HYPHENATING, *word.split("|")).endswith(" " + word.replace("-|", ""))


def test_the_papers_own_spelling_comes_before_the_list():
    assert joined("the longterm view and the long-", "term plan").endswith("the longterm plan")


def test_the_word_list_keeps_the_commoner_spelling(tmp_path):
    for number, words in enumerate(["long-term dataset", "long-term dataset", "longterm data-set Smith typo"]):
        (tmp_path / f"{number}.xml").write_text(f"<article><p>the <i>{words}</i></p></article>")
    make_word_list(tmp_path, tmp_path / "words.gz")
    assert gzip.decompress((tmp_path / "words.gz").read_bytes()).split() == [b"dataset", b"long-term", b"the"]


def linked(address):
    return {"page_entries": f"/Annots [<< /Subtype /Link /Rect [0 0 9 9] /A << /S /URI /URI ({address}) >> >>]"}


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (("see https://example.org/maps/", "terraces for more"), "see https://example.org/maps/terraces for more"),
        (("see https://exam", "ple.org/ma", "ps/terraces."), "see https://example.org/maps/terraces."),
        (("see https://example.org/maps/ter-", "races."), "see https://example.org/maps/terraces."),
        (("see https://example.org/maps/terraces", "and/or this"), "see https://example.org/maps/terraces and/or this"),
    ],
)
def test_an_address_is_joined_as_its_link_has_it(lines, wanted):
    assert joined(*lines, **linked("https://example.org/maps/terraces")) == wanted


def test_an_address_without_a_link_is_joined_by_its_look():
    assert joined("at https://example.org/orch", "ard/probes and") == "at https://example.org/orchard/probes and"
    assert joined("at https://example.org/orchard", "where it is") == "at https://example.org/orchard where it is"


@pytest.mark.parametrize(
    "heading",
    [
        text(72, 100, "MATERIALS AND METHODS", more="2.5 Tc"),
        text(72, 100, "M A T E R I A L S   A N D   M E T H O D S"),
        "".join(text(72 + 9 * at, 100, letter, font="C") for at, letter in enumerate("MATERIALS AND METHODS")),
    ],
)
def test_letter_spaced_words_are_words(heading):
    assert [line.text for line in read(heading).lines] == ["MATERIALS AND METHODS"]


@pytest.mark.parametrize("line", ["by Paulo R d O Costa and M E J Newman", "A B C D E F", "1 2 3 5 8 4"])
def test_initials_and_labels_stay_apart(line):
    assert read(text(72, 100, line)).lines[0].text == line


def test_a_table_of_contents_is_a_list_of_entries_with_their_pages():
    entries = text(72, 100, "1 Introduction") + text(400, 100, "1") + text(90, 112, "1.1 The plots " + ". " * 50 + "12")
    blocks = document_of([("List", entries + text(72, 124, "2 Results") + text(395, 124, "14"))]).blocks
    assert [(block.text, block.level) for block in blocks] == [
        ("1 Introduction … 1", 1),
        ("1.1 The plots … 12", 2),
        ("2 Results … 14", 1),
    ]


def test_raised_and_lowered_digits_keep_their_meaning_in_plain_text():
    content = text(72, 100, "about 10", font="C") + text(120, 96, "-20", 7, "C")
    document = document_of([("Text", content + text(138, 100, "of CO", font="C") + text(168, 102, "2", 7, "C"))])
    assert document.blocks[0].text == paperparts.chunks(document)[0].text == "about 10⁻²⁰ of CO₂"
    assert "<sup>−20</sup>" in paperparts.to_markdown(document)


def test_chinese_has_no_space_at_a_lines_end():
    font = AnyScript()
    content = font.rows(72, 100, "所有样地都位于同一条山脊上，因此降雨量基本相同。每块样", "地各校准一次探头。")
    assert document_of([("Text", content)], **font.options).blocks[0].text.endswith("每块样地各校准一次探头。")


@pytest.mark.parametrize(
    ("caption", "sentence", "kind"),
    [
        ("图 3 各样地的蓄水量", "结果如图 3 所示。", "figure"),
        ("表3 样地", "数据见表3。", "table"),
        ("図3 土壌の水分", "図3に示すように", "figure"),
        ("그림 3. 토양 수분", "그림 3에서 보듯이", "figure"),
        ("Рис. 3. Запас воды", "как показано на рисунке 3", "figure"),
        ("Таблица 3 Участки", "см. табл. 3", "table"),
        ("איור 3: כמות המים", "כפי שנראה באיור 3", "figure"),
        ("جدول ٣: المياه", "في الجدول ٣", "table"),
    ],
)
def test_captions_and_mentions_in_other_scripts(caption, sentence, kind):
    assert [caption_prefix(caption)[:2]] == mentioned(sentence) == [(kind, "3")]


def test_a_right_to_left_page_is_read_from_its_right_column_with_numbers_and_latin_in_order():
    font = AnyScript()
    right = font.rows(540, 100, ".םיעטמב (pH 7.5) םימה תומכ תא ונדדמ", "2021 תנשב וללה תוקלחה לכב", right_to_left=True)
    left = font.rows(280, 100, "תואצותה ןה הלא", "ונלש הדובעה לש", right_to_left=True)
    with Pdf(build(left + right, **font.options)) as pdf:
        (page,) = read_pages(pdf)
    assert [line.text for line in page.lines] == [
        "מדדנו את כמות המים (pH 7.5) במטעים.",
        "בכל החלקות הללו בשנת 2021",
        "אלה הן התוצאות",
        "של העבודה שלנו",
    ]
    assert page.to_displayed(page.lines[0].box).x1 == pytest.approx(540, abs=2)
    assert page.from_displayed(page.to_displayed(page.lines[0].box)) == pytest.approx(page.lines[0].box, abs=0.01)


def test_a_right_to_left_phrase_in_english_and_arabics_joined_forms():
    font = AnyScript()
    content = font.rows(72, 100, "The name is ןבא תוגרדמ in the records, or \ufee1\ufefc\ufeb3 elsewhere.")
    found = document_of([("Text", content)], **font.options).blocks[0].text
    assert found == "The name is מדרגות אבן in the records, or سلام elsewhere."


def test_an_inline_picture_keeps_its_place_in_the_sentence(tmp_path):
    prose = rows(72, 200, *["Words of an ordinary paragraph go on and on in each line of it"] * 8, font="R")
    pictures = "".join(f"q 9 0 0 7 {x} {HEIGHT - 296} cm /Image Do Q\n" for x in (100, 111))
    content = prose + text(72, 296, "where") + pictures + text(123, 296, "is the rate.")
    (tmp_path / "a.pdf").write_bytes(build(content, **WITH_IMAGE))
    document = paperparts.save(paperparts.parse(tmp_path / "a.pdf"), tmp_path / "out", dpi=144)
    block = document.blocks[-1]
    (span,) = block.spans
    assert block.text.endswith("where \ufffc is the rate.") and not document.figures
    assert span.place.box == (100, 289, 120, 296) and Image.open(tmp_path / "out" / span.image).size == (40, 14)
    assert f"where ![picture]({span.image}) is the rate." in (tmp_path / "out/document.md").read_text()


def test_a_line_without_a_box_is_furniture_only_on_evidence():
    furniture = text(72, 40, "In the margin") + text(72, 600, "The same on every page") + text(300, 650, "17")
    with Pdf(build(furniture + rows(72, 300, "A line that was missed,", "and the next."), furniture)) as pdf:
        pages = read_pages(pdf)
    (missed,), nothing = with_missed_text([[], []], pages)
    assert [line.text for line in missed.lines] == ["A line that was missed,", "and the next."] and not nothing
    masthead = [
        Detection(Label.TITLE, Box(72, 330, 300, 350), 1, []),
        Detection(Label.AUTHOR, Box(72, 360, 300, 370), 1, []),
    ]
    assert with_missed_text([masthead, []], pages) == [masthead, []]


def test_a_paper_in_chinese_loses_no_line(tmp_path):
    font, sentence = (
        AnyScript(),
        "我们连续三个生长季记录了梯田果园土壤中的水分。每天早晨读取四个深度的探头，结果如图1所示。",
    )
    content = font.rows(200, 110, "梯田果园土壤的季节性蓄水", size=17) + font.rows(80, 150, "1 引言", size=13)
    content += font.rows(80, 175, sentence, sentence, sentence[:23]) + font.rows(240, 360, "图 1 各样地的蓄水量")
    content += "".join(rectangle(220 + 30 * bar, 300 - 15 * bar, 244 + 30 * bar, 340) for bar in range(5))
    (tmp_path / "a.pdf").write_bytes(build(content + font.rows(80, 400, sentence, sentence[:23]), **font.options))
    document = paperparts.parse(tmp_path / "a.pdf")
    assert document.title == "梯田果园土壤的季节性蓄水" and not [b for b in document.blocks if b.role == "furniture"]
    (figure,) = document.figures
    assert figure.id == "figure-1" and figure.mentions[0].text == sentence * 2 + sentence[:23]
