"""A generated paper to training examples. This module runs in workers, and imports no torch."""

import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from paperparts.core.arrays import Floats, Ints
from paperparts.core.document import Block
from paperparts.core.geometry import Box, as_array, centres, points_within
from paperparts.core.page import Pages
from paperparts.formats.document_json import load
from paperparts.parsing.layout.models import load_model
from paperparts.parsing.layout.stage import Layout, find_layout
from paperparts.parsing.roles.features import Features, features_of
from paperparts.parsing.roles.model import LEVELS, ROLES
from paperparts.parsing.roles.segments import Segment, segments_of
from paperparts.parsing.structure.drafting import draft_blocks
from paperparts.parsing.structure.order import ordered
from paperparts.parsing.training.lines.augment import augment
from paperparts.parsing.training.roles.faults import with_faults
from paperparts.parsing.training.roles.settings import RoleSettings
from paperparts.reading.inputs import open_paper, read_pages

UNKNOWN = -100  # torch's losses pass over it
_CUT_FROM_THE_FILE = 0.75  # the chance that lost first pages are not merely left out
_READINGS_PER_LAYOUT = 3  # finding it costs as much as ten of them


class Example(NamedTuple):
    features: Features
    roles: Ints  # (segments,)
    starts: Ints
    levels: Ints  # from 0


def examples_of(settings: RoleSettings, truth: Path) -> list[Example]:
    """The first is the paper as it is."""
    pdf, blocks = truth.parent.parent / "pdfs" / f"{truth.stem}.pdf", load(truth).blocks
    dice, examples = random.Random(f"{settings.seed} {truth.stem} {blocks[0].text}"), []
    with open_paper(pdf) as paper:
        clean = read_pages(paper)
        for reading in range(settings.readings):
            if reading % _READINGS_PER_LAYOUT == 0:
                pages = {page.number: page for page in (augment(clean, {}, dice) if reading else clean)}
                found = find_layout(paper, list(pages.values()), load_model())
                layout = {number: ordered(pages[number], each) for number, each in found.items()}
            faulty = with_faults(layout, dice) if reading else layout
            examples += _example(pages, faulty, blocks, min(faulty) * (dice.random() < _CUT_FROM_THE_FILE))
    return examples


def _example(pages: Pages, layout: Layout, blocks: list[Block], cut: int) -> list[Example]:
    """The file has lost its first `cut` pages."""
    pages = {number - cut: replace(pages[number], number=number - cut) for number in layout}
    drafts = draft_blocks(pages, {number - cut: each for number, each in layout.items()})
    segments = segments_of(drafts)
    if not segments:
        return []
    first, most, last = _owners(segments, pages, blocks, cut).T
    # Text that is no block's is a banner or the like.
    names = [blocks[at].role if at >= 0 else "notice" for at in most.tolist()]
    roles = np.array(
        [
            ROLES.index(name) if name in ROLES else ROLES.index("notice") if name == "furniture" else UNKNOWN
            for name in names
        ]
    )
    levels = [
        min(blocks[at].level or 1, LEVELS) - 1 if name == "heading" else UNKNOWN
        for at, name in zip(most.tolist(), names, strict=True)
    ]
    starts = (first != np.append(-2, last[:-1])).astype(int)
    return [Example(features_of(segments, drafts, pages), roles, starts, np.array(levels))]


def _owners(segments: list[Segment], pages: Pages, blocks: list[Block], cut: int) -> Ints:
    """(segments, 3): the true block of its first word, of most of its words and of its last; -1 if it has none."""
    owners = np.full((len(segments), 3), -1)
    for number, page in pages.items():
        words = [
            (at, word.box) for at, block in enumerate(blocks) for word in block.words or () if word.page == number + cut
        ]
        own = [at for at, segment in enumerate(segments) if segment.draft.page == number]
        lines = [(at, page.to_displayed(line.box)) for at in own for row in segments[at].rows for line in row.lines]
        line, word = points_within(_boxes(lines), centres(_boxes(words)))
        segment, block = np.array([at for at, _ in lines], int)[line], np.array([at for at, _ in words], int)[word]
        for at in own:
            if len(found := block[segment == at]):
                owners[at] = found[0], np.bincount(found).argmax(), found[-1]
    return owners


def _boxes(numbered: list[tuple[int, Box]]) -> Floats:
    return as_array(box for _, box in numbered)
