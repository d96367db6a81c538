"""Rows of prose as the atoms that the span model reads: words, numbers and single signs."""

from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask
from paperparts.core.page import Style
from paperparts.parsing.drafts import Row
from paperparts.reading.shapes.symbols import (
    ACCENTS,
    BARS,
    CLOSING,
    GREEK,
    LARGE_OPERATORS,
    OPENING,
    OPERATIONS,
    RELATIONS,
    SIGNS,
)

FEATURE_VERSION = "1"
_OWN_NUMBER = "μ−–—±×·°′’∼≈…"  # beside ASCII
_GROUPS = (SIGNS, GREEK, RELATIONS, OPERATIONS, LARGE_OPERATORS, OPENING, CLOSING, BARS, ACCENTS)
_OTHER, _STYLED_LETTER = 0, 1  # the groups follow; all are below the printable codes
_LAST_CODE = 0x3010
_SHORT_WORD, _WORD_HASHES = 4, 2048  # letters; words no longer are told apart
_FIRST_HASH = 128 + len(_OWN_NUMBER)
_GAP_STEP, _SPACE_STEP, _SIZE_STEP, _SHIFT_STEP = 0.035, 0.02, 0.1, 0.1  # ems
_LOOKS = bytes(style % Style.COLOURED for style in range(256))  # in training, colour is the label
_USUAL_SPACE = 0.3  # ems
# How many values each feature has: the atom, its length and case, its style, its font, its place in the row, the gap
# before it, that gap against the row's word space, its size, and its baseline against the last atom's.
VALUES = (_FIRST_HASH + _WORD_HASHES, 32, 64, 8, 4, 40, 25, 16, 17)
_OFFSETS = np.cumsum((0, *VALUES[:-1]))
_LIMITS = np.array(VALUES) - 1


def _numbers() -> Ints:
    numbers = np.full(_LAST_CODE + 1, _OTHER)
    numbers[0x2100:0x2140] = numbers[_LAST_CODE] = _STYLED_LETTER
    for number, group in enumerate(_GROUPS, _STYLED_LETTER + 1):
        numbers[[code for code in map(ord, group) if code < _LAST_CODE]] = number
    numbers[32:127] = np.arange(32, 127)
    numbers[ord("0") : ord("9") + 1] = ord("0")
    numbers[list(map(ord, _OWN_NUMBER))] = np.arange(128, _FIRST_HASH)
    return numbers


_NUMBERS = _numbers()
# 1 for a letter of the text and 2 for a digit, which join their like in one atom.
_KINDS = np.array([chr(code).isalpha() + 2 * (48 <= code < 58) for code in range(0x250)] + [0])


class Atoms(NamedTuple):
    text: str  # of the rows, each after a line break
    styles: bytes
    glyphs: Floats
    starts: Ints  # of each atom in the text
    ends: Ints
    features: Ints  # (atoms, len(VALUES)); no two features share a value


def atoms_of(rows: list[Row]) -> Atoms:
    text, styles = "".join(["\n" + row.text for row in rows]), b"".join([b"\0" + row.styles for row in rows])
    blank = np.zeros((1, rows[0].lines[0].glyphs.shape[1]), np.float32)
    glyphs = np.concatenate([part for row in rows for line in row.lines for part in (blank, line.glyphs)])
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").astype(np.int64)
    style = np.frombuffer(styles.translate(_LOOKS), np.uint8)
    kind = _KINDS.take(codes, mode="clip")
    goes_on = np.zeros(len(codes) + 1, bool)
    goes_on[1:-1] = (kind[1:] == kind[:-1]) & (kind[1:] > 0) & (style[1:] == style[:-1])
    has_ink = codes > ord(" ")
    starts, ends = (has_ink & ~goes_on[:-1]).nonzero()[0], (has_ink & ~goes_on[1:]).nonzero()[0] + 1

    first, length, is_letter = glyphs.take(starts, axis=0), ends - starts, kind[starts] == 1
    opening, closing, opens_row = codes[starts], codes[ends - 1], codes[starts - 1] == ord("\n")
    is_word = is_letter & (length > 1)
    hashed = (opening * 961 + codes[starts + is_word] * 31 + closing * 7919 + length * 577) % _WORD_HASHES
    hashed[length > _SHORT_WORD] = 0
    baseline, size, font = first[:, 4], first[:, 5], first[:, 8]
    em = np.array([row.size for row in rows], np.float32)[row := opens_row.cumsum() - 1]
    gap, shift = np.zeros((2, len(starts)), np.float32)
    gap[1:], shift[1:] = first[1:, 6] - glyphs[ends[:-1] - 1, 7], baseline[1:] - baseline[:-1]
    gap, shift = gap * ~opens_row / em, shift * ~opens_row / em

    features = np.empty((len(starts), len(VALUES)), np.int64)
    features[:, 0] = np.where(is_word, _FIRST_HASH + hashed, _NUMBERS.take(opening, mode="clip"))
    features[:, 1] = 4 * np.minimum(length, 7) + 2 * (opening < ord("a")) + (closing < ord("a"))
    features[:, 2] = style[starts]
    features[:, 3] = 4 * first[:, 9] + 2 * (font == _font_of_prose(font, is_word & (length > 2)))
    features[1:, 3] += font[1:] == font[:-1]
    features[:, 4] = opens_row
    features[0, 4], features[-1, 4] = 2, 3
    features[:, 5] = gap / _GAP_STEP + 3.5
    features[:, 6] = (gap - _word_spaces(gap, row, is_word)[row]) / _SPACE_STEP + VALUES[6] / 2
    features[:, 7] = size / em / _SIZE_STEP + 0.5
    features[:, 8] = shift / _SHIFT_STEP + VALUES[8] / 2
    return Atoms(text, styles, glyphs, starts, ends, np.minimum(np.maximum(features, 0), _LIMITS) + _OFFSETS)


def _font_of_prose(fonts: Floats, is_word: Mask) -> float:
    own = np.sort(fonts[is_word])  # most are of one font, which is then the median
    return float(own[len(own) // 2]) if len(own) else -1


def _word_spaces(gap: Floats, row: Ints, is_word: Mask) -> Floats:
    """For each row. A typesetter makes them all alike, and unlike those of a formula."""
    is_space = is_word & (gap > _USUAL_SPACE / 2)
    is_space[1:] &= is_word[:-1]
    spaces: Floats = (np.bincount(row, gap * is_space) + _USUAL_SPACE / 100) / (np.bincount(row, is_space) + 1 / 100)
    return spaces
