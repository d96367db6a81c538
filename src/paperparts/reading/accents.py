"""Put back together letters that were drawn in several strokes: with a separate accent, or twice for bold."""

import re
import unicodedata

import numpy as np

from paperparts.core.arrays import Ints, Mask, membership
from paperparts.reading.glyph_table import GlyphTable

_COMBINING = dict(
    zip(
        map(ord, "`´ˆ˜¯˘˙¨˚˝ˇ¸˛\u0338\u20d7\u0302\u0303"),
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0338\u20d7\u0302\u0303",
        strict=True,
    )
)
_are_accents = membership(_COMBINING)
_are_slashes, _are_relations = membership(map(ord, "/≠∉")), membership(map(ord, "=∈∼≈≡<>≤≥⊂⊃⊆⊇→⇒∃"))
_OVERPRINT = 0.08  # ems
_WIDEST_ACCENT = 0.7  # ems; a wider one covers several letters of a formula
_PIECES_APART = 2  # glyphs
_SAME_SIZE = 0.2  # a script beside the letter differs by a greater share


def compose(glyphs: GlyphTable, row: Ints) -> Ints:
    """Rewrite the codes of `glyphs`, which are sorted into rows, and return the indices to keep, in order."""
    codes, cells = glyphs["code"], glyphs["cell"]
    keep = np.ones(len(glyphs), dtype=bool)
    # The two letters of a ligature share a box too, but they share a text object as well.
    keep[1:] = ~(
        (codes[1:] == codes[:-1])
        & (glyphs["object"][1:] != glyphs["object"][:-1])
        & (np.abs(np.diff(cells[:, 0])) < _OVERPRINT * glyphs["size"][1:])
        & (np.abs(np.diff(cells[:, 1])) < _OVERPRINT * glyphs["size"][1:])
    )
    # TeX negates a relation by a slash over it, in whose picture the relation shows too.
    for slash in np.flatnonzero(_are_slashes(codes[:-1]) & _are_relations(codes[1:])).tolist():
        if row[slash] == row[slash + 1] and cells[slash + 1, 0] < glyphs["ink"][slash, ::2].mean():
            codes[slash] = 0x0338
    position = np.arange(len(glyphs), dtype=float)
    is_accent = _are_accents(codes)
    for accent in np.flatnonzero(is_accent & keep).tolist():
        (left, right), size = glyphs["ink"][accent, ::2], glyphs["size"][accent]
        if right - left > _WIDEST_ACCENT * size or _is_piece(glyphs, is_accent, accent):
            continue
        for base in (accent + 1, accent - 1):
            is_beside = 0 <= base < len(glyphs) and row[base] == row[accent]
            is_under = is_beside and cells[base, 0] < (left + right) / 2 < cells[base, 2]
            if is_under and glyphs["size"][base] > (1 - _SAME_SIZE) * size and _may_mark(glyphs, accent, base):
                mark = _COMBINING.get(codes[accent], chr(codes[accent]))
                letter = _accented(chr(codes[base]), mark)
                _absorb(glyphs, base, accent)
                codes[base], codes[accent] = ord(letter[0]), ord(mark)
                keep[accent], position[accent] = len(letter) > 1, base + 0.5
                break
    order = np.argsort(position, kind="stable")
    return order[keep[order]]


def compose_text(text: str) -> str:
    """For text in TeX's drawing order, where an accent comes before its letter."""
    return re.sub(r"([`´ˆ˜¨˚ˇ])([A-Za-zı])", lambda match: _accented(match[2], _COMBINING[ord(match[1])]), text)


def _may_mark(glyphs: GlyphTable, accent: int, base: int) -> bool:
    """The accent of a denominator is not on the numerator above it."""
    is_above = glyphs["ink"][accent, 1] < glyphs["ink"][base, 1::2].mean()
    return bool(is_above) or chr(glyphs["code"][accent]) in "¸˛\u0338"


def _is_piece(glyphs: GlyphTable, is_accent: Mask, accent: int) -> bool:
    """Of a long bar or arrow, whose pieces overlap at one height."""
    near = slice(max(accent - _PIECES_APART, 0), accent + _PIECES_APART + 1)
    if is_accent[near].sum() < 2:
        return False
    (x0, y0, x1, y1), others = glyphs["ink"][accent], glyphs["ink"][near][is_accent[near]]
    touch = (others[:, 0] < x1) & (others[:, 2] > x0) & (others[:, 1] < y1) & (others[:, 3] > y0)
    return bool((touch & (others[:, 0] != x0)).any())


def _accented(letter: str, mark: str) -> str:
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + mark)


def _absorb(glyphs: GlyphTable, base: int, accent: int) -> None:
    ink = glyphs["ink"]
    ink[base, 1], ink[base, 3] = min(ink[base, 1], ink[accent, 1]), max(ink[base, 3], ink[accent, 3])
    glyphs["follows"][base] = False
    glyphs[accent] = glyphs[base]
