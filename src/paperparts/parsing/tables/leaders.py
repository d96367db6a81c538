"""Dots and dashes that are typed in a table to draw a rule, or to lead the eye along a row."""

import re
from bisect import bisect

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.core.page import Line
from paperparts.parsing.tables.turned import line_of_glyphs

_RUN = re.compile(r"(?:[.·∙…] ?){4,}(?!\d)|…{2,}|[-–—─_=]{6,}|(?:- ){11,}-")
_SAME_LINE = 0.25  # ems between baselines
_SHORTEST_DASHED = 6  # ems; beside text, a shorter run of dashes says that a cell has no value


def without_leaders(lines: list[Line]) -> tuple[list[Line], Floats]:
    """The lines without them, and those that have no text beside them as rules."""
    if not _RUN.search("\n".join([line.text for line in lines])):
        return lines, np.zeros((0, 4))
    kept, runs = [], []
    for line in lines:
        if not line.horizontal:
            kept.append(line)
            continue
        done = 0
        for run in _RUN.finditer(line.text):
            left, right = line.glyphs[run.start(), 0], line.glyphs[run.start() + len(run[0].rstrip()) - 1, 2]
            if run[0][0] in ".·∙…" or right - left > _SHORTEST_DASHED * line.size:
                kept += _part(line, done, run.start())
                runs.append((left, right, line))
                done = run.end()
        kept += _part(line, done, len(line.text)) if done else [line]
    baselines, rules = sorted(line.baseline for line in kept), []
    for left, right, line in runs:
        reach, y = _SAME_LINE * line.size, (line.box.y0 + line.box.y1) / 2
        if bisect(baselines, line.baseline - reach) == bisect(baselines, line.baseline + reach):
            rules.append((left, y, right, y + 0.1))
    return kept, np.reshape(rules, (-1, 4))


def _part(line: Line, start: int, end: int) -> list[Line]:
    """Empty if it is blank."""
    text = line.text[start:end]
    part = slice(start + len(text) - len(text.lstrip(" ")), start + len(text.rstrip(" ")))
    return [line_of_glyphs(line, line.text[part], line.styles[part], line.glyphs[part])] if text.strip(" ") else []
