"""From the model's verdicts on nodes and links to the detections of a page."""

import re

import numpy as np

from paperparts.core.arrays import Floats, Ints, components, split_by_group
from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, TEXT_ONLY, Label
from paperparts.core.page import Detection, Line, PageContent
from paperparts.parsing.layout.lines.features import Graph
from paperparts.parsing.layout.lines.floats import assemble_floats
from paperparts.parsing.layout.lines.neighbours import LINKED_SIDES, Side
from paperparts.parsing.layout.lines.proposals import LISTING, NO_BOX, Proposal
from paperparts.parsing.layout.lines.tidying import tidied

_OPPOSITE = np.array(
    [Side.BELOW, Side.ABOVE, Side.RIGHT, Side.LEFT, Side.GRAPHIC_BELOW, Side.GRAPHIC_ABOVE, Side.AROUND]
)
_MIN_AGREEMENT = 0.08  # the chance that two linked nodes are of one class
_YEAR = re.compile(r"\((19|20)\d\d\)|, (19|20)\d\d\.")


def find_detections(
    page: PageContent, graph: Graph, names: list[str], classes: Floats, links: Floats
) -> list[Detection]:
    """`classes` holds each node's probabilities of the `names`; `links`, those of its sides."""
    classes = np.where(graph.running[:, None], np.array(names) == NO_BOX, classes)
    return list(map(_detection, tidied(assemble_floats(_linked_proposals(page, graph, names, classes, links)))))


def _detection(proposal: Proposal) -> Detection:
    label = Label.TEXT.value if proposal.label == LISTING else proposal.label
    box = Box.around(line.box for line in proposal.lines) if proposal.label in TEXT_ONLY else proposal.box
    return Detection(
        label,
        box,
        proposal.score,
        list(proposal.lines),
        list(proposal.graphics),
        proposal.label == LISTING,
        proposal.caption_box,
    )


def _linked_proposals(
    page: PageContent, graph: Graph, names: list[str], classes: Floats, links: Floats
) -> list[Proposal]:
    others, own = graph.neighbours[:, :LINKED_SIDES], np.arange(len(classes))[:, None]
    strength = np.where(others[others, _OPPOSITE] == own, (links + links[others, _OPPOSITE]) / 2, links)
    group = _groups(others, strength, names, classes)

    votes = np.zeros((group.max() + 1, len(names)))
    np.add.at(votes, group, classes * np.sqrt(graph.boxes[:, 2:] - graph.boxes[:, :2] + 1).prod(axis=1)[:, None])
    # A proposal of text is as doubtful as the least certain link or cut above or below any of its lines.
    certainty = np.ones(len(votes))
    np.minimum.at(certainty, group, np.where(others == own, 1, np.maximum(strength, 1 - strength))[:, :2].min(axis=1))

    proposals, count = [], len(page.lines)
    shares = (votes.max(axis=1) / votes.sum(axis=1)).tolist()
    for members, vote, share, sure in zip(
        split_by_group(group), votes.argmax(axis=1).tolist(), shares, certainty.tolist(), strict=True
    ):
        label, indices = names[vote], members.tolist()
        lines = [page.lines[index] for index in indices if index < count]
        graphics = [page.graphics[index - count] for index in indices if index >= count]
        if label == Label.AUTHOR and Label.CITATION in names and _are_dated(lines):
            label = Label.CITATION.value
        if label in TEXT_ONLY:
            proposals += [Proposal(NO_BOX, share, [], [graphic]) for graphic in graphics]
            graphics = []
        if lines or graphics:
            proposals.append(Proposal(label, share * (1 if label in FLOATS else sure), lines, graphics))
    return proposals


def _are_dated(lines: list[Line]) -> bool:
    """Terse references are mostly names too, but a list of authors has no years."""
    return sum(_YEAR.search(line.text) is not None for line in lines) > 2 + len(lines) / 6


def _groups(others: Ints, strength: Floats, names: list[str], classes: Floats) -> Ints:
    """Linked nodes may outvote one another's class, but not where a float or a caption is at stake."""
    best = classes.argmax(axis=1)
    guarded = np.array([name in (*FLOATS, Label.CAPTION) for name in names])[best]
    agreement = np.einsum("tc,tsc->ts", classes, classes[others])
    agree = (best[:, None] == best[others]) | ((agreement > _MIN_AGREEMENT) & ~(guarded[:, None] & guarded[others]))
    boxed = best != names.index(NO_BOX)
    node, side = np.nonzero((strength > 0.5) & agree & boxed[:, None] & boxed[others])
    return components(len(classes), node, others[node, side])
