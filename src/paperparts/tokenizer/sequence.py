"""A small network's grid of codes as one sequence, which has no token for a code that is not held.

Cells go in reading order, in groups of as many as a token has digits. A group starts with a token whose digits, lowest
first, are the numbers of codes in its cells. Those codes follow.
"""

import math

import numpy as np

from paperparts.core.arrays import Ints
from paperparts.tokenizer.architecture import Small
from paperparts.tokenizer.networks.quantisers import NO_CODE


def groups_of(shape: Small, cells: int) -> int:
    return math.ceil(cells / shape.digits)


def length_of(shape: Small, pixels: int, cells: int) -> int:
    """A picture of a few pixels still gets what one cell can hold."""
    most, groups = shape.levels - 1, groups_of(shape, cells)
    return min(max(int(shape.rate * pixels / shape.factor**2), groups + most), groups + most * cells)


def packed(shape: Small, grid: Ints) -> Ints:
    cells = grid.reshape(len(grid), -1).T
    cells = np.pad(cells, ((0, -len(cells) % shape.digits), (0, 0)), constant_values=NO_CODE)
    counts = (cells != NO_CODE).sum(axis=1).reshape(-1, shape.digits)
    groups = np.column_stack([counts @ shape.levels ** np.arange(shape.digits), cells.reshape(len(counts), -1)])
    ids: Ints = groups[groups != NO_CODE]
    return ids


def unpacked(shape: Small, ids: Ints, rows: int, columns: int) -> Ints:
    """Any sequence has a grid, as a sampled one needs: cells past its end hold nothing, and a surplus is ignored."""
    most, groups = shape.levels - 1, groups_of(shape, rows * columns)
    digits = np.stack([ids // shape.levels**place % shape.levels for place in range(shape.digits)], axis=1)
    lengths, starts, start = 1 + digits.sum(axis=1), list[int](), 0
    while start < len(ids) and len(starts) < groups:
        starts.append(start)
        start += int(lengths[start])
    codes, cells = np.delete(ids[:start], starts), np.full((groups * shape.digits, most), NO_CODE)
    cells.flat[np.flatnonzero(np.arange(most) < digits[starts].reshape(-1, 1))[: len(codes)]] = codes
    return cells[: rows * columns].T.reshape(most, rows, columns)
