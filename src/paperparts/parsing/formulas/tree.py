"""The tree of a formula. Every node keeps its place on the page, since that decides what it belongs to."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from paperparts.core.geometry import Box

# Distances are in ems.
AXIS = 0.25  # above the baseline; fractions, large operators and tall delimiters are centred on it
SCRIPT_SIZE = 0.86  # a script is smaller than this share of its base's size

Kind = Literal[
    "sign",  # a letter, a digit or any other character
    "word",  # upright letters
    "rule",  # until it is known what it draws
    "brace",  # a horizontal one, until it is known what it holds
    "fraction",  # `parts` are the numerator and the denominator; `text` is the command
    "root",  # `parts` are the radicand and perhaps the index
    "accent",  # `text` is the command, which marks `parts[0]`
    "grid",  # `cells` are set in the environment `text`
    "empty",  # the base of scripts that stand before a sign, or apart from it
]


class UnsureError(Exception):
    """The formula has a shape or a glyph that cannot be rebuilt with confidence."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)


class Node(Struct, eq=False, gc=False):
    kind: Kind
    text: str
    x0: float  # this and the next three bound its ink
    y0: float
    x1: float
    y1: float
    baseline: float
    size: float
    left: float  # this and the next bound its advance
    right: float
    alphabet: str = ""  # the command for its letters; none for italics
    is_centred: bool = False  # on the axis, so that its own baseline and size say little
    font: float = 0  # as in Line.glyphs
    is_typeset: bool = False  # in a font that is made for formulas
    has_limits: bool = False  # its scripts stand over and under it
    parts: Sequence["list[Node]"] = ()
    cells: Sequence["list[list[Node]]"] = ()
    subscript: Sequence["Node"] = ()
    superscript: Sequence["Node"] = ()

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def axis(self) -> float:
        return self.baseline - AXIS * self.size

    def centre_on(self, axis: float) -> None:
        self.is_centred, self.baseline = True, axis + AXIS * self.size

    def cover(self, others: Sequence["Node"]) -> None:
        for other in others:
            self.x0, self.y0 = min(self.x0, other.x0), min(self.y0, other.y0)
            self.x1, self.y1 = max(self.x1, other.x1), max(self.y1, other.y1)
            self.left, self.right = min(self.left, other.left), max(self.right, other.right)


def node_over(kind: Kind, text: str, members: Sequence[Node], level: Node) -> Node:
    """A new node that covers the `members`, on the baseline of `level`."""
    first = members[0]
    node = Node(kind, text, first.x0, first.y0, first.x1, first.y1, level.baseline, level.size, first.left, first.right)
    node.is_centred = level.is_centred
    node.cover(members[1:])
    return node


def box_of(nodes: Sequence[Node]) -> Box:
    x0, y0, x1, y1 = zip(*[(node.x0, node.y0, node.x1, node.y1) for node in nodes], strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def middle_of(nodes: Sequence[Node]) -> float:
    """Of their advances, which is what a typesetter centres."""
    return (min(node.left for node in nodes) + max(node.right for node in nodes)) / 2


def without(nodes: list[Node], taken: Sequence[Node]) -> list[Node]:
    gone = set(taken)
    return [node for node in nodes if node not in gone]
