"""Find the text that is struck out."""

import numpy as np

from paperparts.core.arrays import Floats, Mask, split_by_group
from paperparts.core.geometry import points_within, unions
from paperparts.reading.glyph_table import GlyphTable, usual_size
from paperparts.reading.graphics import touching

# Distances are in ems.
_HEIGHT, _LEEWAY = 0.3, 0.14  # of a stroke above the baseline
_OVERSHOOT = 0.7  # beyond the letters; a line of a grid or an arrow goes further
_LEAST_INK = 0.4  # the height of a letter or a digit, unlike that of a dash or a dot


def struck_glyphs(glyphs: GlyphTable, rules: Floats) -> Mask:
    """Those that a level rule runs through, and ends with."""
    struck = np.zeros(len(glyphs), dtype=bool)
    rules = rules[rules[:, 2] - rules[:, 0] > rules[:, 3] - rules[:, 1]]
    if not len(rules):
        return struck
    ink, size, reach = glyphs["ink"], glyphs["size"], _LEEWAY * usual_size(glyphs)
    levels, heights = glyphs["origin"][:, 1] - _HEIGHT * size, (rules[:, 1] + rules[:, 3]) / 2
    rows = np.sort(levels[~glyphs["follows"]])
    is_in_row = np.searchsorted(rows, heights + reach) > np.searchsorted(rows, heights - reach)
    if not is_in_row.any():
        return struck
    rules, heights = rules[is_in_row], heights[is_in_row]
    points = np.stack([(ink[:, 0] + ink[:, 2]) / 2, levels], axis=1)
    bands = np.stack([rules[:, 0], heights - reach, rules[:, 2], heights + reach], axis=1)
    rule, glyph = points_within(bands, points)
    crosses = (ink[glyph, 1] < heights[rule]) & (heights[rule] < ink[glyph, 3]) & (glyphs["direction"][glyph] == 0)
    crosses &= ink[glyph, 3] - ink[glyph, 1] > _LEAST_INK * size[glyph]
    if not crosses.any():
        return struck
    # One stroke may be drawn in pieces.
    bands = bands[np.isin(heights.round(1), heights[rule[crosses]].round(1))]
    strokes = unions(bands, touching(bands))
    stroke, glyph = points_within(strokes, points)
    for members in split_by_group(stroke):
        own, (left, _, right, _) = glyph[members], strokes[stroke[members[0]]]
        overshoots = np.array([ink[own, 0].min() - left, right - ink[own, 2].max()]) / size[own].max()
        is_text = any(chr(code).isalnum() for code in glyphs["code"][own].tolist())
        struck[own] |= is_text and np.abs(overshoots).max() < _OVERSHOOT and overshoots.min() > -_LEEWAY
    return struck
