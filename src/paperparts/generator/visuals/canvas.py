"""Shapes and labels that can be set as vectors in LaTeX or painted into an image."""

import io
import math
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from PIL import Image, ImageDraw, ImageFont

from paperparts.generator.escape import escape

Colour = tuple[int, int, int]
Point = tuple[float, float]  # points, from the bottom left
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
_PIXELS_PER_POINT = 2


@dataclass(frozen=True)
class _Shape:
    points: list[Point]
    stroke: Colour | None
    fill: Colour | None
    thickness: float


@dataclass(frozen=True)
class _Label:
    at: Point
    text: str
    size: float
    anchor: Literal["l", "c", "r"]
    upwards: bool
    bold: bool
    serif: bool


@dataclass(frozen=True)
class _Photo:
    at: Point
    size: Point
    image: Image.Image


@dataclass
class Canvas:
    width: float
    height: float
    text_size: float
    items: list[_Shape | _Label | _Photo] = field(default_factory=list)

    def line(self, points: list[Point], colour: Colour = BLACK, thickness: float = 0.5) -> None:
        self.items.append(_Shape(points, colour, None, thickness))

    def polygon(self, points: list[Point], stroke: Colour | None, fill: Colour | None) -> None:
        self.items.append(_Shape([*points, points[0]], stroke, fill, 0.5))

    def rectangle(self, x: float, y: float, w: float, h: float, stroke: Colour | None, fill: Colour | None) -> None:
        self.polygon([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], stroke, fill)

    def ellipse(self, x: float, y: float, rx: float, ry: float, stroke: Colour | None, fill: Colour | None) -> None:
        corners = 8 if rx < 3 else 28
        angles = [2 * math.pi * step / corners for step in range(corners)]
        self.polygon([(x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles], stroke, fill)

    def arrow(self, start: Point, end: Point) -> None:
        angle = math.atan2(end[1] - start[1], end[0] - start[0])
        barbs = [(end[0] - 4 * math.cos(angle + turn), end[1] - 4 * math.sin(angle + turn)) for turn in (-0.4, 0.4)]
        self.line([start, end])
        self.polygon([end, *barbs], None, BLACK)

    def label(
        self,
        at: Point,
        text: str,
        anchor: Literal["l", "c", "r"] = "c",
        *,
        size: float | None = None,
        upwards: bool = False,
        bold: bool = False,
        serif: bool = False,
    ) -> None:
        self.items.append(_Label(at, text, size or self.text_size, anchor, upwards, bold, serif))

    def photo(self, at: Point, size: Point, image: Image.Image) -> None:
        self.items.append(_Photo(at, size, image))

    def latex(self, family: str, files: dict[str, bytes]) -> str:
        """A picture environment, with labels in the NFSS font `family`. Its photos are added to `files`."""
        commands = []
        for item in self.items:
            if isinstance(item, _Shape):
                commands.append(rf"\put(0,0){{\pdfliteral{{{_operators(item)}}}}}")
            elif isinstance(item, _Photo):
                commands.append(rf"\put({item.at[0]:.1f},{item.at[1]:.1f}){{{include(item.image, item.size, files)}}}")
            else:
                font = r"\rmfamily" if item.serif else rf"\fontfamily{{{family}}}"
                text = (
                    font
                    + r"\bfseries" * item.bold
                    + rf"\fontsize{{{item.size:.1f}}}{{0}}\selectfont {escape(item.text)}"
                )
                text = rf"\rotatebox{{90}}{{{text}}}" if item.upwards else text
                commands.append(rf"\put({item.at[0]:.1f},{item.at[1]:.1f}){{\makebox(0,0)[{item.anchor}]{{{text}}}}}")
        opening = rf"\setlength{{\unitlength}}{{1bp}}\begin{{picture}}({self.width:.1f},{self.height:.1f})"
        return "%\n".join([opening, *commands, r"\end{picture}"])

    def image(self) -> Image.Image:
        image = Image.new("RGB", _pixels((self.width, self.height)), WHITE)
        draw = ImageDraw.Draw(image)
        for item in self.items:
            if isinstance(item, _Shape):
                points = [_pixels((x, self.height - y)) for x, y in item.points]
                if item.fill:
                    draw.polygon(points, item.fill)
                if item.stroke:
                    draw.line(points, item.stroke, max(round(item.thickness * _PIXELS_PER_POINT), 1))
            elif isinstance(item, _Photo):
                corner = _pixels((item.at[0], self.height - item.at[1] - item.size[1]))
                image.paste(item.image.resize(_pixels(item.size)), corner)
            else:
                x, y = _pixels((item.at[0], self.height - item.at[1]))
                stamp = _stamp(item.text, round(item.size * _PIXELS_PER_POINT))
                stamp = stamp.rotate(90, expand=True) if item.upwards else stamp
                image.paste(BLACK, (x - stamp.width * "lcr".index(item.anchor) // 2, y - stamp.height // 2), stamp)
        return image


def include(image: Image.Image, size: Point, files: dict[str, bytes]) -> str:
    """Add the image to `files`, and return the LaTeX that shows it."""
    name, data = f"picture-{len(files)}.jpg", io.BytesIO()
    image.save(data, "JPEG", quality=85)
    files[name] = data.getvalue()
    return rf"\includegraphics[width={size[0]:.1f}bp,height={size[1]:.1f}bp]{{{name}}}"


def _operators(shape: _Shape) -> str:
    def colour(rgb: Colour | None, operator: str) -> str:
        return " ".join(f"{channel / 255:.2f}" for channel in rgb) + f" {operator} " if rgb else ""

    path = " ".join(f"{x:.1f} {y:.1f} {'l' if place else 'm'}" for place, (x, y) in enumerate(shape.points))
    paint = "B" if shape.stroke and shape.fill else "f" if shape.fill else "S"
    return f"q {colour(shape.stroke, 'RG')}{colour(shape.fill, 'rg')}1 j {shape.thickness:.1f} w {path} {paint} Q"


def _pixels(point: Point) -> tuple[int, int]:
    return max(round(point[0] * _PIXELS_PER_POINT), 1), max(round(point[1] * _PIXELS_PER_POINT), 1)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _stamp(text: str, size: int) -> Image.Image:
    stamp = Image.new("L", (int(_font(size).getlength(text)) + 2, int(size * 1.3)))
    ImageDraw.Draw(stamp).text((0, 0), text, 255, _font(size))
    return stamp
