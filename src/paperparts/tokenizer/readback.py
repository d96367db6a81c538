"""Which words of a picture are not read again in its reconstruction."""

import re
from collections import Counter

from msgspec import Struct

from paperparts.core.geometry import Box
from paperparts.reading.ocr import Reading

_SURE = 0.9  # a word counts if its reader is surer than this of the original
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]{2,}")  # a lone letter is as often a marker or a tick


class Change(Struct, frozen=True):
    word: str
    box: Box  # of its line, in pixels
    before: str  # the whole line
    after: str  # what is read in its place

    @property
    def is_number(self) -> bool:
        return is_number(self.word)


def is_number(word: str) -> bool:
    return word[0].isdigit()


def sure_words(readings: list[Reading]) -> list[str]:
    return [word for reading in readings if reading.confidence > _SURE for word in _WORD.findall(reading.text)]


def lost_words(original: list[Reading], made: list[Reading]) -> list[str]:
    """Wherever in the picture they are, as published scores count them."""
    return list((Counter(sure_words(original)) - Counter(_words(made))).elements())


def changes(original: list[Reading], made: list[Reading]) -> list[Change]:
    """Place by place, since a changed digit may well make a number that is elsewhere in the figure."""
    found = []
    for line in original:
        there = [each for each in made if each.box.overlap(line.box) > 0.3 * min(each.box.area, line.box.area)]
        after = " ".join(each.text for each in there)
        found += [Change(word, line.box, line.text, after) for word in lost_words([line], there)]
    return found


def _words(readings: list[Reading]) -> list[str]:
    return [word for reading in readings for word in _WORD.findall(reading.text)]
