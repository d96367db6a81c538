"""Reference entries and citations, in the styles of several fields."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from paperparts.core.record import Name, Reference
from paperparts.generator.content import CitedWork
from paperparts.generator.text import Cite, Styled, Text, letters

ENTRY_STYLES = ("ieee", "vancouver", "nature", "apa", "natbib", "acl", "springer", "physics", "bmc")
CitationStyle = Literal["brackets", "parentheses", "superscript", "author_year"]
_MOST_NAMES = 10  # then "et al."
_SHORTEST_RANGE = 3


def entry(work: CitedWork, style: str, with_doi: bool) -> Text:
    if work.wording:
        return work.wording
    fields = work.fields
    title, year, volume = fields.title or "", str(fields.year or "n.d."), fields.volume or ""
    pages, plain = (fields.pages or "").replace("-", "–"), fields.venue or fields.publisher or ""
    issue = f"({fields.issue})" if fields.issue else ""
    source = Text.of("In " * (work.kind == "proceedings"), Styled(plain, "italic"))

    def names(form: str, separator: str = ", ", last: str = ", ") -> str:
        *others, final = [_name(name, form) for name in fields.authors[:_MOST_NAMES]]
        if len(fields.authors) > _MOST_NAMES:
            return separator.join([*others, final]) + " et al."
        return separator.join(others) + last + final if others else final

    def place(*parts: str | Styled) -> Text:
        return Text.of(*parts) if volume and pages else Text()

    bold = Styled(volume, "bold")
    short, inverted, full = names("{family} {g}"), "{family}, {dotted}", names("{given} {family}", last=", and ")
    styles: dict[str, tuple[Text | Styled | str, ...]] = {
        "ieee": (names("{dotted} {family}", last=" and "), ", “", title, ",” ", source,
                 place(f", vol. {volume}, pp. {pages}"), f", {year}."),
        "vancouver": (short, ". ", title, ". ", plain, f". {year}", place(f";{volume}{issue}:{pages}"), "."),
        "nature": (names(inverted, last=" & "), " ", title, ". ", source, place(" ", bold, f", {pages}"),
                   f" ({year})."),
        "apa": (names(inverted, last=", & "), f" ({year}). ", title, ". ", source,
                place(f", {volume}{issue}, {pages}"), "."),
        "natbib": (full, ". ", title, ". ", source, place(f", {volume}:{pages}"), f", {year}."),
        "acl": (full, f". {year}. ", title, ". ", source, place(f", pages {pages}"), "."),
        "springer": (short, f" ({year}) ", title, ". ", plain, place(f" {volume}:{pages}")),
        "physics": (names("{dotted} {family}", last=", and "), ", ", plain,
                    place(" ", bold, f", {pages.partition('–')[0]}"), f" ({year})."),
        "bmc": (short, ": ", Styled(f"{title}.", "bold"), " ", source, f" {year}",
                place(", ", Styled(f"{volume}:", "bold"), pages), "."),
    }  # fmt: skip
    return Text.of(*styles[style], f" https://doi.org/{fields.doi}" if with_doi and fields.doi else "")


def _name(name: Name, form: str) -> str:
    if not name.given:
        return name.family
    initials = [letter for letter in name.given if letter.isupper()] or [name.given[0]]
    dotted = " ".join(f"{letter}." for letter in initials)
    return form.format(given=name.given, g="".join(initials), dotted=dotted, family=name.family)


def printed_fields(fields: Reference, text: str) -> Reference:
    """Those that an entry with this text shows, and given names as it shows them."""
    shown, plain = letters(text), text.replace("–", "-")

    def if_spelled(value: str | None) -> str | None:
        return value if value and letters(value) in shown else None

    def if_printed(value: str | None) -> str | None:
        return value if value and re.search(rf"(?<![\w/]){re.escape(value)}(?![\d-])", plain) else None

    def as_printed(name: Name) -> Name:
        forms = [_name(replace(name, family=""), form) for form in ("{given}", "{dotted}", "{g}")]
        family = re.escape(name.family)
        beside = (
            form for form in forms if re.search(rf"{re.escape(form)} {family}|{family},? {re.escape(form)}", text)
        )
        return replace(name, given=next(beside, name.given) if name.given else None)

    pages = if_printed(fields.pages) or if_printed((fields.pages or "").partition("-")[0])
    label = re.match(r"[\[(]?(\d+)[\]).]? ", text)
    return replace(
        fields,
        label=label[1] if label else None,
        authors=[as_printed(name) for name in fields.authors[: _shown_names(fields, text)]],
        title=if_spelled(fields.title),
        venue=if_spelled(fields.venue),
        publisher=if_spelled(fields.publisher),
        year=fields.year if str(fields.year) in text else None,
        volume=if_printed(fields.volume),
        issue=fields.issue if re.search(rf"(\(|no\. ){re.escape(str(fields.issue))}\b", text) else None,
        pages=pages,
        **{name: value if value and value in text else None for name, value in _identifiers(fields).items()},
    )


def _identifiers(fields: Reference) -> dict[str, str | None]:
    return {"doi": fields.doi, "arxiv_id": fields.arxiv_id, "url": fields.url}


def _shown_names(fields: Reference, text: str) -> int:
    """Their family names come in order."""
    place = 0
    for count, name in enumerate(fields.authors):
        if (place := text.find(name.family, place)) < 0:
            return count
        place += len(name.family)
    return len(fields.authors)


def citation(cite: Cite, works: Sequence[CitedWork], style: CitationStyle) -> Text:
    if cite.wording:
        return Text.of(cite.wording)
    cited = [works[index].fields for index in cite.references]
    if style == "author_year":
        if cite.names_author:
            return Text.of(f"{_short_names(cited[0])} ({cited[0].year})")
        return Text.of("(", "; ".join(f"{_short_names(each)}, {each.year or 'n.d.'}" for each in cited), ")")
    numbers = _ranges([index + 1 for index in cite.references])
    marks = {"brackets": f"[{numbers}]", "parentheses": f"({numbers})"}
    return Text.of(f"{_short_names(cited[0])} " * cite.names_author, marks.get(style) or Styled(numbers, "superscript"))


def _ranges(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if not runs or runs[-1][-1] != number - 1:
            runs.append([])
        runs[-1].append(number)
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) >= _SHORTEST_RANGE else ", ".join(map(str, run)) for run in runs)


def _short_names(fields: Reference) -> str:
    families = [name.family for name in fields.authors] or ["Anon."]
    return " and ".join(families) if len(families) < 3 else f"{families[0]} et al."
