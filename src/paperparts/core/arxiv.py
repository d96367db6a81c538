"""arXiv's identifiers and licences, and the file in which `fetch` keeps what arXiv says of a paper."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import Struct

from paperparts.core.errors import InputError
from paperparts.core.files import read_json

# An old id may name a subject class, as in math.GT/0309136, which is no part of it.
ID_PATTERN = (
    r"(?:(?P<new>\d\d(?:0[1-9]|1[0-2])\.\d{4,5})|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?[/_](?P<old>\d{7}))"
    r"(?:v(?P<version>[1-9]\d{0,2}))?"
)
LICENCES = ("cc0", "cc-by", "cc-by-sa", "cc-by-nd", "cc-by-nc", "cc-by-nc-sa", "cc-by-nc-nd", "arxiv", "unknown")
_FIRST_YEAR = 91


class ArxivId(NamedTuple):
    paper: str  # "2210.11248" or "hep-th/9901001"
    version: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if not (found := re.fullmatch(ID_PATTERN, text.lower(), re.ASCII)):
            return None
        return cls(found["new"] or f"{found['archive']}/{found['old']}", int(found["version"] or 0) or None)

    def __str__(self) -> str:
        return f"{self.paper}v{self.version}" if self.version else self.paper

    @property
    def stem(self) -> str:
        return str(self).replace("/", "_")

    @property
    def month(self) -> str:
        """YYMM, of the first announcement."""
        return self.paper.rpartition("/")[2][:4]

    @property
    def year(self) -> int:
        year = int(self.month[:2])
        return year + (1900 if year >= _FIRST_YEAR else 2000)


class Metadata(Struct, frozen=True, kw_only=True):
    arxiv_id: str | None = None  # with the version
    title: str | None = None
    authors: str | None = None
    abstract: str | None = None
    categories: list[str] = []
    licence: str | None = None  # a URL
    date: str | None = None  # of the first version, as YYYY-MM-DD
    doi: str | None = None


def metadata_path(pdf: Path) -> Path:
    return pdf.with_suffix(".arxiv.json")


def read_metadata(pdf: Path) -> Metadata:
    path = metadata_path(pdf)
    return read_json(path, Metadata) if os.path.isfile(path) else Metadata()  # noqa: PTH113  # the name may be too long


def licence_names(given: Iterable[str]) -> tuple[str, ...]:
    names = tuple(name for entry in given for name in re.findall(r"[^\s,]+", entry.lower()))
    if unknown := set(names) - set(LICENCES):
        raise InputError(f"no licence '{', '.join(sorted(unknown))}': choose from {', '.join(LICENCES)}")
    return names


def licence_name(url: str | None) -> str:
    """One of LICENCES."""
    url = (url or "").lower()
    if re.search(r"creativecommons\.org/(licenses/)?publicdomain", url):
        return "cc0"
    if (found := re.search(r"creativecommons\.org/licenses/([a-z-]+)", url)) and f"cc-{found[1]}" in LICENCES:
        return f"cc-{found[1]}"
    return "arxiv" if "arxiv.org/licenses/" in url else "unknown"
