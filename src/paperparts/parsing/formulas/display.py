"""A display formula as LaTeX, with its numbers."""

import re

from paperparts.core.arrays import Floats
from paperparts.core.geometry import Box
from paperparts.core.markers import EQUATION_NUMBER
from paperparts.core.page import Line
from paperparts.parsing.formulas.atoms import AXIS, ON_BASELINE, SCRIPT_SIZE, Atom, UnsureError, atoms_of, row_latex
from paperparts.parsing.formulas.stacks import bars_in, with_stacks
from paperparts.parsing.formulas.symbols import DELIMITERS, LARGE_OPERATORS

_NUMBER = re.compile(f"(?:^| ){EQUATION_NUMBER}$")
_NUMBER_GAP = 0.45  # ems
_ROW_PITCH = 1.0  # ems; rows are at least this far apart
_MOST_ATOMS = 600


def display_latex(lines: list[Line], box: Box, rules: Floats) -> tuple[str | None, list[str]]:
    """The LaTeX, or None if it is in doubt; and the equation numbers."""
    ends, numbers = _numbers(lines, box)
    try:
        atoms = [atom for line, end in zip(lines, ends, strict=True) for atom in atoms_of(line, 0, end)]
        if not 0 < len(atoms) <= _MOST_ATOMS or not all(line.horizontal for line in lines):
            raise UnsureError
        # Some fonts enlarge a sign by setting it in a larger size.
        size = max([atom.size for atom in atoms if atom.text.isalnum()] or [atoms[0].size])
        for atom in atoms:
            if atom.size > 1.05 * size and (atom.text in LARGE_OPERATORS or atom.text in DELIMITERS):
                atom.size, atom.baseline = size, (atom.y0 + atom.y1) / 2 + AXIS * size
        rows = _rows(with_stacks(atoms, bars_in(box.grown(2), rules), size), size)
        texts = list(map(row_latex, rows))
        if sum(text.count(r"\{") - text.count(r"\}") for text in texts):
            raise UnsureError  # a list of cases, or a lost glyph
    except UnsureError:
        return None, [number for _, number in numbers]

    if len(numbers) > 1:
        for y, number in numbers:
            nearest = min(range(len(rows)), key=lambda row: abs(rows[row][0].baseline - y))
            texts[nearest] += rf" \qquad \text{{({number})}}"
    latex = (
        texts[0]
        if len(texts) == 1
        else "\\begin{gathered}\n"
        + " \\\\\n".join(f"{{}}{text}" if text[0] in "[*" else text for text in texts)
        + "\n\\end{gathered}"
    )
    return latex + (rf" \tag{{{numbers[0][1]}}}" if len(numbers) == 1 else ""), [number for _, number in numbers]


def _numbers(lines: list[Line], box: Box) -> tuple[list[int], list[tuple[float, str]]]:
    """Where each line ends without its number; and the numbers with their baselines, from the top."""
    ends, numbers = [], []
    for line in lines:
        match = _NUMBER.search(line.text)
        if match and match.start():
            apart = line.word_boxes[-1, 0] - line.word_boxes[-2, 2] > _NUMBER_GAP * line.size
            match = match if apart and box.x1 - line.box.x1 < 2 else None
        elif (
            match
            and min(box.x1 - line.box.x1, line.box.x0 - box.x0) > 2
            and line.size < SCRIPT_SIZE * max(each.size for each in lines)
        ):
            match = None
        ends.append(match.start() if match else len(line.text))
        numbers += [(line.baseline, match[1])] if match else []
    return ends, sorted(numbers)


def _rows(atoms: list[Atom], size: float) -> list[list[Atom]]:
    rows: list[list[Atom]] = []
    for atom in sorted((atom for atom in atoms if atom.size > SCRIPT_SIZE * size), key=lambda atom: atom.baseline):
        pitch = (atom.baseline - rows[-1][-1].baseline) / size if rows else _ROW_PITCH
        if pitch >= _ROW_PITCH:
            rows.append([])
        elif pitch > ON_BASELINE and atom.latex not in ("|", r"\|"):
            raise UnsureError
        rows[-1].append(atom)
    if not rows:
        raise UnsureError
    # A delimiter around several rows makes a matrix or a list of cases.
    for row in rows if len(rows) > 1 else ():
        others = [other[0].baseline for other in rows if other is not row]
        if any(atom.text in DELIMITERS and atom.y0 < y - 0.3 * size < atom.y1 for atom in row for y in others):
            raise UnsureError
    for script in (atom for atom in atoms if atom.size <= SCRIPT_SIZE * size):
        min(rows, key=lambda row: _distance(script, row)).append(script)
    return rows


def _distance(script: Atom, row: list[Atom]) -> float:
    """From the nearest atom of the row that the script could follow."""
    y = (script.y0 + script.y1) / 2
    return min(
        (max(script.x0 - atom.x1, 0) + 2 * max(atom.y0 - y, y - atom.y1, 0) for atom in row if atom.x0 <= script.x0),
        default=1e9,
    )
