"""Source lines, such as "J. Ice 17 (2018) 24-46", and the locator in them: year, volume, issue and pages."""

import re
from dataclasses import dataclass, fields, replace

from paperparts.parsing.metadata.publication.doi import DOI
from paperparts.parsing.metadata.publication.embedded import Embedded
from paperparts.parsing.metadata.publication.imprint import Imprint, ImprintText, after_title

YEAR = r"(?:1[89]|20)\d\d"
MONTH = r"\b(?i:(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sept?|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|ember|ober)?)\b\.?"

_YEAR = rf"(?P<year>{YEAR})"
_VOLUME = r"(?P<volume>[A-E]?\d{1,4})(?: ?\((?P<issue>(?i:suppl\.? ?)?\d{1,4}(?:[-–/]\d{1,2})?)\))?"
_PAGES = r"(?P<pages>[a-zA-Z]{0,4}\d[\dA-Z]{0,16}(?: ?[-‐‑–—−] ?[a-zA-Z]?\d{1,6})?)(?![\w/]|[:.]\d)"
_THEN_PAGES = rf"(?: ?[:,] ?|(?<=\)) ?)(?:Article |pp?\. ?)?{_PAGES}"
# The first that fits counts.
_UNLABELLED = tuple(
    re.compile(rf"(?<![\w/:–-])(?<!\d\.){pattern}")
    for pattern in (
        rf"\(?{_YEAR}(?: {MONTH}(?: \d\d?)?)?(?:\),?|[,;.]) ?{_VOLUME}{_THEN_PAGES}",  # 2021;11(2):e42
        rf"{_VOLUME},? (?:\({_YEAR}\)[,:]?|(?P<bare_year>{YEAR}):) ?{_PAGES}",  # 17 (2018) 24–46
        rf"{_YEAR}; ?(?=e){_PAGES}",  # 2023;e14114, before it has a volume
        rf"{_VOLUME}{_THEN_PAGES}(?:(?: \(\d+ ?pp\))?,? \(?(?:{MONTH} )?{_YEAR})?",  # 97, 012345 (2018)
        rf"\(?{_YEAR}[),;] ?{_VOLUME}(?= ?\||$)",  # 2014, 6
        rf"(?=\d+ ?\(\d{{1,3}}\)){_VOLUME}",  # 10(2)
    )
)
_NUMBER_AND_YEAR = re.compile(rf"[\d ()]+, {YEAR}")
_LABELLED_VOLUME = re.compile(rf"(?i:\b(?:vol(?:ume|umen)?\b\.?|v\.|band|tom[eo]|том|т\.))[ :]*{_VOLUME}(?!\w|\.0)")
_LABELLED_ISSUE = re.compile(
    r"(?i)(?:\b(?:issue|iss|number|número|núm|num|heft|no|nr)\b\.?|\bn\.|\bn[º°]|№) ?"
    r"(?P<issue>\d{1,4}(?:[-–/]\d\d?)?)\b"
)
_ARTICLE_NUMBER = re.compile(r"\be\d{3,}\b")
_LABELLED_PAGES = re.compile(
    rf"\b(?:(?i:pp?[.:]+|pages|article(?: id| no\.| number:?)?) ?|(?=e\d{{3}})|(?<=, )(?=[A-Z]\d+\b)){_PAGES}"
)
_RANGE = re.compile(r"(?<![\w.-])(?P<pages>\d{1,6} ?[-–—−] ?\d{1,6})(?![\w-]| [A-Z][a-z])")
_ANY_YEAR = re.compile(rf"(?<![\w./–-]){YEAR}(?![\w/]|[.–-]\d)")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?i:e?-?IS[SB]N\b)[^|,;]{0,25}")
_DATE = re.compile(
    rf"{MONTH} \d\d?(?: ?[-–] ?(?:{MONTH} )?\d\d?)?\b|(?<![\w–-])\d\d?(?: ?[-–] ?\d\d?)? (?={MONTH},? \d{{4}})"
)
_MEETING = r"(?:conference|symposium|workshop)"
# How a note starts that names the proceedings of the paper itself.
OWN_PROCEEDINGS = re.compile(
    r"(?i)[\s.,?!\ufffc]*(?P<lead>(?:(?:published|accepted|appearing|presented|to appear) )?(?:in|at) (?:the )?)?"
    rf"(?:proceedings of|proc\. |findings of the|(?:\d+(?:st|nd|rd|th)|{YEAR}) [^.,]{{0,60}}?{_MEETING}|"
    rf"(?:[\w-]+ ){{0,3}}{_MEETING} (?:on|{YEAR}))|(?P<long_lead>(?:published|accepted) as a \w+ paper at )"
)


@dataclass(frozen=True)
class Locator:
    year: int | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None  # or the article's number

    @property
    def known(self) -> int:
        return sum(getattr(self, field.name) is not None for field in fields(self))

    def completed_by(self, other: "Locator") -> "Locator":
        return Locator(
            self.year or other.year, self.volume or other.volume, self.issue or other.issue, self.pages or other.pages
        )


@dataclass(frozen=True)
class SourceLine:
    passage: ImprintText
    text: str  # without the title and what comes before it, nor addresses
    start: int  # of the locator in `text`; the venue stands before it
    locator: Locator


def source_lines(imprint: Imprint, doi: str | None) -> list[SourceLine]:
    """The passages that may name the paper's venue, the fullest first."""
    lines = []
    for passage in imprint.passages:
        text = _own_part(passage, imprint.title, doi)
        if text is not None:
            text = _ADDRESS.sub("|", DOI.sub("|", text))
            without_days = _DATE.sub(lambda day: "_" * len(day[0]), text)  # "March 3, 2021" has no volume 3
            lines.append(SourceLine(passage, text, *_locator_in(without_days)))
    return sorted(lines, key=lambda line: (-line.locator.known, line.passage.kind != "how_to_cite"))


def own_locator(lines: list[SourceLine], embedded: Embedded) -> Locator:
    """The fullest, with what others of the same volume add."""
    whole = Locator()
    for line in lines:
        if whole.volume is None or line.locator.volume in (None, whole.volume):
            whole = whole.completed_by(line.locator)
    if whole.volume and whole.volume == embedded.volume:
        whole = whole.completed_by(Locator(issue=embedded.issue))
    return whole


def _own_part(passage: ImprintText, title: str, doi: str | None) -> str | None:
    """None for a note that may be about another work."""
    text = passage.text
    if passage.kind == "note":
        is_own = OWN_PROCEEDINGS.match(text) or (doi and doi in text) or (passage.is_terse and _names_a_volume(text))
        return text if is_own else None
    rest = after_title(text, title)
    # In a running head the title may come after the source line.
    return text if rest is None or (passage.kind == "head" and not _names_a_volume(rest)) else rest


def _names_a_volume(text: str) -> bool:
    """In a form that no address or date has."""
    return any(pattern.search(text) for pattern in (_LABELLED_VOLUME, *_UNLABELLED[:3], _UNLABELLED[-1]))


def _locator_in(text: str) -> tuple[int, Locator]:
    """With its start."""
    parts = _locator_parts(text)
    if not parts:
        return len(text), Locator()
    values = {name: value for part in reversed(parts) for name, value in part.groupdict().items() if value}
    years = [year for year in _ANY_YEAR.finditer(text) if not any(year.start() in range(*p.span()) for p in parts)]
    year = values.get("year") or values.get("bare_year") or (years[0][0] if years else None)
    issue, pages = values.get("issue"), _pages(values.get("pages"))
    if (number := _ARTICLE_NUMBER.search(text)) and pages and pages.isdecimal():  # so that was no page
        issue, pages = issue or pages, number[0]
    locator = Locator(int(year) if year else None, values.get("volume"), issue, pages)
    return min(part.start() for part in parts), _without_placeholders(locator)


def _locator_parts(text: str) -> list[re.Match[str]]:
    """Where two have the same field, the earlier counts."""
    pages = _LABELLED_PAGES.search(text)
    if volume := _LABELLED_VOLUME.search(text):
        parts = (volume, _LABELLED_ISSUE.search(text), pages, _RANGE.search(text, volume.end()))
        return [part for part in parts if part]
    for pattern in _UNLABELLED:
        found = pattern.search(text)
        if found and not _NUMBER_AND_YEAR.fullmatch(found[0]):
            return [found]
    return [pages] if pages and _RANGE.search(pages["pages"]) else []


def _pages(printed: str | None) -> str | None:
    """With the last page in full: "230-5" is 230 to 235."""
    if printed is None:
        return None
    first, _, last = re.sub(r" ?[-‐‑–—−] ?", "-", printed).partition("-")
    return f"{first}-{first[: max(len(first) - len(last), 0)]}{last}" if last else first


def _without_placeholders(locator: Locator) -> Locator:
    """A template prints zeros until the paper has its place."""

    def is_zero(value: str | None) -> bool:
        return value is not None and not value.strip("0-")

    if is_zero(locator.volume) or is_zero(locator.pages):
        return Locator(locator.year)
    return replace(locator, issue=None) if is_zero(locator.issue) else locator
