"""A parsed paper. `document.json` is exactly this; docs/output.md describes it.

Boxes are in points from the top left of the displayed page, and pages count from 0.
"""

from typing import Literal

from msgspec import Struct

from paperparts.core.geometry import Box
from paperparts.core.page import TextSource

FORMAT_VERSION = 1

Role = Literal[
    "title", "authors", "abstract", "heading", "paragraph", "list_item", "formula", "listing",
    "figure", "table", "caption", "footnote", "reference", "furniture",
]  # fmt: skip
SpanStyle = Literal["bold", "italic", "code", "superscript", "subscript"]


class Source(Struct, frozen=True):
    name: str
    path: str
    sha256: str
    arxiv_id: str | None = None
    licence: str | None = None
    date: str | None = None


class Region(Struct, frozen=True):
    label: str
    box: Box
    score: float


class Page(Struct, frozen=True):
    width: float
    height: float
    unit: Literal["point", "pixel"]
    text_source: TextSource
    regions: list[Region]  # in reading order


class Place(Struct, frozen=True):
    page: int
    box: Box


class Span(Struct, frozen=True):
    """Characters `start` to `end` of a block's text."""

    start: int
    end: int
    style: SpanStyle


class Block(Struct, frozen=True, kw_only=True):
    id: str
    role: Role
    level: int | None = None  # of a heading or a list item, from 1
    text: str
    spans: list[Span] = []
    cells: None = None
    regions: list[Place]


class Caption(Struct, frozen=True):
    text: str
    page: int
    box: Box
    continued: list[Place] = []


class Mention(Struct, frozen=True):
    text: str  # the whole paragraph
    section: str | None


class Word(Struct, frozen=True):
    text: str
    box: Box
    source: TextSource


class Figure(Struct, frozen=True, kw_only=True):
    id: str  # also that of its block, and the stem of its image
    kind: Literal["figure", "table"]
    number: str | None
    page: int
    box: Box
    quarter_turns: int = 0  # clockwise, to make it upright
    continued: list[Place] = []
    image: str | None = None  # relative to the document's folder
    caption: Caption | None
    mentions: list[Mention] = []
    words: list[Word] = []


class Notice(Struct, frozen=True):
    """Something that the parser is unsure of, or could not read."""

    code: str
    message: str
    page: int | None = None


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
