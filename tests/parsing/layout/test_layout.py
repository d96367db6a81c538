"""The model and its decoder, on pages that show the ways in which layout tools go wrong."""

import random

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import build, read, rectangle, rows, rule, stream, text
from PIL import Image, ImageDraw

import paperparts
from paperparts.core.geometry import Box
from paperparts.core.page import Detection
from paperparts.parsing.layout.furniture import without_logos
from paperparts.parsing.layout.lines import cues
from paperparts.parsing.layout.lines.cues import TEXT_FEATURES, text_features
from paperparts.parsing.layout.lines.floats import assemble_floats
from paperparts.parsing.layout.lines.proposals import Proposal
from paperparts.parsing.layout.pairing import with_captions

PROSE = ["This is a line of running text, as long as", "the others, and it is set in the body font"] * 4


def proposal(label, content):
    page = read(content + text(500, 780, "x"))
    return Proposal(label, 1.0, [line for line in page.lines if line.text != "x"], page.graphics)


def floats(*proposals):
    return sorted(
        (each.label, Box(*map(round, each.box)))
        for each in assemble_floats([proposal(*each) for each in proposals])
        if each.label in ("Figure", "Table")
    )


def test_panels_and_sub_captions_under_one_caption_are_one_figure():
    panels = [("Figure", rectangle(x, y, x + 100, y + 80)) for x in (100, 260) for y in (100, 200)]
    assert floats(
        *panels, ("Text", text(140, 295, "(a) one")), ("Caption", text(180, 320, "Figure 1: Four panels."))
    ) == [("Figure", (100, 100, 360, 297))]


def test_one_piece_over_two_captions_is_two_figures():
    both = ("Figure", rectangle(72, 100, 290, 200) + rectangle(310, 100, 540, 200))
    found = floats(
        both, ("Caption", text(120, 220, "Figure 1: Left.")), ("Caption", text(380, 220, "Figure 2: Right."))
    )
    assert found == [("Figure", (72, 100, 290, 200)), ("Figure", (310, 100, 540, 200))]


def test_one_piece_across_a_caption_is_two_figures():
    both = ("Figure", rectangle(72, 100, 290, 200) + rectangle(72, 240, 290, 340))
    found = floats(both, ("Caption", text(72, 220, "Figure 1: Upper.")), ("Caption", text(72, 360, "Figure 2: Lower.")))
    assert found == [("Figure", (72, 100, 290, 200)), ("Figure", (72, 240, 290, 340))]


def test_a_figure_does_not_reach_across_body_text():
    stray = ("Figure", rectangle(72, 60, 90, 70) + rectangle(72, 240, 290, 340))
    assert floats(stray, ("Text", rows(72, 100, *PROSE)), ("Caption", text(72, 360, "Figure 1: Below."))) == [
        ("Figure", (72, 240, 290, 340))
    ]


def test_the_caption_decides_the_kind_and_a_speck_is_no_figure():
    found = floats(
        ("Table", rectangle(72, 100, 290, 200)),
        ("Caption", text(72, 220, "Figure 1: A grid.")),
        ("Figure", rectangle(500, 600, 520, 620)),
    )
    assert found == [("Figure", (72, 100, 290, 200))]


def test_shuffled_objects_give_the_same_document(example, example_document, tmp_path):
    document = pypdfium2.PdfDocument(example)
    for page in document:
        objects = list(page.get_objects(max_depth=1))
        for each in objects:
            page.remove_obj(each)
        for each in random.Random(0).sample(objects, len(objects)):
            page.insert_obj(each)
        page.gen_content()
    document.save(tmp_path / "shuffled.pdf")
    shuffled = paperparts.parse(tmp_path / "shuffled.pdf")
    assert [(block.role, block.text) for block in shuffled.blocks] == [
        (block.role, block.text) for block in example_document.blocks
    ]


def test_a_rotated_paper_gives_the_same_text_with_turned_boxes(example, example_document, tmp_path):
    document = pypdfium2.PdfDocument(example)
    for page in document:
        page.set_rotation(90)
    document.save(tmp_path / "turned.pdf")
    turned, upright = paperparts.parse(tmp_path / "turned.pdf"), example_document.pages[0]
    assert [block.text for block in turned.blocks] == [block.text for block in example_document.blocks]
    x0, y0, x1, y1 = upright.regions[0].box
    assert turned.pages[0].regions[0].box == pytest.approx((upright.height - y1, x0, upright.height - y0, x1), abs=0.1)


def test_line_numbers_and_running_heads_stay_out_of_the_prose(tmp_path):
    numbers = "".join(text(45, 100 + 12 * row, str(row + 1), 7) for row in range(24))
    pages = [
        text(72, 40, "Journal of Examples", 8)
        + numbers
        + rows(72, 100, *PROSE * 3, font="R")
        + text(300, 760, str(page))
        for page in range(3)
    ]
    (tmp_path / "numbered.pdf").write_bytes(build(*pages))
    markdown = paperparts.to_markdown(paperparts.parse(tmp_path / "numbered.pdf"))
    assert markdown.rpartition("---")[2].split() == " ".join(PROSE * 9).split()


def test_a_raster_figure_is_trimmed_to_its_ink_and_read_only_on_request(tmp_path):
    picture = Image.new("L", (600, 400), "white")
    ImageDraw.Draw(picture).rectangle((100, 80, 500, 320), outline="black", width=3)
    ImageDraw.Draw(picture).text((180, 170), "Encoder", "black", font_size=56)
    image = stream(
        picture.tobytes().hex() + ">",
        "/Subtype /Image /Width 600 /Height 400 /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /ASCIIHexDecode",
    )
    page = (
        "q 300 0 0 200 72 500 cm /Image Do Q "
        + text(150, 305, "Figure 1: A picture.")
        + rows(72, 340, *PROSE * 2, font="R")
    )
    (tmp_path / "raster.pdf").write_bytes(build(page, objects=[image], xobjects="/Image 3 0 R"))
    (figure,) = paperparts.parse(tmp_path / "raster.pdf").figures
    assert (figure.box, figure.words) == (pytest.approx((122, 132, 322, 252), abs=1.5), [])
    (word,) = paperparts.parse(tmp_path / "raster.pdf", ocr_figures=True).figures[0].words
    assert (word.text, word.source) == ("Encoder", "ocr")
    assert word.box.iou(Box(163, 181, 267, 204)) > 0.5


def test_the_text_features_are_the_columns_that_an_ablation_hides():
    assert np.shape(text_features(read(text(72, 100, "Some words")).lines)) == (1, TEXT_FEATURES)


def labelled(*proposals):
    return [
        (each.label, each.opening) for each in assemble_floats([proposal(*each) for each in proposals]) if each.lines
    ]


def test_a_bare_caption_label_takes_the_paragraph_under_it():
    parts = (
        ("Figure", rectangle(72, 100, 290, 200)),
        ("Title", text(72, 220, "Figure 1")),
        ("Text", rows(72, 245, *PROSE[:2])),
    )
    assert labelled(*parts) == [("Caption", "Figure 1")]


def test_a_caption_that_a_table_swallowed_is_freed():
    table = ("Table", text(72, 95, "Table 1: Some results here") + rectangle(72, 100, 290, 200))
    assert (labelled(table), floats(table)) == (
        [("Caption", "Table 1: Some results here")],
        [("Table", (72, 100, 290, 200))],
    )


def test_small_print_over_a_lone_caption_is_its_figure_but_body_text_is_not():
    caption, body = ("Caption", text(72, 150, "Figure 1: An example.")), ("Text", rows(72, 300, *PROSE))
    assert [label for label, _ in floats(("Text", rows(72, 100, *PROSE[:4], size=8)), caption, body)] == ["Figure"]
    assert floats(("Text", rows(72, 100, *PROSE[:4])), caption, body) == []


def test_the_rule_of_a_caption_is_no_part_of_its_figure():
    parts = (
        ("Figure", rectangle(150, 100, 250, 200) + rectangle(70, 206, 400, 207)),
        ("Caption", text(72, 220, "Figure 1: A square.")),
    )
    assert floats(*parts) == [("Figure", (150, 100, 250, 200))]


def test_a_caption_ends_where_a_ruled_frame_starts():
    frame = "".join(
        rule(*edges) for edges in ((70, 98, 300, 98), (70, 160, 300, 160), (70, 98, 70, 160), (300, 98, 300, 160))
    )
    both = ("Caption", text(120, 95, "Table 1. Notation") + rows(75, 110, *["x  the meaning of this one symbol"] * 4))
    assert floats(both, ("None", frame)) == [("Table", (70, 98, 300, 160))]


def test_a_small_picture_on_the_first_page_is_a_figure_only_with_a_caption():
    page = read(text(72, 220, "Figure 1: A teaser."))
    teaser, logo = (
        Detection("Figure", Box(72, 100, 200, 200), 1, []),
        Detection("Figure", Box(480, 500, 560, 560), 1, []),
    )
    caption = Detection("Caption", page.lines[0].box, 1, page.lines)
    ((kept,),) = without_logos([with_captions([teaser, caption, logo])], [page], 1)
    assert (kept.box, kept.caption) == (teaser.box, caption)


def test_notes_may_stand_between_a_table_and_its_caption():
    table = [
        ("Table", rectangle(72, 250, 290, 300)),
        ("Footnote", rows(72, 312, *PROSE[:4])),
        ("Caption", text(72, 365, "Table 1: Below.")),
    ]
    found = floats(("Caption", text(72, 90, "Figure 1: Above.")), ("Figure", rectangle(72, 100, 290, 235)), *table)
    assert found == [("Figure", (72, 100, 290, 235)), ("Table", (72, 250, 290, 300))]


@settings(max_examples=2000)
@given(st.lists(st.sampled_from([*"aAiXv1209.,()[]-:%/@é", "http", "www", "Doi", "10.", "19", "1234"]), max_size=6))
def test_a_word_has_the_shapes_of_the_one_that_stands_in_for_it(parts):
    word = "".join(parts)
    assert cues._word_cues(word) >> len(cues._KINDS_OF_WORD) == cues._shapes(word) >> len(cues._KINDS_OF_WORD)


def test_ornaments_around_the_prose_make_no_figure_of_it():
    ornaments = ("Figure", rectangle(60, 60, 100, 90) + rectangle(60, 210, 330, 230) + text(60, 150, "Open"))
    assert floats(ornaments, ("Text", rows(80, 100, *PROSE, size=9))) == []


def test_figures_in_a_stack_each_go_to_the_caption_beside_them():
    both = ("Figure", rectangle(72, 100, 290, 200) + rectangle(72, 220, 290, 320))
    captions = [("Caption", text(310, y, f"Figure {number}: A plot.")) for number, y in ((1, 198), (2, 318))]
    assert sorted(floats(both, *captions)) == [("Figure", (72, 100, 290, 200)), ("Figure", (72, 220, 290, 320))]


def test_a_framed_box_of_prose_is_no_table():
    box = rectangle(66, 88, 400, 160, "0.9 0.9 0.9") + rows(72, 100, *PROSE[:4])
    assert [label for label, _ in labelled(("Table", box))] == ["Text"]
