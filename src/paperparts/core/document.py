"""A parsed paper. `document.json` is exactly this; docs/output.md describes it.

Boxes are in their page's unit, from the top left of the displayed page, and pages count from 0.
"""

import re
from html import escape
from typing import Literal

from msgspec import Struct

from paperparts.core.geometry import Box
from paperparts.core.page import TextSource, Unit

FORMAT_VERSION = 2
BULLET = re.compile(r"[•◦▪■●○‣▷►∙—\ufffd]\s?|[·*∗–−-]\s")  # a list item's text keeps it
ENUMERATOR = re.compile(r"(\(?(\d{1,3}|[a-zA-Z]|[ivxIVX]{1,4}|[A-Z]{1,2}\d)[.)]|\[\d{1,3}\])\s")

Role = Literal[
    "title", "authors", "abstract", "heading", "paragraph", "list_item", "formula", "listing",
    "figure", "table", "caption", "footnote", "reference", "furniture",
]  # fmt: skip
SpanStyle = Literal["bold", "italic", "code", "superscript", "subscript", "math", "note", "struck", "picture"]
WordSource = Literal["pdf", "ocr_layer", "ocr"]

NoticeCode = Literal[
    "no_text", "unreadable_text", "caption_without_figure", "figure_without_caption",
    "numbering_gap", "mention_without_target", "hidden_text", "sidecar",
]  # fmt: skip


class Source(Struct, frozen=True):
    name: str
    path: str
    sha256: str
    arxiv_id: str | None = None
    licence: str | None = None
    date: str | None = None


# The small parts come in thousands and hold no cycle, so the garbage collector need not visit them.
class Region(Struct, frozen=True, gc=False):
    label: str
    box: Box
    score: float


class Page(Struct, frozen=True):
    width: float
    height: float
    unit: Unit
    text_source: TextSource
    regions: list[Region]  # in reading order
    quarter_turns: int = 0  # clockwise, to make its text upright
    skew: float = 0  # degrees clockwise, after those, to make a scan's rows level


class PageBox(Struct, frozen=True, gc=False):
    page: int
    box: Box


class Span(Struct, frozen=True, gc=False, omit_defaults=True):
    """Characters `start` to `end` of a block's text."""

    start: int
    end: int
    style: SpanStyle
    latex: str | None = None  # of "math"
    target: str | None = None  # of "note": the id of the footnote
    place: PageBox | None = None  # of "picture"
    image: str | None = None  # of "picture", if it was written


class Cell(Struct, frozen=True, gc=False, kw_only=True):
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False
    text: str
    spans: list[Span] = []
    page: int
    box: Box


def grid_of(cells: list[Cell]) -> list[list[Cell | None]]:
    """The cell that covers each place of a table, row by row."""
    width = max((cell.column + cell.column_span for cell in cells), default=0)
    height = max((cell.row + cell.row_span for cell in cells), default=0)
    grid: list[list[Cell | None]] = [[None] * width for _ in range(height)]
    for cell in cells:
        for row in grid[cell.row : cell.row + cell.row_span]:
            row[cell.column : cell.column + cell.column_span] = [cell] * cell.column_span
    return grid


class Block(Struct, frozen=True, kw_only=True):
    id: str
    role: Role
    level: int | None = None  # of a heading or a list item, from 1
    text: str
    spans: list[Span] = []
    cells: list[Cell] | None = None  # of a table
    number: str | None = None  # of a formula, or a footnote's mark
    image: str | None = None  # of a formula that has no LaTeX
    regions: list[PageBox]
    breaks: list[int] = []  # of running text: where in it each region after the first starts


class Caption(Struct, frozen=True):
    text: str
    page: int
    box: Box
    continued: list[PageBox] = []

    @property
    def places(self) -> list[PageBox]:
        return [PageBox(self.page, self.box), *self.continued]


class Mention(Struct, frozen=True):
    text: str  # the whole paragraph
    section: str | None


class Word(Struct, frozen=True, gc=False, omit_defaults=True):
    text: str
    box: Box
    source: WordSource
    page: int
    confidence: float = 1.0  # of OCR


class Figure(Struct, frozen=True, kw_only=True):
    id: str  # also that of its block, and the stem of its image
    kind: Literal["figure", "table"]
    number: str | None
    page: int
    box: Box
    continued: list[PageBox] = []
    image: str | None = None  # relative to the document's folder
    more_images: list[str] = []  # of the later parts of one that is too long for one image
    vector: str | None = None
    caption: Caption | None
    mentions: list[Mention] = []
    words: list[Word] = []
    raster: bool = False  # some of it is an embedded image

    @property
    def places(self) -> list[PageBox]:
        return [PageBox(self.page, self.box), *self.continued]

    @property
    def needs_ocr(self) -> bool:
        """Text may be in its pixels, or be drawn as outlines."""
        return (self.raster or not self.words) and all(word.source != "ocr" for word in self.words)


class Notice(Struct, frozen=True):
    """Something that the parser is unsure of, or could not read."""

    code: NoticeCode
    message: str
    page: int | None = None
    box: Box | None = None


class Document(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    source: Source
    title: str | None
    authors: list[str]
    abstract: str | None
    labels: list[str]
    pages: list[Page]
    blocks: list[Block]  # in reading order
    figures: list[Figure]
    warnings: list[Notice]

    def _repr_html_(self) -> str:
        """What a notebook shows: the front matter, the outline, the figures and the warnings."""

        def items(texts: list[str]) -> str:
            return "<ul>" + "".join(f"<li>{escape(text)}</li>" for text in texts) + "</ul>"

        outline = ["\u2003" * ((block.level or 1) - 1) + block.text for block in self.blocks if block.role == "heading"]
        captions = [f"p. {each.page + 1}: {each.caption.text if each.caption else each.id}" for each in self.figures]
        lists = {
            "headings": outline,
            "figures and tables": captions,
            "warnings": [each.message for each in self.warnings],
        }
        return (
            f"<h3>{escape(self.title or self.source.name)}</h3>"
            f"<p><i>{escape(', '.join(self.authors))}</i> ({len(self.pages)} pages)</p>"
            f"<p>{escape(self.abstract or '')}</p>"
        ) + "".join(
            f"<details><summary>{len(texts)} {name}</summary>{items(texts)}</details>" for name, texts in lists.items()
        )
