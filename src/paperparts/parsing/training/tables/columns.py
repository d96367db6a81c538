"""The widths of the columns of a table that is being set, and how text lies in them. Distances are in ems."""

import random
from collections import Counter, defaultdict
from itertools import accumulate

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.parsing.training.tables.borders import Frame
from paperparts.parsing.training.tables.galleys import Galley
from paperparts.parsing.training.tables.looks import TableLook
from paperparts.parsing.training.tables.manuscripts import Entry
from paperparts.parsing.training.tables.wrapping import SetWord

_LONGEST_WORD = 14  # a longer one may be broken anywhere
_PROSE = 14  # a column with a wider cell is one of text
_PAGE_MEASURES = (60, 60, 85)  # for a table that outgrows its own; the last is a page on its side


def column_edges(galleys: list[Galley], look: TableLook, dice: random.Random) -> tuple[list[float], list[float]]:
    """The left and the right of each column's text."""
    least, most = _width_limits(galleys, look)
    gutters, noise = len(most) - 1, np.array([dice.uniform(0.5, 1.5) for _ in most])
    room = look.measure - look.gutter * gutters
    if most.sum() > room and dice.random() < 0.6:
        room = max(room, min(most.sum(), dice.choice(_PAGE_MEASURES) - look.gutter * gutters))
    widths, gutter = most, look.gutter
    if most.sum() > room:
        wishes = (most - least) ** 0.6 * noise + 1e-6
        spare = max(room - least.sum(), 0.12 * (most - least).clip(max=30).sum())
        widths = np.minimum(least + spare * wishes / wishes.sum(), most)
    elif look.fills_measure and dice.random() < 0.5:
        gutter += (room - most.sum()) / max(gutters, 1)
    elif look.fills_measure:
        widths = most + (room - most.sum()) * noise / noise.sum()
    if look.has_even_columns and gutters > 1:
        widths[1:] = np.maximum(widths[1:].mean(), least[1:])
    lefts = list(accumulate((widths[:-1] + gutter).tolist(), initial=0.0))
    return lefts, (lefts + widths).tolist()


def _width_limits(galleys: list[Galley], look: TableLook) -> tuple[Floats, Floats]:
    """What each column needs with its cells wrapped as far as they can be, and with none wrapped but heads."""
    least, most = np.ones((2, max(galley.entry.end_column for galley in galleys)))
    for galley in sorted(galleys, key=lambda galley: galley.entry.column_span):
        entry, narrowest = galley.entry, galley.natural_width
        if not galley.is_turned and (narrowest >= look.longest_unbroken or entry.is_header):
            word = max(look.width(*word) for words in entry.paragraphs for word in words) * galley.size
            narrowest = min(min(word, _LONGEST_WORD) + look.hang + galley.indent, narrowest)
        share = 0 if entry.is_note else look.head_wrapping if entry.is_header or entry.column_span > 1 else 1
        for widths, wanted in ((least, narrowest), (most, max(narrowest, galley.natural_width * share))):
            if entry.column_span == 1:
                widths[entry.column] = max(widths[entry.column], wanted)
            else:
                own = widths[entry.column : entry.end_column]
                own += max(wanted - own.sum() - look.gutter * (len(own) - 1), 0) / len(own)
    return least, np.maximum(most, least)


def choose_alignments(galleys: list[Galley], look: TableLook, dice: random.Random) -> None:
    widest, asked = Counter[int](), defaultdict(list)
    for galley in galleys:
        if (entry := galley.entry).column_span == 1 and not entry.is_header:
            widest[entry.column] = max(widest[entry.column], round(galley.natural_width))
            asked[entry.column].append(entry.align)
    columns = []
    for column in range(max(galley.entry.end_column for galley in galleys)):
        is_prose = widest[column] > _PROSE
        align = look.stub_align if column == 0 or is_prose else look.align
        if dice.random() < 0.06:
            align = dice.choice(("left", "center") if is_prose else ("left", "center", "right"))
        if look.follows_source and asked[column]:
            align = dice.choice(asked[column]) or align
        columns.append(align)
    for galley in galleys:
        galley.align = _alignment(galley.entry, columns[galley.entry.column], look)


def _alignment(entry: Entry, of_column: str, look: TableLook) -> str:
    if entry.is_note:
        return "left"
    if look.follows_source and entry.align in ("left", "center") and (entry.is_header or entry.column_span > 1):
        return entry.align
    if entry.column_span > 1:
        return look.span_align if entry.column else look.title_align
    if entry.is_header and entry.column and look.head_align:
        return look.head_align
    return "center" if entry.is_header and of_column not in ("left", "right") else of_column


def align_at_characters(galleys: list[Galley], frame: Frame, look: TableLook) -> None:
    """Shift the words of such columns, so that their points, signs or brackets stand one above the other."""
    columns = defaultdict(list)
    for galley in galleys:
        if len(galley.align) == 1 and len(galley.lines) == 1:
            columns[galley.entry.column, galley.align].append(galley.lines[0].words)
    for (column, character), lines in columns.items():
        room = frame.rights[column] - frame.lefts[column]
        shifts = _shifts(lines, character, look)
        ends = [words[-1].right + own[-1] for words, own in zip(lines, shifts, strict=True)]
        margin = max(room - max(ends), 0) * (0 if look.align == "left" else 0.5)
        for words, own, end in zip(lines, shifts, ends, strict=True):
            for place, word in enumerate(words):
                shift = max(own[place] - max(end - room, 0), 0) + margin  # never out of the column
                words[place] = word._replace(left=word.left + shift, right=word.right + shift)


def _shifts(lines: list[list[SetWord]], character: str, look: TableLook) -> list[list[float]]:
    """Of each word of each line."""
    anchors = [_anchor(words, character, look) for words in lines]
    widest = max(anchors)
    shifts = [[widest - anchor] * len(words) for words, anchor in zip(lines, anchors, strict=True)]
    if look.aligns_parts:
        pairs = [(words, own) for words, own in zip(lines, shifts, strict=True) if 1 < len(words) < 4]
        second = max((words[1].left + own[1] for words, own in pairs), default=0)
        for words, own in pairs:
            own[1:] = [second - words[1].left] * (len(words) - 1)
    return shifts


def _anchor(words: list[SetWord], character: str, look: TableLook) -> float:
    for word in words[:1] if character == "." else words:
        if character in word.text:
            return word.left + look.width(word.text.partition(character)[0], word.style)
    return words[0].right if words[0].text[-1].isdigit() else 0
