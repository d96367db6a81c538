"""How a house style numbers its headings, and tells their levels apart."""

import string
from collections.abc import Sequence
from dataclasses import dataclass, replace

from paperparts.generator.dice import Dice

LEVELS = 4
_NUMERALS = ((50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))
_CLEARLY_LARGER = 0.9  # points
_RUN_IN_CHANCES = (0.12, 0.35, 0.6)  # of levels 2, 3 and 4


@dataclass(frozen=True)
class HeadingStyle:
    growth: float  # points above the size of the text
    bold: bool
    italic: bool
    capitals: bool
    small_capitals: bool
    coloured: bool
    other_family: bool  # sans-serif above serif text, or the other way round
    centred: bool
    run_in: bool = False

    @property
    def stands_out(self) -> bool:
        """From the text."""
        marks = (self.bold, self.italic, self.capitals, self.small_capitals, self.coloured)
        return any(marks) or (not self.run_in and (self.other_family or self.growth >= _CLEARLY_LARGER))


def heading_styles(dice: Dice, *, numbered: bool, coloured: bool, other_family: bool) -> list[HeadingStyle]:
    """One for each level. Unless numbers tell them apart, each differs from all those above it."""
    capitals = dice.pick(*[""] * 7, "full", "full", "full", "small")
    top = HeadingStyle(
        growth=dice.pick(0, dice.between(-0.8, 1), dice.between(1, 2.5), dice.between(1, 2.5), dice.between(2, 6)),
        bold=dice.chance(0.85),
        italic=dice.chance(0.04),
        capitals=capitals == "full",
        small_capitals=capitals == "small",
        coloured=coloured and dice.chance(0.6),
        other_family=other_family,
        centred=dice.chance(0.12),
    )
    styles = [top if top.stands_out else replace(top, bold=True)]
    for chance in _RUN_IN_CHANCES:
        run_in = styles[-1].run_in or dice.chance(chance)
        while True:
            style = _lowered(dice, styles[-1], run_in)
            may_be_plain = numbered and not run_in and dice.chance(0.3)
            if (style.stands_out or may_be_plain) and (style not in styles or (numbered and dice.chance(0.3))):
                break
        styles.append(style)
    return styles


def _lowered(dice: Dice, above: HeadingStyle, run_in: bool) -> HeadingStyle:
    smaller = dice.pick(0, round(above.growth / 2, 2)) if above.growth >= 2 * _CLEARLY_LARGER else 0
    keeps_size = above.growth < _CLEARLY_LARGER or dice.chance(0.2)
    return HeadingStyle(
        growth=min(above.growth, 0) if run_in else above.growth if keeps_size else smaller,
        bold=dice.chance(0.6 if above.bold else 0.2),
        italic=dice.chance(0.7 if above.italic else 0.45),
        capitals=above.capitals and dice.chance(0.1),
        small_capitals=dice.chance(0.03),
        coloured=above.coloured and dice.chance(0.45),
        other_family=above.other_family and dice.chance(0.8),
        centred=above.centred and not run_in and dice.chance(0.25),
        run_in=run_in,
    )


def section_number(style: str, counts: Sequence[int], in_appendix: bool) -> str:
    """As plain text. `counts` has the section's place at each level, down to its own."""
    first, *lower = counts
    decimal = ".".join([_letter(first) if in_appendix else str(first), *map(str, lower)])
    last = counts[-1]
    outline = (f"{roman(last)}.", f"{_letter(last)}.", f"{last})", f"{_letter(last).lower()})")[len(lower)]
    return {"none": "", "plain": decimal, "dotted": f"{decimal}.", "bar": f"{decimal} |", "roman": outline}[style]


def roman(number: int) -> str:
    numerals = ""
    for value, numeral in _NUMERALS:
        times, number = divmod(number, value)
        numerals += numeral * times
    return numerals


def _letter(number: int) -> str:
    return string.ascii_uppercase[(number - 1) % 26]
