"""Find the mathematics in rows of prose, and rebuild it."""

import logging
import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints
from paperparts.core.geometry import Box
from paperparts.core.lazy import cached_property
from paperparts.core.page import PICTURE, PageContent, Pages, Style
from paperparts.parsing.drafts import Row
from paperparts.parsing.formulas.display import rules_near
from paperparts.parsing.formulas.parse import size_of, with_structures
from paperparts.parsing.formulas.rows import row_of
from paperparts.parsing.formulas.signs import signs_of
from paperparts.parsing.formulas.tokens import Tokens, tokens_of
from paperparts.parsing.formulas.tree import Node, UnsureError
from paperparts.parsing.formulas.writing import latex_of
from paperparts.reading.shapes.symbols import CLOSING, GREEK, OPENING, OPERATIONS, RELATIONS

_log = logging.getLogger(__name__)

_IN_MATH_FONT = bytes(bool(style & Style.MATH) for style in range(256))
_MAY_BE_VARIABLE = bytes(bool(style & (Style.ITALIC | Style.BOLD | Style.MATH)) for style in range(256))
_SHORT_RUN = re.compile(b"\1(?<!\1\1)\1{0,2}(?!\1)")
_LONE_LETTER = re.compile(r"(?<![^\W\d_])[^\W\d_](?![^\W\d_])")
_EQUALS = re.compile("[=≈≡≤≥∈→∑∫√∏]")
_STRUCTURE = re.compile("[∑∫√∏]")
_BRACKET = re.compile(f"[{re.escape(''.join((*OPENING, *CLOSING)))}]")
_GOES_ON = frozenset((*RELATIONS, *OPERATIONS)) - {"-", "–", "‐"}  # a formula is broken only after these
_STATISTIC = re.compile(r"[PpNnrR]( ?[<>=≤≥⩽⩾] ?[−-]?[\d.,]*( ?× ?10.*)?)?")
_REACH = 0.27  # ems, of a bar above or below the glyphs
_PUNCTUATION = ",.;:"
_LONGEST_BRACKETS = 80  # characters between two that are made to agree


class InlineFormula(NamedTuple):
    first_row: int
    start: int  # in the text of its first row
    last_row: int
    end: int
    latex: str | None  # None if it is in doubt
    box: Box


class InlineReader:
    """Serves one paper. `odds` gives the log odds of each token being in a formula."""

    def __init__(self, pages: Pages, odds: Callable[[Ints], Floats]) -> None:
        self._pages, self._odds = pages, odds

    @cached_property
    def _is_typeset(self) -> bool:
        """Whether the paper has fonts for formulas. In any other, an italic letter beside a sign is mostly prose."""
        lines = (line for page in self._pages.values() for line in page.lines)
        return any(1 in line.styles.translate(_IN_MATH_FONT) and line.glyphs[:, 9].any() for line in lines)

    def may_hold_formula(self, row: Row) -> bool:
        """A quick test, which most rows of most papers fail."""
        page = self._pages[row.page]
        if page.is_scan or page.is_mirrored or not row.lines[0].horizontal:
            return False
        text, marked = row.text, row.styles.translate(_MAY_BE_VARIABLE)
        if 1 not in marked:
            return self._is_typeset and "=" in text
        if self._is_typeset:
            runs = (text[run.start() : run.end()] for run in _SHORT_RUN.finditer(marked))
            return 1 in row.styles.translate(_IN_MATH_FONT) or "=" in text or any(map(str.isalpha, runs))
        if not _EQUALS.search(text):
            return False
        variables = {each[0] for each in _LONE_LETTER.finditer(text) if marked[each.start()]}
        return len(variables - set("PpNn")) > 1 or _STRUCTURE.search(text) is not None

    def chosen(self, rows: list[Row]) -> list[int]:
        """The rows that the model is asked about."""
        has = list(map(self.may_hold_formula, rows))
        return [at for at in range(len(rows)) if has[at] or (at and has[at - 1] and rows[at - 1].text[-1] in _GOES_ON)]

    def formulas(self, rows: list[Row], chosen: list[int]) -> Iterator[InlineFormula]:
        tokens = tokens_of([rows[at] for at in chosen])
        text, row_starts = tokens.text, list(accumulate((len(rows[at].text) + 1 for at in chosen), initial=1))
        pending: list[InlineFormula] = []
        for start, end in _spans(tokens, self._odds(tokens.features)):
            place = text.count("\n", 0, start) - 1
            at, offset = chosen[place], row_starts[place]
            is_rest = bool(pending) and start == offset and pending[-1].last_row == at - 1
            if not is_rest:
                yield from pending
                pending = []
            if is_rest or self._is_formula(tokens, start, end):
                latex, box = _rebuilt(tokens, start, end, self._pages[rows[at].page])
                pending.append(InlineFormula(at, start - offset, at, end - offset, latex, box))
            if text[end : end + 1] != "\n" or not _is_unfinished(text[start:end]):
                yield from _joined(pending)
                pending = []
        yield from _joined(pending)

    def _is_formula(self, tokens: Tokens, start: int, end: int) -> bool:
        """A number, a sign, a unit or the report of a test is as clear without LaTeX."""
        text, marked = tokens.text[start:end], tokens.styles[start:end].translate(_MAY_BE_VARIABLE)
        variables = [at for at, each in enumerate(text) if each.isalpha() and (marked[at] or each in GREEK)]
        if PICTURE in text or (tokens.styles[start] & (Style.SUPERSCRIPT | Style.SUBSCRIPT) and len(text) < 3):
            return False
        if not self._is_typeset:
            return _STRUCTURE.search(text) is not None or (len(variables) > 1 and _EQUALS.search(text) is not None)
        if any(tokens.glyphs[start + at, 9] for at in variables):
            return True
        if not variables:
            return (len(text) > 2 and _EQUALS.search(text, 1) is not None) or _STRUCTURE.search(text) is not None
        return not _STATISTIC.fullmatch(text) or (len(text) == 1 and tokens.text[end : end + 1] != "-")


def _spans(tokens: Tokens, odds: Floats) -> Iterator[tuple[int, int]]:
    """In the text, each within a row. A pair of brackets is in a formula with all that it holds, or outside it."""
    text, is_inside = tokens.text, odds > 0
    if not is_inside.any():
        return
    places = [each.start() for each in _BRACKET.finditer(text)]
    opened: list[tuple[int, int]] = []
    for place, token in zip(places, np.searchsorted(tokens.starts, places).tolist(), strict=True):
        if text[place] in OPENING:
            opened.append((place, token))
        elif opened:
            start, first = opened.pop()
            if place - start < _LONGEST_BRACKETS and odds[first] + odds[token] > 0:
                is_inside[first : token + 1] = True
            elif place - start < _LONGEST_BRACKETS and is_inside[first : token + 1].sum() < token - first + 1:
                is_inside[first] = is_inside[token] = False
    edges = np.flatnonzero(np.diff(is_inside, prepend=False, append=False))
    for start, end in zip(tokens.starts[edges[::2]].tolist(), tokens.ends[edges[1::2] - 1].tolist(), strict=True):
        for part in text[start:end].split("\n"):
            is_open = start + len(part) < end and part.count("(") + part.count("{") > part.count(")") + part.count("}")
            kept = part if is_open or part.endswith(("...", ". . .")) else part.rstrip(_PUNCTUATION + " ")
            if kept:
                yield start, start + len(kept)
            start += len(part) + 1


def _is_unfinished(text: str) -> bool:
    return (
        text[-1] in _GOES_ON
        or text[-1] in _PUNCTUATION
        or sum((each in OPENING) - (each in CLOSING) for each in text) > 0
    )


def _joined(parts: list[InlineFormula]) -> list[InlineFormula]:
    """A picture cannot run over two rows, so then the parts stay apart."""
    pieces = [part.latex for part in parts if part.latex]
    if len(parts) < 2 or len(pieces) < len(parts):
        return parts
    return [parts[0]._replace(last_row=parts[-1].last_row, end=parts[-1].end, latex=" ".join(pieces))]


def _rebuilt(tokens: Tokens, start: int, end: int, page: PageContent) -> tuple[str | None, Box]:
    signs = signs_of(tokens.text[start:end], tokens.styles[start:end], tokens.glyphs[start:end])
    box, size = _box_of(signs), size_of(signs)
    nodes = signs + rules_near(signs, page.rules, size, _REACH)
    try:
        return latex_of(row_of(with_structures(nodes, size) if len(nodes) > 1 else nodes, size)), box
    except UnsureError as error:
        _log.debug("page %d: the formula %r stays a picture: %s", page.number + 1, tokens.text[start:end], error)
        return None, _box_of(nodes)


def _box_of(nodes: list[Node]) -> Box:
    return Box.around(Box(node.x0, node.y0, node.x1, node.y1) for node in nodes)
