"""Gather the pieces of each figure and table around its caption."""

import math

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.layout.pieces import LISTING, NO_BOX, Piece
from paperparts.structure.captions import link_cost
from paperparts.structure.numbering import caption_prefix

# Distances are in points.
_NEAR = 25
_ASIDE = (
    1000  # the cost of a part off to one side of a caption, which can only join a float that is already there
)
_CAPTION_LINE_GAP = 5
_SMALLEST_FLOAT = 45  # side of a square; without a caption, a smaller one is a badge or a stray label
_UNCAPTIONED_DOUBT = 0.5
_PROSE_LENGTH = 100  # characters; a shorter piece of text may be a figure's label that the model mistook


def is_numbered_caption(piece: Piece) -> bool:
    return piece.label == Label.CAPTION and caption_prefix(piece.text) is not None


def assemble_floats(pieces: list[Piece]) -> list[Piece]:
    pieces = _with_whole_captions(pieces)
    captions = list(filter(is_numbered_caption, pieces))
    obstacles = captions + [piece for piece in pieces if _is_prose(piece)]
    floats = _anchored([piece for piece in pieces if piece.label in FLOATS], captions, obstacles, {})
    # A caption is evidence too: what lies next to one that is still alone is its figure.
    spare = [piece for piece in pieces if piece.label in (LISTING, Label.FORMULA) or _is_picture(piece)]
    lonely = [caption for caption in captions if caption not in floats]
    floats = _anchored(
        [s for s in spare if any(max(s.box.gaps(c.box)) < _NEAR for c in lonely)], lonely, obstacles, floats
    )

    rest = [piece for piece in pieces if piece.label and piece not in floats.values()]
    for caption, body in floats.items():
        reach = Box.around([body.box, _up_to(body.box, caption.box)])
        for piece in rest:
            if piece.label and piece not in captions and _belongs(piece, body, reach, obstacles):
                _move(piece, body)
        body.box = _cleared_of(body.box, caption.box)
    return [*floats.values(), *_uncaptioned([piece for piece in rest if piece.label], obstacles)]


def _move(piece: Piece, into: Piece) -> None:
    into.absorb(piece)
    piece.label = ""  # used up


def _is_prose(piece: Piece) -> bool:
    is_text = piece.label not in (*FLOATS, NO_BOX, Label.CAPTION, Label.FORMULA, LISTING)
    return is_text and sum(len(line.text) for line in piece.lines) > _PROSE_LENGTH


def _is_picture(piece: Piece) -> bool:
    return (
        piece.label == NO_BOX and not piece.lines and min(piece.box.width, piece.box.height) > _SMALLEST_FLOAT
    )


def _with_whole_captions(pieces: list[Piece]) -> list[Piece]:
    """A caption piece with no number goes on from the numbered one right above or beside it."""
    captions = list(filter(is_numbered_caption, pieces))
    for piece in sorted(pieces, key=lambda piece: piece.box.y0):
        if piece.label == Label.CAPTION and piece not in captions:
            for caption in captions:
                across, down = caption.box.gaps(piece.box)
                below = (
                    across < 0
                    and down < _CAPTION_LINE_GAP + piece.lines[0].size
                    and piece.box.y1 > caption.box.y0
                )
                if below or (down < 0 and across < _NEAR and len(caption.text) < 16):
                    _move(piece, caption)
                    break
    return [piece for piece in pieces if piece.label]


def _anchored(
    parts: list[Piece], captions: list[Piece], obstacles: list[Piece], floats: dict[Piece, Piece]
) -> dict[Piece, Piece]:
    """Each caption's float. The cheapest links go first, and none may reach across prose or another float."""
    floats = dict(floats)
    links = [(_cost(part, caption), part, caption) for part in parts for caption in captions]
    for cost, part, caption in sorted(links, key=lambda link: link[0]):
        body, prefix = floats.get(caption), caption_prefix(caption.text)
        if not part.label or part in floats.values() or (body is None and cost >= _ASIDE):
            continue
        label = prefix.kind.title() if prefix else part.label
        box = Box.around([part.box, body.box]) if body else part.box
        others = [other for other in floats.values() if other is not body]
        if body is None:
            way = _up_to(box, caption.box)
            if any(o is not caption and o.is_crossed_by(way) for o in obstacles) or any(
                o.is_inside(way, 0.3) for o in others
            ):
                continue
            part.label, floats[caption] = label, part
        elif part.is_inside(body.box, 0.8) or (
            (part.label == label or max(part.box.gaps(body.box)) < _NEAR)
            and not any(o.is_crossed_by(box) and not o.is_crossed_by(body.box) for o in obstacles)
            and not any(other.box.overlap(box.grown(-3)) for other in others)
            and not _has_own_caption(part, cost, links, floats)
        ):
            _move(part, body)
    return floats


def _cost(part: Piece, caption: Piece) -> float:
    cost = link_cost(
        part.label if part.label in FLOATS else Label.FIGURE, part.box, caption.box, caption.text
    )
    return cost if cost < math.inf else _ASIDE + sum(max(gap, 0) for gap in part.box.gaps(caption.box))


def _has_own_caption(
    part: Piece, cost: float, links: list[tuple[float, Piece, Piece]], floats: dict[Piece, Piece]
) -> bool:
    """Whether a caption that is still alone is waiting for this part."""
    waiting = {caption for _, _, caption in links if caption not in floats}
    cheapest = (
        min(
            (
                link
                for link in links
                if link[2] is caption and link[1].label and link[1] not in floats.values()
            ),
            key=lambda link: link[0],
        )
        for caption in waiting
    )
    return any(link[1] is part and link[0] < cost + 100 for link in cheapest)


def _up_to(box: Box, caption: Box) -> Box:
    """The space between a float and its caption."""
    across, down = box.gaps(caption)
    if down >= across:
        top = min(box.y1, caption.y1)
        return Box(box.x0, top, box.x1, top + max(down, 0))
    left = min(box.x1, caption.x1)
    return Box(left, box.y0, left + max(across, 0), box.y1)


def _belongs(piece: Piece, body: Piece, reach: Box, obstacles: list[Piece]) -> bool:
    if piece.is_inside(body.box, 0.7):
        return bool(piece.lines) or piece.label != NO_BOX
    is_sub_caption = body.label == Label.FIGURE and piece.lines and piece.label != Label.FOOTNOTE
    return (
        bool(is_sub_caption)
        and piece.is_inside(reach, 0.6)
        and (piece not in obstacles or piece.text.startswith("("))
    )


def _cleared_of(box: Box, caption: Box) -> Box:
    """A frame that touches a figure may hold its caption as well."""
    if box.overlap(caption) < 0.7 * caption.area:
        return box
    rests = (
        box._replace(y1=caption.y0 - 1),
        box._replace(y0=caption.y1 + 1),
        box._replace(x1=caption.x0 - 1),
        box._replace(x0=caption.x1 + 1),
    )
    largest = max(rests, key=lambda rest: rest.area)
    return largest if largest.area > 0.4 * box.area else box


def _uncaptioned(pieces: list[Piece], obstacles: list[Piece]) -> list[Piece]:
    loose: list[Piece] = []
    for piece in sorted(
        (piece for piece in pieces if piece.label in FLOATS), key=lambda piece: -piece.box.area
    ):
        for other in loose:
            joined = Box.around([piece.box, other.box])
            close = max(piece.box.gaps(other.box)) < (2 * _NEAR if piece.label == other.label else 0)
            if close and not any(obstacle.is_crossed_by(joined) for obstacle in obstacles):
                _move(piece, other)
                break
        else:
            loose.append(piece)
    for piece in loose:
        piece.score *= _UNCAPTIONED_DOUBT
        if piece.box.area < _SMALLEST_FLOAT**2 or piece.box.height < _NEAR:
            piece.label = Label.TEXT.value if piece.lines else NO_BOX
    return [piece for piece in pieces if piece.label]
