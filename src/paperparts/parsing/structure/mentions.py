"""Find what a text refers to: "Fig. 3(b)", "Figs. 2-4", "Tables 1 and S2", "Eq. (5)", "如图 3 所示"."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from paperparts.core.document import Block, Span
from paperparts.core.markers import EQUATION_NUMBER
from paperparts.core.numbering import FIGURE_WORDS, TABLE_WORDS, in_latin_digits
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.references.passages import FORMULAS, covered_by, enumerators, with_spans
from paperparts.parsing.structure.continuations import number_of

_NUMBER = r"(?:[A-Z][.-]?)?\d{1,3}(?:\.\d{1,2})?(?!\d|-[a-z]{3})|[IVX]{1,5}\b"
_PANELS = r"(?:[a-zA-Z](?:[,–-] ?[a-zA-Z])*\b| ?\([a-zA-Z](?:[,–-] ?[a-zA-Z])*\))?"
_LINK = r" ?[–-] ?| to | through |,? and | & | or |, ?| [иіyeו] | und | et | ?[、和与及~～] ?"
_NUMBERS = rf"(?P<numbers>(?:{_NUMBER}){_PANELS}(?:(?:{_LINK})(?:{_NUMBER}){_PANELS})*)"
# Each starts with a set of letters, which lets the search skip ahead.
_FLOAT = re.compile(
    rf"[FfTtS](?<!\w.)(?:(?P<figure>(?<=[Ff])(?i:ig(?:ure)?))|(?<=[Tt])(?i:ab(?:le)?)|(?P<scheme>(?<=S)cheme))"
    rf"(?P<plural>[sS])?\.? ?{_NUMBERS}"
)
_NUMBER_FIRST = re.compile(r"(?P<numbers>S(?<!\w.)\d+) (?:(?P<figure>Fig)|Table)\b")
# Hebrew and Arabic join a preposition to the word, and Chinese has no spaces.
_IN_OTHER_LANGUAGES = re.compile(
    rf"(?i:(?<![a-zа-я])(?:(?P<figure>{FIGURE_WORDS})|(?<![代发發列图圖])(?:{TABLE_WORDS})))\.? ?{_NUMBERS}"
)
_EQUATION = r"(?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3})*[a-z]?\b"
_EQUATIONS = re.compile(
    rf"(?:[Ee](?<!\w.)q(?:uation|n|u)?|[Ff](?<!\w.)ormula)(?P<plural>s|e)?\.? ?"
    rf"(?P<numbers>(?:\({_EQUATION}\)|{_EQUATION})(?:(?:{_LINK})(?:\({_EQUATION}\)|{_EQUATION}))*|\({_EQUATION}(?:(?:{_LINK}){_EQUATION})+\))"
)
_BARE_EQUATION = re.compile(rf"(?P<numbers>{EQUATION_NUMBER})")
_NUMBERS_OF_ITS_OWN = re.compile(
    r"(?i)\b(?:algorithm|line|step|fig\.|figure|table|section|theorem|lemma|proposition|case|item|part|compound)s? $"
)
_ITEM = re.compile(rf"(?P<link>{_LINK})?(?P<number>{_NUMBER}){_PANELS}")
_EQUATION_ITEM = re.compile(rf"(?P<link>{_LINK})?\(?(?P<number>{_EQUATION})\)?")
_SERIES = re.compile(r"(?i)\b(extended data|supplementary|supplemental|suppl?\.|appendix) $")
_SUPPLEMENT = r"(?:suppl(?:ement(?:a\w+)?|\.)|supporting information|additional file|online resource|SI\b)"
_AFTER_A_SUPPLEMENT = re.compile(
    rf"(?i)\b{_SUPPLEMENT}(?: (?:data|materials?|information|files?|appendix|online))*(?: S?\d+)?[,:]? \(?$"
)
_IN_A_SUPPLEMENT = re.compile(rf"(?i)(?:,| in| of| from) (?:the |our )?(?:online |electronic )?{_SUPPLEMENT}")
_OF = re.compile(r" (?:of|in|from) (?:[Rr]efs?\.? ?)?")
_LOOK_BACK = 50  # characters
_LONGEST_RANGE = 30
_ROMAN = {
    "X" * (number // 10) + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][number % 10]: str(number)
    for number in range(1, 40)
}
_MENTIONING = ("abstract", "paragraph", "list_item")
_LINKING = (*_MENTIONING, "caption", "footnote")
_OTHER_FIGURES = ("scheme", "chart", "plate", "graph", "illustration")  # each has numbers of its own

Mentions = dict[tuple[str, str], list[tuple[Block, str | None]]]  # by kind and number: each block, and its section


class _Found(NamedTuple):
    start: int
    end: int
    kind: str  # "figure", "scheme", "table" or "formula"
    numbers: list[str]
    is_of_supplement: bool = False  # the words around it say so, and its number does not


class _Target(NamedTuple):
    id: str
    name: tuple[str, str]  # its role, and its number as its caption has it
    is_after_references: bool


def link_mentions(blocks: list[Block], drafts: list[DraftBlock]) -> tuple[list[Block], Mentions]:
    """The blocks with a span on each mention; and the mentions of figures and tables, even of missing ones."""
    targets = _targets(blocks, drafts)
    has_formulas = any(kind == "formula" for kind, _ in targets)
    linked, section, mentions = [], None, Mentions()
    for block in blocks:
        section = block.text if block.role == "heading" else section
        spans, names = [], list[tuple[str, str]]()
        for found in _mentions_in(block, has_formulas):
            own = {number: _target_of(found, number, targets) for number in found.numbers}
            if ids := list(dict.fromkeys(each.id for each in own.values() if each)):
                spans.append(Span(found.start, found.end, "mention", targets=ids))
            if found.kind != "formula" and block.role in _MENTIONING:
                names += [each.name for each in own.values() if each]
                if found.kind != "scheme" and not found.is_of_supplement:
                    names += [(found.kind, number) for number, each in own.items() if not each]
        linked.append(with_spans(block, spans))
        for name in dict.fromkeys(names):
            mentions.setdefault(name, []).append((block, section))
    return linked, mentions


def mentioned(text: str) -> list[tuple[str, str]]:
    """The kind and number of each figure and table of the paper itself, once."""
    found = (each for each in _floats_in(text) if not each.is_of_supplement)
    return list(dict.fromkeys((each.kind, number) for each in found for number in each.numbers))


def _targets(blocks: list[Block], drafts: list[DraftBlock]) -> dict[tuple[str, str], _Target]:
    """By kind and number, in Arabic numerals: a text may say "Table 1" for "TABLE I"."""
    targets: dict[tuple[str, str], _Target] = {}
    is_after_references = False
    for block, draft in zip(blocks, drafts, strict=True):
        is_after_references |= block.role == "reference"
        if draft.caption and (number := number_of(draft)):
            word = draft.caption.opening.partition(" ")[0].lower()
            key = word if word in _OTHER_FIGURES else block.role, _ROMAN.get(number, number)
            targets.setdefault(key, _Target(block.id, (block.role, number), is_after_references))
        elif block.role == "formula" and block.number:
            for number in block.number.split(", "):
                targets.setdefault(("formula", number), _Target(block.id, ("formula", number), is_after_references))
    return targets


def _target_of(found: _Found, number: str, targets: dict[tuple[str, str], _Target]) -> _Target | None:
    target = targets.get((found.kind, _ROMAN.get(number, number)))
    if found.kind == "formula":  # "(3a)" may be a row of (3)
        return target or targets.get((found.kind, number.rstrip(ascii_lowercase)))
    # A supplement may be bound with the paper, and go on with its numbers.
    return target if target and (target.is_after_references or not found.is_of_supplement) else None


def _mentions_in(block: Block, has_formulas: bool) -> list[_Found]:
    """Not a caption's own label, and not what is another paper's: "Figure 3 of [12]"."""
    if block.role not in _LINKING:
        return []
    found = [*_floats_in(block.text), *(_equations_in(block) if has_formulas else ())]
    citations = {span.start for span in block.spans if span.style == "citation"} if found else set()
    return [
        each
        for each in found
        if not (block.role == "caption" and each.start == 0)
        and not ((of := _OF.match(block.text, each.end)) and not citations.isdisjoint(range(each.end, of.end() + 1)))
    ]


def _floats_in(text: str) -> Iterator[_Found]:
    patterns = [_FLOAT, _NUMBER_FIRST] if " the " in text else [_FLOAT, _NUMBER_FIRST, _IN_OTHER_LANGUAGES]
    done = set()
    for match in (match for pattern in patterns for match in pattern.finditer(text)):
        groups, before = match.groupdict(), text[max(match.start() - _LOOK_BACK, 0) : match.start()]
        if match.start("numbers") in done:
            continue
        done.add(match.start("numbers"))
        kind = "figure" if groups["figure"] else "scheme" if groups.get("scheme") else "table"
        numbers, end = _numbers(match, _ITEM)
        series = _SERIES.search(before)
        if series:
            numbers = [series[0].title() + number for number in numbers]
        is_of_supplement = (
            not series
            and numbers[0][0] != "S"
            and bool(_AFTER_A_SUPPLEMENT.search(before) or _IN_A_SUPPLEMENT.match(text, end))
        )
        yield _Found(match.start() - len(series[0] if series else ""), end, kind, numbers, is_of_supplement)


def _equations_in(block: Block) -> Iterator[_Found]:
    """A number in parentheses is one too, unless it cites, counts items or is part of a formula."""
    text = block.text
    if "(" not in text and "q" not in text:
        return
    taken = covered_by(block.spans, ("citation", *FORMULAS), len(text))
    for match in _EQUATIONS.finditer(text):
        numbers, end = _numbers(match, _EQUATION_ITEM)
        taken[match.start() : end] = b"\1" * (end - match.start())
        yield _Found(match.start(), end, "formula", numbers)
    bare = [match for match in _BARE_EQUATION.finditer(text) if not taken[match.start()]]
    items = enumerators(text) if bare else set()
    for match in bare:
        is_apart = text[match.start() - 1] in " –-(" and match.start() not in items
        if is_apart and not _NUMBERS_OF_ITS_OWN.search(text, max(match.start() - _LOOK_BACK, 0), match.start()):
            yield _Found(*match.span(), "formula", [match[2]])


def _numbers(match: re.Match[str], pattern: re.Pattern[str]) -> tuple[list[str], int]:
    """And where the mention ends."""
    numbers: list[str] = []
    end = match.start("numbers")
    for item in pattern.finditer(match.string, *match.span("numbers")):
        link, number = (item["link"] or "").strip(), in_latin_digits(item["number"])
        if link == "," and not match.groupdict().get("plural"):  # "In Figure 2, 40 cells ..."
            return numbers, end
        if link in ("-", "–", "~", "～", "to", "through"):
            numbers += _between(numbers[-1], number)
        numbers.append(number)
        end = item.end()
    return numbers, match.end()


def _between(first: str, last: str) -> list[str]:
    start, end = (re.fullmatch(r"(.*?)(\d+)", _ROMAN.get(number, number)) for number in (first, last))
    if not start or not end or int(end[2]) - int(start[2]) > _LONGEST_RANGE:
        return []
    return [f"{start[1]}{number}" for number in range(int(start[2]) + 1, int(end[2]))]
