"""Where the words of a row start. Distances are in ems."""

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask, membership, previous
from paperparts.core.page import Style
from paperparts.core.writing import are_right_to_left, are_unspaced
from paperparts.reading.glyph_table import OBLIQUE, GlyphTable

WORD_GAP = 0.13  # between text objects; within one, PDFium knows the font's own space
_OVERHANG = 0.08
_CERTAIN_WORD_GAP = 0.3
_IDEOGRAPH_GAP = 0.6  # justified rows spread their characters, and a comma's cell may be halved
_LOOSE, _WIDEST_TRACKING = 0.03, 1.0  # the gaps of letter-spaced text
_SPACED_LETTERS = 5  # in a row
_have_tails = membership(b"fjpy")


def word_starts(glyphs: GlyphTable, gap: Floats) -> tuple[Mask, Floats]:
    """Also each glyph's `gap` to the one before, less any letter-spacing."""
    codes, styles = glyphs["code"], glyphs["style"]
    together = glyphs["follows"] & (glyphs["object"] == previous(glyphs["object"]))
    if (backwards := are_right_to_left(codes)).any():  # PDFium has reordered these, so its spaces are elsewhere
        together &= ~np.isin(glyphs["object"], glyphs["object"][backwards])
    # PDFium widens a cell to its ink. An f hangs over into the space after it, and italic tails into the one before.
    is_text, is_italic = styles & Style.MATH == 0, styles & Style.ITALIC > 0
    overhang = _OVERHANG * (previous((codes == ord("f")) & is_text) | (is_text & is_italic & _have_tails(codes)))
    starts = gap > np.where(together, np.where(glyphs["spaced"], -0.1, _CERTAIN_WORD_GAP), WORD_GAP - overhang)
    starts |= glyphs["spaced"] & (glyphs["direction"] == OBLIQUE)  # the boxes of slanted letters overlap

    for run in _letter_spaced(glyphs, gap, starts):
        gap[run] -= np.median(gap[run])
        starts[run] = gap[run] > WORD_GAP
    if (unspaced := are_unspaced(codes)).any():
        starts &= ~(unspaced & previous(unspaced)) | (gap > _IDEOGRAPH_GAP)
    is_struck = styles & Style.STRUCK > 0
    for place in np.flatnonzero(is_struck != previous(is_struck)).tolist():  # "12" struck out for "15" is not "1215"
        starts[place] |= chr(codes[place]).isalnum() and chr(codes[place - 1]).isalnum()
    return starts, gap


def _letter_spaced(glyphs: GlyphTable, gap: Floats, starts: Mask) -> list[slice]:
    """Runs of glyphs that all stand apart from the one before, in one font, so that most seem to be words."""
    is_loose = (gap > _LOOSE) & (gap < _WIDEST_TRACKING) & (glyphs["font"] == previous(glyphs["font"]))
    is_loose &= glyphs["style"] & Style.MATH == 0
    edges = np.flatnonzero(np.diff(is_loose, prepend=False, append=False)).reshape(-1, 2)
    if not len(edges) or (edges[:, 1] - edges[:, 0]).max() < _SPACED_LETTERS - 1:
        return []
    long, short = list[slice](), list[slice]()
    for first, end in edges[edges[:, 1] - edges[:, 0] >= 2].tolist():
        # At either end, the run may take in a letter of an ordinary word.
        first, end = first + (gap[first - 1] <= _LOOSE), end - (end < len(gap) and gap[end] <= _LOOSE)
        (long if end - first >= _SPACED_LETTERS - 1 else short).append(slice(first, end))
    runs = [run for run in long if _spells_word(glyphs["code"][run.start - 1 : run.stop]) and starts[run].mean() > 0.4]
    if not runs:
        return []
    # A few letters count too, if they are spaced as such a run is.
    looks = {(glyphs["font"][run.start], round(np.median(gap[run]), 2)) for run in runs}
    short = [run for run in short if run.stop > run.start]
    return runs + [run for run in short if (glyphs["font"][run.start], round(np.median(gap[run]), 2)) in looks]


def _spells_word(codes: Ints) -> bool:
    """Unlike a row of numbers, or of the letters of panels."""
    letters = [each for each in map(chr, codes.tolist()) if each.isalpha() and each < "\u0530"]
    return (
        len(letters) >= max(_SPACED_LETTERS, 0.7 * len(codes)) and letters != sorted(letters) and len(set(letters)) > 2
    )
