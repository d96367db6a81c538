"""The year of a paper whose locator has none."""

import re

from paperparts.parsing.metadata.publication.imprint import Imprint
from paperparts.parsing.metadata.publication.locators import MONTH, OWN_PROCEEDINGS, YEAR, SourceLine

_YEAR = re.compile(rf"(?<![\w.–-])({YEAR})(?!\w|[./–-]\d{{3}})")
_LAST_WORD = re.compile(rf"{_YEAR.pattern}(?! [^\W\d])")  # of a phrase; within one, it is part of a short title
_PUBLISHED = re.compile(
    rf"(?i)\b(?:published|publication date|date of publication|available online|posted|publicado|publié|veröffentlicht)"
    rf"(?!(?: \w+)? (?:by|under|in)\b)[^©;|]{{0,30}}?\b({YEAR})\b"
)
_COPYRIGHT = re.compile(rf"(?i)(?:©|○ ?c|c ?○|\bcopyright\b)\D{{0,50}}?\b({YEAR})\b")
_DATE_LINE = re.compile(rf"(?i)\(?(?:dated?: |this version: )?(?:\d\d?\w* )?{MONTH}(?: \d\d?\w*)?,? ({YEAR})[.)]*$")
_BEFORE_PUBLICATION = re.compile(r"(?i)\b(?:received|revised|accepted|submitted|recib|receb|acept|aceit|reçu)")


def year_of(imprint: Imprint, lines: list[SourceLine], arxiv_stamp: str) -> int | None:
    """By the surest sign. The dates of submission and acceptance are none."""
    everything = [passage.text for passage in imprint.passages]
    advice = [passage.text for passage in imprint.passages if passage.kind == "how_to_cite"]
    proceedings = [line.text for line in lines if OWN_PROCEEDINGS.match(line.text)]
    heads = [line.text for line in lines if line.passage.kind == "head" and not _BEFORE_PUBLICATION.search(line.text)]
    for pattern, texts in (
        (_YEAR, advice + proceedings),
        (_PUBLISHED, everything),
        (_COPYRIGHT, everything),
        (_YEAR, [arxiv_stamp.rpartition(" ")[2]]),
        (_LAST_WORD, heads),
    ):
        for text in texts:
            found = pattern.search(text)
            if found and not (pattern is _LAST_WORD and found[1] in imprint.title):
                return int(found[1])
    return next((int(found[1]) for text in everything if (found := _DATE_LINE.match(text))), None)
