"""The scholarly record of a paper, and of the works that it cites. What is not printed is None or empty."""

from msgspec import Struct


class Person(Struct, frozen=True, kw_only=True):
    given: str | None = None
    family: str
    affiliations: list[int] = []  # indices into the paper's
    email: str | None = None
    orcid: str | None = None


class Metadata(Struct, frozen=True, kw_only=True):
    doi: str | None = None
    year: int | None = None
    venue: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    language: str | None = None  # ISO 639-1
    licence: str | None = None
    keywords: list[str] = []
    affiliations: list[str] = []
    people: list[Person] = []


class Name(Struct, frozen=True, gc=False, kw_only=True):
    given: str | None = None
    family: str  # or the whole name of an organisation


class Reference(Struct, frozen=True, kw_only=True):
    id: str  # that of its block
    label: str | None = None  # "12", "HZR16"
    authors: list[Name] = []
    title: str | None = None
    venue: str | None = None
    publisher: str | None = None  # of a book; or the institution of a thesis or a report
    year: int | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None  # "770-778"
    doi: str | None = None
    arxiv_id: str | None = None
    url: str | None = None
