"""Part two captions that stand so close side by side that their rows were taken for single lines."""

import re
from collections.abc import Iterator

from paperparts.core.numbering import Prefix, caption_prefix
from paperparts.core.page import Line

_SEPARATOR = re.compile(r" ?[:.|](?: |$)")
# Distances are in ems.
_APART = 6  # of the two captions' starts
_REACH = 6  # between their first rows
_PITCH = 1.7  # of a caption's rows, at most
_ALIGNED = 0.15


def with_captions_parted(lines: list[Line]) -> list[Line]:
    firsts = [line for line in lines if line.horizontal and not line.text[0].islower() and _opening(line.text)]
    for first in firsts:
        if second := next(_second_starts(first, lines), None):
            lines = _cut_down(lines, first, *second)
    return lines


def _opening(text: str) -> tuple[Prefix, str] | None:
    """A caption's prefix, and the sign after it."""
    prefix = caption_prefix(text)
    separator = _SEPARATOR.match(text, prefix.end) if prefix else None
    return (prefix, separator[0].strip()) if prefix and separator else None


def _second_starts(first: Line, lines: list[Line]) -> Iterator[tuple[float, float]]:
    """The x at which the next caption starts to the right of this one, and the first baseline that they share."""
    own, own_separator = _opening(first.text) or (None, "")
    for line in lines:
        if abs(line.baseline - first.baseline) > _REACH * first.size or abs(line.size - first.size) > _ALIGNED:
            continue
        words = line.text.split(" ")
        for place, x in enumerate(line.word_boxes[:, 0].tolist()):
            opening = _opening(" ".join(words[place : place + 4])) if x > first.box.x0 + _APART * first.size else None
            if own is None or opening is None or opening[1] != own_separator:
                continue
            other, word_before = opening[0], words[place - 1] if place else ""
            is_next = other.kind != own.kind or (other.number.isdigit() and str(int(other.number) - 1) == own.number)
            ends_sentence = (
                own_separator == "." and word_before.isalpha() and word_before.islower()
            )  # "as in Figure 2."
            if is_next and not ends_sentence:
                yield x, max(line.baseline, first.baseline)


def _cut_down(lines: list[Line], first: Line, x: float, top: float) -> list[Line]:
    """Cut the rows from `top` down where they pass `x`, until a word lies across it or the rows end."""
    edge, bottom, parts = x - _ALIGNED * first.size, top, {}
    for line in sorted(lines, key=lambda line: line.baseline):
        if line.baseline < top - 1 or not line.horizontal or line.box.x1 < first.box.x0:
            continue
        starts, ends = line.word_boxes[:, 0], line.word_boxes[:, 2]
        if line.baseline > bottom + _PITCH * first.size or ((starts < edge) & (ends > x + 1)).any():
            break
        bottom = line.baseline
        if 0 < (place := int((starts < edge).sum())) < len(starts):
            parts[id(line)] = line.cut_before([place])
    return [part for line in lines for part in parts.get(id(line), [line])]
