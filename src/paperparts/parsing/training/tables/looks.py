"""How a table is set, drawn at random from what journals, LaTeX and word processors do. Distances are in ems."""

import random
from functools import lru_cache
from zlib import crc32

from paperparts.core.page import Style

_WIDTHS = {
    character: width
    for characters, width in (("iljI.,:;'|!/", 0.27), ("ftr()[]-", 0.34), ("mwMW%—", 0.86), ("±=+−×<>≤≥", 0.6))
    for character in characters
}
_BEARINGS = {
    "1": 0.1,
    ".": 0.06,
    ",": 0.06,
    ";": 0.06,
    ":": 0.07,
    "(": 0.05,
    ")": 0.05,
    "[": 0.08,
    "]": 0.08,
    "f": -0.02,
}
_SIGNS = frozenset("±=×<>")
BOLD, ITALIC, RAISED = map(int, (Style.BOLD, Style.ITALIC, Style.SUPERSCRIPT))  # much quicker than the flags


class TableLook:
    def __init__(self, dice: random.Random) -> None:
        def chance(share: float) -> bool:
            return dice.random() < share

        # Type. The model sees only boxes, so a few widths stand for all fonts.
        self.is_monospace = chance(0.02)
        self.stretch = dice.uniform(0.8, 1.18)
        self.space = 0.6 if self.is_monospace else dice.choice((0.25, 0.28, 0.33, dice.uniform(0.17, 0.42)))
        self.bearing = dice.uniform(0.4, 1.4)
        self.sign_space = dice.choice((self.space, self.space, 0.16, dice.uniform(0.2, 0.5)))  # round ± and =
        self.loose_spaces = dice.choice((0, 0, 0.01, 0.04))  # the share that is wider, as after a stop or when doubled
        self.formulas = dice.uniform(0.02, 0.15) if chance(0.07) else 0  # the share of words that leave the baseline
        self.in_math = dice.choice((0.05, 0.2, 0.7)) if chance(0.18) else 0  # the share of cells
        self.underlined = dice.uniform(0.02, 0.2) if chance(0.08) else 0  # the share of cells
        self.head_style = dice.choice((0, 0, 0, BOLD, BOLD, BOLD, BOLD, ITALIC, BOLD | ITALIC))
        self.head_size = dice.uniform(0.85, 1.2) if chance(0.2) else 1.0
        self.stub_style = dice.choice((BOLD, BOLD, ITALIC)) if chance(0.1) else 0
        self.turns_heads, self.turns_stubs = chance(0.05), chance(0.12)

        # Across.
        self.rules = dice.choices(("few", "rows", "grid", "columns", "none"), (48, 13, 22, 12, 5))[0]
        self.measure = dice.choice((28, 30, 42, 56, 60, 64, 85)) * dice.uniform(0.85, 1.15)
        self.fills_measure = chance(0.6)
        tightest = 0.3 if self.rules in ("grid", "columns") else 0.5
        self.gutter = dice.choice((1.2, dice.uniform(tightest, 0.9), dice.uniform(0.7, 1.5), dice.uniform(1, 2.5)))
        self.has_even_columns = chance(0.15)
        self.head_wrapping = dice.choice((0, 0, 0.3, 0.6, 1, 1))  # the share of its length that a head is given
        self.longest_unbroken = dice.choice((0, 6, 9, 9, 12))  # of the cells that are never wrapped
        self.follows_source = chance(0.6)
        self.align = dice.choices(("left", "center", "right", "."), (35, 37, 13, 15))[0]
        self.stub_align = "center" if self.align == "center" and chance(0.4) else "left"
        self.head_align = dice.choice(("", "", "center"))  # "" is as its column
        self.span_align = dice.choice(("left", "center")) if self.align == "left" else "center"
        self.title_align = "center" if chance(0.2) else "left"
        self.aligns_parts = chance(0.25)  # of "12 (30%)", each under its like
        self.hang = dice.uniform(0.5, 1.2) if chance(0.3) else 0
        self.tab = dice.choice((0, 0.5, dice.uniform(0.4, 1.6)))  # after a bullet
        self.indent = dice.uniform(0.5, 1.5)
        self.indents_groups = chance(0.35)
        self.is_justified, self.hyphenates = chance(0.12), chance(0.35)

        # Down.
        self.leading = dice.uniform(1.05, 1.32) if chance(0.88) else dice.uniform(1.3, 2)
        is_tight = chance(0.15 if self.rules in ("grid", "rows") else 0.35)
        self.row_gap = 0 if is_tight else dice.choice((dice.uniform(0.08, 0.5), dice.uniform(0.3, 1.2)))
        self.row_gap += dice.uniform(0, 0.9) * (self.formulas > 0)
        self.paragraph_gap = dice.uniform(0.1, 0.6) if chance(0.12) else 0
        self.group_gap = dice.uniform(0.2, 1.2) if chance(0.2) else 0
        self.rule_gap = dice.choice((0.04, dice.uniform(0.2, 1)))
        self.has_uneven_rows = chance(0.06)
        # How far down its room a cell's text sits.
        self.drop = dice.choices((0, 0.5, 1), (66, 29, 5))[0]
        self.head_drop = self.drop if chance(0.5) else dice.choice((0, 0.5, 1, 1))
        self.span_drop = dice.choice((0.5, 0.5, 0.5, dice.uniform(0.35, 0.65))) if self.drop or chance(0.33) else 0

        # What is drawn.
        self.underlines_spans = chance(0.75)
        self.rules_groups, self.rules_head = chance(0.35), chance(0.92)
        self.trim = dice.choice((0, self.gutter / 2, self.gutter / 3))  # of a rule under a head
        self.shading = dice.choices(("none", "head", "stripes", "groups", "all"), (69, 10, 13, 5, 3))[0]
        self.dash = dice.uniform(0.3, 0.8) if chance(0.05) else 1  # the share of a rule that is drawn
        self.rule_break = dice.uniform(0.03, 0.2) if chance(0.12) else 0  # between the columns of one rule
        self.hides_rules = chance(0.06)  # as where the reader cannot make them out
        self.is_scan = chance(0.12)

    def width(self, word: str, style: int) -> float:
        if self.is_monospace:
            return 0.6 * len(word)
        return _usual_width(word) * self.stretch * (1.06 if style & BOLD else 1) * (0.7 if style & RAISED else 1)

    def space_between(self, before: str, after: str, style: int) -> float:
        """The same whenever it is asked for, since a cell is measured before it is set."""
        if before in _SIGNS or after in _SIGNS:
            return self.sign_space
        is_loose = self.loose_spaces and crc32(before.encode()) % 1000 < 1000 * self.loose_spaces
        return self.space * (1.15 if style & BOLD else 1) * (1.9 if is_loose else 1)

    def bearing_of(self, character: str) -> float:
        return _BEARINGS.get(character, 0.03) * self.bearing


@lru_cache(1 << 18)
def _usual_width(word: str) -> float:
    return sum(_WIDTHS.get(each) or (0.68 if each.isupper() else 0.5) for each in word)
