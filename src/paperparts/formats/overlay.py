"""Pictures of pages with their boxes."""

import zlib
from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw

from paperparts.core.geometry import Box
from paperparts.core.labels import Label

_COLOURS = [
    (214, 39, 40), (200, 40, 190), (31, 100, 200), (30, 150, 50), (245, 130, 20),
    (0, 175, 200), (120, 70, 190), (140, 86, 60), (160, 155, 0), (0, 120, 110),
]  # fmt: skip
_BY_LABEL: dict[str, tuple[int, int, int]] = dict(zip(Label, _COLOURS, strict=True))
_SHEET_GAP = 8  # pixels


def colour_of(label: str) -> tuple[int, int, int]:
    red, green, blue, _ = zlib.crc32(label.encode()).to_bytes(4)
    return _BY_LABEL.get(label, (red * 3 // 4, green * 3 // 4, blue * 3 // 4))


def with_boxes(page: Image.Image, dpi: float, boxes: Iterable[tuple[str, Box]]) -> Image.Image:
    """`boxes` are labels with their boxes in points."""
    picture = page.copy()
    draw = ImageDraw.Draw(picture, "RGBA")
    for label, box in boxes:
        x0, y0, x1, y1 = (edge * dpi / 72 for edge in box.grown(1))
        draw.rectangle((x0, y0, x1, y1), (*colour_of(label), 28), colour_of(label))
        draw.text((x1 + 2, y0), label, colour_of(label), font_size=max(dpi / 11, 7))
    return picture


def contact_sheet(pictures: Sequence[Image.Image], columns: int) -> Image.Image:
    width, height = (max(picture.size[axis] for picture in pictures) + _SHEET_GAP for axis in (0, 1))
    rows = -(-len(pictures) // columns)
    sheet = Image.new("RGB", (min(columns, len(pictures)) * width, rows * height), "lightgrey")
    for place, picture in enumerate(pictures):
        sheet.paste(picture, (place % columns * width + _SHEET_GAP // 2, place // columns * height + _SHEET_GAP // 2))
    return sheet
