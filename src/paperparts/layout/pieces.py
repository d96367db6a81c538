"""Areas in the making: groups of tokens that can still be joined."""

from dataclasses import dataclass

from paperparts.core.geometry import Box
from paperparts.core.page import Line

# The model's classes beside the labels.
NO_BOX = "None"
LISTING = "Listing"


@dataclass(eq=False)
class Piece:
    label: str
    box: Box
    score: float
    lines: list[Line]

    @property
    def text(self) -> str:
        """Of its first line."""
        return min(self.lines, key=lambda line: (line.baseline // 2, line.box.x0)).text if self.lines else ""

    def absorb(self, other: "Piece") -> None:
        weight = (other.box.area + 1) / (self.box.area + other.box.area + 2)
        self.score += weight * (other.score - self.score)
        self.box = Box.around([self.box, other.box])
        self.lines += other.lines

    def is_inside(self, box: Box, share: float) -> bool:
        own = self.box.grown(0.1)
        return own.overlap(box) >= share * own.area

    def is_crossed_by(self, box: Box) -> bool:
        """Judged line by line, since a paragraph may wrap around a figure."""
        return bool(box.overlap(self.box)) and any(
            box.overlap(line.box) > 0.3 * line.box.area for line in self.lines
        )
