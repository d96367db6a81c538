"""Writing systems that are set differently from the Latin one."""

import re
import unicodedata

import numpy as np

from paperparts.core.arrays import Ints, Mask

_Blocks = tuple[tuple[int, int], ...]  # first and last codes, in order

# Chinese and Japanese, with their punctuation. They have no spaces, and may break a line anywhere.
_UNSPACED = ((0x2E80, 0x30FF), (0x3190, 0x9FFF), (0xF900, 0xFAFF), (0xFF01, 0xFF9F), (0x20000, 0x323AF))
# Hebrew, Arabic and their relatives, without Arabic's digits.
_RIGHT_TO_LEFT = ((0x0590, 0x065F), (0x066D, 0x06EF), (0x06FA, 0x08FF), (0xFB1D, 0xFDFF), (0xFE70, 0xFEFC))


def _pattern(blocks: _Blocks) -> re.Pattern[str]:
    return re.compile("[" + "".join(f"{chr(first)}-{chr(last)}" for first, last in blocks) + "]")


UNSPACED, RIGHT_TO_LEFT, HANGUL = _pattern(_UNSPACED), _pattern(_RIGHT_TO_LEFT), _pattern(((0xAC00, 0xD7A3),))


def are_unspaced(codes: Ints) -> Mask:
    return _are_in(_UNSPACED, codes)


def are_right_to_left(codes: Ints) -> Mask:
    return _are_in(_RIGHT_TO_LEFT, codes)


def _are_in(blocks: _Blocks, codes: Ints) -> Mask:
    inside: Mask = codes >= blocks[0][0]
    inside[inside] = np.searchsorted(np.add(blocks, (0, 1)).ravel(), codes[inside], side="right") % 2
    return inside


def bare_letters(text: str) -> str:
    """Its letters, without their accents."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text)))
