"""Sort upright glyphs into rows of text by their position alone, whatever order drew them."""

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask, best_per_group, changes, order_within, previous, ranges, roots
from paperparts.core.page import Style
from paperparts.reading.glyph_table import GlyphTable

# Distances are in ems.
_SAME_BASELINE = 0.07
_PIECE_GAP = 0.6  # wider than a word space, narrower than any gutter
_FRAGMENT_GAP = 0.15
_MAX_RAISE, _MAX_DROP = 0.58, 0.42  # of a script from its line
_SCRIPT_SHIFT = 0.12
_SCRIPT_SIZE = 0.9
_DROP_CAPITAL_SIZE = 1.9


def sort_into_rows(glyphs: GlyphTable) -> tuple[GlyphTable, Ints, Floats]:
    """The glyphs from left to right within each row, with the row and the row's baseline for each.

    Scripts, accents and drop capitals join the row that they belong to, and scripts get their Style.
    """
    baseline, size, left = baselines_of(glyphs), glyphs["size"], glyphs["cell"][:, 0]
    row = _rows(baseline, size)
    order = order_within(row, left)
    glyphs, row, baseline = glyphs.take(order), row[order], baseline[order]
    size, left, right = glyphs["size"], glyphs["cell"][:, 0], glyphs["cell"][:, 2]

    gap = gaps_before(left, right, row)
    growth = size / previous(size)
    new_piece = (gap > _PIECE_GAP * size) | (growth > _DROP_CAPITAL_SIZE) | (growth < 1 / _DROP_CAPITAL_SIZE)
    starts = np.flatnonzero(new_piece)
    host = starts[_hosts(glyphs, baseline, row, starts)][np.cumsum(new_piece) - 1]  # its first glyph

    moved = row[host] != row
    shift = (baseline - baseline[host]) / size[host]
    small = moved & (size < _SCRIPT_SIZE * np.maximum.reduceat(size, starts)[np.searchsorted(starts, host)])
    glyphs["style"][small & (shift < -_SCRIPT_SHIFT)] |= np.uint8(Style.SUPERSCRIPT)
    glyphs["style"][small & (shift > _SCRIPT_SHIFT)] |= np.uint8(Style.SUBSCRIPT)

    # A moved fragment sorts as a whole, or the letters of stacked scripts would alternate.
    new_fragment = new_piece | ~moved | (gap > _FRAGMENT_GAP * size)
    position = left[new_fragment][np.cumsum(new_fragment) - 1]
    order = order_within(row[host], position)
    return glyphs.take(order), row[host][order], baseline[host][order]


def gaps_before(left: Floats, right: Floats, row: Ints) -> Floats:
    """The white space before each glyph; infinite at the start of a row."""
    offset = row * (right.max() - left.min() + 1)  # keeps the running maximum within a row
    reach = np.maximum.accumulate(right + offset) - offset
    return np.where(changes(row), np.inf, left - previous(reach))


def baselines_of(glyphs: GlyphTable) -> Floats:
    """TeX's large operators and roots hang from their origin, so they are placed by their middle."""
    origin, size, top, bottom = glyphs["origin"][:, 1], glyphs["size"], *glyphs["ink"][:, 1::2].T
    hanging = (top > origin - 0.2 * size) & (bottom > origin + 0.55 * size)
    return np.where(hanging, (top + bottom) / 2 + 0.25 * size, origin)


def _rows(baseline: Floats, size: Floats) -> Ints:
    levels, level = np.unique(baseline.round(2), return_inverse=True)
    smallest = np.full(len(levels), np.inf)
    np.minimum.at(smallest, level, size)
    rows, anchor = [], -np.inf
    for y, em in zip(levels.tolist(), smallest.tolist(), strict=True):
        rows.append(y - anchor > _SAME_BASELINE * em)
        anchor = y if rows[-1] else anchor
    return np.cumsum(rows)[level]


def _hosts(glyphs: GlyphTable, baselines: Floats, rows: Ints, starts: Ints) -> Ints:
    """For each piece of a row, the piece whose row it joins: a larger or longer one right beside it."""
    left, right = glyphs["cell"][starts, 0], np.maximum.reduceat(glyphs["cell"][:, 2], starts)
    lengths = np.diff(starts, append=len(glyphs))
    size = np.add.reduceat(glyphs["size"], starts) / lengths
    baseline, row = baselines[starts], rows[starts]
    rank = np.argsort(np.lexsort((lengths, np.round(np.log(size) * 5))))

    # Pieces are in order of row, so those within reach above and below are a slice.
    level = np.maximum.accumulate(baseline)
    first = np.searchsorted(level, baseline - size)
    counts = np.searchsorted(level, baseline + 1.2 * size) - first
    piece, other = np.repeat(np.arange(len(starts)), counts), ranges(first, counts)
    shift = (baseline[piece] - baseline[other]) / size[other]
    gap = (np.maximum(left[piece], left[other]) - np.minimum(right[piece], right[other])) / size[other]
    fits: Mask = (rank[other] > rank[piece]) & (row[other] != row[piece]) & (gap < _PIECE_GAP * 0.75)
    fits &= (shift > -_MAX_RAISE) & (shift < _MAX_DROP) & (size[other] < 2.1 * size[piece])
    fits &= (lengths[other] > 1) | (size[other] < 1.6 * size[piece]) | (lengths[piece] < 8)
    fits &= ~glyphs["settled"][starts[piece]]
    piece, other = piece[fits], other[fits]
    best = best_per_group(piece, np.abs(shift[fits]) + 0.1 * np.maximum(gap[fits], 0))
    host = np.arange(len(starts))
    host[piece[best]] = other[best]

    large = size > _DROP_CAPITAL_SIZE * np.median(glyphs["size"])
    for capital in np.flatnonzero((lengths == 1) & large).tolist():
        top = glyphs["ink"][starts[capital], 1]
        beside = (np.abs(left - right[capital]) < size) & (baseline > top) & (baseline < baseline[capital] + 1)
        beside &= (size * _DROP_CAPITAL_SIZE < size[capital]) & (lengths > 1)
        if beside.sum() > 1 and chr(glyphs["code"][starts[capital]]).isupper():
            host[host == capital] = np.flatnonzero(host == capital)
            host[capital] = np.argmax(beside)
    return roots(host)
