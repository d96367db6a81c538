"""Context-free grammars, kept as TOML files, and the text that they derive."""

import re
import string
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from paperparts.core.errors import InputError
from paperparts.core.files import read_settings
from paperparts.generator.dice import Dice
from paperparts.generator.escape import is_printable
from paperparts.generator.text import Inline, Text

_FOLDER = Path(__file__).parent / "grammars"
DISCIPLINES = ("computing", "biomedicine", "physics")
SLOTS = ("cite", "cite_author", "figure", "table", "math")  # filled in by the paper being written

_RANDOM_WORDS: dict[str, Callable[[Dice], str]] = {
    "digit": lambda dice: str(dice.randint(1, 9)),
    "int": lambda dice: str(dice.randint(10, dice.pick(99, 999))),
    "decimal": lambda dice: f"{dice.uniform(0, dice.pick(1, 10, 100)):.{dice.pick(1, 2)}f}",
    "year": lambda dice: str(2025 - int(dice.triangular(0, 50, 3))),
    "letter": lambda dice: dice.choice(string.ascii_uppercase),
}
_RULE = re.compile(r"\{(\w+)\}")
_FREE_EXPANSIONS = 300  # after so many in one phrase, every rule takes its shortest way out

_Rate = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Rates(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The chance of each, per paragraph."""

    formulas: _Rate = 0.1
    theorems: _Rate = 0.02
    listings: _Rate = 0.01
    footnotes: _Rate = 0.04


class _File(msgspec.Struct, forbid_unknown_fields=True):
    rules: dict[str, object]
    extends: str | None = None
    rates: Rates | None = None


@dataclass(frozen=True)
class Grammar:
    rules: dict[str, list[list[str]]]  # in each alternative, words and rule names take turns
    shortest: dict[str, list[str]]
    rates: Rates


def load_grammar(name: str) -> Grammar:
    """A discipline by its name, or a user's file by its path."""
    patterns, rates = _read(name)
    rules = {
        rule: [_RULE.split(re.sub(r"\s+", " ", pattern)) for pattern in _checked(name, rule, patterns[rule])]
        for rule in patterns
    }
    known = {*rules, *_RANDOM_WORDS, *SLOTS}
    for rule, alternatives in rules.items():
        for used in (used for parts in alternatives for used in parts[1::2] if used not in known):
            raise InputError(f"{name}: the rule '{rule}' uses {{{used}}}, which is not defined")

    shortest: dict[str, list[str]] = {}
    while len(shortest) < len(rules):
        ending = {*shortest, *_RANDOM_WORDS, *SLOTS}
        found = {
            rule: parts
            for rule, alternatives in rules.items()
            for parts in alternatives
            if rule not in shortest and ending.issuperset(parts[1::2])
        }
        if not found:
            raise InputError(
                f"{name}: the rule '{_on_a_cycle(rules, ending)}' never ends: it always leads back to itself"
            )
        shortest |= found
    return Grammar(rules, shortest, rates)


class Speaker:
    """Derives the text of one paper. A rule with a capital first letter keeps its first derivation."""

    def __init__(self, grammar: Grammar, dice: Dice, slots: Mapping[str, Callable[[], Inline]]) -> None:
        self._grammar, self._dice, self._slots = grammar, dice, slots
        self._kept: dict[str, list[Inline]] = {}
        self._expansions = 0

    def say(self, rule: str) -> Text:
        if not (rule in self._grammar.rules or rule in _RANDOM_WORDS or rule in SLOTS):
            raise InputError(f"the grammar has no rule '{rule}'")
        self._expansions = 0
        pieces = Text.of(*self._derive(rule)).pieces
        return Text(tuple(re.sub(r"\ba (?=[aeio])", "an ", p) if isinstance(p, str) else p for p in pieces))

    def keep(self, rule: str, text: Text) -> None:
        """From now on the rule gives this text, such as an article's own licence."""
        self._kept[rule] = list(text.pieces)

    def sentences(self, rule: str, count: int) -> Text:
        return Text.join(" ", (self.say(rule).capitalised() for _ in range(count)))

    def _derive(self, rule: str) -> Iterator[Inline]:
        if rule in self._kept:
            yield from self._kept[rule]
        elif rule not in self._grammar.rules:
            yield self._slots[rule]() if rule in SLOTS else _RANDOM_WORDS[rule](self._dice)
        else:
            self._expansions += 1
            free = self._expansions < _FREE_EXPANSIONS
            parts = self._dice.choice(self._grammar.rules[rule]) if free else self._grammar.shortest[rule]
            pieces: list[Inline] = []
            for place, part in enumerate(parts):
                pieces += self._derive(part) if place % 2 else (part,)
            if rule[0].isupper():
                self._kept[rule] = pieces
            yield from pieces


def _read(name: str) -> tuple[dict[str, object], Rates]:
    built_in = name in (*DISCIPLINES, "common")
    if not built_in and not Path(name).is_file():
        raise InputError(f"no grammar '{name}': give a TOML file or one of {', '.join(DISCIPLINES)}")
    file = read_settings(_FOLDER / f"{name}.toml" if built_in else Path(name), _File)
    if file.extends not in (None, "common", *DISCIPLINES):
        raise InputError(f"{name}: `extends` must be common or one of {', '.join(DISCIPLINES)}")
    rules, rates = ({}, Rates()) if name == "common" else _read(file.extends or "common")
    return rules | file.rules, file.rates or rates


def _checked(name: str, rule: str, patterns: object) -> list[str]:
    if not isinstance(patterns, list) or not patterns or not all(isinstance(p, str) and p.strip() for p in patterns):
        raise InputError(f"{name}: the rule '{rule}' must be a list of one or more texts, none of them blank")
    for character in set(_RULE.sub("", "".join(patterns))):
        if character in "{}":
            raise InputError(f"{name}: the rule '{rule}' has a brace that is not part of a {{rule_name}}")
        if not is_printable(character):
            raise InputError(f"{name}: the rule '{rule}' has the character {character!r}, which pdflatex cannot set")
    return patterns


def _on_a_cycle(rules: dict[str, list[list[str]]], ending: set[str]) -> str:
    rule, seen = next(rule for rule in rules if rule not in ending), set()
    while rule not in seen:
        seen.add(rule)
        rule = next(used for used in rules[rule][0][1::2] if used not in ending)
    return rule
