"""Detections in the making: groups of nodes that can still be joined or cut."""

from collections.abc import Sequence
from dataclasses import dataclass

from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.lazy import cached_property
from paperparts.core.numbering import Prefix, caption_prefix
from paperparts.core.page import Graphic, Line

# The model's classes beside the labels.
NO_BOX = "None"
LISTING = "Listing"

_PROSE_LENGTH = 100  # characters; a shorter proposal of text may be a figure's label that the model mistook
_PROSE = (Label.TEXT, Label.LIST, Label.CITATION, Label.FOOTNOTE, Label.AUTHOR, Label.TITLE)


@dataclass(frozen=True, eq=False)
class Proposal:
    label: str
    score: float
    lines: Sequence[Line]
    graphics: Sequence[Graphic]
    caption_box: Box | None = None  # of a float

    @cached_property
    def boxes(self) -> list[Box]:
        return [node.box for graph in (self.lines, self.graphics) for node in graph]

    @cached_property
    def box(self) -> Box:
        return Box.around(self.boxes)

    @cached_property
    def opening(self) -> str:
        """The text of its first row."""
        top = min((line.baseline for line in self.lines), default=0)
        row = [line for line in self.lines if line.baseline < top + line.size / 2]
        return " ".join(line.text for line in sorted(row, key=lambda line: line.box.x0))

    @cached_property
    def prefix(self) -> Prefix | None:
        """If it is a numbered caption."""
        return caption_prefix(self.opening) if self.label == Label.CAPTION else None

    @cached_property
    def is_prose(self) -> bool:
        return self.label in _PROSE and sum(len(line.text) for line in self.lines) > _PROSE_LENGTH

    def joined(self, *others: "Proposal") -> "Proposal":
        proposals = (self, *others)
        weights = [proposal.box.area + 1 for proposal in proposals]
        whole = Proposal(
            self.label,
            sum(weight * proposal.score for weight, proposal in zip(weights, proposals, strict=True)) / sum(weights),
            [line for proposal in proposals for line in proposal.lines],
            [graphic for proposal in proposals for graphic in proposal.graphics],
            self.caption_box,
        )
        vars(whole)["box"] = Box.around(
            proposal.box for proposal in proposals
        )  # or each join would measure every line again
        return whole

    def is_inside(self, box: Box, share: float) -> bool:
        own = self.box.grown(0.1)
        return own.overlap(box) >= share * own.area

    def is_crossed_by(self, box: Box) -> bool:
        """Judged line by line, since a paragraph may wrap around a figure."""
        return bool(box.overlap(self.box)) and any(box.overlap(line.box) > 0.3 * line.box.area for line in self.lines)
