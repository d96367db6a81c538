"""Plain text to LaTeX that prints it, in any font encoding."""

import unicodedata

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
    "©": r"\textcopyright{}",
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


def escape(text: str) -> str:
    return text.translate(_TRANSLATION)


def is_printable(character: str) -> bool:
    """Whether pdflatex can set it with the standard fonts."""
    base, *marks = tuple(unicodedata.normalize("NFD", character))
    accented = len(marks) == 1 and marks[0] in _ACCENTS and base.isascii() and ord(character) < 0x180
    return character in _LATEX or " " <= character <= "~" or accented
