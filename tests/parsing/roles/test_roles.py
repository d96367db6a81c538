import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from papers import document_of
from pdfs import read, rows, text

import paperparts
from paperparts.core.page import Bookmark
from paperparts.parsing.drafts import DraftBlock, rows_of
from paperparts.parsing.roles.levels import PrintedHeading, set_levels
from paperparts.parsing.roles.looks import look_of
from paperparts.parsing.roles.model import RoleTagger
from paperparts.parsing.roles.segments import segments_of
from paperparts.parsing.training.roles.settings import RoleSettings

PROSE = (
    "Samples of the ice were cut into thin slices and kept in the dark until they were",
    "measured, and the same was done for each of the cores that we had drilled in the",
    "spring, so that the two sets of values could be compared with one another.",
)
FRONT = [
    ("Title", text(72, 80, "Melting of Sea Ice under Thin Layers of Snow", 18, "B")),
    ("Author", text(72, 110, "Ana Abara, Luca van der Meer and Wei Chen", 11)),
    ("Author", text(72, 126, "Department of Physics, Northfield University, Lisbon, Portugal", 9, "I")),
    (
        "Text",
        rows(
            72,
            160,
            "Abstract: We study how ice melts under snow, and find that it does so much more",
            *PROSE[1:],
            size=9,
        ),
    ),
    ("Text", text(72, 205, "Keywords: sea ice; snow; melting", 9)),
]


def draft_of(content, role="paragraph"):
    lines = read(content).lines
    box = type(lines[0].box).around(line.box for line in lines)
    return DraftBlock(role, rows_of(lines, 0, box), 0, box)


def run_in(y, lead, font):
    return text(72, y, lead, font=font) + text(200, y, PROSE[0][:52]) + rows(72, y + 12, *PROSE[1:])


def sections(*headings):
    parts = []
    for at, heading in enumerate(headings):
        parts += [("Title", text(72, 240 + 80 * at, *heading)), ("Text", rows(72, 260 + 80 * at, *PROSE))]
    return parts


def outline(document):
    return [(block.level, block.text) for block in document.blocks if block.role == "heading"]


def test_the_front_matter_is_learned():
    licence = ("Footnote", text(72, 740, "Received 3 May 2021; accepted 9 June 2021. © 2021 The Authors.", 8))
    document = document_of([*FRONT, *sections(("1 Introduction", 12, "B")), licence], learned_roles=True)
    roles = "title authors affiliation abstract keywords heading paragraph notice".split()
    assert [block.role for block in document.blocks] == roles
    assert document.title == "Melting of Sea Ice under Thin Layers of Snow" and document.abstract.startswith("We study")
    assert document.authors == ["Ana Abara", "Luca van der Meer", "Wei Chen"]


def test_a_title_is_found_within_the_box_of_the_authors():
    merged = ("Author", "".join(content for _, content in FRONT[:3]))
    document = document_of([merged, *FRONT[3:], *sections(("Introduction", 12, "B"))], learned_roles=True)
    assert (document.title, len(document.authors)) == ("Melting of Sea Ice under Thin Layers of Snow", 3)


@pytest.mark.parametrize(
    "headings",
    [
        [("1 Introduction", 10, "B"), ("1.1 Aims", 10, "B"), ("1.1.1 Detail", 10, "B"), ("2 Methods", 10, "B")],
        [("Introduction", 13, "B"), ("Aims", 10, "B"), ("Detail", 10, "I"), ("Methods", 13, "B")],
        [("I. INTRODUCTION", 10, "R"), ("A. Aims", 10, "I"), ("1) Detail", 10, "I"), ("II. METHODS", 10, "R")],
    ],
)
def test_levels_come_from_numbers_or_type(headings):
    document = document_of([*FRONT, *sections(*headings)], learned_roles=True)
    assert [level for level, _ in outline(document)] == [1, 2, 3, 1]


def test_a_run_in_heading_is_a_block_but_a_theorem_is_not():
    leads = [("2.1. Cores and their storage.", "I"), ("2.2. Statistical analysis.", "I"), ("Theorem 1.", "B")]
    parts = [("Text", run_in(400 + 50 * at, *lead)) for at, lead in enumerate(leads)]
    page = [*FRONT, *sections(("1. Introduction", 12, "B"), ("2. Methods", 12, "B")), *parts]
    document = document_of(page, learned_roles=True)
    assert outline(document)[2:] == [(2, lead) for lead, _ in leads[:2]]
    assert [block.text[:9] for block in document.blocks[-4:]] == ["Samples o", "2.2. Stat", "Samples o", "Theorem 1"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["Ice.", "2.1", "Aims:", "of", "A.", "DNA"]), st.sampled_from("RBI")),
        min_size=1,
        max_size=14,
    )
)
def test_segments_keep_every_word_in_order(words):
    content = "".join(
        text(72 + 26 * (at % 5), 100 + 12 * (at // 5), word, font=font) for at, (word, font) in enumerate(words)
    )
    draft = draft_of(content)
    cut = [row.text for segment in segments_of([draft]) for row in segment.rows]
    assert " ".join(cut) == " ".join(row.text for row in draft.rows)


@pytest.mark.parametrize(
    ("marked", "levels"),
    [([2, 3, 3, 2, 3], [1, 2, 2, 1, 2]), ([1, 2, 1, 2, 2], [1] * 5), ([1] * 5, [1] * 5)],
    ids=["under the title", "against the looks", "flat"],
)
def test_bookmarks_count_where_they_agree_with_the_page(marked, levels):
    names = [("Setting", "B"), ("Cores", "I"), ("Snow", "I"), ("Findings", "B"), ("Rates", "I")]
    drafts = [draft_of(text(72, 100, name, font=font), "heading") for name, font in names]
    headings = [PrintedHeading(each.draft, look_of(each), np.array([0.6, 0.4, 0, 0])) for each in segments_of(drafts)]
    set_levels(headings, [Bookmark(name, level, 0) for (name, _), level in zip(names, marked, strict=True)])
    assert [draft.level for draft in drafts] == levels


def test_a_paper_with_faults_gets_less_confidence(example_document):
    broken = document_of([("Caption", text(72, 300, "Figure 2: Lost.")), ("Text", text(72, 100, "See Table 7."))])
    assert broken.confidence < 0.8 < example_document.confidence <= 1


def test_training_learns_from_generated_papers(synthetic, tmp_path, example):
    settings = RoleSettings(data=(str(synthetic),), steps=60, papers_per_step=4, width=32, readings=1, held_out=0.2)
    weights = paperparts.train_roles(tmp_path, settings, workers=1)
    assert json.loads((tmp_path / "log.jsonl").read_text())["held_out_roles"] > 0.7
    assert paperparts.Parser(roles=RoleTagger(weights)).parse(example, pages=[0]).blocks


def test_a_structured_abstract_lasts_from_its_heading_to_the_first_section():
    parts = sections(
        ("Background", 11, "B"), ("Results", 11, "B"), ("Conclusions", 11, "B"), ("1 Introduction", 14, "B")
    )
    page = [*FRONT[:3], ("Title", text(72, 215, "Abstract", 14, "B")), *parts]
    document = document_of(page, learned_roles=True)
    assert document.abstract.split("\n\n")[::2] == ["Background", "Results", "Conclusions"]
    assert [text for _, text in outline(document)] == ["Abstract", "1 Introduction"]


def test_a_paper_in_another_language_has_its_abstract_and_keywords():
    summary = rows(72, 180, *["Este estudo compara o degelo sob camadas finas de neve em três regiões do mar."] * 3)
    page = [
        *FRONT[:3],
        ("Title", text(72, 160, "Resumo", 12, "B")),
        ("Text", summary),
        ("Text", text(72, 222, "Palavras-chave: Gelo. Neve. Degelo.")),
        *sections(("Introdução", 12, "B")),
    ]
    document = document_of(page, learned_roles=True)
    assert document.abstract.startswith("Este estudo") and document.metadata.keywords == ["Gelo", "Neve", "Degelo"]


def test_addresses_at_the_end_are_affiliations():
    end = [
        ("Title", text(72, 80, "Author details", 10, "B")),
        ("Citation", text(72, 95, "Bay Institute, Oslo, Norway.", 8)),
    ]
    document = document_of([*FRONT[:2], *FRONT[3:], *sections(("Introduction", 12, "B"))], end, learned_roles=True)
    assert document.metadata.affiliations == ["Bay Institute, Oslo, Norway"]


def test_a_summary_for_lay_readers_is_not_the_abstract():
    lay = (
        "Text",
        rows(
            72, 200, "Plain Language Summary Ice melts sooner when there is little snow on it, and", *PROSE[1:], size=9
        ),
    )
    document = document_of([*FRONT[:4], lay, *sections(("1 Introduction", 12, "B"))], learned_roles=True)
    assert document.abstract.startswith("We study") and "Plain Language" not in document.abstract


@pytest.mark.parametrize("front", [[], FRONT[:1]], ids=["bare", "under a title"])
@pytest.mark.parametrize(
    "prose", [PROSE, ["Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod."] * 3]
)
def test_prose_that_is_no_paper_stays_prose(front, prose):
    document = document_of([*front, *(("Text", rows(72, y, *prose)) for y in (140, 200, 260))], learned_roles=True)
    assert [block.role for block in document.blocks] == ["title"] * len(front) + ["paragraph"] * 3
