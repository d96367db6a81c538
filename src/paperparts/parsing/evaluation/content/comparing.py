"""Texts as letters, words or word pairs, and how alike two of them are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)

# Characters that look alike on a page, so that neither the XML nor the parser is wrong to choose one.
_LOOK_ALIKES = {"-": "‐‑‒–—−", "≤": "⩽≦", "≥": "⩾≧", "~": "∼", "Δ": "∆", "*": "∗", "°": "◦˚º", "": "\xad"}
_TO_ONE_FORM = str.maketrans({variant: form for form, variants in _LOOK_ALIKES.items() for variant in variants})
_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class Score:
    value: float  # from 0 to 1
    detail: str  # what the parser gave, or what it missed


@dataclass(frozen=True)
class Match:
    index: int  # among those found
    f1: float


def normalised(text: str) -> str:
    # Before NFKC, which would make a letter of º; and after it, which makes − of a raised minus.
    return unicodedata.normalize("NFKC", text.translate(_TO_ONE_FORM)).translate(_TO_ONE_FORM)


def letters(text: str | None) -> str:
    """Its letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", normalised(text or "")).casefold()))


def words(text: str) -> list[str]:
    return _WORD.findall(normalised(text).casefold())


def word_pairs(text: str) -> Counter[tuple[str, str]]:
    return Counter(pairwise(words(text)))


def f1(right: int, wanted: int, found: int) -> float:
    return 2 * right / max(wanted + found, 1)


def overlap_f1(wanted: Counter[Item], found: Counter[Item]) -> float:
    right = sum(min(wanted[item], found[item]) for item in wanted.keys() & found.keys())
    return f1(right, wanted.total(), found.total())


def recall(wanted: Iterable[Item], found: Iterable[Item]) -> tuple[float, list[Item]]:
    """With what was missed."""
    counts = Counter(wanted)
    missed = counts - Counter(found)
    return 1 - missed.total() / counts.total(), list(missed.elements())


def best_matches(wanted: Sequence[Counter[Item]], found: Sequence[Counter[Item]], least_f1: float) -> dict[int, Match]:
    """One to one, the most alike first, by the index of the wanted one."""
    candidates = [
        (score, i, j)
        for i, one in enumerate(wanted)
        for j, other in enumerate(found)
        if (score := overlap_f1(one, other)) >= least_f1
    ]
    matches: dict[int, Match] = {}
    used = set()
    for score, i, j in sorted(candidates, reverse=True):
        if i not in matches and j not in used:
            matches[i] = Match(j, score)
            used.add(j)
    return matches
