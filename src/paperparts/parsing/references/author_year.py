"""Citations by author and year: "(Li et al., 2020; Roe & Wu 2019)", "Li et al. (2020a, b)"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from paperparts.core.document import Block, Span
from paperparts.core.record import Reference
from paperparts.core.writing import bare_letters
from paperparts.parsing.references.fields import YEAR
from paperparts.parsing.references.passages import CitingText

Words = tuple[str, ...]

_UNDATED = r"in press|n\.d\.|forthcoming|submitted"
_DATE = re.compile(
    rf"(?P<year>{YEAR.pattern})(?<![/–]....)(?P<letters>[a-z](?:(?:, ?|; ?|/| and )[a-z](?![\w.]))*)?(?![\w%])"
)
_DATE_OR_NONE = re.compile(rf"{_DATE.pattern}|(?<=[ (])(?:{_UNDATED})(?=[);,])")
_WORD = re.compile(r"[^\W\d_]+(?:[’'‐-][^\W\d_]+)*")
_ANOTHER_YEAR = re.compile(r"[,;]? ?(?:and |& )?")
_BEFORE_A_YEAR = " ,.([’'"
_JOINS = frozenset("and et und y e i en the jr colleagues coworkers collaborators".split())
_OTHERS = "al"
_LOOK_BACK = 110  # characters
_MOST_NAMES = 6
_MOST_WORDS = 12
_ALIKE = 0.8  # difflib's ratio, for a misspelt name
_MOST_OF_A_YEAR = 200  # names among which a misspelt one is looked for


class _Entry(NamedTuple):
    id: str
    year: int | None
    letter: str
    authors: int


class AuthorIndex:
    """The entries by each way in which a text may name their authors."""

    def __init__(self, entries: list[tuple[Block, Reference]]) -> None:
        self._exact: dict[Words, list[_Entry]] = defaultdict(list)
        self._loose: dict[int | None, dict[str, list[_Entry]]] = defaultdict(lambda: defaultdict(list))
        for block, reference in entries:
            letter = re.search(rf"{reference.year}([a-z])\b", block.text) if f"{reference.year}" in block.text else None
            names = [_words(author.family) for author in reference.authors[:_MOST_NAMES]]
            entry = _Entry(block.id, reference.year, letter[1] if letter else "", len(reference.authors))
            for form in _forms(names, len(reference.authors)):
                self._exact[form].append(entry)
            for word in _short_names(block, reference):
                self._loose[reference.year][word].append(entry)

    def citations(self, passage: CitingText) -> list[Span]:
        text, spans, names, done = passage.text, list[Span](), list[tuple[int, str]](), 0
        pattern = _DATE_OR_NONE if None in self._loose else _DATE
        for date in pattern.finditer(text):
            goes_on = bool(names) and _ANOTHER_YEAR.fullmatch(text, done, date.start()) is not None
            if not goes_on:
                names = _names_before(text, max(done, date.start() - _LOOK_BACK), date.start())
            done = date.end()
            if not names:
                continue
            start, entries = self._named(text, names, int(date["year"]) if date["year"] else None)
            if not entries:
                continue
            targets = _chosen(entries, re.findall(r"\b[a-z]\b", date["letters"] or ""), passage.linked(*date.span()))
            if spans and start < spans[-1].end:
                start, targets = spans[-1].start, list(dict.fromkeys(spans.pop().targets + targets))
            spans.append(Span(start, date.end(), "citation", targets=targets))
        return [_with_brackets(text, span) for span in spans]

    def _named(self, text: str, names: list[tuple[int, str]], year: int | None) -> tuple[int, list[_Entry]]:
        """The entries of that year whose authors these words end with, and where in the text their names start."""
        words = tuple(word for _, word in names)
        exact = [(start, self._exact[words[at:]]) for at, (start, _) in enumerate(names) if words[at:] in self._exact]
        exact = [(start, entries) for start, entries in exact if not text[start : names[-1][0] + 1].islower()]
        for start, entries in exact:
            if own := [entry for entry in entries if entry.year == year]:
                return start, own
        capitals = _last_capitals(text, names)
        of_year = self._loose.get(year, {})
        for start, word in capitals:
            if word in of_year:
                return start, of_year[word]
        before = text[max(names[-1][0] - _LOOK_BACK, 0) : names[-1][0]]
        is_surely_cited = words[-1] == _OTHERS or before.rfind("(") > before.rfind(")")
        if year and is_surely_cited and len(of_year) < _MOST_OF_A_YEAR:
            for start, word in capitals:
                if alike := get_close_matches(word, of_year, 1, _ALIKE):
                    return start, of_year[alike[0]]
        # A work may be cited by the year in which it came out online.
        for start, entries in exact:
            if len(entries) == 1 and year and abs((entries[0].year or year) - year) <= 1:
                return start, entries
        return 0, []


@lru_cache(maxsize=1 << 14)
def _folded(word: str) -> str:
    return bare_letters(re.sub(r"[’']s$", "", word).casefold())


def _words(name: str) -> Words:
    return tuple(word for each in _WORD.findall(name) if (word := _folded(each)) not in _JOINS and len(word) > 1)


def _forms(names: list[Words], count: int) -> Iterator[Words]:
    """All of its authors, and the first few with "et al."."""
    words: Words = ()
    for place, name in enumerate(names, 1):
        words += name
        if words and (place == count or place <= 3):
            yield words if place == count else (*words, _OTHERS)


def _short_names(block: Block, reference: Reference) -> set[str]:
    """Single words for the first author: of a family name, or the letters of an organisation."""
    first = reference.authors[0] if reference.authors else None
    name = first.family if first else reference.title or block.text[:_LOOK_BACK]
    words = _words(name)
    if first and first.given:
        return {word for word in words if len(word) > 3} | {"".join(words), *words[-1:]}
    letters = "".join(word[0] for word in name.split() if word[0].isupper()).casefold()
    return {*words[:1], letters, *map(str.casefold, re.findall(r"\b[A-Z]{2,}\b", block.text[: len(name) + 12]))}


def _names_before(text: str, start: int, end: int) -> list[tuple[int, str]]:
    """The last words, each with its place, without initials and the words that join names."""
    found = list(_WORD.finditer(text, start, end))[-_MOST_WORDS:]
    if not found or text[found[-1].end() : end].strip(_BEFORE_A_YEAR):
        return []
    words = [(each.start(), _folded(each[0])) for each in found]
    if words[-1][1] in ("colleagues", "coworkers", "collaborators"):
        words.append((words[-1][0], _OTHERS))
    return [(at, word) for at, word in words if word not in _JOINS and len(word) > 1]


def _last_capitals(text: str, names: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The words with a capital that end them."""
    names = names[:-1] if names and names[-1][1] == _OTHERS else names
    first = len(names)
    while first and not text[names[first - 1][0]].islower():
        first -= 1
    return names[first:]


def _chosen(entries: list[_Entry], letters: list[str], linked: list[str]) -> list[str]:
    """Of several with the same authors and year."""
    lettered = [entry.id for letter in letters for entry in entries if entry.letter == letter]
    in_order = [entries[at].id for letter in letters if (at := ord(letter) - ord("a")) < len(entries)]
    if len(lettered) == len(letters) > 0:
        return lettered
    by_link = [entry.id for entry in entries if entry.id in linked]
    return by_link or lettered or in_order or [min(entries, key=lambda entry: entry.letter).id]


def _with_brackets(text: str, span: Span) -> Span:
    """Those that it opens, or that hold it and nothing else."""
    for opening, closing in (("(", ")"), ("[", "]")):
        if text.startswith(closing, span.end):
            if opening in text[span.start : span.end]:
                return Span(span.start, span.end + 1, span.style, targets=span.targets)
            if text.endswith(opening, 0, span.start):
                return Span(span.start - 1, span.end + 1, span.style, targets=span.targets)
    return span
