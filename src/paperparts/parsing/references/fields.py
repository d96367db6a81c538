"""From the tagged runs of an entry to its fields."""

import re
from collections import defaultdict
from itertools import pairwise

from paperparts.core.document import Block
from paperparts.core.record import Name, Reference
from paperparts.parsing.references.addresses import arxiv_id_in, doi_in, url_in

Run = tuple[str, int, int]  # a tag, and where in the entry's text it starts and ends

YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?<![\d-]....)(?!\d)")  # not within a longer number, or an ORCID
_NEXT_WORK = re.compile(r"[;.] \(?b\) ")  # chemists cite several in one entry
_NO_DATE = re.compile(r"(?i)https?:|www\.|doi|10\.\d{4}|arxiv|ac+ess|cited|retrieved|visited|is[sb]n")
_NAME_TAGS = ("family", "given", "organisation")
_OTHER_HALF: dict[tuple[str, ...], str] = {("given",): "family", ("family",): "given"}
_SAME_AUTHORS = re.compile(r"[—–_―─-]{2,}|[—―]|(?i:idem|id\.)|[,.] ")  # a drawn rule leaves only its comma
_DASH = re.compile(r" ?[‐‑‒–—−-]+ ?")
_AROUND = ' .,;:“”„"«»'
_LONGEST_GAP = 3  # characters between two runs of one field
_BRACKETS = (("(", ")"), ("[", "]"))


def reference_from(
    entry: Block, label: str | None, start: int, runs: list[Run], previous: Reference | None
) -> Reference:
    """The text from `start` on follows the label."""
    text, stretches, names = entry.text, defaultdict[str, list[tuple[int, int]]](list), list[Run]()
    next_work = _NEXT_WORK.search(text, start)
    for tag, first, last in runs:
        if next_work and first > next_work.start():
            break
        if tag in _NAME_TAGS:
            if not names or not (stretches["title"] or stretches["venue"]):  # later ones are of another work
                names.append((tag, first, last))
        elif (own := stretches[tag]) and tag in ("title", "venue") and first - own[-1][1] <= _LONGEST_GAP:
            own[-1] = own[-1][0], last
        else:
            own.append((first, last))
    for tag in ("title", "venue"):
        stretches[tag].sort(key=lambda stretch: stretch[0] - stretch[1])

    def field(tag: str) -> str | None:
        return _trimmed(text, *stretches[tag][0], is_short=tag != "title") or None if stretches[tag] else None

    authors = _authors(text, names)
    if previous and _SAME_AUTHORS.match(text, start):
        authors = previous.authors[:1] + authors if authors else previous.authors
    year = next(filter(None, (YEAR.search(text, *stretch) for stretch in stretches["year"])), None)
    if year is None:  # it may be only in the name or the dates of a conference
        first = stretches["title"][0][1] if stretches["title"] else start
        notes = _NO_DATE.search(text, first)
        year = YEAR.search(text, first, notes.start() if notes else len(text))
    pages = field("pages")
    return Reference(
        id=entry.id,
        label=label,
        authors=authors,
        title=field("title"),
        venue=field("venue"),
        publisher=field("publisher"),
        year=int(year[0]) if year else None,
        volume=field("volume"),
        issue=field("issue"),
        pages=_DASH.sub("-", pages) if pages else None,
        doi=doi_in(entry),
        arxiv_id=arxiv_id_in(text),
        url=url_in(entry),
    )


def _trimmed(text: str, start: int, end: int, is_short: bool) -> str:
    """With whole brackets; and with its full stop if it `is_short`ened like the words before it, as in "J. Biol."."""
    value = text[start:end].strip(_AROUND)
    end = text.index(value, start) + len(value)
    for opening, closing in _BRACKETS:
        if value.count(opening) > value.count(closing) and text.startswith(closing, end):
            value += closing
    if value.count("“") > value.count("”") and text.startswith("”", end):
        return value + "”"
    if value.count("”") > value.count("“") and text.endswith("“", 0, end - len(value)):
        return "“" + value
    return value + "." * (is_short and ". " in value and text.startswith(".", end))


def _authors(text: str, runs: list[Run]) -> list[Name]:
    """A given name goes with the family name that only a space parts it from, or else with the one before it."""
    touches = [not text[one[2] : other[1]].strip(" .") for one, other in pairwise(runs)]
    people: list[dict[str, str]] = []
    for (tag, start, end), follows, precedes in zip(runs, [False, *touches], [*touches, False], strict=False):
        word = text[start:end].strip(" .,;:")
        is_dotted = not people or not people[0].get("given", "").isupper() or "." in people[0]["given"]
        if tag == "given" and is_dotted and word[-1:].isupper() and not word[-2:-1].isalpha():
            word += "." * text.startswith(".", start + len(word))
        lacking = _OTHER_HALF.get(tuple(people[-1])) if people else None
        if tag == lacking and (tag == "family" or follows or not precedes):
            people[-1][tag] = word
        elif word:
            people.append({tag: word})
    return [Name(**each) if "family" in each else Name(family="".join(each.values())) for each in people]
