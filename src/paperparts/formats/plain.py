"""Text with spans as plain text that keeps their meaning: `$LaTeX$`, `~~struck out~~` and `[picture]`."""

from paperparts.core.document import Cell, Span
from paperparts.core.page import PICTURE


def plain_text(text: str, spans: list[Span], start: int = 0, end: int | None = None) -> str:
    """Of the characters from `start` up to `end`."""
    return "".join(plain_characters(text, spans)[start:end])


def plain_characters(text: str, spans: list[Span]) -> list[str]:
    """What stands for each character."""
    characters = list(text)
    for span in spans:
        if span.latex or (span.style == "picture" and text[span.start] == PICTURE):
            characters[span.start : span.end] = [""] * (span.end - span.start)
            characters[span.start] = f"${span.latex}$" if span.latex else "[picture]"
    for span in spans:
        if span.style == "struck":
            characters[span.start] = "~~" + characters[span.start]
            characters[span.end - 1] += "~~"
    return characters


def cell_text(cell: Cell | None, column: int) -> str:
    """A merged cell stands in each of its rows, and a merged header over each of its columns."""
    return plain_text(cell.text, cell.spans) if cell and (cell.is_header or cell.column == column) else ""
