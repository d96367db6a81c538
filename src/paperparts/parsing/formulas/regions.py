"""Mend the regions that the layout model gave to formulas. It may cut a formula up, or put prose into its region."""

import re
from collections import defaultdict

from paperparts.core.geometry import Box
from paperparts.core.markers import EQUATION_NUMBER
from paperparts.core.page import Line, PageContent, Pages, Style
from paperparts.parsing.drafts import DraftBlock, rows_of
from paperparts.reading.shapes.symbols import FUNCTIONS, RELATIONS

_NUMBER = re.compile(EQUATION_NUMBER)
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?=[,.:]?(?!\S))")
_SIGNS = frozenset((*RELATIONS, *"+−×∑/"))
_ROLES = ("formula", "paragraph", "list_item", "furniture")
# Distances are in ems.
_BESIDE, _ACROSS_A_BAR, _STACKED = 1.2, 1.0, 0.15
_SAME_ROW = 0.8  # a numerator is raised by less
_OUTDENT = 2.0
_LEFT_MARGIN, _NUMBER_REACH = 0.25, 0.38  # of the page's width
_WORDS_OF_PROSE = 4


def with_whole_formulas(drafts: list[DraftBlock], pages: Pages) -> list[DraftBlock]:
    """Each formula takes the lines that touch it; or, if those are prose, it is an inline one and joins them."""
    on_page: dict[int, list[DraftBlock]] = defaultdict(list)
    had_rows = {draft for draft in drafts if draft.rows}
    for draft in drafts:
        if draft.role in _ROLES:
            for page in {row.page for row in draft.rows}:
                on_page[page].append(draft)
    for formula in drafts:
        if formula.role == "formula":
            while formula.rows and _mend(formula, on_page[formula.page], pages[formula.page]):
                pass
    return [draft for draft in drafts if draft.rows or draft not in had_rows]


def is_prose(lines: list[Line], others: list[Line]) -> bool:
    """Whether a row within a formula's region is text, such as the "where" between two displays."""
    first, text = min(lines, key=lambda line: line.box.x0), " ".join(line.text for line in lines)
    if _SIGNS.isdisjoint(text) and sum(len(_words(line)) for line in lines) >= 2 * _WORDS_OF_PROSE:
        return True
    if not others or min(line.box.x0 for line in others) - first.box.x0 < _OUTDENT * first.size:
        return False
    words = _words(first)
    is_mostly_words = 2 * len("".join(words)) > len(text.replace(" ", ""))
    return bool(words) and first.text.startswith(words[0]) and (is_mostly_words or text.endswith(":"))


def _words(line: Line) -> list[str]:
    found = _WORD.finditer(line.text)
    return [word[0] for word in found if not line.styles[word.start()] & Style.MATH and word[0] not in FUNCTIONS]


def _mend(formula: DraftBlock, neighbours: list[DraftBlock], page: PageContent) -> bool:
    """Take one step, and say whether there was one."""
    own = [line for row in formula.rows for line in row.lines]
    ink, size = Box.around(row.box for row in formula.rows), max(line.size for line in own)
    is_number = len(own) == 1 and _NUMBER.fullmatch(own[0].text) is not None
    for other in neighbours:
        for row in other.rows:
            if other is formula or row.page != formula.page or row.box.y0 > ink.y1 + size or row.box.y1 < ink.y0 - size:
                continue
            line = next((line for line in row.lines if any(_touch(line, each, page) for each in own)), None)
            if other.role == "formula" and (line or (is_number and _numbers(ink, other.box, page))):
                _set_lines(other, [line for each in other.rows for line in each.lines] + own, formula.box)
                formula.rows = []
            elif line and sum(len(_words(each)) for each in row.lines) >= _WORDS_OF_PROSE:
                if ink.height > 3 * size or other.role == "furniture":
                    continue
                at = other.rows.index(row)
                other.rows[at : at + 1] = rows_of(row.lines + own, row.page, row.column)
                formula.rows = []
            elif line:
                other.rows = [each for each in other.rows if each is not row]
                _set_lines(formula, own + row.lines, row.box)
            else:
                continue
            return True
    return False


def _numbers(number: Box, formula: Box, page: PageContent) -> bool:
    """Rather than a formula of the other column."""
    across, down = number.gaps(formula)
    is_before = number.x0 < formula.x0 and number.x0 < _LEFT_MARGIN * page.width
    return down < number.height and across < _NUMBER_REACH * page.width and (is_before or number.x0 > formula.x0)


def _set_lines(formula: DraftBlock, lines: list[Line], added: Box) -> None:
    formula.box = Box.around([formula.box, added])
    formula.rows = rows_of(lines, formula.page, formula.box)


def _touch(first: Line, second: Line, page: PageContent) -> bool:
    """Side by side, or as numerator and denominator."""
    size = max(first.size, second.size)
    across, down = first.box.gaps(second.box)
    if not first.horizontal or across > _BESIDE * size or down > _ACROSS_A_BAR * size:
        return False
    if down < -_STACKED * size or abs(first.baseline - second.baseline) < _SAME_ROW * size:
        return across < _BESIDE * size / 2 or not _WORD.search(first.text)  # a gutter may be as narrow
    upper, lower = sorted((first.box, second.box), key=lambda box: box.y0)
    narrow = min(upper, lower, key=lambda box: box.width)
    x0, y0, x1, y1 = page.rules.T
    is_between = (y0 > upper.y1 - _STACKED * size) & (y1 < lower.y0 + _STACKED * size)
    is_bar = is_between & (x0 < narrow.x0 + 1) & (x1 > narrow.x1 - 1) & (x1 - x0 < max(upper.width, lower.width) + size)
    return across <= 0 and bool(is_bar.any())
