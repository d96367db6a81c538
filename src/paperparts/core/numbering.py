"""The words with which a caption starts: "Figure 3:", "TABLE IV", "Extended Data Fig. 1"."""

import re
from typing import Literal, NamedTuple

_PREFIX = re.compile(
    r"(?P<series>(?i:extended data|supplementary|supplemental|suppl?\.|appendix) )?"
    r"(?i:(?P<figure>f ?i ?g(?: ?u ?r ?e)?|scheme|chart|plate|abb(?:ildung)?|figura)"
    r"|t ?a ?b(?: ?l ?e|elle|la|leau)?)\.? ?"
    r"(?P<number>(?:[A-Z][.-]?)?\d+(?:[.-]\d+)*|[IVXL]+\b|[A-Z]\b)"
)
_NUMBER_FIRST = re.compile(r"(?P<number>S\d+) (?:(?P<figure>Fig(?:ure)?)|Table)\b")


class Prefix(NamedTuple):
    kind: Literal["figure", "table"]
    number: str  # "3", "S1", "A.2", "IV", "Extended Data 1"
    end: int  # where it ends in the text


def caption_prefix(text: str) -> Prefix | None:
    match = _PREFIX.match(text) or _NUMBER_FIRST.match(text)
    if match is None:
        return None
    series = (match.groupdict().get("series") or "").title()
    return Prefix("figure" if match["figure"] else "table", series + match["number"], match.end())
