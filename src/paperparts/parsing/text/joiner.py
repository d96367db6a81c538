"""Rows to running text, with styles as spans."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from paperparts.core.document import PageBox, Span, SpanStyle
from paperparts.core.geometry import Box
from paperparts.core.page import PICTURE, Pages, Style
from paperparts.core.raised import with_scripts
from paperparts.parsing.drafts import Row
from paperparts.parsing.formulas.inline import InlineReader
from paperparts.parsing.formulas.models import FormulaModel
from paperparts.parsing.formulas.strays import may_have_strays, with_strays_placed
from paperparts.parsing.text.line_ends import LineEnds, Seam

_RUN = re.compile(b"\1\1*")  # unlike "\1+", it lets the search skip ahead
_LINK_STYLES = Style.MONOSPACE | Style.COLOURED
_SPAN_STYLES: dict[SpanStyle, Style] = {
    "bold": Style.BOLD,
    "italic": Style.ITALIC,
    "code": Style.MONOSPACE,
    "superscript": Style.SUPERSCRIPT,
    "subscript": Style.SUBSCRIPT,
    "struck": Style.STRUCK,
}
# A mathematical letter is italic by nature, not for emphasis.
_HAS_STYLE = {
    name: bytes(bool(each & style) and not (each & Style.MATH and style <= Style.MONOSPACE) for each in range(256))
    for name, style in _SPAN_STYLES.items()
}
_ONLY_STRUCK = bytes(each & Style.STRUCK for each in range(256))


class Joined(NamedTuple):
    text: str
    spans: list[Span]
    row_starts: list[int]


class Joiner:
    def __init__(self, pages: Pages, formulas: FormulaModel) -> None:
        self._pages, self._inline, self._line_ends = pages, InlineReader(pages, formulas.odds), LineEnds(pages)

    def join(self, rows: list[Row], separator: str | None = None) -> Joined:
        """With a `separator`, rows stay as they are."""
        count, places, chosen = len(rows), list(range(len(rows))), self._inline.chosen(rows)
        if chosen and not separator and may_have_strays(rows):
            placed = with_strays_placed(rows)
            places, rows = list(placed), list(placed.values())
            chosen = self._inline.chosen(rows)
        texts, styles = self._seamed(rows, separator)
        plain, starts = bytearray().join(styles), list(accumulate(map(len, texts), initial=0))
        text, spans = with_scripts("".join(texts), plain), list[Span]()
        for formula in self._inline.formulas(rows, chosen):
            start = starts[formula.first_row] + formula.start
            end = min(starts[formula.last_row] + formula.end, starts[formula.last_row + 1])
            if formula.box:
                spans.append(self._picture(start, end, rows[formula.first_row], formula.box))
            else:
                spans.append(Span(start, end, "math", formula.latex))
        if PICTURE in text:
            spans += [span for row, start in zip(rows, starts, strict=False) for span in self._pictures(row, start)]
        for span in spans:
            plain[span.start : span.end] = plain[span.start : span.end].translate(_ONLY_STRUCK)
        if "°" in text:
            for degree in re.finditer("°", text):
                plain[degree.start()] &= ~Style.SUPERSCRIPT
        spans = sorted(_style_spans(text, plain) + spans, key=lambda span: (span.start, -span.end))
        return Joined(text, spans, [starts[bisect_left(places, at)] for at in range(count)])

    def _seamed(self, rows: list[Row], separator: str | None) -> tuple[list[str], list[bytes]]:
        """The text and styles of each row, with what stands between it and the next."""
        texts, styles, last = [row.text for row in rows], [row.styles for row in rows], ""
        for index in range(len(rows) - 1):
            _, space, word = texts[index].rpartition(" ")
            last = word if space else last + word
            set_as_link = bool(styles[index][-1] & styles[index + 1][0] & _LINK_STYLES)
            following = texts[index + 1].partition(" ")[0]
            seam = Seam.SPACE if separator else self._line_ends.seam(last, following, set_as_link)
            if seam == Seam.NO_HYPHEN:
                texts[index], styles[index], last = texts[index][:-1], styles[index][:-1], last[:-1]
            elif seam == Seam.SPACE:
                texts[index], styles[index], last = texts[index] + (separator or " "), styles[index] + b"\0", ""
        return texts, styles

    def _pictures(self, row: Row, offset: int) -> Iterator[Span]:
        for line in row.lines:
            for at in (at for at, character in enumerate(line.text) if character == PICTURE):
                yield self._picture(offset + at, offset + at + 1, row, Box(*line.glyphs[at, :4].tolist()))
            offset += len(line.text) + 1

    def _picture(self, start: int, end: int, row: Row, box: Box) -> Span:
        return Span(start, end, "picture", place=PageBox(row.page, self._pages[row.page].to_displayed(box)))


def _style_spans(text: str, styles: bytearray) -> list[Span]:
    spans: list[Span] = []
    for name, table in _HAS_STYLE.items():
        first = len(spans)
        for match in _RUN.finditer(styles.translate(table)):
            start, end = match.span()
            if len(spans) > first and text[spans[-1].end : start] == " ":
                start = spans.pop().start
            spans.append(Span(start, end, name))
    return spans
