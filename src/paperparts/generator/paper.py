"""The content of a synthetic paper. Any template can set it."""

from dataclasses import dataclass
from typing import Literal

from paperparts.generator.text import Text


@dataclass(frozen=True)
class Author:
    name: Text
    email: Text
    affiliation: int  # index into the paper's affiliations


@dataclass(frozen=True)
class Affiliation:
    department: Text
    institution: Text
    address: Text

    @property
    def line(self) -> Text:
        return Text.join(", ", (self.department, self.institution, self.address))


@dataclass(frozen=True)
class Reference:
    authors: tuple[tuple[str, str], ...]  # given name, family name
    title: Text
    source: Text
    kind: Literal["article", "proceedings", "book"]
    year: str
    volume: int
    first_page: int
    doi: Text


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int  # from 1


@dataclass(frozen=True)
class Formula:
    rows: tuple[str, ...]  # LaTeX; several rows are aligned at their `&`
    numbered: bool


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
class Listing:
    kind: Literal["algorithm", "code"]
    title: Text
    lines: tuple[tuple[int, Text], ...]  # with their depth of indentation


@dataclass(frozen=True)
class Picture:
    """Ready-made LaTeX for one box, which the template scales."""

    latex: str


@dataclass(frozen=True)
class Grid:
    header: tuple[Text, ...]
    groups: tuple[tuple[Text, int], ...]  # a row above the header: text and columns spanned
    rows: tuple[tuple[Text, ...], ...]  # a row of one cell is a subheading
    shares: tuple[float, ...]  # of the width, for columns of prose; empty for columns of numbers
    headed: bool = True


@dataclass(frozen=True)
class Float:
    kind: Literal["figure", "table"]
    number: int
    title: Text  # the caption's first sentence
    details: Text
    body: Picture | Grid | Listing
    notes: tuple[Text, ...]
    shape: Literal["narrow", "wide", "sideways"]


@dataclass(frozen=True)
class FloatPair:
    """Two floats side by side, each with its caption."""

    floats: tuple[Float, Float]


Element = Heading | Paragraph | Items | Listing | Grid | Float | FloatPair


@dataclass(frozen=True)
class Paper:
    title: Text
    authors: tuple[Author, ...]
    affiliations: tuple[Affiliation, ...]
    abstract: tuple[Text, ...]  # paragraphs
    keywords: tuple[Text, ...]
    body: tuple[Element, ...]
    statements: tuple[tuple[Text, Text], ...]  # heading and text: acknowledgements, funding and so on
    references: tuple[Reference, ...]
    appendix: tuple[Element, ...]
    files: dict[str, bytes]  # that its pictures include
