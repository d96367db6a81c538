"""Plain text to LaTeX that prints it, in any font encoding."""

import re
import unicodedata
from functools import cache

_GREEK = dict(
    zip(
        "αβγδεζηθικλμµνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu mu nu xi pi rho sigma tau upsilon "
        "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)
_MATH_SIGNS = {
    "±": "pm",
    "×": "times",
    "≤": "leq",
    "≥": "geq",
    "≈": "approx",
    "→": "rightarrow",
    "·": "cdot",
    "\\": "backslash",
    "~": "sim",
    "†": "dagger",
    "‡": "ddagger",
    "•": "bullet",
    "∗": "ast",
    "∼": "sim",
    "≠": "neq",
    "∞": "infty",
    "∈": "in",
    "∑": "Sigma",
    "←": "leftarrow",
    "↑": "uparrow",
    "↓": "downarrow",
    "■": "blacksquare",
    "□": "square",
    "▲": "blacktriangle",
    "△": "triangle",
    "§": "mathsection",
    "¶": "mathparagraph",
    "{": "{",
    "}": "}",
}
_LATEX = {
    **{sign: rf"\ensuremath{{\{name}}}" for sign, name in (_GREEK | _MATH_SIGNS).items()},
    **{sign: rf"\{sign}" for sign in "#$%&_"},
    **{sign: rf"\ensuremath{{{sign}}}" for sign in "<>|"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # or \\ and \item would take them for arguments
    "^": r"\^{}",
    '"': "''",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "–": "--",
    "—": "---",
    "−": r"\ensuremath{-}",
    "°": r"\ensuremath{^\circ}",
    "′": r"\ensuremath{^\prime}",
    "©": r"\textcopyright{}",
    "®": r"\textregistered{}",
    "£": r"\pounds{}",
    "ı": r"\i{}",
    "Ł": r"\L{}",
    "\n": r"\newline ",
    "\t": " ",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "ł": r"\l{}",
    "…": r"\ldots{}",
}
_TRANSLATION = str.maketrans(_LATEX)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"
_LOOK_ALIKES = dict(zip("‐‑‒⁃`´ʹ⁎⋅∙●∆ϵɛϕ⩽⩾≦≧º˚◦⁄∕„˂˃", "----‘’′∗··•Δεεφ≤≥≤≥°°°//“<>", strict=True))
_LONG_WORD = re.compile(r"[^\s/]{16}(?=[^\s/]{8})")  # an address or a gene's sequence, which has no hyphenation
_BREAK = "\u200b"


def escape(text: str) -> str:
    """Lines may break after a slash, and within a very long word."""
    breakable = _LONG_WORD.sub(rf"\g<0>{_BREAK}", text).replace("/", f"/{_BREAK}")
    return breakable.translate(_TRANSLATION).replace(_BREAK, r"\allowbreak{}")


def printable(text: str) -> str:
    """With the nearest character that pdflatex can set for each, or none. What TeX would join is joined already."""
    text = re.sub("  +", " ", "".join(map(_nearest, unicodedata.normalize("NFC", text))))
    return re.sub(r"\?\?+", "?", re.sub("--+", "–", text))  # two question marks would pass for a failed reference


@cache
def _nearest(character: str) -> str:
    if character.isspace():
        return " "
    if is_printable(alike := _LOOK_ALIKES.get(character, character)):
        return alike
    parts = (_LOOK_ALIKES.get(part, part) for part in unicodedata.normalize("NFKD", character))
    return "".join(filter(is_printable, parts)).strip()


def is_printable(character: str) -> bool:
    """Whether pdflatex can set it with the standard fonts."""
    base, *marks = tuple(unicodedata.normalize("NFD", character))
    accented = len(marks) == 1 and marks[0] in _ACCENTS and base.isascii() and ord(character) < 0x180
    return character in _LATEX or " " <= character <= "~" or accented
