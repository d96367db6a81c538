"""A parsed paper. `document.json` is exactly this; docs/output.md describes it.

Boxes are in their page's unit, from the top left of the displayed page, and pages count from 0.
"""

from bisect import bisect_left
from operator import attrgetter
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, field

from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.core.page import TextSource, Unit
from paperparts.core.record import Metadata, Reference

FORMAT_VERSION = 2

Role = Literal[
    "title", "authors", "affiliation", "abstract", "keywords", "notice", "heading", "paragraph", "list_item",
    "formula", "listing", "figure", "table", "caption", "footnote", "reference", "furniture",
]  # fmt: skip
SpanStyle = Literal[
    "bold", "italic", "code", "superscript", "subscript", "struck", "math", "picture",
    "note", "citation", "mention", "link",
]  # fmt: skip
WordSource = Literal["pdf", "ocr_layer", "ocr"]

NoticeCode = Literal[
    "no_text", "unreadable_text", "caption_without_figure", "figure_without_caption",
    "numbering_gap", "mention_without_target", "hidden_text", "sidecar",
]  # fmt: skip


class Source(Struct, frozen=True, dict=True):
    name: str
    path: str
    sha256: str
    arxiv_id: str | None = None
    licence: str | None = None
    date: str | None = None

    @property
    def data(self) -> bytes | None:
        """Of a paper that was parsed from memory. It is no field, so it is never stored."""
        return vars(self).get("_data")

    def hold(self, data: bytes) -> None:
        vars(self)["_data"] = data


# The small parts come in thousands and hold no cycle, so the garbage collector need not visit them.
class Region(Struct, frozen=True, gc=False):
    label: str
    box: Box
    score: float


class Page(Struct, frozen=True):
    number: int  # its place in the PDF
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
    targets: list[str] = []  # of "citation" and "mention": ids of references, or of figures, tables and formulas
    url: str | None = None  # of "link"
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


def table_text(cells: list[Cell]) -> str:
    """With a tab before each column but the first, so that a value keeps its column where a cell is empty."""
    return "\n".join(
        "\t".join(cell.text if cell and (cell.row, cell.column) == (number, at) else "" for at, cell in enumerate(row))
        for number, row in enumerate(grid_of(cells))
    )


def header_height(cells: list[Cell]) -> int:
    """In rows; 0 for a table that is all header."""
    return min((cell.row for cell in cells if not cell.is_header), default=0)


class Word(Struct, frozen=True, gc=False, omit_defaults=True):
    text: str
    box: Box
    source: WordSource
    page: int
    confidence: float = 1.0  # of OCR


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
    confidence: float | None = None  # of a table: the chance that its cells are right
    words: list[Word] | UnsetType = UNSET  # only in the truth of a generated paper

    # The formats are imported on use, since they import this module.
    def to_markdown(self) -> str:
        from paperparts.formats.markdown import block_markdown, markdown_table

        return markdown_table(self.cells) if self.cells else block_markdown(self, None, {})

    def to_html(self) -> str:
        """Of a table."""
        from paperparts.formats.markdown import html_table

        return html_table(self._table_cells())

    def to_pandas(self) -> Any:
        """A table as a DataFrame of strings, whose columns are named by the header's rows."""
        from paperparts.formats.spreadsheets import to_data_frame

        return to_data_frame(self._table_cells())

    def _table_cells(self) -> list[Cell]:
        if self.cells is None:
            raise InputError(f"{self.id} is a {self.role}, and only a table has cells")
        return self.cells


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
    metadata: Metadata = field(default_factory=Metadata)
    labels: list[str]
    page_count: int  # of the PDF
    pages: list[Page]  # those that were parsed, in order
    blocks: list[Block]  # in reading order
    figures: list[Figure]
    references: list[Reference] = []
    warnings: list[Notice]
    confidence: float | None = None  # from 0 to 1; a lower one means more errors

    @property
    def tables(self) -> list[Block]:
        return [block for block in self.blocks if block.role == "table"]

    def page(self, number: int) -> Page:
        """By its place in the PDF."""
        at = bisect_left(self.pages, number, key=attrgetter("number"))
        if at == len(self.pages) or self.pages[at].number != number:
            raise InputError(f"the document has no page {number}")
        return self.pages[at]

    def _repr_html_(self) -> str:
        from paperparts.formats.notebook import summary_html

        return summary_html(self)
