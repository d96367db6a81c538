"""The text of a JATS element, as a page would print it."""

import re
from xml.etree.ElementTree import Element

from paperparts.core.document import Span, SpanStyle
from paperparts.formats.jats.mathml import latex_of

HREF = "{http://www.w3.org/1999/xlink}href"

_STYLES: dict[str, SpanStyle] = {
    "bold": "bold",
    "italic": "italic",
    "monospace": "code",
    "sup": "superscript",
    "sub": "subscript",
    "strike": "struck",
}
# What is printed elsewhere, or not at all.
_APART = frozenset(
    "fn fig fig-group table-wrap table-wrap-group boxed-text supplementary-material media graphic inline-graphic "
    "tex-math annotation alt-text long-desc institution-id object-id".split()
)
# What is parted from its neighbours even where the XML has no space.
_BLOCKS = frozenset("p break title label list-item def-item term def sec td th disp-formula disp-quote".split())
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060-\u2064\ufeff]")
_DEEPEST = 100  # elements within elements; anything deeper loses its styles


def styled_text(element: Element | None) -> tuple[str, list[Span]]:
    """With single spaces, and none at the ends of the text or of a span. Raised digits are ordinary digits in a span.

    Footnotes, figures and tables within the element are left out. Outer spans come before inner ones, and their
    targets are the ids of elements.
    """
    reader = _TextReader()
    if element is not None:
        reader.read(element, 0)
    return "".join(reader.characters).rstrip(), reader.spans


def plain_text(element: Element | None) -> str:
    return styled_text(element)[0]


class _TextReader:
    def __init__(self) -> None:
        self.characters: list[str] = []
        self.spans: list[Span] = []

    def read(self, element: Element, depth: int) -> None:
        start, place = len(self.characters), len(self.spans)
        if depth > _DEEPEST:
            self._add("".join(element.itertext()))
            return
        self._add(element.text)
        for child in element:
            tag = child.tag.rpartition("}")[2]
            if tag not in _APART:
                self._add(" " * (tag in _BLOCKS))
                self.read(child, depth + 1)
                self._add(" " * (tag in _BLOCKS))
            self._add(child.tail)
        latex = latex_of(element) if element.tag in ("inline-formula", "disp-formula") else None
        if latex and not "".join(self.characters[start:]).strip():
            self._add(latex)
        end = len(self.characters) - (self.characters[-1:] == [" "])
        start += self.characters[start : start + 1] == [" "]
        if start < end and (span := Span(start, end, "math", latex) if latex else _span(element, start, end)):
            self.spans.insert(place, span)

    def _add(self, text: str | None) -> None:
        text = re.sub(r"\s+", " ", _INVISIBLE.sub("", text or ""))
        self.characters += text.lstrip() if self.characters[-1:] in ([], [" "]) else text


def _span(element: Element, start: int, end: int) -> Span | None:
    if element.tag == "xref" and (targets := element.get("rid", "").split()):
        match element.get("ref-type"):
            case "bibr":
                return Span(start, end, "citation", targets=targets)
            case "fig" | "table" | "disp-formula":
                return Span(start, end, "mention", targets=targets)
            case "fn":
                return Span(start, end, "note", target=targets[0])
    if element.tag in ("ext-link", "uri") and element.get(HREF, "").startswith(("http://", "https://")):
        return Span(start, end, "link", url=element.get(HREF))
    style = _STYLES.get(element.tag)
    return Span(start, end, style) if style else None
