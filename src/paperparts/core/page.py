"""What is on a page, as a reader finds it and as a layout model groups it."""

import math
from enum import IntEnum, IntFlag
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from paperparts.core.arrays import Floats
from paperparts.core.geometry import Box, as_array, as_boxes, mirrored, mirrored_box, rotated, turned

# "ocr_layer" is the invisible text that a scanner left under a page image.
TextSource = Literal["pdf", "ocr_layer", "ocr", "none"]
Unit = Literal["point", "pixel"]
HidingCause = Literal[
    "in the colour of its background", "too small to read", "covered", "invisible", "in a layer that is off"
]

PICTURE = "\ufffc"  # in a line's text, for a picture within it
MISSED_SCORE = 0.01  # of text that the layout model gave no box
_USUAL_AREA = 612 * 792  # square points


def zoom_of(width: float, height: float) -> float:
    """A scan's stated size is often wrong, so its points are those of a usual page: this many of its units each."""
    return math.sqrt(width * height / _USUAL_AREA)


def units_per_point(unit: Unit, width: float, height: float) -> float:
    """What a resolution in dpi means for a page."""
    return zoom_of(width, height) if unit == "pixel" else 1


class Style(IntFlag):
    BOLD = 1
    ITALIC = 2
    MONOSPACE = 4
    MATH = 8
    SUPERSCRIPT = 16
    SUBSCRIPT = 32
    COLOURED = 64
    STRUCK = 128


class Line(Struct, frozen=True):
    """Words on one baseline, up to the next column or table cell."""

    text: str  # words parted by single spaces
    styles: bytes  # the Style of each character of `text`
    box: Box
    word_boxes: Floats  # (words, 4)
    # (characters of `text`, 10), upright whatever the line's direction: box, baseline, size, left and right of the
    # advance, a number for the font's name (0 if it has none), and 1 if that font is made for formulas
    glyphs: Floats
    baseline: float  # y; the box's bottom for a line that is not horizontal
    size: float  # points, of most of its characters
    font: str  # of most of its characters
    horizontal: bool

    def cut_before(self, words: list[int]) -> list["Line"]:
        """Its parts, with a new one starting at each of these words."""
        return [self.words(*part) for part in pairwise([0, *words, len(self.word_boxes)])]

    def words(self, first: int, last: int) -> "Line":
        """The part of the line from one word up to, but without, another."""
        words = self.text.split(" ")
        start = sum(len(word) + 1 for word in words[:first])
        part = slice(start, start + len(" ".join(words[first:last])))
        boxes = self.word_boxes[first:last]
        box = Box.around(as_boxes(boxes))
        return replace(
            self, text=self.text[part], styles=self.styles[part], box=box, word_boxes=boxes, glyphs=self.glyphs[part]
        )


class GraphicKind(IntEnum):
    DRAWING = 0  # paths that touch one another: a rule, a grid, a plot
    IMAGE = 1
    PANEL = 2  # one large plain shape, which is often a frame or a background


class Graphic(Struct, frozen=True):
    box: Box
    kind: GraphicKind
    objects: int
    horizontal_rules: int
    vertical_rules: int
    coverage: float  # summed area of its objects' boxes over the area of its own


class Hidden(Struct, frozen=True):
    """Text that a reader cannot see, and that was left out."""

    cause: HidingCause
    box: Box  # on the displayed page
    characters: int


class Destination(Struct, frozen=True, gc=False):
    page: int
    x: float | None = None  # on the displayed page
    y: float | None = None


class Link(Struct, frozen=True, gc=False):
    box: Box  # on the displayed page
    address: str | None = None  # on the web
    destination: Destination | None = None  # in the paper


class PageContent(Struct, frozen=True):
    """A page, turned so that most of its text reads from left to right. Its content is in reading order."""

    width: float
    height: float
    quarter_turns: int  # clockwise, from the displayed page to this one
    text_source: TextSource
    lines: list[Line]
    graphics: list[Graphic]
    rules: Floats  # (rules, 4): every thin straight stroke, such as a fraction's bar or a cell's border
    skew: float = 0  # degrees clockwise, after the turns, that made a scan's rows level
    zoom: float = 1  # units of the displayed page for each point of this one
    confidence: float = 1  # of OCR, in its long lines
    is_mirrored: bool = False  # last of all, because its text runs from right to left
    watermarks: list[Line] = []
    hidden: list[Hidden] = []
    links: list[Link] = []
    number: int = 0  # its place in the paper

    @property
    def is_scan(self) -> bool:
        return self.text_source in ("ocr", "ocr_layer")

    @property
    def characters(self) -> int:
        return sum(len(line.text) for line in self.lines)

    @property
    def displayed_size(self) -> tuple[float, float]:
        width, height = self.width * self.zoom, self.height * self.zoom
        return (height, width) if self.quarter_turns % 2 else (width, height)

    def to_displayed(self, box: Box) -> Box:
        if self.is_mirrored:
            box = mirrored_box(box, self.width)
        if self.quarter_turns or self.skew or self.zoom != 1:
            size = self.width, self.height
            boxes = rotated(as_array([box]), -self.skew, *size).clip(0, size * 2) if self.skew else as_array([box])
            box = as_boxes(turned(boxes, -self.quarter_turns, *size) * self.zoom)[0]
        return box.rounded()

    def words(self) -> tuple[list[str], Floats]:
        """With their boxes."""
        boxes = np.concatenate([np.zeros((0, 4)), *(line.word_boxes for line in self.lines)])
        return [word for line in self.lines for word in line.text.split(" ")], boxes

    def has_image(self, box: Box) -> bool:
        return any(graphic.kind == GraphicKind.IMAGE and box.overlap(graphic.box) for graphic in self.graphics)

    def from_displayed(self, box: Box) -> Box:
        boxes = turned(as_array([box]), self.quarter_turns, *self.displayed_size) / self.zoom
        boxes = rotated(boxes, self.skew, self.width, self.height) if self.skew else boxes
        return as_boxes(mirrored(boxes, self.width) if self.is_mirrored else boxes)[0]


Pages = dict[int, PageContent]  # by their numbers, in order; a user may have left some out


class Bookmark(Struct, frozen=True):
    title: str
    level: int  # from 1
    page: int | None


class PaperContent(Struct, frozen=True):
    """All that a reader finds in a paper."""

    pages: Pages
    page_count: int  # with those that were left out
    unit: Unit
    bookmarks: list[Bookmark] = []
    information: dict[str, str] = {}  # the PDF's own: Title, Author, Subject, Keywords and so on
    xmp: list[str] = []  # each packet of XML, also those of its pictures


class Detection(Struct, frozen=True):
    """A layout model's finding, in the coordinates of its PageContent."""

    label: str
    box: Box
    score: float
    lines: list[Line]
    graphics: list[Graphic] = []
    is_listing: bool = False
    caption_box: Box | None = None  # of a float, if the model knows its caption
    caption: "Detection | None" = None  # given to it after the model

    @property
    def with_caption(self) -> list["Detection"]:
        return [self, self.caption] if self.caption else [self]
