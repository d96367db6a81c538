"""arXiv's identifiers."""

import re
from typing import NamedTuple, Self

# An old id may name a subject class, as in math.GT/0309136, which is no part of it.
ID_PATTERN = (
    r"(?:(?P<new>\d\d(?:0[1-9]|1[0-2])\.\d{4,5})|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?[/_](?P<old>\d{7}))"
    r"(?:v(?P<version>[1-9]\d{0,2}))?"
)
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
