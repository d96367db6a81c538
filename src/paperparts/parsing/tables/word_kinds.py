"""What the table model reads of a word: how it opens, how it closes, and what it is made of."""

import re
from functools import lru_cache

import numpy as np

from paperparts.core.arrays import Floats

_LINKING = "(?:a|an|and|as|at|between|by|for|from|in|is|of|on|or|per|than|that|the|to|vs|was|were|with|without)"
_OPENINGS = (
    rf"{_LINKING}$", r"[a-z]{2}", r"[a-z]", r"[A-Z][a-z]", r"[A-Z]$", r"[A-Z]", r"\(?(?:\d\d?|[a-z]|[ivx]+)[.)]$",
    r"\d+$", r"\d*[.,·]\d", r"\d", r"[(\[][-−–+<]?[\d.]", r"\([nN%]", r"[(\[]", r"[•◦▪■●○‣►∙·]", r"[-−–—]+$",
    r"[-−–+]", r"±", r"[<>≤≥~]", r"[=×/&]", r"[%$€£]", r"[*∗†‡§]", r"\w", r"",
)  # fmt: skip
_CLOSINGS = (
    rf"{_LINKING}$", r".*[a-z]$", r".*[A-Z]$", r".*\d$", r".+[-‐–/]$", r"[-−–—]$", r".*,$", r".*;$", r".*\.$", r".*:$",
    r".*[\d%][)\]]$", r".*[)\]]$", r".*%$", r".*[±=×+<>≤≥&/]$", r".*[*∗†‡§]$", r".*\w$", r"",
)  # fmt: skip
_OPENING, _CLOSING = (re.compile("|".join(f"({kind})" for kind in kinds)) for kinds in (_OPENINGS, _CLOSINGS))
KINDS = max(len(_OPENINGS), len(_CLOSINGS)) + 1  # 0 is for no word
_LONGEST = 40  # characters that are looked at, at either end


def word_kinds(words: list[str]) -> Floats:
    """(words, 6): its kinds of opening and closing; its characters, digits and letters; the brackets it leaves open."""
    return np.array([_kind(word) for word in words], np.float32)


@lru_cache(1 << 16)
def _kind(word: str) -> tuple[int, ...]:
    opening, closing = _OPENING.match(word[:_LONGEST]), _CLOSING.match(word[-_LONGEST:])
    assert opening and closing and opening.lastindex and closing.lastindex  # the last kinds match anything
    brackets = word.count("(") + word.count("[") - word.count(")") - word.count("]")
    digits, letters = sum(map(str.isdigit, word)), sum(map(str.isalpha, word))
    return opening.lastindex, closing.lastindex, len(word), digits, letters, brackets
