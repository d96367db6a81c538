"""Glyphs as atoms of a formula, and the LaTeX of a row of atoms with their scripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from paperparts.core.page import Line, Style
from paperparts.parsing.formulas.symbols import (
    ACCENTS,
    DELIMITERS,
    FUNCTIONS,
    LARGE_OPERATORS,
    OPERATORS,
    is_upright_letter,
    latex_of,
)

# Distances are in ems.
ON_BASELINE = 0.1
SCRIPT_SIZE = 0.9
AXIS = 0.25  # above the baseline; fractions, operators and delimiters are centred on it
_TALLEST_LETTER = 1.3
_WIDE_SPACE = 0.9
_RELATIONS = frozenset("=≤≥<>≈")
_BOLD_LETTERS = re.compile(r"(?:\\mathbf\{[A-Za-z]\}){2,}(?![_^])")
_NEEDLESS_SPACE = re.compile(r"(\\[A-Za-z]+) (?![A-Za-z0-9])")


class UnsureError(Exception):
    """The formula has a shape or a glyph that cannot be rebuilt with confidence."""


@dataclass(slots=True, eq=False)
class Atom:
    latex: str
    text: str  # empty for a fraction or a root
    x0: float
    y0: float
    x1: float
    y1: float
    baseline: float
    size: float
    spaced: bool = False  # after a space
    is_word: bool = False  # of upright letters

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2

    def cover(self, others: "list[Atom]") -> None:
        for other in others:
            self.x0, self.y0 = min(self.x0, other.x0), min(self.y0, other.y0)
            self.x1, self.y1 = max(self.x1, other.x1), max(self.y1, other.y1)


def atoms_of(line: Line, start: int, end: int) -> list[Atom]:
    atoms: list[Atom] = []
    spaced = True
    for character, style, place in zip(
        line.text[start:end], line.styles[start:end], line.glyphs[start:end].tolist(), strict=True
    ):
        last = atoms[-1] if atoms and not spaced else None
        spaced = character == " "
        if spaced:
            continue
        atom = Atom(latex_of(character, style) or "", character, *place, spaced=last is None)  # type: ignore[misc]
        is_tall = atom.y1 - atom.y0 > _TALLEST_LETTER * atom.size
        if (character in DELIMITERS and is_tall) or character in LARGE_OPERATORS:
            atom.baseline = (atom.y0 + atom.y1) / 2 + AXIS * atom.size
        elif character in ACCENTS and last:
            last.latex = rf"\{ACCENTS[character]}{{{last.latex}}}"
            continue
        elif character != "√" and (
            is_tall or not atom.latex or (character == "." and atom.y1 - atom.y0 > 0.3 * atom.size)
        ):
            raise UnsureError
        atom.is_word = is_upright_letter(character, style) and not style & Style.BOLD
        last = atoms[-1] if atoms and atoms[-1].text == "arg" and character == "m" else last
        if atom.is_word and last and last.is_word and abs(last.baseline - atom.baseline) < 0.1:
            last.text += character
            last.cover([atom])
        else:
            atoms.append(atom)
    for atom in atoms:
        if atom.text in ("argmax", "argmin"):
            atom.latex = rf"\arg\{atom.text[3:]} "
        elif atom.is_word:
            atom.latex = f"\\{atom.text} " if atom.text in FUNCTIONS else rf"\mathrm{{{atom.text}}}"
    return atoms


def row_latex(atoms: list[Atom]) -> str:
    """Atoms on one baseline, each with the smaller ones after it as its scripts."""
    atoms = _without_stacked_bars(sorted(atoms, key=attrgetter("x0")))
    if len(atoms) == 1 and atoms[0].latex:
        return atoms[0].latex.strip()
    if not atoms or atoms[0].size < SCRIPT_SIZE * max(atom.size for atom in atoms):
        raise UnsureError
    bases: list[tuple[Atom, list[Atom], list[Atom]]] = []
    first = atoms[0]
    for atom in atoms:
        shift = (atom.baseline - first.baseline) / first.size
        if not atom.latex or abs(shift) > 1.6:
            raise UnsureError
        if abs(shift) < ON_BASELINE and atom.size > SCRIPT_SIZE * first.size:
            bases.append((atom, [], []))
        elif atom.size < SCRIPT_SIZE * first.size and bases:
            _, above, below = bases[-1]
            (above if _is_raised(atom, first, above, below) else below).append(atom)
        else:
            raise UnsureError
    return _tidied("".join(_pieces(bases)))


def _is_raised(atom: Atom, base: Atom, above: list[Atom], below: list[Atom]) -> bool:
    """A script of a script may lie on the wrong side of the baseline, so it goes with the nearest larger one."""
    larger = [
        (abs(group[0].baseline - atom.baseline), group is above)
        for group in (above, below)
        if group and atom.size < SCRIPT_SIZE * group[0].size
    ]
    if larger and min(larger)[0] < 0.35 * base.size:
        return min(larger)[1]
    if abs(atom.baseline - base.baseline) < ON_BASELINE * base.size:
        raise UnsureError  # small capitals, or a stray glyph
    return atom.baseline < base.baseline


def _pieces(bases: list[tuple[Atom, list[Atom], list[Atom]]]) -> Iterator[str]:
    previous, reach = None, 0.0
    for base, above, below in bases:
        if previous and base.x0 - reach > _WIDE_SPACE * base.size and not {base.text, previous.text} & OPERATORS.keys():
            yield r"\quad "
        elif previous and base.spaced and base.x0 - reach > 0.25 * base.size and _parts_words(previous, base):
            yield r"\ "
        if (previous and _overlaps(previous, base)) or not _hangs_on(base, above, below):
            raise UnsureError
        if previous and reach > previous.x1 and base.x0 < reach - 0.2 * base.size:
            raise UnsureError  # what seemed a script of the last atom stands over this one
        yield base.latex
        for mark, scripts in (("_", below), ("^", above)):
            if scripts:
                inner = row_latex(scripts)
                yield mark + (inner if len(inner) == 1 else f"{{{inner}}}")
        previous, reach = base, max(atom.x1 for atom in (base, *above, *below))


def _overlaps(first: Atom, second: Atom) -> bool:
    """As the parts of a symbol that TeX builds from two."""
    are_signs = all(atom.text and not atom.text.isalpha() for atom in (first, second))
    return are_signs and second.x0 < first.middle - 0.1 * second.size and second.y0 < first.y1 and first.y0 < second.y1


def _hangs_on(base: Atom, above: list[Atom], below: list[Atom]) -> bool:
    """Scripts start at their base's right edge. What is set over or under a sign is something else."""
    if base.text in _RELATIONS and above + below:
        return False
    slack = (0.7 if base.text in LARGE_OPERATORS else 0.3) * base.size
    near = all(base.x1 - slack < scripts[0].x0 < base.x1 + 0.6 * base.size for scripts in (above, below) if scripts)
    return near and not (below and below[0].y0 > base.y1 + 0.1 * base.size and base.y1 > base.baseline - 0.1)


def _parts_words(first: Atom, second: Atom) -> bool:
    is_prose = [atom.is_word and atom.text not in FUNCTIONS for atom in (first, second)]
    return any(is_prose) and all(atom.text[:1].isalnum() or atom.text == "," for atom in (first, second))


def _without_stacked_bars(atoms: list[Atom]) -> list[Atom]:
    """TeX builds a tall bar from short ones."""
    kept: list[Atom] = []
    for atom in atoms:
        if kept and atom.latex in ("|", r"\|") and atom.latex == kept[-1].latex and abs(atom.x0 - kept[-1].x0) < 0.3:
            kept[-1].cover([atom])
            kept[-1].baseline = (kept[-1].y0 + kept[-1].y1) / 2 + AXIS * atom.size
        else:
            kept.append(atom)
    return kept


def _tidied(latex: str) -> str:
    latex = latex.replace(r"\cdot \cdot \cdot ", r"\cdots ").replace("...", r"\ldots ")
    latex = _BOLD_LETTERS.sub(lambda run: r"\mathbf{" + run[0][8::10] + "}", latex)
    return _NEEDLESS_SPACE.sub(r"\1", latex).strip()
