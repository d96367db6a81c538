"""Join and part proposals of text where the rules of the labels leave no doubt."""

import re
from dataclasses import replace

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.core.markers import EQUATION_NUMBER, NOTE_SYMBOLS
from paperparts.core.page import Style
from paperparts.parsing.layout.lines.cutting import cut_at_words
from paperparts.parsing.layout.lines.proposals import LISTING, NO_BOX, Proposal

# The widest vertical gap, in points, across which proposals with nothing between them are one box.
_STACKING = {Label.CITATION: 60, Label.AUTHOR: 60, Label.FORMULA: 22, Label.LIST: 16, Label.FOOTNOTE: 12, LISTING: 16}
_NOTE_MARK = re.compile(rf"[{NOTE_SYMBOLS}✉]|\d{{1,2}}\.? |[a-z] [A-Z]")
_NUMBER_REACH = 220  # points
_NUMBER_WIDTH = 36  # points; a formula proposal this narrow is an equation's number


def tidied(proposals: list[Proposal]) -> list[Proposal]:
    """The proposals that get a box."""
    proposals = _stacked(
        _without_nested([proposal for proposal in _with_equation_numbers(proposals) if proposal.label != NO_BOX])
    )
    texts = [proposal.box for proposal in proposals if proposal.label == Label.TEXT]
    return [
        part
        for proposal in proposals
        for part in (cut_at_words(proposal, texts) if proposal.label == Label.FORMULA else [proposal])
    ]


def _with_equation_numbers(proposals: list[Proposal]) -> list[Proposal]:
    """A lone "(8)" to the right of a formula is its number, whatever the model took it for."""
    formulas = [proposal.box for proposal in proposals if proposal.label == Label.FORMULA]

    def is_number(proposal: Proposal) -> bool:
        beside = any(box.gaps(proposal.box)[1] < 0 < proposal.box.x0 - box.x1 < _NUMBER_REACH for box in formulas)
        return beside and len(proposal.lines) == 1 and re.fullmatch(EQUATION_NUMBER, proposal.opening) is not None

    return [replace(proposal, label=Label.FORMULA.value) if is_number(proposal) else proposal for proposal in proposals]


def _without_nested(proposals: list[Proposal]) -> list[Proposal]:
    """A fragment inside a larger area is part of it, unless it is a float that text wraps around."""
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda proposal: -proposal.box.area):
        stands_alone = proposal.label in (*FLOATS, LISTING) or proposal.prefix
        hosts = [place for place, other in enumerate(kept) if not stands_alone and proposal.is_inside(other.box, 0.7)]
        if hosts:
            kept[hosts[-1]] = kept[hosts[-1]].joined(proposal)
        else:
            kept.append(proposal)
    return kept


def _stacked(proposals: list[Proposal]) -> list[Proposal]:
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda proposal: proposal.box.y0):
        for above in [other for other in kept if other.label == proposal.label and proposal.label in _STACKING]:
            if _may_stack(above, proposal, proposals):
                kept.remove(above)
                proposal = above.joined(proposal)
        kept.append(proposal)
    return kept


def _may_stack(above: Proposal, below: Proposal, proposals: list[Proposal]) -> bool:
    across, down = above.box.gaps(below.box)
    if above.label == Label.FOOTNOTE and not _is_one_note(above, below):
        return False
    left, right = sorted((above.box, below.box))
    is_numbering = (
        above.label == Label.FORMULA
        and down < 0
        and across < _NUMBER_REACH
        and right.width < _NUMBER_WIDTH < left.width
    )
    if down > _STACKING[above.label] or (across > 0 and above.label != Label.AUTHOR and not is_numbering):
        return False
    joined = Box.around([above.box, below.box]).grown(-2)
    return not any(joined.overlap(other.box) for other in proposals if other.label != above.label)


def _is_one_note(above: Proposal, below: Proposal) -> bool:
    """A line with no mark stays in the note above it, unless half a blank line parts them."""
    last = max(above.lines, key=lambda line: line.baseline)
    first = min(below.lines, key=lambda line: (line.baseline // 2, line.box.x0))
    is_marked = _NOTE_MARK.match(below.opening) or first.styles[0] & Style.SUPERSCRIPT or len(first.text) < 3
    is_flush = abs(first.box.x0 - above.box.x0) < 1 or abs(first.box.x1 - above.box.x1) < 1
    return not is_marked and is_flush and first.baseline - last.baseline < 1.55 * max(first.size, last.size)
