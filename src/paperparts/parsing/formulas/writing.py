"""A formula's tree as LaTeX."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_letters

from paperparts.parsing.formulas.fences import fences_of
from paperparts.parsing.formulas.pieces import is_tall
from paperparts.parsing.formulas.tree import Node, UnsureError
from paperparts.reading.shapes.symbols import (
    BARS,
    CLOSING,
    DELIMITERS,
    FUNCTIONS,
    INTEGRALS,
    LARGE_OPERATORS,
    OPENING,
    OPERATIONS,
    RELATIONS,
    SIGNS,
    in_alphabet,
    symbol_latex,
)

# Distances are in ems.
_NO_SPACE, _THIN_SPACE, _WORD_SPACE, _QUAD, _TWO_QUADS = 0.05, 0.13, 0.22, 0.85, 1.85
_SPACE_OF_A_SIGN = 0.45  # the most that TeX itself sets beside a relation
_OVERHANG = 0.07  # of an f, into the space after it
_HYPHEN = 0.4  # a minus is wider
_TALLEST_ORDINARY, _TALLEST_SIGN = 1.1, 1.6
_BIG = ((1.5, r"\big"), (2.1, r"\Big"), (2.7, r"\bigg"), (float("inf"), r"\Bigg"))

_SPACED = frozenset((*RELATIONS, *OPERATIONS, *LARGE_OPERATORS, *FUNCTIONS, *",;:.…⋯"))
_ORDINARY = {each: latex for each in (*ascii_letters, *SIGNS) if each not in "-√" and (latex := symbol_latex(each))}
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{": "cases"}
_IN_TEXT = {"“": "``", "”": "''", '"': "''", "‘": "`", "—": "---", "§": r"\S", "£": r"\pounds"}
_STRETCHED = {"bar", "vec"}
_EXTENSIBLE = {"⟶": "xrightarrow", "⟵": "xleftarrow"}
_PRIME_SIGNS = frozenset("′″‴'’")
_PRIMES = re.compile(r"(?:\\prime )+")
_SAME_ALPHABET = re.compile(r"\\(mathbf|mathtt|mathsf)\{[A-Za-z0-9]\}(?:\\\1\{[A-Za-z0-9]\}(?![_^']))+")
_PHRASE = re.compile(r"\\mathrm\{[A-Za-z]+\}(?:(?:\\ |\\text\{-\})\\mathrm\{[A-Za-z]+\}(?![_^']))+")
_NEEDLESS_SPACE = re.compile(r"(\\[A-Za-z]+) (?![A-Za-z0-9])")


def latex_of(row: Sequence[Node]) -> str:
    return tidied(row_latex(row))


def tidied(latex: str) -> str:
    if r"\_\_\_" in latex:
        raise UnsureError("a bar is typed as underscores")
    latex = latex.replace(r"\cdot \cdot \cdot ", r"\cdots ").replace("...", r"\ldots ")
    if r"\math" in latex:
        latex = _SAME_ALPHABET.sub(lambda run: rf"\{run[1]}{{{''.join(re.findall('{(.)}', run[0]))}}}", latex)
        latex = _PHRASE.sub(lambda run: r"\text{" + re.sub(r"\\\w*|[{}]", "", run[0]) + "}", latex)
    return _NEEDLESS_SPACE.sub(r"\1", latex).strip()


def row_latex(row: Sequence[Node]) -> str:
    if len(row) < 2:
        return _with_scripts(_node_latex(row[0]), row[0]) if row else ""
    forms = _fence_forms(list(row))
    pieces = []
    for at, node in enumerate(row):
        if at and node.left - row[at - 1].right > _NO_SPACE * node.size and (space := _space(row[at - 1], node)):
            pieces.append(space if forms.get(node) != "" and forms.get(row[at - 1]) != "" else "")
        form = forms[node] if node in forms else _bar_between(row, at) if node.text in BARS else _node_latex(node)
        if node.text in _PRIME_SIGNS and at and not (node.subscript or node.superscript or row[at - 1].superscript):
            form = form.replace(r"\prime ", "'") if row[at - 1].text not in "′″" or pieces[-1] == "'" else form
        pieces.append(_with_scripts(form, node))
    return "".join(pieces)


def grid_latex(environment: str, cells: Sequence[Sequence[str]], between: str = "") -> str:
    rows = ["&".join(row).rstrip("&") for row in cells]
    # After \\ or the start of an environment, these would begin an option.
    body = f"\\\\{between}".join("{}" + row if row.startswith(("[", "*")) else row for row in rows)
    if environment == "substack":
        return rf"\substack{{{body}}}"
    return rf"\begin{{{environment}}}{between}{body}{between}\end{{{environment}}}"


def _fence_forms(row: list[Node]) -> dict[Node, str]:
    """The LaTeX of the tall delimiters, and of the grids that take them in."""
    forms: dict[Node, str] = {}
    spans: list[tuple[int, int]] = []
    for opening, closing in fences_of(row):
        first = row.index(opening) if opening else row.index(closing) - 2  # type: ignore[arg-type]
        last = row.index(closing) if closing else first + 2
        grid = row[first + 1] if last == first + 2 and 0 <= first + 1 < len(row) else None
        grid = grid if grid and grid.kind == "grid" else None
        signs = [each for each in (opening, closing) if each]
        environment = _MATRICES.get("".join(each.text for each in signs))
        if grid and environment and grid.text == "matrix" and (closing or len(grid.cells[0]) <= 2):
            forms |= dict.fromkeys(signs, "") | {grid: _grid_latex(grid, environment)}
        elif (
            opening
            and closing
            and not any((first < start < last) != (first < end < last) and start < first for start, end in spans)
        ):
            forms |= {opening: rf"\left{DELIMITERS[opening.text]}", closing: rf"\right{DELIMITERS[closing.text]}"}
            spans.append((first, last))
        elif grid:
            left, right = (DELIMITERS[each.text] if each else "." for each in (opening, closing))
            forms |= dict.fromkeys(signs, "") | {grid: rf"\left{left}{_grid_latex(grid, grid.text)}\right{right}"}
    return forms


def _node_latex(node: Node) -> str:
    match node.kind:
        case "sign":
            return _sign_latex(node)
        case "word":
            if node.text in FUNCTIONS:
                return f"\\{node.text} "
            if node.alphabet != "mathrm":
                return in_alphabet(node.text, node.alphabet)
            name = node.text.replace("argm", r"arg\,m") if node.text in ("argmax", "argmin") else node.text
            return rf"\operatorname*{{{name}}}" if node.has_limits or name != node.text else rf"\mathrm{{{node.text}}}"
        case "accent" if {node.text, node.parts[0][0].text} <= _STRETCHED and node.parts[0][0].kind == "accent":
            raise UnsureError("an accent is stretched from several")
        case "fraction" | "accent":
            return f"\\{node.text}" + "".join(f"{{{row_latex(part)}}}" for part in node.parts)
        case "root":
            index = row_latex(node.parts[1]) if len(node.parts) > 1 else ""
            option = f"[{{{index}}}]" if "]" in index else f"[{index}]" if index else ""
            return rf"\sqrt{option}{{{row_latex(node.parts[0])}}}"
        case "grid":
            return _grid_latex(node, node.text)
        case "empty":
            return "{}"
    raise UnsureError("a rule belongs to nothing")


def _grid_latex(grid: Node, environment: str) -> str:
    if environment == "substack":
        return grid_latex(environment, [[row_latex([node for cell in row for node in cell])] for row in grid.cells])
    return grid_latex(environment, [list(map(row_latex, row)) for row in grid.cells])


def _sign_latex(node: Node) -> str:
    if node.text in _ORDINARY and not node.alphabet and node.y1 - node.y0 < node.size * _TALLEST_ORDINARY:
        return _ORDINARY[node.text]
    text = node.text if len(node.text) == 1 else unicodedata.normalize("NFC", node.text)
    if text == "-" and node.width < _HYPHEN * node.size:
        return r"\text{-}"
    if text in _IN_TEXT:
        return rf"\text{{{_IN_TEXT[text]}}}"
    latex = symbol_latex(text)
    if latex is None or text == "√":
        raise UnsureError(f"{text!r} has no LaTeX")
    if text in DELIMITERS and is_tall(node):
        return next(command for most, command in _BIG if node.height < most * node.size) + latex
    if not node.is_centred and not node.has_limits and node.height > _TALLEST_SIGN * node.size:
        raise UnsureError(f"{text!r} is too tall to be what its font says")
    return in_alphabet(latex, node.alphabet)


def _bar_between(row: Sequence[Node], at: int) -> str:
    """A bar with space on both sides is a relation."""
    bar = row[at]
    is_between = 0 < at < len(row) - 1 and not {row[at - 1].text, row[at + 1].text} & _SPACED
    if is_between and not is_tall(bar) and min(_gap(row[at - 1], bar), _gap(bar, row[at + 1])) > _WORD_SPACE:
        return r"\mid " if BARS[bar.text] == "|" else r"\parallel "
    return _sign_latex(bar)


def _with_scripts(form: str, node: Node) -> str:
    if not (node.subscript or node.superscript):
        return form
    below, above = row_latex(node.subscript), row_latex(node.superscript)
    if node.has_limits and node.kind == "sign" and node.text not in LARGE_OPERATORS:
        if node.text in _EXTENSIBLE and above:
            return f"\\{_EXTENSIBLE[node.text]}" + (f"[{{{below}}}]" if below else "") + f"{{{above}}}"
        form = rf"\overset{{{above}}}{{{form}}}" if above else form
        return rf"\underset{{{below}}}{{{form}}}" if below else form
    if node.has_limits and node.text in INTEGRALS:
        form += r"\limits "
    elif "^" in form and node.kind == "sign":
        form = f"{{{form}}}"
    form += f"_{_group(below)}" if below else ""
    if _PRIMES.fullmatch(above):
        return form + "'" * above.count(" ")
    return form + (f"^{_group(above)}" if above else "")


def _group(latex: str) -> str:
    return latex if len(latex) == 1 else f"{{{latex}}}"


def _gap(first: Node, second: Node) -> float:
    return (second.left - _reach(first)) / max(first.size, second.size)


def _reach(node: Node) -> float:
    if not (node.subscript or node.superscript):
        return node.right
    return max(node.right, *(_reach(scripts[-1]) for scripts in (node.subscript, node.superscript) if scripts))


def _is_spaced(node: Node) -> bool:
    return node.text in _SPACED or (
        not node.text.isalpha() and unicodedata.normalize("NFD", node.text)[:1] in RELATIONS
    )


def _space(first: Node, second: Node) -> str:
    """Only what the author asked for: TeX sets the space around operators by itself."""
    gap = _gap(first, second) + _OVERHANG * (first.kind == "word" and first.text[-1] == "f")
    if gap < _THIN_SPACE:
        return ""
    is_spaced = _is_spaced(first) or _is_spaced(second) or first.is_centred or second.is_centred
    if gap > _QUAD + (_SPACE_OF_A_SIGN / 2 if second.text in RELATIONS or first.text in RELATIONS else 0):
        return r"\qquad " if gap > _TWO_QUADS else r"\quad "
    has_prose = any(
        each.kind == "word" and len(each.text) > 1 and each.text not in FUNCTIONS for each in (first, second)
    )
    if is_spaced:
        return r"\ " if gap > _SPACE_OF_A_SIGN and (has_prose or first.text in ",;") else ""
    if first.text in BARS or second.text in BARS or first.text in OPENING or second.text in CLOSING:
        return r"\ " if has_prose and gap > _WORD_SPACE else ""
    return r"\ " if gap > _WORD_SPACE else r"\," if has_prose or second.text == "d" else ""
