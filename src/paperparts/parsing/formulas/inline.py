"""Find the mathematics in rows of prose, and rebuild it."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import accumulate, compress
from typing import NamedTuple

from paperparts.core.arrays import Floats, Ints
from paperparts.core.geometry import Box
from paperparts.core.lazy import cached_property
from paperparts.core.page import PICTURE, PageContent, Pages, Style
from paperparts.parsing.drafts import Row
from paperparts.parsing.formulas.display import rules_near
from paperparts.parsing.formulas.parse import size_of, with_structures
from paperparts.parsing.formulas.rows import row_of
from paperparts.parsing.formulas.signs import signs_of
from paperparts.parsing.formulas.spans import GOES_ON, is_unfinished, spans_in
from paperparts.parsing.formulas.tokens import Tokens, tokens_of
from paperparts.parsing.formulas.tree import Node, UnsureError
from paperparts.parsing.formulas.writing import latex_of
from paperparts.reading.shapes.symbols import GREEK, OPENING, plain_form

_log = logging.getLogger(__name__)

_IN_MATH_FONT = bytes(bool(style & Style.MATH) for style in range(256))
_MAY_BE_VARIABLE = bytes(bool(style & (Style.ITALIC | Style.BOLD | Style.MATH)) for style in range(256))
_SHORT_RUN = re.compile(b"\1(?<!\1\1)\1{0,2}(?!\1)")
_LONE_LETTER = re.compile(r"(?<![^\W\d_])[^\W\d_](?![^\W\d_])")
_EQUALS = re.compile("[=≈≡≤≥∈→∑∫√∏]")
_STRUCTURE = re.compile("[∑∫√∏]")
_STATISTIC = re.compile(r"[PpNnrRtFJ]( ?\([\d, ]+\))? ?[<>=≤≥⩽⩾] ?[−-]?[\d.,]*( ?× ?10.*| ?\(∗+\))?")
_EQUATION = re.compile(r"[\d)].* ?[=≈≡→] ?[−(]?\d")
_REACH = 0.27  # ems, of a bar above or below the glyphs
_FEWEST_SIGNS, _SIGNS_PER_PAGE, _ENOUGH_SIGNS = 3, 2, 21  # different ones, in fonts for formulas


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

    def formulas(self, rows: list[Row], chosen: list[int]) -> Iterator[InlineFormula]:
        tokens = tokens_of([rows[at] for at in chosen])
        text, row_starts = tokens.text, list(accumulate((len(rows[at].text) + 1 for at in chosen), initial=1))
        pending: list[InlineFormula] = []
        for start, end in spans_in(tokens, self._odds(tokens.features)):
            place = text.count("\n", 0, start) - 1
            at, offset = chosen[place], row_starts[place]
            is_rest = bool(pending) and start == offset and pending[-1].last_row == at - 1
            if not is_rest:
                yield from pending
                pending = []
            if is_rest or self._is_formula(tokens, start, end):
                latex, box = _rebuilt(tokens, start, end, self._pages[rows[at].page], rows[at].size)
                pending.append(InlineFormula(at, start - offset, at, end - offset, latex, box))
            if text[end : end + 1] != "\n" or not is_unfinished(text[start:end]):
                yield from _joined(pending)
                pending = []
        yield from _joined(pending)

    def _is_formula(self, tokens: Tokens, start: int, end: int) -> bool:
        """A number, a sign, a unit or the report of a test is as clear without LaTeX."""
        text, marked = tokens.text[start:end], tokens.styles[start:end].translate(_MAY_BE_VARIABLE)
        if PICTURE in text or all(style & Style.SUPERSCRIPT for style in tokens.styles[start:end]):
            return False
        variables = [at for at, each in enumerate(text) if each.isalpha() and (marked[at] or each in GREEK)]
        typeset = [text[at] for at in variables if tokens.glyphs[start + at, 9]]
        if (typeset and self._is_mathematical) or _STRUCTURE.search(text):
            return True
        if _STATISTIC.fullmatch(unicodedata.normalize("NFKC", text)):
            return False
        if self._is_mathematical:
            return bool(variables) or _EQUATION.search(text) is not None or ("," in text[1:-1] and text[0] in OPENING)
        return any(map(_is_latin, typeset)) or (len(variables) > 1 and _EQUALS.search(text) is not None)


def _is_latin(character: str) -> bool:
    return (plain := plain_form(character)[0]).isascii() and plain.isalpha()


def _joined(parts: list[InlineFormula]) -> list[InlineFormula]:
    """A picture cannot run over two rows, so then the parts stay apart."""
    pieces = [part.latex for part in parts if part.latex]
    if len(parts) < 2 or len(pieces) < len(parts):
        return parts
    return [parts[0]._replace(last_row=parts[-1].last_row, end=parts[-1].end, latex=" ".join(pieces))]


def _rebuilt(tokens: Tokens, start: int, end: int, page: PageContent, size: float) -> tuple[str | None, Box]:
    signs = signs_of(tokens.text[start:end], tokens.styles[start:end], tokens.glyphs[start:end])
    box, size = _box_of(signs), max(size, size_of(signs))
    nodes = signs + rules_near(signs, page.rules, size, _REACH)
    try:
        return latex_of(row_of(with_structures(nodes, size) if len(nodes) > 1 else nodes, size)), box
    except UnsureError as error:
        _log.debug("page %d: the formula %r stays a picture: %s", page.number + 1, tokens.text[start:end], error)
        return None, _box_of(nodes)


def _box_of(nodes: list[Node]) -> Box:
    return Box.around(Box(node.x0, node.y0, node.x1, node.y1) for node in nodes)
