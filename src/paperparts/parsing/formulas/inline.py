"""Find the mathematics in rows of prose, and rebuild it."""

import logging
import re
import unicodedata
from bisect import bisect
from collections.abc import Callable
from itertools import accumulate, compress
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints
from paperparts.core.geometry import Box
from paperparts.core.lazy import cached_property
from paperparts.core.page import PICTURE, Pages, Style
from paperparts.parsing.drafts import Row
from paperparts.parsing.formulas.atoms import Atoms, atoms_of
from paperparts.parsing.formulas.parse import size_of, with_structures
from paperparts.parsing.formulas.rows import row_of
from paperparts.parsing.formulas.signs import rules_near, signs_of
from paperparts.parsing.formulas.spans import GOES_ON, is_unfinished, spans_in
from paperparts.parsing.formulas.tree import Node, UnsureError, box_of
from paperparts.parsing.formulas.writing import latex_of
from paperparts.reading.shapes.symbols import GREEK, OPENING, plain_form

_log = logging.getLogger(__name__)

_IN_MATH_FONT = bytes(bool(style & Style.MATH.value) for style in range(256))
_IS_RAISED = bytes(bool(style & Style.SUPERSCRIPT.value) for style in range(256))
_MARKS_OF_VARIABLES = int(Style.ITALIC | Style.BOLD | Style.MATH)
_MAY_BE_VARIABLE = bytes(bool(style & _MARKS_OF_VARIABLES) for style in range(256))
_SHORT_RUN = re.compile(b"\1(?<!\1\1)\1{0,2}(?!\1)")
_LONE_LETTER = re.compile(r"(?<![^\W\d_])[^\W\d_](?![^\W\d_])")
_EQUALS = re.compile("[=≈≡≤≥∈→∑∫√∏]")
_STRUCTURE = re.compile("[∑∫√∏]")
_STATISTIC = re.compile(r"[PpNnrRtFJ]( ?\([\d, ]+\))? ?[<>=≤≥⩽⩾] ?[−-]?[\d.,]*( ?× ?10.*| ?\(∗+\))?")
_EQUATION = re.compile(r"[\d)].* ?[=≈≡→] ?[−(]?\d")
_SHORT = 30  # characters
_REACH = 0.27  # ems, of a bar above or below the glyphs
_FEWEST_SIGNS, _SIGNS_PER_PAGE, _ENOUGH_SIGNS = 3, 2, 21  # different ones, in fonts for formulas


class InlineFormula(NamedTuple):
    first_row: int
    start: int  # in the text of its first row
    last_row: int
    end: int
    latex: str | None  # None if it is in doubt
    box: Box | None  # of one in doubt


class InlineReader:
    """Serves one paper. `odds` gives the log odds of each atom being in a formula."""

    def __init__(self, pages: Pages, odds: Callable[[Ints], Floats]) -> None:
        self._pages, self._odds = pages, odds
        self._known: dict[object, str] = {}
        self._rules: dict[int, tuple[Floats, list[float]]] = {}  # of each page from the top, and their tops

    @cached_property
    def _is_mathematical(self) -> bool:
        """Whether the paper sets many signs in fonts for formulas. In others, an italic letter is mostly prose."""
        enough, signs = min(_FEWEST_SIGNS + _SIGNS_PER_PAGE * len(self._pages), _ENOUGH_SIGNS), set[str]()
        for line in (line for page in self._pages.values() for line in page.lines):
            if 1 in line.styles.translate(_IN_MATH_FONT):
                signs.update(each for each in compress(line.text, line.glyphs[:, 9].tolist()) if not each.isdigit())
                if len(signs) >= enough:
                    return True
        return False

    def may_hold_formula(self, row: Row) -> bool:
        """A quick test, which most rows of most papers fail."""
        text, styles, page = row.text, row.styles, self._pages[row.page]
        marked = styles.translate(_MAY_BE_VARIABLE)
        if (1 not in marked and "=" not in text) or page.is_scan or page.is_mirrored or not row.lines[0].horizontal:
            return False
        in_math_font = styles.translate(_IN_MATH_FONT)
        if self._is_mathematical:
            runs = (text[run.start() : run.end()] for run in _SHORT_RUN.finditer(marked))
            return 1 in in_math_font or "=" in text or any(map(str.isalpha, runs))
        if 1 in in_math_font and any(map(_is_latin, compress(text, in_math_font))):
            return True
        if not _EQUALS.search(text):
            return False
        variables = {each[0] for each in _LONE_LETTER.finditer(text) if marked[each.start()]}
        return len(variables - set("PpNn")) > 1 or _STRUCTURE.search(text) is not None

    def chosen(self, rows: list[Row]) -> list[int]:
        """The rows that the model is asked about."""
        has = list(map(self.may_hold_formula, rows))
        return [at for at in range(len(rows)) if has[at] or (at and has[at - 1] and rows[at - 1].text[-1] in GOES_ON)]

    def formulas(self, rows: list[Row], chosen: list[int]) -> list[InlineFormula]:
        if not chosen:
            return []
        atoms = atoms_of([rows[at] for at in chosen])
        text, row_starts = atoms.text, list(accumulate((len(rows[at].text) + 1 for at in chosen), initial=1))
        found: list[InlineFormula] = []
        broken_in = None  # the row at whose end the last formula is unfinished
        for start, end in spans_in(atoms, self._odds(atoms.features)):
            place = bisect(row_starts, start) - 1
            at, offset = chosen[place], row_starts[place]
            is_rest, broken_in = start == offset and broken_in == at - 1, None
            if not (is_rest or self._is_formula(atoms, start, end)):
                continue
            latex, box = self._rebuilt(atoms, start, end, rows[at])
            if is_rest and latex and (first := found[-1]).latex:  # a picture cannot run over two rows
                found[-1] = first._replace(last_row=at, end=end - offset, latex=f"{first.latex} {latex}")
            else:
                found.append(InlineFormula(at, start - offset, at, end - offset, latex, box))
            if text[end : end + 1] == "\n" and (is_unfinished(text[start:end]) or text[end - 1] in "|,"):
                broken_in = at
        return found

    def _rebuilt(self, atoms: Atoms, start: int, end: int, row: Row) -> tuple[str | None, Box | None]:
        """Its LaTeX, or else its box."""
        text, styles, glyphs = atoms.text[start:end], atoms.styles[start:end], atoms.glyphs[start:end]
        rules = self._rules_over(glyphs, row)
        # Most formulas are short, and recur.
        look = (text, styles, glyphs[:, 5].tobytes()) if len(text) <= _SHORT and not len(rules) else None
        if look in self._known:
            return self._known[look], None
        nodes = signs_of(text, styles, glyphs)
        size = max(row.size, size_of(nodes))
        nodes += _bars_over(nodes, rules, size) if len(rules) else []
        try:
            latex = latex_of(row_of(with_structures(nodes, size) if len(nodes) > 1 else nodes, size))
        except (UnsureError, RecursionError) as error:
            _log.debug("page %d: the formula %r stays a picture: %s", row.page + 1, text, error)
            return None, box_of(nodes)
        if look:
            self._known[look] = latex
        return latex, None

    def _rules_over(self, glyphs: Floats, row: Row) -> Floats:
        """Those of the row that reach between the first and the last glyph."""
        if row.page not in self._rules:
            rules = self._pages[row.page].rules
            rules = rules[np.argsort(rules[:, 1], kind="stable")]
            self._rules[row.page] = rules, rules[:, 1].tolist()
        rules, tops = self._rules[row.page]
        rules = rules[bisect(tops, row.box.y0 - _REACH * row.size - 1) : bisect(tops, row.box.y1)]
        return rules[(rules[:, 0] < glyphs[-1, 2]) & (rules[:, 2] > glyphs[0, 0])] if len(rules) else rules

    def _is_formula(self, atoms: Atoms, start: int, end: int) -> bool:
        """A number, a sign, a unit or the report of a test is as clear without LaTeX."""
        text, marked = atoms.text[start:end], atoms.styles[start:end].translate(_MAY_BE_VARIABLE)
        if PICTURE in text or 0 not in atoms.styles[start:end].translate(_IS_RAISED):
            return False
        if self._is_mathematical and any(map(str.isalpha, compress(text, atoms.glyphs[start:end, 9].tolist()))):
            return True
        variables = [at for at, each in enumerate(text) if each.isalpha() and (marked[at] or each in GREEK)]
        typeset = [text[at] for at in variables if atoms.glyphs[start + at, 9]]
        if _STRUCTURE.search(text):
            return True
        if _STATISTIC.fullmatch(unicodedata.normalize("NFKC", text)):
            return False
        if self._is_mathematical:
            return bool(variables) or _EQUATION.search(text) is not None or ("," in text[1:-1] and text[0] in OPENING)
        return any(map(_is_latin, typeset)) or (len(variables) > 1 and _EQUALS.search(text) is not None)


def _is_latin(character: str) -> bool:
    return (plain := plain_form(character)[0]).isascii() and plain.isalpha()


def _bars_over(signs: list[Node], rules: Floats, size: float) -> list[Node]:
    """What lies under a formula is the next row's bar, and what stands beside it is a table's rule."""
    box = box_of(signs)
    return [rule for rule in rules_near(box, rules, size, _REACH) if rule.y < box.y1 and box.x0 < rule.x < box.x1]
