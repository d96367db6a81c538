"""Rows to running text: line-end hyphens resolved, and styles as spans."""

import re
from collections import Counter
from itertools import accumulate, pairwise

from paperparts.core.document import Span, SpanStyle
from paperparts.core.page import PageContent, Style
from paperparts.structure.drafts import Row
from paperparts.structure.maths.inline import inline_formulas

_HYPHENS = "-‐"
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*(?=[-‐]$)")
_OPEN_ADDRESS = re.compile(r"(https?:|www\.|doi:|10\.\d{4,})(\S*[/._=-])?$")
_RUN = re.compile(b"\1\1*")  # unlike "\1+", it lets the search skip ahead
_LINK_STYLES = Style.MONOSPACE | Style.COLOURED
_SUSPENDED = ("and", "or")  # as in "pre- and post-test"
_SPAN_STYLES: dict[SpanStyle, Style] = {
    "bold": Style.BOLD,
    "italic": Style.ITALIC,
    "code": Style.MONOSPACE,
    "superscript": Style.SUPERSCRIPT,
    "subscript": Style.SUBSCRIPT,
}
# A mathematical letter is italic by nature, not for emphasis.
_HAS_STYLE = {
    name: bytes(bool(each & style) and not (each & Style.MATH and style <= Style.MONOSPACE) for each in range(256))
    for name, style in _SPAN_STYLES.items()
}


class Joiner:
    """Decides by the paper's own vocabulary whether a hyphen at a line's end belongs to the word."""

    def __init__(self, pages: list[PageContent]) -> None:
        self._pages = pages
        text = "\n".join(line.text for page in pages for line in page.lines).lower()
        first, *rest = re.split(r"[-‐]\n", text)
        broken = [part.partition(" ")[0].strip(".,;:)") for part in rest]
        whole = [
            first.rpartition(" ")[0] if rest else first,
            *(part.partition(" ")[2].rpartition(" ")[0] for part in rest),
        ]
        self._words = Counter(_WORD.findall(" ".join(whole)))
        # Word processors seldom hyphenate, and then every hyphen is the author's.
        self._hyphenates = sum(self._words[ending] <= 0 for ending in broken) >= 0.35 * len(broken)

    def join(self, rows: list[Row], separator: str | None = None) -> tuple[str, list[Span]]:
        """With a `separator`, rows stay as they are."""
        texts, styles = [row.text for row in rows], [row.styles for row in rows]
        for index, (before, after) in enumerate(pairwise(list(texts))):
            if separator is None and self._splits_word(before, after):
                texts[index], styles[index] = before[:-1], styles[index][:-1]
            elif separator or not _is_unbroken(
                before, after, bool(styles[index][-1] & rows[index + 1].styles[0] & _LINK_STYLES)
            ):
                texts[index], styles[index] = before + (separator or " "), styles[index] + b"\0"
        text, plain, formulas = "".join(texts), bytearray().join(styles), []
        for row, offset in zip(rows, accumulate(map(len, texts), initial=0), strict=False):
            for line in row.lines:
                for start, end, latex in inline_formulas(line, self._pages[row.page].rules):
                    formulas.append(Span(offset + start, offset + end, "math", latex))
                    plain[offset + start : offset + end] = bytes(end - start)
                offset += len(line.text) + 1
        return text, sorted(_style_spans(text, plain) + formulas, key=lambda span: (span.start, -span.end))

    def _splits_word(self, before: str, after: str) -> bool:
        if before[-1] not in _HYPHENS or _OPEN_ADDRESS.search(before):
            return False
        left, right = _LAST_WORD.search(before.rpartition(" ")[2]), _WORD.match(after)
        if left is None or right is None:
            return False
        start, end = left[0].lower(), right[0].lower()
        joined, hyphenated = self._words[start + end], self._words[f"{start}-{end}"]
        if joined > 0 or hyphenated > 0:
            return joined > hyphenated
        if (right[0][0].isupper() and not left[0].isupper()) or (
            left[0].isupper() and len(start) > 1 and right[0][0].islower()
        ):
            return False
        start, end = start.rpartition("-")[2], end.partition("-")[0]
        if self._words[start + end] > 0:
            return True
        both_words = all(
            self._words[part] > 0 and len(part) > (1 if "-" in left[0] + right[0] else 3) for part in (start, end)
        )
        return self._hyphenates and not both_words and end not in _SUSPENDED


def _is_unbroken(before: str, after: str, set_as_link: bool) -> bool:
    """Whether the two rows meet without a space: after a hyphen or a dash, or inside a web address."""
    next_word = after.partition(" ")[0]
    if before[-1] in _HYPHENS + "–—" and before[-2:-1].strip():
        return next_word not in _SUSPENDED
    looks_like_address = set_as_link or re.search(r"[/_=]|\w[.-]\w|^\d", next_word) is not None
    return looks_like_address and _OPEN_ADDRESS.search(before) is not None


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
