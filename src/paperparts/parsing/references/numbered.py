"""Citations by an entry's label: "[3-5, 9]", "(12)", raised numbers, "ref. 4" and keys such as "[HZR16]"."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import compress

from paperparts.core.document import Span
from paperparts.core.raised import levelled
from paperparts.parsing.references.passages import CitingText

Labels = dict[str, str]  # the id of each entry, by its label without spaces

_DASH = "[‐‑‒–—−-]"
_NUMBERS = rf"\d{{1,4}}[a-z]?(?:(?: ?(?:[,;]|{_DASH}{{1,2}}) ?|,? (?:and|&) | )\d{{1,4}}[a-z]?){{0,200}}"
_ITEM = re.compile(rf"(?P<range>{_DASH}\W*)?(?P<number>\d+)")
_LEAD = r"(?:(?:[Ss]ee|e\.g\.|cf\.|[Rr]eviewed|[Ff]or|[Rr]efs?\b)[A-Za-z., ]{0,30} )?"
_PLACE = r"[,;:] ?(?:[^\W\d]|§)[^\[\]]{0,40}"  # within the work: "[3, Theorem 2.1]"
_BRACKETS = re.compile(rf"\[ ?{_LEAD}(?P<numbers>{_NUMBERS}(?:\] ?{_DASH} ?\[\d{{1,4}})?)(?:{_PLACE})?,? ?\]")
_PARENTHESES = re.compile(rf"\( ?{_LEAD}(?P<numbers>{_NUMBERS}(?:\) ?{_DASH} ?\(\d{{1,4}})?)(?:, pp?\. ?[\d–-]+)? ?\)")
_UP = "[⁰¹²³⁴-⁹]"
_RAISED = re.compile(rf"(?P<numbers>{_UP}{_UP}*(?:(?: ?[,;˒⁻‐–—−-]{{1,2}} ?| ){_UP}+){{0,200}})")
_NAMED = re.compile(rf"[Rr]ef(?<!\w...)(?:erence)?s?\.? ?(?P<numbers>{_NUMBERS})\b(?![.,]\d| ?%)")
_KEYS = re.compile(r"\[([^\[\]]{2,300})\]")

_TRUST_IN_BRACKETS = 3  # the other forms are more often something else
_LONGEST_RANGE = 100
_LOOK_BACK = 24  # characters
_BEFORE_AN_INTERVAL = re.compile(r"(?:[∈∉=×⊂⊆∪∩→←∼≤≥<>]|\b(?:intervals?|(?:in|the) range|CI|IQR)(?: of| is|:|,)?) ?$")
_BEFORE_AN_EQUATION = re.compile(
    r"(?i)\b(?:eqn?s?|equations?|formulae?|steps?|models?|reactions?)\.? ?(?:\(\d+\),? (?:and )?)*$"
)
_VALUE = re.compile(r"(?<![\w.-])(\d{1,3}(?:\.\d+)?)%? ?$")
_BASE = re.compile(r"(?:(?<![\w.,-])10|[⁻⁺])$")
_SQUARED = re.compile(
    r"(?:(?<![^\W\d])(?:[^\W\d]|[kcdmμµn]m|ft|in|sp|[Cc]hi|sec|min|cos|sin)|(?<![\w-])\d{1,3}|[∥‖|])$"
)


def numbered_citations(passages: list[CitingText], labels: Labels) -> list[list[Span]]:
    """For each passage. A paper cites in one form, which is the one that reaches the most entries."""
    forms = [
        [list(_citations(passage, labels, pattern, is_doubtful)) for passage in passages]
        for pattern, is_doubtful in ((_BRACKETS, _is_interval), (_RAISED, _is_power), (_PARENTHESES, _is_a_number))
    ]
    is_prose = [not passage.is_cell for passage in passages]
    reaches = [len(cited_in(compress(form, is_prose))) for form in forms]
    reaches[0] *= _TRUST_IN_BRACKETS
    best = forms[reaches.index(max(reaches))]
    named = (_citations(passage, labels, _NAMED, lambda passage, found: False) for passage in passages)
    return [[*spans, *more] for spans, more in zip(best, named, strict=True)]


def key_citations(passages: list[CitingText], labels: Labels) -> list[list[Span]]:
    def spans(text: str) -> Iterator[Span]:
        for found in _KEYS.finditer(text):
            inside = label_key(found[1])
            keys = re.split(";", inside) + re.split("[,;:]", inside)  # a key may hold a comma
            if targets := list(dict.fromkeys(labels[key] for key in keys if key in labels)):
                yield Span(*found.span(), "citation", targets=targets)

    return [list(spans(passage.text)) for passage in passages]


def label_key(label: str) -> str:
    return levelled(label).replace(" ", "")


def cited_in(citations: Iterable[list[Span]]) -> set[str]:
    return {target for spans in citations for span in spans for target in span.targets}


def _citations(
    passage: CitingText,
    labels: Labels,
    pattern: re.Pattern[str],
    is_doubtful: Callable[[CitingText, re.Match[str]], bool],
) -> Iterator[Span]:
    """What may be something else is a citation only if the PDF links it."""
    for found in pattern.finditer(passage.text):
        numbers = _numbers(found["numbers"])
        targets = list(dict.fromkeys(labels[number] for number in numbers if number in labels))
        is_plausible = "0" not in numbers and 2 * len(targets) > len(set(numbers)) and not is_doubtful(passage, found)
        if targets and (is_plausible or passage.linked(*found.span())):
            yield Span(*found.span(), "citation", targets=targets)


def _numbers(text: str) -> list[str]:
    if text.isascii() and text.isdecimal():
        return [text]
    numbers: list[str] = []
    for item in _ITEM.finditer(levelled(text)):
        if item["range"] and 0 < int(item["number"]) - int(numbers[-1]) <= _LONGEST_RANGE:
            numbers += map(str, range(int(numbers[-1]) + 1, int(item["number"])))
        numbers.append(item["number"])
    return numbers


def _before(passage: CitingText, found: re.Match[str]) -> str:
    return passage.text[max(found.start() - _LOOK_BACK, 0) : found.start()]


def _is_interval(passage: CitingText, found: re.Match[str]) -> bool:
    """Or an index, as in "x[2]", or the spread of the value before it, as in "5 [3-8]"."""
    before, ends = _before(passage, found), re.findall(r"\d+", found["numbers"])
    if passage.is_math(found.start() - 1) and not before.endswith(" "):
        return True
    if len(ends) > 1 and _BEFORE_AN_INTERVAL.search(before):
        return True
    value = _VALUE.search(before) if len(ends) == 2 or passage.is_cell else None
    return value is not None and (passage.is_cell or int(ends[0]) <= float(value[1]) <= int(ends[1]))


def _is_a_number(passage: CitingText, found: re.Match[str]) -> bool:
    """Of an item or an equation; or an argument, as in "F(1, 23)"."""
    before = _before(passage, found)
    is_argument = re.search(r"(?<!\w)\w{1,3}$", before) is not None
    return (
        is_argument
        or found.start() in passage.enumerators
        or _BEFORE_AN_EQUATION.search(before) is not None
        or _is_interval(passage, found)
    )


def _is_power(passage: CitingText, found: re.Match[str]) -> bool:
    """Or a charge, an isotope, or the mark of a note: in a table, or in a text whose citations are links."""
    is_note = found.start() in passage.notes and (passage.is_cell or bool(passage.links))
    if is_note or (found.start() == 0 and found.end() < len(passage.text)):
        return True
    before, after = _before(passage, found), passage.text[found.end() : found.end() + 1]
    if after in ("⁺", "⁻") or (after.isalpha() and before[-1:] in ("", " ", "(", "[", "{", "-", "/", "–")):
        return True
    if _BASE.search(before) or (found[0] in "²³" and _SQUARED.search(before)):
        return True
    return passage.is_math(found.start() - 1) and passage.is_math(found.start()) and len(found[0]) == 1
