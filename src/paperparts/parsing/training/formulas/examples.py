"""Typeset sentences with their formulas in colour, and read them back as atoms with labels."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from paperparts.core.arrays import Ints, Mask
from paperparts.core.geometry import Box
from paperparts.core.page import Line, Style
from paperparts.generator.dice import Dice
from paperparts.generator.latex import LatexError
from paperparts.parsing.drafts import rows_of
from paperparts.parsing.formulas.atoms import atoms_of
from paperparts.parsing.formulas.inline import InlineReader
from paperparts.parsing.formulas.strays import with_strays_placed
from paperparts.parsing.training.formulas.families import FAMILIES, typeset
from paperparts.parsing.training.formulas.grammar import inline_formula
from paperparts.parsing.training.formulas.sentences import is_formula
from paperparts.reading.pdf import Pdf

_FORMULA = re.compile(r"\$([^$]+?)([.,;]?)\$")
_UNIT = re.compile(r"\\(mu|Omega|alpha|beta|gamma|kappa|Delta) ?")  # beside a letter, it is part of a word
_LONE_GREEK = re.compile(r"(?<= )\\\((\\(?!mu|Omega)[a-zA-Z]+) \\\)(?=[ ,.])")
_TRICKY = re.compile(r"\\\(|\\text(su|it|bf|tt)")
_MOST_FAILURES = 20  # paragraphs of one document
_NOT_MATH = bytes(style & ~Style.MATH for style in range(256))
_PUBLISHERS = 0.12  # the share of pages whose fonts seem to have opaque names


class Examples(NamedTuple):
    features: Ints
    is_formula: Mask


class Sentences(NamedTuple):
    with_formulas: list[str]
    tricky: list[str]  # with signs, scripts or emphasis, but no formula
    plain: list[str]

    @classmethod
    def of(cls, sentences: list[str]) -> "Sentences":
        prose = [each for each in sentences if "$" not in each] or ["It follows that this holds."]
        tricky, plain = [each for each in prose if _TRICKY.search(each)], [each for each in prose if "\\" not in each]
        return cls([each for each in sentences if "$" in each] or prose, tricky or prose, plain or prose)


class Manuscript(NamedTuple):
    seed: int
    paragraphs: list[str]


def manuscript_of(seed: int, sentences: Sentences, paragraphs: int) -> Manuscript:
    dice = Dice(seed)
    return Manuscript(seed, [_paragraph(dice, sentences) for _ in range(paragraphs)])


def _paragraph(dice: Dice, sentences: Sentences) -> str:
    text = " ".join(_sentence(dice, sentences) for _ in range(dice.randint(1, 6)))
    if dice.chance(0.08):  # as in a table's cell
        text = dice.pick(
            f"${inline_formula(dice)}$", f"${inline_formula(dice)}$", rf"\textit{{{dice.choice('nPN')}}} = 12"
        )
    text = _FORMULA.sub(_coloured, _LONE_GREEK.sub(_as_variable, text))
    if dice.chance(0.4):  # as a word processor sets them
        text = text.replace(r"\(=\)", "=")
    look = dice.pick(*[""] * 12, r"\itshape", r"\itshape", r"\small", r"\footnotesize", r"\large", r"\bfseries")
    look += r"\raggedright" * dice.chance(0.2)
    return rf"{{{look}\hsize={dice.randint(220, 420)}pt\relax {text}\par}}"


def _sentence(dice: Dice, sentences: Sentences) -> str:
    kind = dice.random()
    if kind < 0.25:
        return dice.choice(sentences.tricky)
    if kind < 0.5:
        return dice.choice(sentences.with_formulas)
    if kind < 0.7:
        sentence = dice.choice(sentences.with_formulas)
        return _FORMULA.sub(lambda old: f"${inline_formula(dice)}${old[2]}" if is_formula(old[1]) else old[0], sentence)
    words = dice.choice(sentences.plain).split(" ")[-dice.randint(3, 25) :]
    words[0] = words[0][:1].upper() + words[0][1:]
    for _ in range(dice.randint(1, 3)):
        real = [each[0] for each in _FORMULA.finditer(dice.choice(sentences.with_formulas))]
        formula = dice.choice(real) if real and dice.chance(0.15) else f"${inline_formula(dice)}$"
        at = dice.pick(0, len(words), dice.randint(0, len(words)), dice.randint(0, len(words)))
        if "$" not in "".join(words[max(at - 1, 0) : at + 1]):
            words.insert(at, dice.pick(*[formula] * 20, f"{formula},", f"{formula}.", f"({formula})", f"{formula}-th"))
    return " ".join(words)


def _as_variable(match: re.Match[str]) -> str:
    return f"${match[1]}$" if is_formula(match[1]) else match[0]


def _coloured(match: re.Match[str]) -> str:
    text, latex = match.string, match[1]
    beside = text[match.start() - 2 : match.start()].rstrip("-") + text[match.end() : match.end() + 1]
    is_in_word = _UNIT.fullmatch(latex) and (beside[-1:].isalnum() or beside[:-1][-1:].isalnum())
    if is_in_word or not is_formula(latex):
        return match[0]
    return rf"\leavevmode\pdfliteral direct{{1 0 0 rg}}${latex}$\pdfliteral direct{{0 g}}{match[2]}"


def examples_of(formats: Path, manuscript: Manuscript) -> Examples:
    dice, parts = Dice(manuscript.seed), []
    with Pdf(_typeset(manuscript, dice, formats)) as pdf:
        pages = {number: pdf.content(number) for number in range(pdf.page_count)}
    reader = InlineReader(pages, np.zeros_like)
    for number, page in pages.items():
        lines = list(map(_anonymous, page.lines)) if dice.chance(_PUBLISHERS) else page.lines
        rows = list(with_strays_placed(rows_of(lines, number, Box(0, 0, page.width, page.height))).values())
        while rows:  # in blocks of the sizes that papers have
            block, rows = rows[: (count := dice.pick(1, 2, 3, 5, 8, 12))], rows[count:]
            if chosen := reader.chosen(block):
                atoms = atoms_of([block[at] for at in chosen])
                colours = np.frombuffer(atoms.styles, np.uint8)[atoms.starts] & Style.COLOURED
                parts.append((atoms.features.astype(np.int16), colours > 0))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _typeset(manuscript: Manuscript, dice: Dice, formats: Path) -> bytes:
    """A paragraph that TeX refuses is left out."""
    family, paragraphs = list(FAMILIES)[manuscript.seed % len(FAMILIES)], list(manuscript.paragraphs)
    # A formula that runs over a page would lose its colour.
    setup = r"\sloppy\interlinepenalty=10000\raggedbottom" + dice.pick("", "", r"\frenchspacing")
    names_glyphs = dice.chance(0.7)
    for _ in range(_MOST_FAILURES):
        try:
            return typeset(family, "\n".join([setup, *paragraphs]), formats, names_glyphs)
        except LatexError as error:
            if not 0 <= error.line - 3 < len(paragraphs):
                raise
            del paragraphs[error.line - 3]
    raise LatexError(f"over {_MOST_FAILURES} paragraphs cannot be set in {family}")


def _anonymous(line: Line) -> Line:
    glyphs = line.glyphs.copy()
    glyphs[:, 9] = 0
    return replace(line, styles=line.styles.translate(_NOT_MATH), glyphs=glyphs)
