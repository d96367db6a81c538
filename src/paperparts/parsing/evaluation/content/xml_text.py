"""The text of a JATS element as a reader of the page meets it."""

from collections.abc import Set
from xml.etree.ElementTree import Element

TEX = frozenset({"tex-math"})  # doubles the MathML beside it
# The XML keeps these inside a paragraph, but the page prints them elsewhere.
SET_APART = TEX | {"boxed-text", "fig", "fig-group", "fn", "supplementary-material", "table-wrap", "table-wrap-group"}
_WITHIN_A_WORD = frozenset(
    "bold ext-link italic monospace named-content sc styled-content sub sup underline xref".split()
)


def text_of(element: Element | None, without: Set[str] = SET_APART) -> str:
    """Fields such as <surname> and <given-names> touch in the XML, so each gets a space on both sides."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        if child.tag not in without:
            parts.append(text_of(child, without))
        parts.append(child.tail or "")
    is_mathml = element.tag.startswith("{")
    return "".join(parts) if is_mathml or element.tag in _WITHIN_A_WORD else f" {''.join(parts)} "
