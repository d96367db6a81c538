"""The type in which a segment is set. A paper gives each level of heading one look."""

import re
from collections import Counter
from typing import NamedTuple

from paperparts.core.page import Style
from paperparts.parsing.roles.segments import SECTION_NUMBER, Segment

_MAIN_SECTION = re.compile(
    r"(?i)([\dIVX]+\.? (\| )?)?"
    r"(introduction|(results and )?discussion|conclusions?|results|(materials and )?methods)[.:]?"
)
_CAPITALS = 0.7  # share of the letters


class Look(NamedTuple):
    size: float  # points, to a half
    font: str
    stands_alone: bool  # it does not run into its paragraph
    capitals: bool
    bold: bool
    coloured: bool
    italic: bool

    @property
    def flags(self) -> tuple[bool, ...]:
        return self.stands_alone, self.capitals, self.bold, self.coloured, self.italic

    @property
    def prominence(self) -> tuple[float, ...]:
        return self.stands_alone, self.size, self.capitals, self.bold, self.coloured, not self.italic


def look_of(segment: Segment) -> Look:
    """A lead's line is mostly in its paragraph's font, so only its styles count."""
    row = segment.rows[0]
    main = row.lines[0] if len(row.lines) == 1 else max(row.lines, key=lambda line: len(line.text))
    text, styles = main.text, main.styles
    number = SECTION_NUMBER.match(text)
    start = number.end() if number else 0
    # Of three letters, so that one symbol or the name of a species does not count.
    first, middle, last = (styles[_letter_at(text, at)] for at in (start, (start + len(text)) // 2, len(text) - 1))
    style = (first & middle) | (first & last) | (middle & last)
    if segment.draft.role == "heading" or segment.is_lead:
        style = (style & ~Style.ITALIC) | (first & (middle | last | Style.ITALIC * segment.is_lead) & Style.ITALIC)
    upper, lower = sum(map(str.isupper, text[:24])), sum(map(str.islower, text[:24]))
    return Look(
        max(round(main.size * 2) / 2, 0.5),
        "" if segment.is_lead else main.font,
        not segment.is_lead,
        upper > 3 and upper > _CAPITALS * (upper + lower),
        bool(style & Style.BOLD),
        bool(style & Style.COLOURED),
        bool(style & Style.ITALIC),
    )


def top_look(headings: list[Segment], looks: list[Look]) -> Look:
    """That of the sections that most papers have; or else the most prominent one that is used again."""
    main = Counter(
        look for each, look in zip(headings, looks, strict=True) if _MAIN_SECTION.fullmatch(each.rows[0].text)
    )
    if standing := [look for look in main if look.stands_alone]:
        return max(standing, key=lambda look: (main[look] > 1, look.prominence))
    pages = Counter(look for look, _ in {(look, each.draft.page) for each, look in zip(headings, looks, strict=True)})
    return max(pages, key=lambda look: (pages[look] > 1, look.prominence, look))


def depth_guesses(looks: list[Look], top: Look) -> list[int]:
    """A new look is one level under the nearest open one that is no smaller."""
    depths, open_looks = [], [top]
    for look in looks:
        if look in open_looks:
            del open_looks[open_looks.index(look) + 1 :]
        else:
            open_looks = [top, *(each for each in open_looks[1:] if each.prominence[:2] >= look.prominence[:2]), look]
        depths.append(len(open_looks))
    return depths


def _letter_at(text: str, at: int) -> int:
    """A space has no style."""
    at = min(at, len(text) - 1)
    return at - 1 if text[at] == " " else at
