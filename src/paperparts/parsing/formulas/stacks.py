"""What a formula sets above and below: fractions, roots, overlines and the limits of operators."""

from operator import attrgetter

from paperparts.core.arrays import Floats
from paperparts.core.geometry import Box, as_boxes
from paperparts.parsing.formulas.atoms import AXIS, SCRIPT_SIZE, Atom, UnsureError, row_latex
from paperparts.parsing.formulas.symbols import LARGE_OPERATORS

_TAKE_LIMITS = {*LARGE_OPERATORS, "max", "min", "lim", "sup", "inf", "argmax", "argmin"} - {"∫", "∮"}
# Distances are in ems.
_BAR_REACH = 0.85
_LIMIT_REACH = 0.45
_LIMIT_GAP = 0.35


def bars_in(box: Box, rules: Floats) -> list[Box]:
    x0, y0, x1, y1 = rules.T
    return as_boxes(rules[(x0 > box.x0 - 3) & (x1 < box.x1 + 3) & (y1 > box.y0) & (y0 < box.y1)])


def with_stacks(atoms: list[Atom], bars: list[Box], size: float) -> list[Atom]:
    """Each stack becomes one atom, from the innermost out. `size` is that of the formula's own letters."""
    atoms = _with_limits(atoms)
    for bar in sorted(bars, key=attrgetter("width")):
        if bar.height > bar.width:
            raise UnsureError
        y = (bar.y0 + bar.y1) / 2
        spanned = [
            atom
            for atom in atoms
            if atom.x0 < bar.x1 - 0.8 and atom.x1 > bar.x0 + 0.8 and atom.x1 - atom.x0 < bar.width + 3
        ]
        above = _touching([atom for atom in spanned if atom.y1 < y + 1], y, size, upwards=True)
        below = _touching([atom for atom in spanned if atom.y0 > y - 1], y, size, upwards=False)
        root = next(
            (atom for atom in atoms if atom.text == "√" and abs(atom.x1 - bar.x0) < 1.5 and abs(atom.y0 - y) < 1.5),
            None,
        )
        if not below:
            raise UnsureError
        inner = min(below, key=attrgetter("x0"))
        if root:
            parts, latex = [root, *below], rf"\sqrt{{{row_latex(below)}}}"
            stack = Atom(latex, "", *bar, inner.baseline, inner.size)
        elif _is_centred(above, bar) and _is_centred(below, bar):
            parts, latex = above + below, rf"\frac{{{row_latex(above)}}}{{{row_latex(below)}}}"
            # In running text and in scripts, a fraction's parts are one size smaller than its neighbours.
            beside = [
                atom.size
                for atom in atoms
                if atom not in parts and abs(atom.baseline - AXIS * atom.size - y) < 0.06 * atom.size
            ]
            own = max(beside, default=size)
            stack = Atom(latex, "", *bar, y + AXIS * own, own)
        elif _is_centred(below, bar) and min(atom.y0 for atom in below) - y < 0.25 * size and not above:
            parts = below
            stack = Atom(rf"\overline{{{row_latex(below)}}}", "", *bar, inner.baseline, inner.size)
        else:
            raise UnsureError
        stack.cover(parts)
        atoms = [atom for atom in atoms if atom not in parts] + [stack]
    return atoms


def _touching(atoms: list[Atom], y: float, size: float, upwards: bool) -> list[Atom]:
    """The row of atoms that is next to the bar, without the rows of the formula beyond it."""
    spans = {atom: (y - atom.y1, y - atom.y0) if upwards else (atom.y0 - y, atom.y1 - y) for atom in atoms}
    row: list[Atom] = []
    reach = _BAR_REACH * size
    for atom in sorted(atoms, key=spans.__getitem__):
        if spans[atom][0] > reach:
            break
        reach = max(reach if row else 0, spans[atom][1] + 0.05 * size, 0.6 * size)
        row.append(atom)
    return row


def _is_centred(atoms: list[Atom], bar: Box) -> bool:
    if not atoms:
        return False
    left, right = min(atom.x0 for atom in atoms) - bar.x0, bar.x1 - max(atom.x1 for atom in atoms)
    return abs(left - right) < 0.45 * max(atom.size for atom in atoms)


def _with_limits(atoms: list[Atom]) -> list[Atom]:
    operators = [atom for atom in atoms if atom.text in _TAKE_LIMITS]
    for operator in operators:
        small = [atom for atom in atoms if atom.size < SCRIPT_SIZE * operator.size]
        reach, limits = _LIMIT_REACH * operator.size, []
        below = [atom for atom in small if -0.5 < atom.y0 - operator.y1 < 2 * reach]
        above = [
            atom for atom in small if -0.5 < operator.y0 - atom.y1 < 1.6 * reach and operator.text in LARGE_OPERATORS
        ]
        for mark, candidates in (("_", below), ("^", above)):
            if limit := _centred_run(candidates, operator):
                limits += limit
                operator.latex = f"{operator.latex.strip()}{mark}{{{row_latex(limit)}}}"
        # The operator keeps its own width, since a wide limit may start left of the atom before it.
        operator.y0, operator.y1 = (min(a.y0 for a in (operator, *limits)), max(a.y1 for a in (operator, *limits)))
        atoms = [atom for atom in atoms if atom not in limits]
    return atoms


def _centred_run(atoms: list[Atom], operator: Atom) -> list[Atom]:
    """The longest run of adjacent atoms that is centred on the operator."""
    atoms = sorted(atoms, key=attrgetter("x0"))
    best: list[Atom] = []
    for start, first in enumerate(atoms):
        right = first.x0
        for end, last in enumerate(atoms[start:] if first.x0 < operator.middle else (), start + 1):
            if last.x0 - right > _LIMIT_GAP * operator.size:
                break
            right = max(right, last.x1)
            if abs((first.x0 + right) / 2 - operator.middle) < 0.13 * operator.size and end - start > len(best):
                best = atoms[start:end]
    return best
