"""Writing systems that are set differently from the Latin one."""

import re

from paperparts.core.arrays import Ints, Mask

# Chinese and Japanese, with their punctuation. They have no spaces, and may break a line anywhere.
_UNSPACED = ((0x2E80, 0x30FF), (0x3190, 0x9FFF), (0xF900, 0xFAFF), (0xFF01, 0xFF9F), (0x20000, 0x323AF))
UNSPACED = re.compile("[" + "".join(f"{chr(first)}-{chr(last)}" for first, last in _UNSPACED) + "]")
HANGUL = re.compile("[\uac00-\ud7a3]")
# Hebrew, Arabic and their relatives, without Arabic's digits.
RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def are_unspaced(codes: Ints) -> Mask:
    unspaced: Mask = codes >= _UNSPACED[0][0]
    if unspaced.any():
        unspaced = sum((codes >= first) & (codes <= last) for first, last in _UNSPACED) > 0  # type: ignore[assignment]
    return unspaced
