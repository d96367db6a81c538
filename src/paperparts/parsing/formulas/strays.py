"""Put back into their row the parts of an inline formula that the reader took for lines of their own."""

import re
from itertools import accumulate, pairwise

import numpy as np
from msgspec.structs import replace

from paperparts.core.geometry import Box
from paperparts.core.page import Line, Style
from paperparts.parsing.drafts import Row
from paperparts.parsing.formulas.tree import SCRIPT_SIZE

# Distances are in ems.
_ROW_PITCH = 0.93  # rows of text are at least this far apart
_REACH = 1.35  # of a small sign or a piece of a bracket, from its row's baseline
_SAME_BASELINE, _SHIFTED = 0.1, 0.12
_LONGEST_STRAY = 40  # characters
_PROSE = re.compile(r"[a-z]{3} [a-z]{3}")


def may_have_strays(rows: list[Row]) -> bool:
    return any(len(row.lines) > 1 for row in rows) or not all(
        _is_own_row(above.lines[0], below.lines[0]) and _is_own_row(below.lines[0], above.lines[0])
        for above, below in pairwise(rows)
    )


def with_strays_placed(rows: list[Row]) -> dict[int, Row]:
    """By their place in `rows`. Those that are nothing but strays are left out."""
    hosts: dict[int, Line] = {}
    members: dict[int, list[Line]] = {}
    lines = [(at, line) for at, row in enumerate(rows) for line in row.lines]
    # What is written in full size counts first, then what is long.
    for at, line in sorted(lines, key=lambda each: -len(each[1].text) * each[1].size ** 4):
        near = [
            other
            for other in range(max(at - 3, 0), min(at + 4, len(rows)))
            if other in hosts
            and (rows[other].page, rows[other].column) == (rows[at].page, rows[at].column)
            and not _is_own_row(line, hosts[other])
        ]
        home = min(near, key=lambda other: _distance(line, hosts[other]), default=at)
        hosts.setdefault(home, line)
        members.setdefault(home, []).append(line)
    return {at: _merged(rows[at], hosts[at], members[at]) for at in sorted(hosts)}


def _is_own_row(line: Line, host: Line) -> bool:
    shift = abs(line.baseline - host.baseline) / host.size
    return shift > _REACH or (shift > _ROW_PITCH and _has_full_size(line, host))


def _has_full_size(line: Line, host: Line) -> bool:
    """In a letter or a digit, since the pieces of a bracket have it too."""
    sizes = zip(line.text, line.glyphs[:, 5].tolist(), strict=True)
    return len(line.text) > _LONGEST_STRAY or any(
        each.isalnum() and size > SCRIPT_SIZE * host.size for each, size in sizes
    )


def _is_level(line: Line, host: Line) -> bool:
    """Prose is never a stray, even if a region has taken in two columns."""
    is_prose = _has_full_size(line, host) and _PROSE.search(line.text) is not None
    return is_prose or abs(line.baseline - host.baseline) < _SAME_BASELINE * host.size


def _distance(line: Line, host: Line) -> float:
    return abs((line.box.y0 + line.box.y1) / 2 - (host.baseline - 0.3 * host.size))


def _merged(row: Row, host: Line, lines: list[Line]) -> Row:
    level = sorted((line for line in lines if line is host or _is_level(line, host)), key=lambda line: line.box.x0)
    box = Box.around(line.box for line in lines)
    if len(level) == len(lines):
        return replace(row, lines=level, box=box)
    # Each character goes before the first one of the row that starts further right.
    characters = [(each, line.styles[at], line.glyphs[at]) for line in level for at, each in enumerate(line.text)]
    for before in reversed(list(accumulate(len(line.text) for line in level[:-1]))):
        characters.insert(before, (" ", 0, np.zeros_like(host.glyphs[0])))
    for line in sorted((line for line in lines if all(line is not each for each in level)), key=_top):
        start = 0
        for word in line.text.split(" "):
            own = [(each, _style(line, at, host), line.glyphs[at]) for at, each in enumerate(word, start)]
            at = _place(characters, own[0][2][0], own[-1][2][2], host.size)
            characters[at:at] = own
            start += len(word) + 1
    text, styles, glyphs = zip(*characters, strict=True)
    whole = replace(host, text="".join(text), styles=bytes(styles), glyphs=np.array(glyphs), box=box)
    return replace(row, lines=[whole], box=box)


def _top(line: Line) -> float:
    return line.box.y0


def _place(characters: list[tuple[str, int, np.ndarray]], left: float, right: float, size: float) -> int:
    """Beside a space, it is on the side of the nearer neighbour."""
    at = next(
        (at for at, (each, _, glyph) in enumerate(characters) if each != " " and glyph[0] > left), len(characters)
    )
    if 1 < at < len(characters) and characters[at - 1][0] == " ":
        before, after = left - characters[at - 2][2][2], characters[at][2][0] - right
        if min(before, after) > _SHIFTED * 2 * size:
            characters.insert(at, characters[at - 1])
        elif before < after:
            return at - 1
    return at


def _style(line: Line, at: int, host: Line) -> int:
    """A numerator is raised, so that the plain text of a half is not twelve."""
    baseline, size = line.glyphs[at, 4:6]
    shift = (baseline - host.baseline) / host.size
    if size > SCRIPT_SIZE * host.size or abs(shift) < _SHIFTED:
        return line.styles[at]
    level = line.styles[at] & ~(Style.SUPERSCRIPT | Style.SUBSCRIPT)
    return int(level | (Style.SUPERSCRIPT if shift < 0 else Style.SUBSCRIPT))
