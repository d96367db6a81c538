"""From the codes of glyphs to the characters that they stand for."""

import numpy as np

from paperparts.core.arrays import previous
from paperparts.reading.glyph_table import Glyphs, GlyphTable
from paperparts.reading.shapes.alphabet import LIGATURES, UNKNOWN

_NO_INK = "\u2060\u2061\u2062\u2063\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
_BARRED = {ord("l"): "ł", ord("L"): "Ł"}
_SPELLINGS = {
    "\xad": "-",
    **{ligature: letters for ligature, letters in LIGATURES.items() if ligature.isalpha()},
    **dict.fromkeys("ﬅﬆ", "st"),
    **dict.fromkeys(map(chr, range(0xFE00, 0xFE10)), ""),  # with which pdfTeX tells the sizes of a symbol apart
    **dict.fromkeys(_NO_INK, ""),
    "\u200c": "\u200c",  # it is part of Persian's spelling
    "\ufffc": UNKNOWN,  # in our text it stands for a picture
}


def spelled(glyphs: Glyphs, corrections: dict[int, str]) -> Glyphs:
    """A row for each character. `corrections` has the character of each row whose code does not give it."""
    table, fonts = glyphs.table, glyphs.fonts
    codes, copies = table["code"], np.ones(len(table), np.int64)
    pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))  # UTF-16 surrogates
    codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
    copies[pairs + 1] = 0
    corrections = corrections | _barred_ls(table, [row for row in corrections if codes[row] == ord(" ")])
    # Word names the glyph of a mathematical letter twice over.
    again = pairs[1:][np.diff(pairs) == 2]
    copies[again[(table["ink"][again] == table["ink"][again - 2]).all(axis=1) & (codes[again] == codes[again - 2])]] = 0
    codes[list(corrections)] = list(map(ord, corrections.values()))

    unusual = (codes <= ord(" ")) | ((codes >= 0x7F) & (codes <= 0xAD)) | (codes >= 0xD800)
    unusual |= (codes >= 0x2000) & (codes < 0x2070)
    unusual |= np.array([bool(font.alphabet) for font in fonts])[table["font"]] & (codes < 0x7F)
    blank, spellings = np.zeros(len(table), dtype=bool), {}
    for index in np.flatnonzero(unusual & (copies > 0)).tolist():
        character = chr(min(codes[index], 0x10FFFF))
        blank[index] = character in " \t\n\r\xa0"
        own = fonts[table["font"][index]].alphabet.get(character, character if character.isprintable() else UNKNOWN)
        own = LIGATURES.get(corrections.get(index, ""), own)
        spellings[index] = "" if blank[index] else _SPELLINGS.get(character, own)
        copies[index] = len(spellings[index])
    table["spaced"] |= previous(blank) & table["follows"]
    table["follows"] &= ~previous(blank & ~table["follows"])

    table = table.take(np.repeat(np.arange(len(table)), copies))
    starts = np.cumsum(copies) - copies
    for index, spelling in spellings.items():
        start = starts[index]
        table["code"][start : start + len(spelling)] = list(map(ord, spelling))
        if len(spelling) > 1:
            table["spaced"][start + 1 : start + len(spelling)] = False
    return Glyphs(table, fonts)


def _barred_ls(table: GlyphTable, at_spaces: list[int]) -> dict[int, str]:
    """TeX draws Polish ł as a stroke with the code of a space, and then an l through it."""
    found: dict[int, str] = {}
    for row in at_spaces:
        letter = _BARRED.get(int(table["code"][row + 1])) if row + 1 < len(table) else None
        if letter and table["ink"][row + 1, 0] < table["ink"][row, ::2].mean() < table["ink"][row + 1, 2]:
            found |= {row: _NO_INK[0], row + 1: letter}
    return found
