"""Raised and lowered digits and signs as Unicode's own, so that plain text never states another number."""

import re

from paperparts.core.page import Style

_PLAIN, _RAISED, _LOWERED = "0123456789+−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"
_RAISE = str.maketrans(_PLAIN + "-–∘◦", _RAISED + "⁻⁻°°")  # TeX's sign for degrees is a raised ring
_LOWER = str.maketrans(_PLAIN + "-–", _LOWERED + "₋₋")
_LEVEL = str.maketrans(_RAISED + _LOWERED, _PLAIN * 2)
_SHIFT = bytes(1 if style & Style.SUPERSCRIPT else 2 if style & Style.SUBSCRIPT else 0 for style in range(256))
_SHIFTED = re.compile(b"\1\1*|\2\2*")


def with_scripts(text: str, styles: bytes | bytearray) -> str:
    """Of the same length. `styles` has the Style of each character."""
    shifts = styles.translate(_SHIFT)
    if 1 not in shifts and 2 not in shifts:
        return text
    parts, done = [], 0
    for run in _SHIFTED.finditer(shifts):
        start, end = run.span()
        parts += [text[done:start], text[start:end].translate(_RAISE if shifts[start] == 1 else _LOWER)]
        done = end
    return "".join([*parts, text[done:]])


def levelled(text: str) -> str:
    """Of the same length, with ordinary digits and signs."""
    return text.translate(_LEVEL)
