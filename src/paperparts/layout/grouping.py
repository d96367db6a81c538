"""From the model's verdicts on tokens and links to the areas of a page."""

import numpy as np

from paperparts.core.arrays import Floats, components, split_by_group
from paperparts.core.geometry import Box, as_boxes, unions
from paperparts.core.labels import FLOATS, Label
from paperparts.core.page import Area, PageContent
from paperparts.layout.features import Tokens
from paperparts.layout.floats import assemble_floats, is_numbered_caption
from paperparts.layout.neighbours import LINKED_SIDES, Side
from paperparts.layout.pieces import LISTING, NO_BOX, Piece

_OPPOSITE = np.array(
    [Side.BELOW, Side.ABOVE, Side.RIGHT, Side.LEFT, Side.GRAPHIC_BELOW, Side.GRAPHIC_ABOVE, Side.AROUND]
)
_MIN_AGREEMENT = 0.08  # the chance that two linked tokens are of one class
# The widest vertical gap, in points, across which pieces with nothing between them are one box.
_STACKING = {Label.CITATION: 60, Label.AUTHOR: 60, Label.FORMULA: 30, Label.LIST: 16, LISTING: 16}
_DRAWN = (*FLOATS, Label.FORMULA, LISTING, NO_BOX)  # graphics count towards these boxes only


def find_areas(
    page: PageContent, tokens: Tokens, names: list[str], classes: Floats, links: Floats
) -> list[Area]:
    """`classes` holds each token's probabilities of the `names`; `links`, those of its sides."""
    pieces = assemble_floats(_linked_pieces(page, tokens, names, classes, links))
    pieces = _stacked(_without_nested([piece for piece in pieces if piece.label != NO_BOX]))
    return [
        Area(
            Label.TEXT.value if piece.label == LISTING else piece.label,
            piece.box,
            piece.score,
            piece.lines,
            piece.label == LISTING,
        )
        for piece in pieces
    ]


def _linked_pieces(
    page: PageContent, tokens: Tokens, names: list[str], classes: Floats, links: Floats
) -> list[Piece]:
    others, own = tokens.neighbours[:, :LINKED_SIDES], np.arange(len(classes))[:, None]
    mutual = others[others, _OPPOSITE] == own
    strength = np.where(mutual, (links + links[others, _OPPOSITE]) / 2, links)
    agreement = np.einsum("tc,tsc->ts", classes, classes[others])
    boxed = classes.argmax(axis=1) != names.index(NO_BOX)
    token, side = np.nonzero((strength > 0.5) & (agreement > _MIN_AGREEMENT) & boxed[:, None] & boxed[others])
    group = components(len(classes), token, others[token, side])

    weights = np.sqrt(tokens.boxes[:, 2:] - tokens.boxes[:, :2] + 1).prod(axis=1)
    votes = np.zeros((group.max() + 1, len(names)))
    np.add.at(votes, group, classes * weights[:, None])
    # A piece of text is as doubtful as the least certain link or cut of any of its lines.
    certainty = np.ones(len(votes))
    np.minimum.at(
        certainty, group, np.where(others == own, 1, np.maximum(strength, 1 - strength))[:, :2].min(axis=1)
    )

    pieces = []
    for members, box, vote, sure in zip(
        split_by_group(group), as_boxes(unions(tokens.boxes, group)), votes, certainty.tolist(), strict=True
    ):
        label, lines = (
            names[vote.argmax()],
            [page.lines[index] for index in members.tolist() if index < len(page.lines)],
        )
        if label not in _DRAWN and lines:
            box = Box.around(line.box for line in lines)
        score = float(vote.max() / vote.sum()) * (1 if label in FLOATS else sure)
        pieces.append(
            Piece(label if lines or label not in set(Label) - set(_DRAWN) else NO_BOX, box, score, lines)
        )
    return pieces


def _without_nested(pieces: list[Piece]) -> list[Piece]:
    """A fragment inside a larger area is part of it, unless it is a float that text wraps around."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: -piece.box.area):
        stands_alone = piece.label in FLOATS or is_numbered_caption(piece)
        host = (
            None
            if stands_alone
            else next((other for other in reversed(kept) if piece.is_inside(other.box, 0.7)), None)
        )
        if host:
            host.absorb(piece)
        else:
            kept.append(piece)
    return kept


def _stacked(pieces: list[Piece]) -> list[Piece]:
    kept = sorted(pieces, key=lambda piece: piece.box.y0)
    for piece in [piece for piece in kept if piece.label in _STACKING]:
        for above in kept[: kept.index(piece)]:
            if above.label == piece.label and _may_stack(above, piece, kept):
                above.absorb(piece)
                kept.remove(piece)
                break
    return kept


def _may_stack(above: Piece, below: Piece, pieces: list[Piece]) -> bool:
    across, down = above.box.gaps(below.box)
    if down > _STACKING[above.label] or (across > 0 and above.label != Label.AUTHOR):
        return False
    joined = Box.around([above.box, below.box]).grown(-2)
    return not any(joined.overlap(other.box) for other in pieces if other.label != above.label)
