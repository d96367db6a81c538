"""From the model's odds for each token to where formulas start and end."""

import re
from collections.abc import Iterator

import numpy as np

from paperparts.core.arrays import Floats, Mask
from paperparts.core.page import Style
from paperparts.parsing.formulas.tokens import Tokens
from paperparts.reading.shapes.symbols import CLOSING, OPENING, OPERATIONS, RELATIONS

GOES_ON = frozenset((*RELATIONS, *OPERATIONS)) - {"-", "–", "‐", "∗", "*"}  # a formula is broken only after these
_BRACKET = re.compile(f"[{re.escape(''.join((*OPENING, *CLOSING)))}]")
_DECIMALS = re.compile(r"(?<=\d)\.\d+")
_NUMBER = re.compile(r" ?[−-]?\d+(\.\d+)?")
_PUNCTUATION = ",.;:"
_LONGEST_BRACKETS = 120  # characters between two that are made to agree
_SCRIPTS = Style.SUPERSCRIPT | Style.SUBSCRIPT


def spans_in(tokens: Tokens, odds: Floats) -> Iterator[tuple[int, int]]:
    """In the tokens' text, each within a row."""
    text, is_inside, done = tokens.text, odds > 0, 0
    if not is_inside.any():
        return
    _match_brackets(tokens, odds, is_inside)
    edges = np.flatnonzero(np.diff(is_inside, prepend=False, append=False))
    runs: list[tuple[int, int]] = []
    for start, end in zip(tokens.starts[edges[::2]].tolist(), tokens.ends[edges[1::2] - 1].tolist(), strict=True):
        start, end = _whole(tokens, start, end)
        runs.append((runs.pop()[0] if runs and start <= done else start, done := max(end, done)))
    for start, end in runs:
        for part in text[start:end].split("\n"):
            is_open = start + len(part) < end and is_unfinished(part.rstrip(_PUNCTUATION))
            kept = part if is_open or part.endswith(("...", ". . .")) else part.rstrip(_PUNCTUATION + " ")
            if kept:
                yield start, start + len(kept)
            start += len(part) + 1


def is_unfinished(text: str) -> bool:
    return text[-1:] in GOES_ON or sum((each in OPENING) - (each in CLOSING) for each in text) > 0


def _match_brackets(tokens: Tokens, odds: Floats, is_inside: Mask) -> None:
    """A pair of brackets is in a formula with all that it holds, or outside it."""
    places = [each.start() for each in _BRACKET.finditer(tokens.text)]
    opened: list[tuple[int, int]] = []
    for place, last in zip(places, np.searchsorted(tokens.starts, places).tolist(), strict=True):
        if tokens.text[place] in OPENING:
            opened.append((place, last))
        elif opened:
            start, first = opened.pop()
            if place - start > _LONGEST_BRACKETS or not (is_inside[first] or is_inside[last]):
                continue
            if odds[first] + odds[last] > 0:
                is_inside[first : last + 1] = True
            else:
                is_inside[first] = is_inside[last] = False


def _whole(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """A formula does not start at a script, or end within a number, before a subscript, or at an operator."""
    text, styles = tokens.text, tokens.styles
    if styles[start] & _SCRIPTS:
        while styles[start - 1] & _SCRIPTS:
            start -= 1
        while text[start - 1].isalnum():
            start -= 1
    if number := (_NUMBER if text[end - 1] in GOES_ON else _DECIMALS).match(text, end):
        end = number.end()
    while end < len(text) and styles[end] & Style.SUBSCRIPT:
        end += 1
    return start, end
