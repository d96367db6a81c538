"""Glyphs and rules as the leaves of a formula's tree."""

import re
import unicodedata
from functools import lru_cache

from paperparts.core.arrays import Floats
from paperparts.core.geometry import Box
from paperparts.core.page import Style
from paperparts.parsing.formulas.tree import Node, node_over
from paperparts.reading.shapes.symbols import ACCENTS, GREEK, NEGATION, plain_form

_PHRASE = re.compile(r"(?<![A-Za-z])(?=(?:[A-Za-z]{2,3} ){0,3}[A-Za-z]{4})[A-Za-z]{2,}(?: [A-Za-z]{2,})+")
_REAL_AND_IMAGINARY = {"ℜ": "R", "ℑ": "I"}
_LOOK_BACK = 4  # nodes
_LONGEST_PRODUCT = 2  # characters
# Distances are in ems.
_MARGIN = 0.5  # of a bar, beside the ink
_LETTER_GAP = 0.09  # within a word
_SAME_BASELINE = 0.03
_ACCENT_HEIGHT = 0.22
_ASCENDER = 0.58  # only the straight ϕ has one; fonts disagree about which of the two is which


def signs_of(text: str, styles: bytes, glyphs: Floats) -> list[Node]:
    """For characters of a line, in its order."""
    nodes: list[Node] = []
    done = 0
    for phrase in _PHRASE.finditer(text):
        start, end = phrase.span()
        looks, levels = set(styles[start:end]) - {0}, set(glyphs[start:end, 4].tolist()) - {0}
        if looks and all(style & Style.ITALIC and not style & Style.MATH for style in looks) and len(levels) == 1:
            letters = _letters(text[start:end], styles[start:end], glyphs[start:end])
            words = node_over("word", phrase[0], letters, letters[0])
            words.alphabet = "textit"
            nodes += [*_letters(text[done:start], styles[done:start], glyphs[done:start]), words]
            done = end
    return nodes + _letters(text[done:], styles[done:], glyphs[done:])


def with_variables(nodes: list[Node]) -> None:
    """A publisher's italic font may not say that it is. Then it is the one that sets short words and no digits."""
    if any(node.text.isalpha() and node.text.isascii() and not node.alphabet for node in nodes):
        return
    upright = {node.font for node in nodes if node.text.isdigit() or len(node.text) > _LONGEST_PRODUCT}
    for node in nodes:
        if upright and node.kind == "word" and node.font not in upright:
            node.alphabet = ""


def _letters(text: str, styles: bytes, glyphs: Floats) -> list[Node]:
    nodes: list[Node] = []
    for at, (character, style, glyph) in enumerate(zip(text, styles, glyphs.tolist(), strict=True)):
        if character == " ":
            continue
        x0, y0, x1, y1, baseline, size, left, right, font, is_typeset = glyph
        letter, alphabet, marks = _spelling(character, style, font != 0)
        last = nodes[-1] if nodes else None
        if last and not letter and (last.x1, last.y0) == (x1, y0):  # the reader has put it on that letter
            nodes[-1] = _marked(last, marks)
            continue
        if letter in ("φ", "ϕ"):
            accent = _ACCENT_HEIGHT * (text[at + 1 : at + 2] in ACCENTS)  # the reader has added its ink
            letter = "ϕ" if baseline - y0 > (_ASCENDER + accent) * size else "φ"
        elif letter in _REAL_AND_IMAGINARY and not is_typeset:  # Unicode has one character for both
            letter, alphabet = _REAL_AND_IMAGINARY[letter], "mathfrak"
        node = Node("sign", letter or marks, x0, y0, x1, y1, baseline, size, left, right, alphabet)
        node.font, node.is_typeset = font, bool(is_typeset)
        if letter and marks:
            node = _marked(node, marks)
        elif alphabet == "mathrm":
            node.kind = "word"
            # The letters of a numerator and a denominator may alternate.
            if word := next((each for each in nodes[: -_LOOK_BACK - 1 : -1] if _spells_on(each, node)), None):
                word.text += letter
                word.cover([node])
                continue
        nodes.append(node)
    return nodes


def rules_near(ink: Box, rules: Floats, size: float, reach: float) -> list[Node]:
    """Those that lie within the ink's width, and at most `reach` ems above or below it."""
    left, top, right, bottom = rules.T
    is_within = (left > ink.x0 - _MARGIN * size) & (right < ink.x1 + _MARGIN * size)
    near = rules[is_within & (bottom > ink.y0 - reach * size) & (top < ink.y1 + reach * size)]
    return [Node("rule", "", x0, y0, x1, y1, y1, size, x0, x1) for x0, y0, x1, y1 in near.tolist()]


@lru_cache(maxsize=4096)
def _spelling(character: str, style: int, has_font_name: bool) -> tuple[str, str, str]:
    """The plain character, the command of its alphabet, and its combining marks."""
    if character in ACCENTS or character == NEGATION:
        return ("", "", character) if unicodedata.combining(character) else (character, "", "")
    letter, marks = character, ""
    if character.isalpha() and character not in GREEK:
        letter, marks = (parts := unicodedata.normalize("NFD", character))[0], parts[1:]
    letter, alphabet = plain_form(letter)
    if alphabet is not None:
        return letter, alphabet, marks
    is_latin = letter.isascii() and letter.isalpha()
    if style & Style.BOLD and letter.isalnum():
        return letter, "boldsymbol" if style & Style.ITALIC and not letter.isdigit() else "mathbf", marks
    if is_latin and style & Style.MONOSPACE:
        return letter, "mathtt", marks
    # A bitmap font has no name to tell its slant, and most letters of a formula are variables.
    return letter, "mathrm" if is_latin and has_font_name and not style & Style.ITALIC else "", marks


def _marked(node: Node, marks: str) -> Node:
    for mark in marks:
        if mark in ACCENTS:
            inner, node = node, node_over("accent", ACCENTS[mark], [node], node)
            node.parts = [[inner]]
        else:
            node.text += mark
    return node


def _spells_on(word: Node, letter: Node) -> bool:
    return (
        word.kind == "word"
        and letter.font == word.font
        and abs(letter.baseline - word.baseline) < _SAME_BASELINE * word.size
        and word.left < letter.left < word.right + _LETTER_GAP * word.size
    )
