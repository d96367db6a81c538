"""Set a manuscript in a look, to the words and rules that reading its page would give. Distances are in ems."""

import random
from collections.abc import Iterator

import numpy as np

from paperparts.core.geometry import Box, as_array
from paperparts.parsing.tables.content import TableContent
from paperparts.parsing.tables.slots import X_HEIGHT
from paperparts.parsing.training.tables.borders import Frame, drawn_rules, drawn_shades, ruled_rows
from paperparts.parsing.training.tables.columns import align_at_characters, choose_alignments, column_edges
from paperparts.parsing.training.tables.galleys import Galley, galleys_of
from paperparts.parsing.training.tables.looks import TableLook
from paperparts.parsing.training.tables.manuscripts import Manuscript
from paperparts.parsing.training.tables.untidiness import SetTable, made_untidy

_ASCENT, _DESCENT = 0.7, 0.2
_BASELINE = 0.25  # below the middle of a line
_THINNEST = 0.08

_Word = tuple[str, Box, float, int]  # with its baseline and its Style


def set_table(table: Manuscript, look: TableLook, dice: random.Random) -> SetTable:
    galleys = galleys_of(table, look, dice)
    lefts, rights = column_edges(galleys, look, dice)
    choose_alignments(galleys, look, dice)
    for galley in galleys:
        galley.wrap(rights[galley.entry.end_column - 1] - lefts[galley.entry.column])
    frame = Frame(lefts, rights, *_row_edges(galleys, look, dice))
    align_at_characters(galleys, frame, look)

    cells = [list(_words(galley, frame, look)) for galley in galleys]
    owners = np.repeat(np.arange(len(cells)), list(map(len, cells)))
    texts, boxes, baselines, styles = zip(*(word for cell in cells for word in cell), strict=True)
    content = TableContent(
        texts=list(texts),
        boxes=as_array(boxes),
        baselines=np.array(baselines),
        sizes=np.array([galley.size for galley in galleys], float)[owners],
        styles=np.array(styles),
        are_turned=np.array([galley.is_turned for galley in galleys])[owners],
        rules=drawn_rules(table, frame, look, dice),
        shades=drawn_shades(table, frame, look),
    )
    return made_untidy(SetTable(content, table, owners), look, dice)


def _row_edges(galleys: list[Galley], look: TableLook, dice: random.Random) -> tuple[list[float], list[float]]:
    """The top and the bottom of each row's text."""
    heights = [look.leading] * max(galley.entry.end_row for galley in galleys)
    shares_out = dice.random() < 0.4  # as word processors do; otherwise a span's last row grows
    for galley in sorted(galleys, key=lambda galley: galley.entry.row_span):
        entry = galley.entry
        lacking = galley.height - sum(heights[entry.row : entry.end_row]) - look.row_gap * (entry.row_span - 1)
        grown = range(entry.row if shares_out else entry.end_row - 1, entry.end_row)
        for row in grown:
            heights[row] += max(lacking, 0) / len(grown)
    if look.has_uneven_rows:
        heights = [height + dice.choice((0, 0, dice.uniform(0, 1.5))) for height in heights]
    ruled, groups = ruled_rows([galley.entry for galley in galleys], look)
    tops, y = [], 0.0
    for row, height in enumerate(heights):
        y += look.row_gap + (look.rule_gap if row in ruled else look.group_gap * (row in groups))
        tops.append(y)
        y += height
    return tops, [top + height for top, height in zip(tops, heights, strict=True)]


def _words(galley: Galley, frame: Frame, look: TableLook) -> Iterator[_Word]:
    """A turned line is one word to the model."""
    entry, size, height = galley.entry, galley.size, galley.height
    if galley.is_turned:
        drop = 1 if entry.is_header else 0.5
    else:
        drop = look.head_drop if entry.is_header else look.span_drop if entry.row_span > 1 else look.drop
    top = frame.tops[entry.row] + drop * (frame.bottoms[entry.end_row - 1] - frame.tops[entry.row] - height)
    left, right = frame.lefts[entry.column], frame.rights[entry.end_column - 1]
    share = {"center": 0.5, "right": 1}.get(galley.align, 0)
    for words, offset in galley.lines:
        length = words[-1].right
        if galley.is_turned:
            x = (left + right - galley.lines[-1].y - (_ASCENT + _DESCENT)) / 2 + offset
            foot = top + height - (height - length) * share
            box = Box(x, foot - length, x + _ASCENT + _DESCENT, foot)
            yield " ".join(word.text for word in words), box, foot - length / 2 + X_HEIGHT, words[0].style
            continue
        x = left + galley.indent * (galley.align == "left") + share * (right - left - length * size)
        y = top + (offset + look.leading / 2 + _BASELINE) * size
        for text, style, start, end in words:
            start, end = x + start * size + look.bearing_of(text[0]), x + end * size - look.bearing_of(text[-1])
            yield text, Box(start, y - _ASCENT, max(end, start + _THINNEST), y + _DESCENT), y, style
