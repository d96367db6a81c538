"""Give a table that has been set its underlines, its formulas and the errors of OCR. Distances are in ems."""

import random
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Ints
from paperparts.core.geometry import unions
from paperparts.core.page import Style
from paperparts.parsing.tables.content import TableContent
from paperparts.parsing.training.tables.looks import BOLD, ITALIC, TableLook
from paperparts.parsing.training.tables.manuscripts import Manuscript


class SetTable(NamedTuple):
    content: TableContent
    entries: Manuscript
    owners: Ints  # the entry of each word


def made_untidy(table: SetTable, look: TableLook, dice: random.Random) -> SetTable:
    if look.underlined:
        left, _, right, bottom = unions(table.content.boxes, table.owners).T
        underlines = np.stack([left, bottom - 0.06, right, bottom - 0.02], axis=1)
        chosen = underlines[[dice.random() < look.underlined for _ in underlines]]
        table = table._replace(content=table.content._replace(rules=np.concatenate([table.content.rules, chosen])))
    if look.in_math:
        are_math = np.array([dice.random() < look.in_math for _ in table.entries])[table.owners]
        table = table._replace(content=table.content._replace(styles=table.content.styles | are_math * int(Style.MATH)))
    if look.formulas:
        table = _with_formulas(table, look, dice)
    return table._replace(content=_as_scan(table.content, dice)) if look.is_scan else table


def _with_formulas(table: SetTable, look: TableLook, dice: random.Random) -> SetTable:
    """Some words become fractions, and some stray from their line as limits and tall brackets do."""
    count, content = len(table.owners), table.content
    odd = np.flatnonzero([dice.random() < look.formulas and len(text) < 8 for text in content.texts])
    fractions = odd[::2]
    words = np.append(np.arange(count), fractions)
    reach, size = 0.35 + min(look.row_gap, 0.9) / 3, dice.choice((0.7, 0.7, 1))
    shifts = np.zeros(len(words))
    shifts[odd] = [dice.choice((-reach, reach)) for _ in odd]
    shifts[fractions], shifts[count:] = -reach, reach
    bars = content.boxes[fractions] + (0, 0.45, 0, -0.4)
    content = content.take(words)
    content = content._replace(
        boxes=content.boxes + np.outer(shifts, (0, 1, 0, 1)),
        baselines=content.baselines + shifts,
        sizes=np.where(shifts, size, content.sizes),
        styles=np.where(shifts, dice.choice((0, Style.MATH, Style.MATH | Style.ITALIC)), content.styles),
        rules=np.concatenate([content.rules, bars]),
    )
    return SetTable(content, table.entries, table.owners[words])


def _as_scan(content: TableContent, dice: random.Random) -> TableContent:
    """OCR measures boxes, baselines and sizes roughly, is unsure of styles, and loses some rules."""
    noise, count = np.random.default_rng(dice.getrandbits(32)), len(content.texts)
    level = np.unique(content.baselines, return_inverse=True)[1]
    slope = noise.normal(0, 0.0015) * content.boxes[:, 0]
    seen = dice.choice((0, BOLD | ITALIC, BOLD | ITALIC))
    styles = np.where(noise.random(count) < 0.08, noise.integers(0, 3, count), content.styles & seen)
    rules = content.rules[noise.random(len(content.rules)) < dice.choice((1, 1, 0.8))]
    return content._replace(
        boxes=content.boxes + noise.uniform(-0.04, 0.04, (count, 4)),
        baselines=content.baselines + noise.normal(0, 0.03, count) + noise.normal(0, 0.03, count)[level] + slope,
        sizes=content.sizes * np.exp(noise.normal(0, 0.06, count) * (noise.random(count) < 0.3)),
        styles=styles,
        rules=rules + noise.normal(0, 0.04, (len(rules), 1)),
        shades=content.shades[:0],
    )
