"""An article's running text, as text that any template can set. None of it is ever LaTeX but checked mathematics."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from paperparts.core.document import Span
from paperparts.formats.jats.text import styled_text
from paperparts.generator.content import CitedWork
from paperparts.generator.escape import printable
from paperparts.generator.text import Cite, CrossReference, Hyperlink, Inline, Math, Note, Styled, Text, TypeStyle

_TYPE_STYLES: tuple[TypeStyle, ...] = ("code", "bold", "italic", "subscript", "superscript")  # the last one wins
_NUMBERS = re.compile(r"[\[(]?\d{1,3}[a-z]?([\s,;–−\-\[\]()]+\d{1,3})*[\])]?,?")
_BETWEEN_CITATIONS = re.compile(r"[\s,;–−\-]*|[\])][\s,–−\-]*[\[(]")
_LONGEST_RANGE = 50  # of references
_NAMES_REACH = 50  # characters before a cited year, in which its first author may stand
_LONGEST_INLINE_FORMULA = 250  # characters of LaTeX; a longer one might not fit a column


class ArticleText:
    """Converts elements, given what their links may point at, by id."""

    def __init__(
        self, works: Sequence[CitedWork], mentionable: dict[str, CrossReference], footnotes: dict[str, Element]
    ) -> None:
        self._works, self._mentionable, self._footnotes = works, mentionable, footnotes
        self._work_numbers = {work.fields.id: number for number, work in enumerate(works)}
        self.cites_by_name = False

    def of(self, element: Element | None, with_notes: bool = False) -> Text:
        text, spans = styled_text(element)
        styles: list[TypeStyle | None] = [None] * len(text)
        for style in _TYPE_STYLES:
            for span in spans:
                if span.style == style:
                    styles[span.start : span.end] = [style] * (span.end - span.start)
        pieces: list[Inline] = []
        done = 0
        for start, end, piece in sorted(self._wholes(text, spans, with_notes), key=lambda whole: whole[0]):
            if start >= done:
                pieces += _styled(text[done:start], styles[done:start])
                needs_space = isinstance(piece, Cite) and not piece.wording and text[start - 1 : start].isalnum()
                pieces += [" " * needs_space, piece]
                done = end
        return Text.of(*pieces, *_styled(text[done:], styles[done:]))

    def _wholes(self, text: str, spans: list[Span], with_notes: bool) -> Iterator[tuple[int, int, Inline]]:
        """What is set as a whole, with its place in the text."""
        yield from self._citations(text, [span for span in spans if span.style == "citation"])
        for span in spans:
            wording = printable(text[span.start : span.end])
            if span.latex and len(span.latex) <= _LONGEST_INLINE_FORMULA:
                yield span.start, span.end, Math(span.latex)
            elif span.url:
                yield span.start, span.end, Hyperlink(wording, span.url)
            elif span.style == "mention" and (target := self._mentionable.get(span.targets[0])) and wording:
                yield span.start, span.end, CrossReference(target.kind, target.number, wording)
            elif with_notes and span.target in self._footnotes:
                yield span.start, span.end, Note(self.of(self._footnotes.pop(span.target)))

    def _citations(self, text: str, spans: list[Span]) -> Iterator[tuple[int, int, Cite]]:
        groups: list[tuple[int, int, list[int]]] = []
        for span in spans:
            cited = [self._work_numbers[target] for target in span.targets if target in self._work_numbers]
            if not cited:
                continue
            start = self._start_of_names(text, span, cited[0])
            if groups and start >= groups[-1][1] and _BETWEEN_CITATIONS.fullmatch(text, groups[-1][1], start):
                first, end, before = groups.pop()
                is_range = re.search("[–−-]", text[end:start]) and cited[0] - before[-1] <= _LONGEST_RANGE
                start, cited = first, [*before, *range(before[-1], cited[0] if is_range else 0), *cited]
            groups.append((start, span.end, cited))
        for start, end, cited in groups:
            if start and text[start - 1] + text[end : end + 1] in ("[]", "()"):
                start, end = start - 1, end + 1
            is_numbers = _NUMBERS.fullmatch(text, start, end) is not None
            self.cites_by_name |= not is_numbers and re.search(r"\d{4}", text[start:end]) is not None
            yield (
                start,
                end,
                Cite(tuple(sorted(set(cited))), wording=None if is_numbers else printable(text[start:end])),
            )

    def _start_of_names(self, text: str, span: Span, work: int) -> int:
        """Some publishers link only the year."""
        authors = self._works[work].fields.authors
        if not authors or not re.fullmatch(r"\d{4}[a-z]?", text[span.start : span.end]):
            return span.start
        found = text.rfind(authors[0].family, max(span.start - _NAMES_REACH, 0), span.start)
        return span.start if found < 0 else found


def _styled(text: str, styles: list[TypeStyle | None]) -> Iterator[Inline]:
    start = 0
    for style, run in groupby(styles):
        end = start + len(list(run))
        yield Styled(printable(text[start:end]), style) if style else printable(text[start:end])
        start = end
