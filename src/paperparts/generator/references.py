"""Reference entries and citations, in the styles of several fields."""

from collections.abc import Sequence
from typing import Literal

from paperparts.generator.paper import Reference
from paperparts.generator.text import Cite, Styled, Text

ENTRY_STYLES = ("ieee", "vancouver", "nature", "apa", "natbib", "acl", "springer", "physics", "bmc")
CitationStyle = Literal["brackets", "parentheses", "superscript", "author_year"]


def entry(reference: Reference, style: str, with_doi: bool) -> Text:
    title, year, volume = reference.title, reference.year, str(reference.volume)
    pages = f"{reference.first_page}–{reference.first_page + 3 + reference.volume % 17}"
    source = Text.of("In " * (reference.kind == "proceedings"), Styled(reference.source.plain(), "italic"))

    def names(form: str, separator: str = ", ", last: str = ", ") -> str:
        *others, final = (form.format(given=given, g=given[0], family=family) for given, family in reference.authors)
        return separator.join(others) + last + final if others else final

    def place(*parts: str | Styled) -> Text:
        return Text() if reference.kind == "book" else Text.of(*parts)

    plain, bold = reference.source, Styled(volume, "bold")
    short, inverted, full = names("{family} {g}"), "{family}, {g}.", names("{given} {family}", last=", and ")
    styles: dict[str, tuple[Text | Styled | str, ...]] = {
        "ieee": (names("{g}. {family}", last=" and "), ", “", title, ",” ", source,
                 place(f", vol. {volume}, pp. {pages}"), f", {year}."),
        "vancouver": (short, ". ", title, ". ", plain, f". {year}", place(f";{volume}:{pages}"), "."),
        "nature": (names(inverted, last=" & "), " ", title, ". ", source, place(" ", bold, f", {pages}"),
                   f" ({year})."),
        "apa": (names(inverted, last=", & "), f" ({year}). ", title, ". ", source,
                place(f", {volume}({len(pages) % 4 + 1}), {pages}"), "."),
        "natbib": (full, ". ", title, ". ", source, place(f", {volume}:{pages}"), f", {year}."),
        "acl": (full, f". {year}. ", title, ". ", source, place(f", pages {pages}"), "."),
        "springer": (short, f" ({year}) ", title, ". ", plain, place(f" {volume}:{pages}")),
        "physics": (names("{g}. {family}", last=", and "), ", ", plain, place(" ", bold, f", {reference.first_page}"),
                    f" ({year})."),
        "bmc": (short, ": ", Styled(f"{title.plain()}.", "bold"), " ", source, f" {year}",
                place(", ", Styled(f"{volume}:", "bold"), pages), "."),
    }  # fmt: skip
    return Text.of(*styles[style], *((" https://doi.org/", reference.doi) if with_doi else ()))


def citation(cite: Cite, references: Sequence[Reference], style: CitationStyle) -> Text:
    cited = [references[index] for index in cite.references]
    if style == "author_year":
        if cite.names_author:
            return Text.of(f"{_short_names(cited[0])} ({cited[0].year})")
        return Text.of("(", "; ".join(f"{_short_names(each)}, {each.year}" for each in cited), ")")
    numbers = ", ".join(str(index + 1) for index in cite.references)
    marks = {"brackets": f"[{numbers}]", "parentheses": f"({numbers})"}
    return Text.of(f"{_short_names(cited[0])} " * cite.names_author, marks.get(style) or Styled(numbers, "superscript"))


def _short_names(reference: Reference) -> str:
    families = [family for _, family in reference.authors]
    return " and ".join(families) if len(families) < 3 else f"{families[0]} et al."
