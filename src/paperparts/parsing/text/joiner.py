"""Rows to running text, with styles as spans."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from paperparts.core.document import PageBox, Span, SpanStyle
from paperparts.core.geometry import Box
from paperparts.core.page import PICTURE, Line, Pages, Style
from paperparts.core.raised import with_scripts
from paperparts.parsing.drafts import Row
from paperparts.parsing.formulas.models import FormulaModel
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
        self._pages, self._formulas, self._line_ends = pages, formulas, LineEnds(pages)

    def join(self, rows: list[Row], separator: str | None = None) -> Joined:
        """With a `separator`, rows stay as they are."""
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

        plain, spans = bytearray().join(styles), []
        text, starts = with_scripts("".join(texts), plain), list(accumulate(map(len, texts[:-1]), initial=0))
        for row, offset in zip(rows, starts, strict=False):
            for line in row.lines:
                for span in self._formulas_and_pictures(line, row.page, offset):
                    spans.append(span)
                    plain[span.start : span.end] = plain[span.start : span.end].translate(_ONLY_STRUCK)
                offset += len(line.text) + 1
        for degree in re.finditer("°", text) if "°" in text else ():
            plain[degree.start()] &= ~Style.SUPERSCRIPT
        return Joined(text, sorted(_style_spans(text, plain) + spans, key=lambda span: (span.start, -span.end)), starts)

    def _formulas_and_pictures(self, line: Line, number: int, offset: int) -> Iterator[Span]:
        page = self._pages[number]
        if not page.is_mirrored:
            for start, end, latex in self._formulas.inline(line, page.rules):
                yield Span(offset + start, offset + end, "math", latex)
        if PICTURE in line.text:
            for at in (at for at, character in enumerate(line.text) if character == PICTURE):
                place = PageBox(number, page.to_displayed(Box(*line.glyphs[at, :4].tolist())))
                yield Span(offset + at, offset + at + 1, "picture", place=place)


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
