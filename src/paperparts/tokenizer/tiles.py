"""Cut a grid of cells into overlapping tiles, so that memory does not grow with the image."""

import math
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from PIL import Image


class Stretch(NamedTuple):
    """Along one axis, in cells."""

    seen: slice  # by the network
    own: slice  # the tile's part of the grid


class Tile(NamedTuple):
    rows: Stretch
    columns: Stretch

    def own_part(self, cells: np.ndarray) -> np.ndarray:
        """Of an array whose last two axes cover what the tile sees."""
        rows, columns = (slice(own.start - seen.start, own.stop - seen.start) for seen, own in self)
        return cells[..., rows, columns]

    def blend_into(self, canvas: Image.Image, picture: Image.Image, factor: int, margin: int) -> None:
        """Tiles must come in reading order. Each fades in across its border, half its margin each way."""
        shares = []
        for (seen, own), length in zip(self, picture.size[::-1], strict=True):
            cells = seen.start + (np.arange(length) + 0.5) / factor
            fading = ((cells - own.start) / margin + 0.5).clip(0, 1) if own.start else 1
            shares.append(fading * (cells < own.stop + margin / 2))
        mask = Image.fromarray((255 * np.outer(*shares)).round().astype(np.uint8))
        canvas.paste(picture, (self.columns.seen.start * factor, self.rows.seen.start * factor), mask)


def tiles_of(rows: int, columns: int, side: int, margin: int) -> list[Tile]:
    """`side` is the most cells that a tile owns along an axis."""
    return [Tile(*pair) for pair in product(_stretches(rows, side, margin), _stretches(columns, side, margin))]


def _stretches(length: int, side: int, margin: int) -> list[Stretch]:
    count = max(math.ceil((length - 2 * margin) / side), 1)
    edges = pairwise(length * part // count for part in range(count + 1))
    return [
        Stretch(slice(max(start - margin, 0), min(stop + margin, length)), slice(start, stop)) for start, stop in edges
    ]
