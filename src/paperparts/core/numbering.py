"""The words with which a caption starts: "Figure 3:", "TABLE IV", "Extended Data Fig. 1", "Рис. 2", "图 3"."""

import re
from typing import Literal, NamedTuple

# In other languages. Those that decline the word are given by its stem.
FIGURE_WORDS = (
    r"abb(?:ildung(?:en)?)?|figuras?|figuur|rys(?:un\w{2,4})?|obr(?:áz\w{2,3})?|şekil|slika|gambar|hình|"
    r"рис(?:ун\w{2,4})?|мал(?:юн\w{2,4})?|фиг(?:ура)?|σχήμα|εικόνα|[图圖図]|그림|איור|תרשים|(?:ال)?شكل|شکل"
)
TABLE_WORDS = (
    r"tab(?:ellen?|ella|las?|leaux?|el[aie]?s?|ulka|lo)|bảng|табл(?:иц\w{1,3})?|πίνακας|[表표]|טבלה|(?:ال)?جدول"
)
_PREFIX = re.compile(
    r"(?P<series>(?i:extended data|supplementary|supplemental|suppl?\.|appendix) )?"
    rf"[<〈]?(?i:(?P<figure>f ?i ?g(?: ?u ?r ?e)?|scheme|chart|plate"
    rf"|(?:graph|illustration)(?= \d)|{FIGURE_WORDS})"
    rf"|t ?a ?b(?: ?l ?e)?|{TABLE_WORDS})\.? ?"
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
    return Prefix("figure" if match["figure"] else "table", series + in_latin_digits(match["number"]), match.end())


def in_latin_digits(number: str) -> str:
    return number if number.isascii() else re.sub(r"\d", lambda digit: str(int(digit[0])), number)
