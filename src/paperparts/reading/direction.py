"""Text that runs from right to left. A PDF has only the order in which it stands on the page."""

import re
import unicodedata
from functools import partial

import numpy as np
from msgspec.structs import replace

from paperparts.core.arrays import Floats
from paperparts.core.geometry import mirrored, mirrored_box, run_unions
from paperparts.core.page import Line, PageContent
from paperparts.core.writing import RIGHT_TO_LEFT
from paperparts.reading.content import in_order

# Each character gets a class: R or L for a letter of either direction, D digit, M mark on a letter, S a sign that may
# stand within a number, T one that may end it, N anything else.
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "NSM": "M", "ES": "S", "CS": "S", "ET": "T"}
_NUMBER = r"T?D+(?:SD+)*T?"
_UNIT_IN_RIGHT_TO_LEFT = re.compile(rf"(?:{_NUMBER})?L(?:[^R]*[LD])?M*T?|{_NUMBER}|.M*")
_RIGHT_TO_LEFT_PHRASE = re.compile(r"R(?:[^L]*R)?M*")
_OPENING, _CLOSING = "([{", ")]}"


def in_reading_direction(page: PageContent) -> PageContent:
    """Its lines in the order in which they are read. A page that is mostly such text is also mirrored, so that its
    columns, indents and tables run as any other's do."""
    text = "".join([line.text for line in page.lines])
    if not RIGHT_TO_LEFT.search(text):
        return page
    is_mirrored = 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))
    lines = [_in_logical_order(line, is_mirrored) if RIGHT_TO_LEFT.search(line.text) else line for line in page.lines]
    if not is_mirrored:
        return replace(page, lines=lines)

    flipped = partial(mirrored_box, width=page.width)

    def flipped_line(line: Line) -> Line:
        glyphs = np.hstack([mirrored(line.glyphs[:, :4], page.width), line.glyphs[:, 4:]])
        return replace(line, box=flipped(line.box), word_boxes=mirrored(line.word_boxes, page.width), glyphs=glyphs)

    return in_order(
        replace(
            page,
            is_mirrored=True,
            lines=list(map(flipped_line, lines)),
            watermarks=list(map(flipped_line, page.watermarks)),
            graphics=[replace(graphic, box=flipped(graphic.box)) for graphic in page.graphics],
            rules=mirrored(page.rules, page.width),
        )
    )


def _in_logical_order(line: Line, in_mirrored_page: bool) -> Line:
    classes = "".join(_CLASSES.get(unicodedata.bidirectional(each), "N") for each in line.text)
    is_whole = in_mirrored_page or classes.count("R") > 2 * classes.count("L")
    order = list(range(len(classes)))
    for start, end in [(0, len(classes))] if is_whole else map(re.Match.span, _RIGHT_TO_LEFT_PHRASE.finditer(classes)):
        units = [range(*unit.span()) for unit in _UNIT_IN_RIGHT_TO_LEFT.finditer(classes, start, end)]
        order[start:end] = [place for unit in reversed(units) for place in unit]

    characters, places = list[str](), list[int]()
    for character, place in zip(_with_brackets_turned([line.text[place] for place in order]), order, strict=True):
        letters = unicodedata.normalize("NFKC", character).strip() if character >= "\ufb1d" else character
        characters += letters.replace(" ", "") if character != " " else " "  # Arabic's joined forms become letters
        places += [place] * (len(characters) - len(places))
    text = _with_ligatures_in_order(characters, line.glyphs[places])
    # A word may now start elsewhere than it did, so its box is that of the words that its characters came from.
    is_letter = np.array([character != " " for character in text])
    sources = np.cumsum([character == " " for character in line.text])[places][is_letter]
    starts = np.flatnonzero(np.append(True, ~is_letter[:-1])[is_letter])
    return replace(
        line,
        text=text,
        styles=bytes(line.styles[place] for place in places),
        word_boxes=run_unions(line.word_boxes[sources], starts),
        glyphs=line.glyphs[places],
    )


def _with_brackets_turned(characters: list[str]) -> list[str]:
    """Makers disagree on whether a mirrored bracket is named for its shape or its meaning, so its place decides."""
    turned = list(characters)
    for place, (before, own, after) in enumerate(
        zip([" ", *characters], characters, [*characters[1:], " "], strict=False)
    ):
        if own in _OPENING + _CLOSING and before.isalnum() != after.isalnum():
            turned[place] = (_OPENING if after.isalnum() else _CLOSING)[
                (_OPENING + _CLOSING).index(own) % len(_OPENING)
            ]
    return turned


def _with_ligatures_in_order(characters: list[str], glyphs: Floats) -> str:
    """Where one glyph is both lam and alef, the lam comes first."""
    for match in re.finditer("[\u0622\u0623\u0625\u0627]\u0644", "".join(characters)):
        if (glyphs[match.start()] == glyphs[match.start() + 1]).all():
            characters[match.start() : match.end()] = match[0][::-1]
    return "".join(characters)
