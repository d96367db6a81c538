"""Weigh what a font claims for its glyphs against what the model sees in them."""

from collections import Counter
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.reading.shapes.alphabet import (
    AS_CYRILLIC,
    CYRILLIC,
    LIGATURES,
    RARE,
    SHAPES,
    UNKNOWN,
    look_alikes,
    shape_of,
)

# A claim is refuted where it and its look-alikes have less than this chance, in a font of words and in any other.
_REFUTED_IN_WORDS, _REFUTED = 1e-4, 0.005
_LYING = 0.25  # the share of a font's glyphs whose claims are refuted
_SURE, _LIKELY, _POSSIBLE = 0.9, 0.6, 0.02  # chances
_HINT_WEIGHT = 30  # how much likelier a doubtful claim makes its shape
_SHIFT_VOTES = 4  # letters that must agree on a shift
_LETTERS = 4  # of a script, from which a font is taken to be of it
# How much less likely some shapes are than the model takes them to be.
_IN_WORDS = np.array([0.02 if shape in RARE else 1 for shape in SHAPES])
_AMONG_SIGNS = _IN_WORDS * [0.002 if shape in "x—" else 0.1 if shape in ascii_letters else 1 for shape in SHAPES]
EPSILONS = "εϵ"  # fonts for formulas disagree about which is which
_FOREIGN = 8  # unknown glyphs; if they are the most, the font is of a script that the model does not know


class Sighting(NamedTuple):
    """A glyph that the model has looked at."""

    code: int
    claim: str  # the character that the code stands for; if it is not `is_named`, a guess or nothing
    is_named: bool  # the PDF says so
    chances: Floats  # of each shape

    def support(self, character: str) -> float:
        shape = character if character in LIGATURES else shape_of(character)
        return float(self.chances[look_alikes(shape)].sum()) if shape else 0

    @property
    def best(self) -> str:
        return SHAPES[self.chances.argmax()]

    def is_refuted(self, in_words: bool) -> bool:
        is_known = shape_of(self.claim) is not None
        return is_known and self.support(self.claim) < (_REFUTED_IN_WORDS if in_words else _REFUTED)


def is_lying(sightings: list[Sighting], has_words: bool) -> bool:
    claims = [each for each in sightings if shape_of(each.claim)]
    return sum(each.is_refuted(has_words) for each in claims) > _LYING * len(claims)


def verdicts(sightings: list[Sighting], has_words: bool) -> list[str]:
    """The character of each glyph of one font. If any is refuted, all of the font's glyphs must be among them."""
    refuted = [each.is_refuted(has_words) for each in sightings]
    claims = sum(shape_of(each.claim) is not None for each in sightings)
    lies = is_lying(sightings, has_words)
    shift = _shift(sightings) if lies or 2 * claims < len(sightings) else None
    is_cyrillic = len({each.best for each in sightings if each.best in CYRILLIC}) >= _LETTERS
    has_letters = has_words or len({each.best for each in sightings if each.best in ascii_letters}) >= _LETTERS
    characters = []
    for glyph, is_refuted in zip(sightings, refuted, strict=True):
        is_believed = not lies and (glyph.is_named or has_words) and shape_of(glyph.claim) is not None
        is_plain = glyph.best != UNKNOWN and glyph.support(glyph.best) > _SURE
        if glyph.is_named and not shape_of(glyph.claim):  # Word names its ligatures as rare letters
            characters.append(glyph.best if is_plain and glyph.best in LIGATURES else glyph.claim)
        elif glyph.claim and glyph.claim in EPSILONS and glyph.best in EPSILONS and not has_words:
            characters.append(glyph.best)
        elif shift is not None and glyph.support(shifted := chr(max(glyph.code + shift, 0))) > _POSSIBLE:
            characters.append(shifted)
        elif is_believed and (not is_refuted or (glyph.is_named and not is_plain)):
            characters.append(glyph.claim)
        elif glyph.code > 0xFF and not glyph.is_named and glyph.support(glyph.claim) > _POSSIBLE:
            characters.append(glyph.claim)  # the custom for private codes holds
        else:
            shape = _likeliest(glyph, has_letters, is_cyrillic)
            if glyph.is_named and shape in RARE and not is_cyrillic:
                shape = glyph.claim
            characters.append(AS_CYRILLIC.get(shape, shape) if is_cyrillic and not is_believed else shape)
    is_foreign = characters.count(UNKNOWN) >= max(_FOREIGN, len(characters) / 2)
    return [UNKNOWN] * len(characters) if is_foreign and not all(each.is_named for each in sightings) else characters


def _likeliest(glyph: Sighting, has_words: bool, is_cyrillic: bool) -> str:
    chances, hint = (
        glyph.chances * (1 if is_cyrillic else _IN_WORDS if has_words else _AMONG_SIGNS),
        shape_of(glyph.claim),
    )
    if hint:
        chances[SHAPES.index(hint)] *= _HINT_WEIGHT
    shape = SHAPES[chances.argmax()]
    if shape == hint:
        return glyph.claim
    if chances[look_alikes(shape)].sum() < _LIKELY * chances.sum():
        return UNKNOWN
    return "–" if shape == "−" and has_words else shape


def _shift(sightings: list[Sighting]) -> int | None:
    """Glyph numbers that are taken for codes keep the order of the alphabet, which tells l from I."""
    votes = Counter(ord(each.best) - each.code for each in sightings if each.best.isalnum())
    shift, count = (votes.most_common(1) or [(0, 0)])[0]
    return shift if count >= max(_SHIFT_VOTES, votes.total() / 3) else None
