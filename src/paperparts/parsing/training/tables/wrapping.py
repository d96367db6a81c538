"""Break a cell's text into lines. Distances are in ems."""

import re
from typing import NamedTuple

from paperparts.core.markers import BULLET, ENUMERATOR
from paperparts.parsing.training.tables.looks import TableLook
from paperparts.parsing.training.tables.manuscripts import CellParagraph

_JOINT = re.compile(r"(?<=\w[-–/])(?=\w)")


class SetWord(NamedTuple):
    text: str
    style: int
    left: float
    right: float


class SetLine(NamedTuple):
    words: list[SetWord]
    y: float  # below the cell's first line


def wrapped(paragraphs: list[CellParagraph], room: float, look: TableLook, hangs: bool = False) -> list[SetLine]:
    """With `hangs`, the lines after a paragraph's first are indented if the look or a bullet asks for it."""
    lines: list[SetLine] = []
    for paragraph in paragraphs:
        opening = paragraph[0][0] + " "
        is_item = len(paragraph) > 1 and (BULLET.fullmatch(opening) or ENUMERATOR.fullmatch(opening))
        tab = look.tab if is_item else 0
        start = look.width(*paragraph[0]) + tab
        hang = hangs * (start if tab and (look.hang or look.hyphenates) else look.hang)
        y = lines[-1].y + look.leading + look.paragraph_gap if lines else 0
        words, waiting, x = list[SetWord](), paragraph[::-1], 0.0
        while waiting:
            text, style = waiting.pop()
            if words:
                x = words[-1].right + look.space_between(words[-1].text, text, style)
                x, tab = max(x, start * bool(tab)), 0
            width, rest = look.width(text, style), ""
            if x + width > room + 0.01:
                text, rest = _broken(text, style, room - x, look, must=not words)
                width = look.width(text, style)
            if text:
                words.append(SetWord(text, style, x, x + width))
            if rest:
                waiting.append((rest, style))
                lines.append(SetLine(_justified(words, room) if look.is_justified and hangs else words, y))
                words, x, y = [], hang, y + look.leading
        lines.append(SetLine(words, y))
    return lines


def _broken(word: str, style: int, room: float, look: TableLook, must: bool) -> tuple[str, str]:
    """What stays on the line, and what goes to the next."""
    fitting = int(len(word) * (room - 0.35) / look.width(word, style))
    if joints := [joint.start() for joint in _JOINT.finditer(word) if joint.start() <= fitting]:
        return word[: joints[-1]], word[joints[-1] :]
    if look.hyphenates and word.isalpha() and (at := min(fitting, len(word) - 3)) >= 4:
        return word[:at] + "-", word[at:]
    if must:
        return word[: max(fitting, 1)], word[max(fitting, 1) :]
    return "", word


def _justified(words: list[SetWord], room: float) -> list[SetWord]:
    extra = min((room - words[-1].right) / max(len(words) - 1, 1), 3)
    return [SetWord(text, style, x0 + at * extra, x1 + at * extra) for at, (text, style, x0, x1) in enumerate(words)]
