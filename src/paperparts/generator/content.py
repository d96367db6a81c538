"""The content of a synthetic paper. Any template can set it."""

from dataclasses import dataclass
from typing import Literal

from paperparts.core.record import Reference
from paperparts.generator.text import Styled, Text

FloatKind = Literal["figure", "table"]


@dataclass(frozen=True)
class Author:
    given: str
    family: str
    email: Text
    affiliations: tuple[int, ...]  # indices into the paper's affiliations; at least one

    @property
    def name(self) -> Text:
        return Text.of(f"{self.given} {self.family}".strip())

    @property
    def affiliation(self) -> int:
        return self.affiliations[0]


@dataclass(frozen=True)
class Affiliation:
    """Any of the three may be empty."""

    department: Text
    institution: Text
    address: Text

    @property
    def lines(self) -> list[Text]:
        return [line for line in (self.department, self.institution, self.address) if line]

    @property
    def line(self) -> Text:
        return Text.join(", ", self.lines)


@dataclass(frozen=True)
class CitedWork:
    fields: Reference  # a template prints only some of them
    kind: Literal["article", "proceedings", "book"]
    wording: Text | None = None  # an article's own entry


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int  # from 1 to 4


@dataclass(frozen=True)
class Formula:
    rows: tuple[str, ...]  # LaTeX; several rows are aligned at their `&`
    numbered: bool
    key: int = 0  # by which a CrossReference names it


@dataclass(frozen=True)
class Paragraph:
    """Prose that display formulas may interrupt. It starts with prose."""

    runs: tuple[Text | Formula, ...]
    kind: Literal["plain", "theorem", "proof", "quotation"] = "plain"


@dataclass(frozen=True)
class Items:
    items: tuple[tuple[Text, tuple[Text, ...]], ...]  # each with its nested items
    numbered: bool


@dataclass(frozen=True)
class CodeListing:
    kind: Literal["algorithm", "code"]
    title: Text
    lines: tuple[tuple[int, Text], ...]  # with their depth of indentation


@dataclass(frozen=True)
class Artwork:
    """Ready-made LaTeX for one box, which the template scales."""

    latex: str


@dataclass(frozen=True)
class TabularCell:
    row: int
    column: int
    text: Text
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False
    is_indented: bool = False


@dataclass(frozen=True)
class Tabular:
    cells: tuple[TabularCell, ...]  # row by row; they never overlap

    @property
    def height(self) -> int:
        return max(cell.row + cell.row_span for cell in self.cells)

    @property
    def width(self) -> int:
        return max(cell.column + cell.column_span for cell in self.cells)


@dataclass(frozen=True)
class Float:
    kind: FloatKind
    number: int
    title: Text  # the caption's first sentence
    details: Text
    body: Artwork | Tabular | CodeListing
    notes: tuple[Text, ...]
    shape: Literal["narrow", "wide", "sideways"]


@dataclass(frozen=True)
class FloatPair:
    """Two floats side by side, each with its caption."""

    floats: tuple[Float, Float]


BodyElement = Heading | Paragraph | Items | CodeListing | Tabular | Float | FloatPair


@dataclass(frozen=True)
class Credit:
    """Of a real article."""

    file: str
    citation: str
    doi: str | None
    licence: str | None  # its address, or else its wording


@dataclass(frozen=True, kw_only=True)
class Content:
    title: Text
    subtitle: Text
    authors: tuple[Author, ...]
    affiliations: tuple[Affiliation, ...]
    abstract_parts: tuple[tuple[str, Text], ...]  # paragraphs, with their labels if it is structured
    keywords: tuple[Text, ...]
    highlights: tuple[Text, ...]  # sentences for a summary box
    body: tuple[BodyElement, ...]
    statements: tuple[tuple[Text, Text], ...]  # heading and text: acknowledgements, funding and so on
    references: tuple[CitedWork, ...]
    appendix: tuple[BodyElement, ...]
    files: dict[str, bytes]  # that its artwork includes
    cites_by_name: bool | None = None  # None if any style of citation will do
    language: str = "en"
    credit: Credit | None = None

    @property
    def abstract(self) -> tuple[Text, ...]:
        return tuple(
            Text.of(Styled(f"{label}:", "bold"), " ", text) if label else text for label, text in self.abstract_parts
        )
