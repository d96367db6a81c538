"""Mend captions before floats are gathered around them: a caption's first words are strong evidence."""

import re
from dataclasses import replace
from statistics import median

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.core.numbering import caption_prefix
from paperparts.parsing.layout.lines.cues import caption_cues
from paperparts.parsing.layout.lines.proposals import Proposal

_SMALL = 0.93
_NEAR = 25  # points


def with_mended_captions(proposals: list[Proposal]) -> list[Proposal]:
    frames = [
        each.box
        for proposal in proposals
        for each in proposal.graphics
        if each.vertical_rules and each.horizontal_rules
    ]
    proposals = [
        part
        for proposal in proposals
        for freed in _freeing_caption(proposal)
        for part in _ending_at_frame(freed, frames)
    ]
    return _with_whole_captions(_with_missed_captions(proposals))


def small_print(proposals: list[Proposal]) -> list[Proposal]:
    """Text in smaller type than most of the page's."""
    texts = [proposal for proposal in proposals if proposal.label == Label.TEXT]
    body = median([line.size for proposal in texts for line in proposal.lines] or [0])
    return [proposal for proposal in texts if max(line.size for line in proposal.lines) < _SMALL * body]


def with_unnumbered_captions(proposals: list[Proposal]) -> list[Proposal]:
    """A few small lines right under a picture that has no numbered caption describe it."""
    pictures = [proposal.box for proposal in proposals if proposal.label == Label.FIGURE]
    below = [Box(box.x0 - 3, box.y1, box.x1 + 3, box.y1 + 2.5 * _NEAR) for box in pictures]
    found = [
        proposal
        for proposal in small_print(proposals)
        if any(proposal.is_inside(box, 0.95) and proposal.box.y0 - box.y0 < _NEAR for box in below)
    ]
    return [replace(proposal, label=Label.CAPTION.value) if proposal in found else proposal for proposal in proposals]


def _freeing_caption(proposal: Proposal) -> list[Proposal]:
    """A float whose first or last row reads "Table 1: ..." has swallowed its caption."""
    if proposal.label in FLOATS and len(proposal.boxes) > 1:
        for line in (
            line
            for line in proposal.lines
            if line.horizontal and min(line.box.y0 - proposal.box.y0, proposal.box.y1 - line.box.y1) < line.size
        ):
            prefix = caption_prefix(line.text)
            if prefix and re.match(r" ?[:.|] \w+ \w", line.text[prefix.end :]):
                rest = replace(proposal, lines=[other for other in proposal.lines if other is not line])
                return [rest, Proposal(Label.CAPTION.value, proposal.score / 2, [line], [])]
    return [proposal]


def _ending_at_frame(proposal: Proposal, frames: list[Box]) -> list[Proposal]:
    """A caption does not run on into a ruled frame: what is in there is its table."""
    if proposal.label not in (Label.CAPTION, Label.TEXT) or not caption_cues(proposal.opening)[2]:
        return [proposal]
    for frame in frames:
        inside = [line for line in proposal.lines if frame.overlap(line.box) > 0.8 * line.box.area]
        if inside and min(line.baseline for line in proposal.lines) < frame.y0 + 1:
            rest = [line for line in proposal.lines if all(line is not other for other in inside)]
            if rest:
                return [
                    replace(proposal, label=Label.CAPTION.value, lines=rest),
                    replace(proposal, label=Label.TABLE.value, lines=inside),
                ]
    return [proposal]


def _with_missed_captions(proposals: list[Proposal]) -> list[Proposal]:
    """Text that starts as a caption does, right at a float, is its caption."""
    bodies = [proposal.box for proposal in proposals if proposal.label in FLOATS]

    def is_caption(proposal: Proposal) -> bool:
        starts_as_one = (
            proposal.label in (Label.TEXT, Label.TITLE, Label.FOOTNOTE) and caption_cues(proposal.opening)[2]
        )
        prefix = caption_prefix(proposal.opening) if starts_as_one and len(proposal.lines) == 1 else None
        if prefix and prefix.end == len(proposal.opening):
            return True  # a bare "Figure 2"; a sentence would have ended with a full stop
        return starts_as_one and any(
            max(proposal.box.gaps(body)) < _NEAR and proposal.box.gaps(body)[0] < 0 for body in bodies
        )

    return [
        replace(proposal, label=Label.CAPTION.value) if is_caption(proposal) else proposal for proposal in proposals
    ]


def _with_whole_captions(proposals: list[Proposal]) -> list[Proposal]:
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda proposal: (not proposal.prefix, proposal.box.y0)):
        place = next(
            (place for place, caption in enumerate(kept) if caption.prefix and _goes_on(caption, proposal)), None
        )
        if place is None:
            kept.append(proposal)
        else:
            kept[place] = kept[place].joined(proposal)
    return kept


def _goes_on(caption: Proposal, proposal: Proposal) -> bool:
    """The rest of a caption lies right under or beside its start. After a bare "Figure 1", any text does."""
    if proposal.prefix or not proposal.lines or not caption.prefix:
        return False
    across, down = caption.box.gaps(proposal.box)
    size, is_bare = proposal.lines[0].size, len(caption.lines) == 1 and len(caption.opening) < caption.prefix.end + 3
    below = across < 0 and proposal.box.y1 > caption.box.y1 and down < (2.2 * size if is_bare else 0.7 * size)
    beside = down < 0 and across < _NEAR and is_bare and proposal.box.x0 > caption.box.x0
    in_its_rows = proposal.is_inside(caption.box.grown(2), 0.9)
    return in_its_rows or (
        (below or beside) and (proposal.label == Label.CAPTION or (is_bare and proposal.label == Label.TEXT))
    )
