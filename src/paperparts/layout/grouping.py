"""From the model's verdicts on tokens and links to the areas of a page."""

import re

import numpy as np

from paperparts.core.arrays import Floats, Ints, components, split_by_group
from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, TEXT_ONLY, Label
from paperparts.core.page import Area, Line, PageContent
from paperparts.layout.features import Tokens
from paperparts.layout.floats import assemble_floats
from paperparts.layout.neighbours import LINKED_SIDES, Side
from paperparts.layout.pieces import LISTING, NO_BOX, Piece
from paperparts.layout.tidying import tidied

_OPPOSITE = np.array(
    [Side.BELOW, Side.ABOVE, Side.RIGHT, Side.LEFT, Side.GRAPHIC_BELOW, Side.GRAPHIC_ABOVE, Side.AROUND]
)
_MIN_AGREEMENT = 0.08  # the chance that two linked tokens are of one class
_YEAR = re.compile(r"\((19|20)\d\d\)|, (19|20)\d\d\.")


def find_areas(page: PageContent, tokens: Tokens, names: list[str], classes: Floats, links: Floats) -> list[Area]:
    """`classes` holds each token's probabilities of the `names`; `links`, those of its sides."""
    classes = np.where(tokens.running[:, None], np.array(names) == NO_BOX, classes)
    return list(map(_area, tidied(assemble_floats(_linked_pieces(page, tokens, names, classes, links)))))


def _area(piece: Piece) -> Area:
    label = Label.TEXT.value if piece.label == LISTING else piece.label
    box = Box.around(line.box for line in piece.lines) if piece.label in TEXT_ONLY else piece.box
    return Area(label, box, piece.score, list(piece.lines), list(piece.graphics), piece.label == LISTING)


def _linked_pieces(page: PageContent, tokens: Tokens, names: list[str], classes: Floats, links: Floats) -> list[Piece]:
    others, own = tokens.neighbours[:, :LINKED_SIDES], np.arange(len(classes))[:, None]
    strength = np.where(others[others, _OPPOSITE] == own, (links + links[others, _OPPOSITE]) / 2, links)
    group = _groups(others, strength, names, classes)

    votes = np.zeros((group.max() + 1, len(names)))
    np.add.at(votes, group, classes * np.sqrt(tokens.boxes[:, 2:] - tokens.boxes[:, :2] + 1).prod(axis=1)[:, None])
    # A piece of text is as doubtful as the least certain link or cut above or below any of its lines.
    certainty = np.ones(len(votes))
    np.minimum.at(certainty, group, np.where(others == own, 1, np.maximum(strength, 1 - strength))[:, :2].min(axis=1))

    pieces, count = [], len(page.lines)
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
            pieces += [Piece(NO_BOX, share, [], [graphic]) for graphic in graphics]
            graphics = []
        if lines or graphics:
            pieces.append(Piece(label, share * (1 if label in FLOATS else sure), lines, graphics))
    return pieces


def _are_dated(lines: list[Line]) -> bool:
    """Terse references are mostly names too, but a list of authors has no years."""
    return sum(_YEAR.search(line.text) is not None for line in lines) > 2 + len(lines) / 6


def _groups(others: Ints, strength: Floats, names: list[str], classes: Floats) -> Ints:
    """Linked tokens may outvote one another's class, but not where a float or a caption is at stake."""
    best = classes.argmax(axis=1)
    guarded = np.array([name in (*FLOATS, Label.CAPTION) for name in names])[best]
    agreement = np.einsum("tc,tsc->ts", classes, classes[others])
    agree = (best[:, None] == best[others]) | ((agreement > _MIN_AGREEMENT) & ~(guarded[:, None] & guarded[others]))
    boxed = best != names.index(NO_BOX)
    token, side = np.nonzero((strength > 0.5) & agree & boxed[:, None] & boxed[others])
    return components(len(classes), token, others[token, side])
