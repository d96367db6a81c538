"""Part two captions that stand so close side by side that their rows were taken for single lines."""

import re

from paperparts.core.numbering import caption_prefix
from paperparts.core.page import Line

_SEPARATOR = re.compile(r" ?[:.|](?: |$)")
# Distances are in ems.
_APART = 6  # of the two captions' starts
_REACH = 6  # between their first rows
_PITCH = 1.7  # of a caption's rows, at most
_ALIGNED = 0.15


def with_captions_parted(lines: list[Line]) -> list[Line]:
    firsts = [line for line in lines if line.horizontal and not line.text[0].islower() and _starts_caption(line.text)]
    for first in firsts:
        for x, top in _second_starts(first, lines):
            lines = _cut_down(lines, first, x, top)
    return lines


def _starts_caption(text: str) -> bool:
    prefix = caption_prefix(text)
    return prefix is not None and _SEPARATOR.match(text, prefix.end) is not None


def _second_starts(first: Line, lines: list[Line]) -> list[tuple[float, float]]:
    """The x and the baseline at which another caption starts, to the right of this one and near its top."""
    own, found = caption_prefix(first.text), []
    for line in lines:
        if abs(line.baseline - first.baseline) > _REACH * first.size or abs(line.size - first.size) > 0.1:
            continue
        words = line.text.split(" ")
        for place, x in enumerate(line.word_boxes[:, 0].tolist()):
            text = " ".join(words[place : place + 4])
            if x > first.box.x0 + _APART * first.size and _starts_caption(text):
                # A sentence may end with "as in Figure 2.", but that names an earlier figure or has no colon.
                other = caption_prefix(text)
                assert own and other
                is_alike = first.text[own.end : own.end + 2].strip() == text[other.end : other.end + 2].strip()
                is_next = other.kind != own.kind or (
                    other.number.isdigit() and str(int(other.number) - 1) == own.number
                )
                follows_word = place > 0 and words[place - 1].islower() and words[place - 1].isalpha()
                if is_alike and is_next and not (follows_word and text[other.end] == "."):
                    found.append((x, min(line.baseline, first.baseline)))
    return found[:1]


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
