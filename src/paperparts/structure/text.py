"""Rows to running text: line-end hyphens resolved, and styles as spans."""

import re
from collections import Counter
from itertools import pairwise

from paperparts.core.document import Span, SpanStyle
from paperparts.core.page import PageContent, Style
from paperparts.structure.drafts import Row

_HYPHENS = "-‐"
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*(?=[-‐]$)")
_OPEN_ADDRESS = re.compile(r"(https?:|www\.|doi:|10\.\d{4,})(\S*[/._=-])?$")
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
    name: bytes(
        bool(each & style) and not (each & Style.MATH and style <= Style.MONOSPACE) for each in range(256)
    )
    for name, style in _SPAN_STYLES.items()
}


class Joiner:
    """Decides by the paper's own vocabulary whether a hyphen at a line's end belongs to the word."""

    def __init__(self, pages: list[PageContent]) -> None:
        text = "\n".join(line.text for page in pages for line in page.lines).lower()
        broken = re.findall(r"[-‐]\n([^\W\d_]+)", text)
        self._words = Counter(_WORD.findall(re.sub(r"[-‐]\n[^\W\d_]+", "-0", text)))
        self._words.subtract(match[::-1] for match in re.findall(r"\n[-‐]([^\W\d_]+)", text[::-1]))
        # Word processors seldom hyphenate, and then every hyphen is the author's.
        self._hyphenates = sum(self._words[ending] <= 0 for ending in broken) >= 0.35 * len(broken)

    def join(self, rows: list[Row]) -> tuple[str, bytes]:
        """The text, and the Style of each of its characters."""
        texts, styles = [row.text for row in rows], [row.styles for row in rows]
        for index, (before, after) in enumerate(pairwise(list(texts))):
            if self._splits_word(before, after):
                texts[index], styles[index] = before[:-1], styles[index][:-1]
            elif not _is_unbroken(before, after):
                texts[index], styles[index] = before + " ", styles[index] + b"\0"
        return "".join(texts), b"".join(styles)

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
            self._words[part] > 0 and len(part) > (1 if "-" in left[0] + right[0] else 3)
            for part in (start, end)
        )
        return self._hyphenates and not both_words and end not in _SUSPENDED


def _is_unbroken(before: str, after: str) -> bool:
    """Whether the two rows meet without a space: after a hyphen or a dash, or inside a web address."""
    next_word = after.partition(" ")[0]
    if before[-1] in _HYPHENS + "–—" and before[-2:-1].strip():
        return next_word not in _SUSPENDED
    looks_like_address = re.search(r"[/_=]|\w[.-]\w|^\d", next_word) is not None
    return looks_like_address and _OPEN_ADDRESS.search(before) is not None


def spans_of(text: str, styles: bytes) -> list[Span]:
    spans: list[Span] = []
    for name, table in _HAS_STYLE.items():
        first = len(spans)
        for match in re.finditer(b"\1+", styles.translate(table)):
            start, end = match.span()
            if len(spans) > first and text[spans[-1].end : start] == " ":
                start = spans.pop().start
            spans.append(Span(start, end, name))
    return sorted(spans, key=lambda span: (span.start, -span.end))
