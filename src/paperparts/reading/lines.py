"""Glyphs to words and lines."""

import re
import zlib
from itertools import pairwise

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask, group_medians, previous
from paperparts.core.geometry import as_boxes, points_within, run_unions, turned
from paperparts.core.page import Line
from paperparts.reading.accents import compose
from paperparts.reading.caption_pairs import with_captions_parted
from paperparts.reading.fonts import Font
from paperparts.reading.glyph_table import OBLIQUE, Glyphs, GlyphTable
from paperparts.reading.rows import baselines_of, gaps_before, sort_into_rows
from paperparts.reading.spacing import word_starts

# Distances are in ems.
_NARROWEST_GUTTER = 0.7
_WIDEST_SPACE = 1.7
_WIDEST_MARKER_GAP = 3.2
_ALIGNED = 0.08
_ALIGNMENT_REACH = 5.0

_MARKER = re.compile(r"[^\w\s]|[\[(]?(\d{1,3}|[a-zA-Z]|[ivxIVX]{1,4})[\]).]|([A-Z]|\d{1,2})(\.\d{1,2})*\.?")
_MIN_LINE_NUMBERS = 8


def read_lines(glyphs: Glyphs, quarter_turns: int, width: float, height: float) -> list[Line]:
    """The lines of a displayed page of that size, in its coordinates after the clockwise turns."""
    lines = []
    directions = glyphs.table["direction"]
    for direction in np.flatnonzero(np.bincount(directions)).tolist():
        upright = glyphs.table.take(np.flatnonzero(directions == direction))
        if direction:
            for field in ("ink", "cell", "origin"):
                upright[field] = turned(upright[field], direction, width, height)
        frame = (height, width) if direction % 2 else (width, height)
        lines += _lines(upright, glyphs.fonts, quarter_turns - direction, frame)
    return with_captions_parted(lines)


def _lines(glyphs: GlyphTable, fonts: list[Font], turns_left: int, frame: tuple[float, float]) -> list[Line]:
    glyphs, row, baseline = sort_into_rows(glyphs)
    kept = compose(glyphs, row)
    glyphs, row, baseline = glyphs.take(kept), row[kept], baseline[kept]
    size = glyphs["size"]
    gap = gaps_before(glyphs["cell"][:, 0], glyphs["cell"][:, 2], row) / np.maximum(size, previous(size))

    new_word, gap = word_starts(glyphs, gap)
    new_line = _line_starts(glyphs, baseline, gap)
    new_word |= new_line
    line = np.cumsum(new_line) - 1

    # One string holds every line, with a separator in front of each word.
    places = np.arange(len(glyphs)) + np.cumsum(new_word)
    codes, styles = np.full(places[-1] + 1, ord(" "), "<u4"), np.zeros(places[-1] + 1, np.uint8)
    codes[places], styles[places] = glyphs["code"], glyphs["style"]
    text, style_bytes = codes.tobytes().decode("utf-32-le"), styles.tobytes()
    geometry = np.zeros((len(codes), 10), np.float32)
    facts = _font_facts(fonts).take(glyphs["font"], axis=0)
    columns = [glyphs["ink"], baselines_of(glyphs)[:, None], size[:, None], glyphs["cell"][:, ::2], facts]
    geometry[places] = np.concatenate(columns, axis=1, dtype=np.float32)

    word_boxes = turned(run_unions(glyphs["ink"], np.flatnonzero(new_word)), turns_left, *frame)
    first_words = np.flatnonzero(new_line[new_word])
    boxes = as_boxes(run_unions(word_boxes, first_words))
    horizontal = turns_left == 0 and glyphs["direction"][0] != OBLIQUE
    font_counts = np.bincount(line * len(fonts) + glyphs["font"], minlength=len(boxes) * len(fonts))
    return [
        Line(
            text=text[start : end - 1],
            styles=style_bytes[start : end - 1],
            box=box,
            word_boxes=word_boxes[first_word:last_word],
            glyphs=geometry[start : end - 1],
            baseline=y if horizontal else box.y1,
            size=em,
            font=fonts[font].name,
            horizontal=bool(horizontal),
        )
        for (start, end), (first_word, last_word), box, y, em, font in zip(
            pairwise([*places[new_line].tolist(), len(text) + 1]),
            pairwise([*first_words.tolist(), len(word_boxes)]),
            boxes,
            baseline[new_line].tolist(),
            group_medians(line, size).tolist(),
            _commonest_fonts(font_counts.reshape(len(boxes), -1), fonts).tolist(),
            strict=True,
        )
    ]


def _font_facts(fonts: list[Font]) -> Floats:
    """(fonts, 2): a number for its name, which is 0 if it has none and exact as a float32; and `is_for_formulas`."""
    return np.array([(zlib.crc32(font.name.encode()) >> 8, font.is_for_formulas) for font in fonts], np.float32)


def _commonest_fonts(counts: Ints, fonts: list[Font]) -> Ints:
    """Ties go by name, since the numbering of fonts follows their place in memory."""
    by_name = np.argsort([font.name for font in fonts], kind="stable")
    commonest: Ints = by_name[counts[:, by_name].argmax(axis=1)]
    return commonest


def _line_starts(glyphs: GlyphTable, baseline: Floats, gap: Floats) -> Mask:
    """Cut rows at gutters. Unlike a stretched space, a gutter has its edge repeated in the rows nearby."""
    starts = np.flatnonzero(gap > _NARROWEST_GUTTER)
    gaps, y = gap[starts], baseline[starts]
    size = np.minimum.reduceat(glyphs["size"], starts)
    left, right = glyphs["cell"][starts, 0], np.maximum.reduceat(glyphs["cell"][:, 2], starts)
    support = np.maximum(_aligned(left, y, size), previous(_aligned(right, y, size)))
    cut = (gaps > _WIDEST_SPACE) | (support >= 2) | ((support == 1) & (gaps > 1.1))

    lengths = np.diff(starts, append=len(glyphs))
    texts = {
        piece: "".join(map(chr, glyphs["code"][starts[piece] : starts[piece] + lengths[piece]].tolist()))
        for piece in np.flatnonzero(cut[:-1] & (lengths[:-1] <= 8)).tolist()
    }
    numbers = {piece: int(text) for piece, text in texts.items() if text.isdecimal()}
    line_numbers = _line_numbers(numbers, right, y, size)
    for piece, text in texts.items():
        if piece in line_numbers:
            cut[piece + 1] = True
        elif gaps[piece + 1] < _WIDEST_MARKER_GAP and lengths[piece + 1] > 5 and _MARKER.fullmatch(text):
            # A bullet or a number stays with its text, unless it ends a column, as an equation's number does.
            cut[piece + 1] &= _ends_a_column(piece, left, right, y, size)
    new_line = np.zeros(len(glyphs), dtype=bool)
    new_line[starts[cut]] = True
    return new_line


def _aligned(x: Floats, y: Floats, size: Floats) -> Ints:
    """For each edge, how many rows nearby have an edge at the same x."""
    reach = np.stack([_ALIGNED * size, _ALIGNMENT_REACH * size], axis=1)
    points = np.stack([x, y], axis=1)
    edge, _ = points_within(np.hstack([points - reach, points + reach]), points)
    return np.bincount(edge, minlength=len(x)) - 1


def _ends_a_column(piece: int, left: Floats, right: Floats, y: Floats, size: Floats) -> bool:
    """Whether long lines end where this piece does, or run above it with none that crosses the gap after it."""
    em = size[piece]
    nearby = np.abs(y - y[piece]) < 4 * _ALIGNMENT_REACH * em
    long_lines = nearby & (right - left > 8 * em) & (left < left[piece] - 4 * em) & (right > left[piece])
    crossing = long_lines & (right > left[piece + 1])
    return bool(long_lines.sum() > 2 * crossing.sum())


def _line_numbers(numbers: dict[int, int], right: Floats, y: Floats, size: Floats) -> set[int]:
    """The pieces in a column of numbers that go up by one with every line; list items run over more lines."""
    by_value = {(value, round(right[piece] / 20)): piece for piece, value in numbers.items()}
    counting = set()
    for piece, value in numbers.items():
        successor = by_value.get((value + 1, round(right[piece] / 20)))
        if successor is not None and 0 < y[successor] - y[piece] < 3.5 * max(size[piece], size[piece + 1]):
            counting.add(piece)
    return set(numbers) if len(counting) >= max(_MIN_LINE_NUMBERS, 0.6 * len(numbers)) else set()
