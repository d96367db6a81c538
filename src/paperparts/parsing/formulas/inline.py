"""Find the mathematics in a line of prose."""

import re
from collections.abc import Iterator
from functools import lru_cache

from paperparts.core.arrays import Floats
from paperparts.core.geometry import Box
from paperparts.core.page import Line, Style
from paperparts.parsing.formulas.atoms import UnsureError, atoms_of, row_latex
from paperparts.parsing.formulas.stacks import bars_in, with_stacks
from paperparts.parsing.formulas.symbols import (
    ACCENTS,
    DELIMITERS,
    FUNCTIONS,
    GREEK,
    LARGE_OPERATORS,
    OPERATORS,
    is_variable,
)

_IN_MATH_FONT = bytes(bool(style & Style.MATH) for style in range(256))
# Each character gets a class: V variable or symbol in a mathematical font, L letter of the text, I italic letter
# of the text, S script, O operator, D digit, ( and ) brackets, P punctuation, a space, or X for anything else.
_TERM = r"[VSD()](?:[VSD()]|P(?=[VD(]))*"
_FORMULA = re.compile(rf"(?:O ?)?{_TERM}(?:(?: ?[OP]+ ?(?:O ?)?|(?<!D) (?=[V()S])|(?<=V) (?=D)){_TERM})*(?: ?O(?=$))?")
_BRACKETS = dict.fromkeys("([{⟨⌊⌈", "(") | dict.fromkeys(")]}⟩⌋⌉", ")")


def inline_formulas(line: Line, rules: Floats) -> Iterator[tuple[int, int, str]]:
    """The start, end and LaTeX of each formula that can be rebuilt. The others stay as they are, as text."""
    if 1 not in line.styles.translate(_IN_MATH_FONT) or not line.horizontal:
        return
    classes = "".join(map(_class_of, line.text, line.styles))
    for dots in re.finditer(r"[.·] ?[.·] ?[.·]", line.text):
        classes = classes[: dots.start()] + "V" * len(dots[0]) + classes[dots.end() :]
    classes = re.sub(r"[LI]+", lambda word: _word_class(word, line.text), classes)
    bars = bars_in(line.box.grown(2), rules) if len(rules) else []
    for match in _FORMULA.finditer(classes):
        for start, end in _parts(classes, line, *match.span()):
            if not any(is_variable(line.text[at], line.styles[at]) and classes[at] == "V" for at in range(start, end)):
                continue
            if "L" in classes[max(start - 1, 0) : end + 1] or 1 not in line.styles[start:end].translate(_IN_MATH_FONT):
                continue
            left, right = float(line.glyphs[start, 0]), float(line.glyphs[start:end, 2].max())
            own: list[Box] = [bar for bar in bars if bar.x0 < right and bar.x1 > left]
            try:
                atoms = atoms_of(line, start, end)
                yield start, end, row_latex(with_stacks(atoms, own, line.size) if own else atoms)
            except UnsureError:
                continue


@lru_cache(maxsize=4096)
def _class_of(character: str, style: int) -> str:
    if character == " ":
        return " "
    if style & (Style.SUPERSCRIPT | Style.SUBSCRIPT) or character in ACCENTS:
        return "S"
    if character in _BRACKETS:
        return _BRACKETS[character]
    if character in OPERATORS:
        return "O"
    if character.isdigit():
        return "D"
    if character in ".,;:":
        return "P" if not style & Style.MATH else "O" if character != "." else "P"
    if (
        style & Style.MATH
        or character in GREEK
        or (character in DELIMITERS and character != "/")
        or character in LARGE_OPERATORS
    ):
        return "V"
    if character.isalpha():
        return "I" if style & (Style.ITALIC | Style.BOLD) else "L"
    return "X" if character != "\ufffd" else "V"


def _word_class(word: re.Match[str], text: str) -> str:
    """A function's name is mathematics, and so is a lone italic or bold letter that a script or a sign follows."""
    classes, (start, end) = word.string, word.span()
    touches = classes[end : end + 1] in ("S", "(") or classes[start - 1 : start] in ("V", "(", "S")
    near_sign = "O" in classes[max(start - 2, 0) : end + 2]
    is_function = text[start:end] in FUNCTIONS or (classes[end : end + 2] == "(V" and end - start < 9)
    return (
        "V" if is_function or (word[0] == "I" and (touches or near_sign) and text[start:end] not in "aI") else "L"
    ) * (end - start)


def _parts(classes: str, line: Line, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut at the text's own punctuation, and leave out brackets that belong to the sentence."""
    opened: list[int] = []
    cuts = []
    for at in range(start, end):
        if classes[at] == "(":
            opened.append(at)
        elif classes[at] == ")" and opened:
            opened.pop()
        elif classes[at] == ")" or (
            classes[at] == "P" and not opened and classes[at + 1 : at + 2] == " " and not line.styles[at] & Style.MATH
        ):
            cuts.append(at)
    cuts += [at for at in opened if at == start or classes[at - 1] == " "]
    for cut in sorted([*cuts, end]):
        piece = classes[start:cut]
        first, last = start + len(piece) - len(piece.lstrip(" P")), start + len(piece.rstrip(" P"))
        if first < last:
            yield first, last
        start = cut + 1
