"""From the model's odds for each atom to where formulas start and end."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from paperparts.core.arrays import Floats
from paperparts.core.page import Style
from paperparts.parsing.formulas.atoms import Atoms
from paperparts.reading.shapes.symbols import CLOSING, OPENING, OPERATIONS, RELATIONS

GOES_ON = frozenset((*RELATIONS, *OPERATIONS)) - set("-–‐∗*")  # a formula is broken after these
_RUN = re.compile(b"\1+")
_BRACKET = re.compile(f"[{re.escape(''.join((*OPENING, *CLOSING)))}]")
_DECIMALS = re.compile(r"(?<=\d)\.\d+")
_VALUE = re.compile(r" ?[=<>≤≥≈] ?[−-]?\d+(\.\d+)?(?![.,]?\w| ?[×±/+])")  # authors often leave it outside
_NUMBER = re.compile(r" ?[−-]?\d+(\.\d+)?")
_ENDS_FORMULA = re.compile(r"[^\W\d]|[\n,;()\[\]]|\. |(?<!=):(?!=)")
_LONGEST_LINK = 12  # characters
_PUNCTUATION = ",.;:"
_LONGEST_BRACKETS = 120  # characters between two that are made to agree
_SCRIPTS, _SUBSCRIPT = int(Style.SUPERSCRIPT | Style.SUBSCRIPT), int(Style.SUBSCRIPT)  # flags are slow


def spans_in(atoms: Atoms, odds: Floats) -> Iterator[tuple[int, int]]:
    """In the atoms' text, each within a row."""
    text, is_inside, done = atoms.text, bytearray((odds > 0).tobytes()), 0
    if 1 not in is_inside:
        return
    starts, ends = atoms.starts.tolist(), atoms.ends.tolist()
    _match_brackets(text, starts, odds, is_inside)
    runs: list[tuple[int, int]] = []
    for run in _RUN.finditer(is_inside):
        start, end = _whole(atoms, starts[run.start()], ends[run.end() - 1])
        is_same = bool(runs) and (start <= done or _links(text[done:start]))
        runs.append((runs.pop()[0] if is_same else start, done := max(end, done)))
    for start, end in runs:
        for part in text[start:end].split("\n"):
            is_open = start + len(part) < end and is_unfinished(part.rstrip(_PUNCTUATION))
            kept = part if is_open or part.endswith(("...", ". . .")) else part.rstrip(_PUNCTUATION + " ")
            if kept:
                yield start, start + len(kept)
            start += len(part) + 1


def _links(between: str) -> bool:
    """Whether two formulas are one, since only an operator and perhaps numbers stand between them."""
    return len(between) < _LONGEST_LINK and _ENDS_FORMULA.search(between) is None and not GOES_ON.isdisjoint(between)


def is_unfinished(text: str) -> bool:
    return text[-1:] in GOES_ON or sum((each in OPENING) - (each in CLOSING) for each in text) > 0


def _match_brackets(text: str, starts: list[int], odds: Floats, is_inside: bytearray) -> None:
    """A pair of brackets is in a formula with all that it holds, or outside it."""
    opened: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(text):
        place, last = bracket.start(), bisect_left(starts, bracket.start())
        if bracket[0] in OPENING:
            opened.append((place, last))
        elif opened:
            start, first = opened.pop()
            if place - start > _LONGEST_BRACKETS or not (is_inside[first] or is_inside[last]):
                continue
            if odds[first] + odds[last] > 0:
                is_inside[first : last + 1] = b"\1" * (last + 1 - first)
            else:
                is_inside[first] = is_inside[last] = 0


def _whole(atoms: Atoms, start: int, end: int) -> tuple[int, int]:
    """A formula does not start at a script, or end within a number, before a subscript, or at an operator."""
    text, styles = atoms.text, atoms.styles
    while styles[start] & _SCRIPTS and styles[start - 1] & _SCRIPTS:
        start -= 1
    if styles[start] & _SCRIPTS or text[start] == "(":  # the name before it is its base, or its function
        while text[start - 1].isalnum():
            start -= 1
    if number := (_NUMBER if text[end - 1] in GOES_ON else _DECIMALS).match(text, end):
        end = number.end()
    while end < len(text) and (styles[end] & _SUBSCRIPT or text[end] in "∘◦°′"):
        end += 1
    if value := _VALUE.match(text, end):
        end = value.end()
    return start, end
