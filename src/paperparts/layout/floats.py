"""Gather the pieces of each figure and table around its caption."""

from dataclasses import replace
from itertools import permutations

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.layout.captions import small_print, with_mended_captions, with_unnumbered_captions
from paperparts.layout.cutting import cut_between, cut_clear_of
from paperparts.layout.pieces import LISTING, NO_BOX, Piece
from paperparts.structure.captions import cheapest_pairs, link_cost, with_notes

# Distances are in points.
_NEAR = 25
_SMALLEST_FLOAT = 45  # side of a square; without a caption, a smaller one is a badge or a stray label
_FRAGMENT_COST = 40
_STAND_IN_COST = 100
_ASIDE = 1000  # the cost of a piece off to one side of a caption
_UNCAPTIONED_DOUBT = 0.5
_MOST_PROSE = 0.2  # of the area of a float without a caption

_Floats = dict[Piece, Piece]  # each caption's figure or table


def assemble_floats(pieces: list[Piece]) -> list[Piece]:
    pieces = with_mended_captions(pieces)
    captions = [piece for piece in pieces if piece.prefix]
    obstacles = captions + [piece for piece in pieces if piece.is_prose]
    texts = [
        piece for piece in pieces if piece.label in (Label.TEXT, Label.TITLE, Label.LIST) and len(piece.opening) > 10
    ]
    cutters: dict[str, list[Piece]] = {
        **dict.fromkeys(FLOATS, obstacles),
        **dict.fromkeys((Label.FORMULA, LISTING), captions + texts),
    }
    pieces = [part for piece in pieces for part in cut_clear_of(piece, cutters.get(piece.label, []))]
    pieces = _without_inner_floats(pieces)

    floats = _seeds(pieces, captions, obstacles)
    while halved := _halved(floats, captions, pieces, obstacles):
        pieces, floats = halved
    rest = [piece for piece in pieces if piece not in floats.values()]
    floats = {caption: replace(body, label=_kind(caption)) for caption, body in floats.items()}
    rest = _grow(floats, rest, obstacles)
    for caption, body in floats.items():
        inner = [piece for piece in rest if _belongs(piece, body, caption)]
        floats[caption], rest = (
            _without_caption_trim(body.joined(*inner), caption),
            [piece for piece in rest if piece not in inner],
        )
    return [*floats.values(), *with_unnumbered_captions(_uncaptioned(rest, obstacles))]


def _kind(caption: Piece) -> str:
    return caption.prefix.kind.title() if caption.prefix else Label.FIGURE


def _without_inner_floats(pieces: list[Piece]) -> list[Piece]:
    """A fragment within a float must not claim a caption for itself."""
    outer: list[Piece] = []
    for piece in sorted((piece for piece in pieces if piece.label in FLOATS), key=lambda piece: -piece.box.area):
        place = next((place for place, other in enumerate(outer) if piece.is_inside(other.box, 0.95)), None)
        if place is None:
            outer.append(piece)
        else:
            outer[place] = outer[place].joined(piece)
    return [piece for piece in pieces if piece.label not in FLOATS] + outer


def _without_caption_trim(body: Piece, caption: Piece) -> Piece:
    """The rule or the band that a journal sets its captions on is no part of the figure."""

    def is_trim(box: Box) -> bool:
        return (
            box.x0 < caption.box.x0 + 1
            and box.x1 > caption.box.x1 - 1
            and box.height < _NEAR / 2
            and box.gaps(caption.box)[1] < _NEAR / 2
        )

    graphics = [graphic for graphic in body.graphics if not is_trim(graphic.box)]
    return (
        replace(body, graphics=graphics)
        if body.label == Label.FIGURE and any(each.box.height > _NEAR for each in graphics)
        else body
    )


def _seeds(pieces: list[Piece], captions: list[Piece], obstacles: list[Piece]) -> _Floats:
    """One piece for each caption. Where the model saw no float, a listing, a picture or small print may stand in."""
    costs = {}
    small, notes = small_print(pieces), [piece.box for piece in pieces if piece.label == Label.FOOTNOTE]
    for piece in pieces:
        is_picture = (
            piece.label == NO_BOX and not piece.lines and min(piece.box.width, piece.box.height) > _SMALLEST_FLOAT
        )
        for caption in (
            captions if piece.label in (*FLOATS, LISTING, Label.FORMULA) or is_picture or piece in small else ()
        ):
            box = with_notes(piece.label, piece.box, notes)
            way = _between(box, caption.box)
            is_rule = not piece.lines and min(piece.box.width, piece.box.height) < _NEAR / 3
            if is_rule or any(other is not caption and other.is_crossed_by(way) for other in obstacles):
                continue
            if piece.label in FLOATS:
                extra = _FRAGMENT_COST * (piece.box.area < _SMALLEST_FLOAT**2)
                costs[caption, piece] = link_cost(piece.label, box, caption.box, caption.opening) + extra
            elif piece in small and (piece.box.y0 > caption.box.y0 or _kind(caption) != Label.FIGURE):
                continue
            elif max(piece.box.gaps(caption.box)) < _NEAR and caption.box.overlap(piece.box) < 0.5 * caption.box.area:
                costs[caption, piece] = (
                    link_cost(_kind(caption), piece.box, caption.box, caption.opening) + _STAND_IN_COST
                )
    return cheapest_pairs(costs)


def _halved(
    floats: _Floats, captions: list[Piece], pieces: list[Piece], obstacles: list[Piece]
) -> tuple[list[Piece], _Floats] | None:
    """A piece that lies over two captions side by side is two floats."""
    for left, right in permutations(captions, 2):
        for body in (floats.get(left), floats.get(right)) if left.box.x1 <= right.box.x0 else ():
            if body and all(_lies_over(body.box, caption.box) for caption in (left, right)):
                parts = [piece for piece in pieces if piece is not body] + cut_between(body, left.box, right.box)
                again = _seeds(parts, captions, obstacles)
                if len(parts) > len(pieces) and len(again) >= len(floats):
                    return parts, again
    return None


def _lies_over(body: Box, caption: Box) -> bool:
    across, down = body.gaps(caption)
    return across < -0.5 * caption.width and down < 3 * _NEAR


def _grow(floats: _Floats, rest: list[Piece], obstacles: list[Piece]) -> list[Piece]:
    """Add the other float pieces, cheapest first, never reaching across prose or another float. Return what is left."""
    links = [
        (_cost(piece, caption, body), piece, caption)
        for piece in rest
        if piece.label in (*FLOATS, LISTING)
        for caption, body in floats.items()
    ]
    left = dict.fromkeys(rest)
    for last_chance in (False, True):
        for _, piece, caption in sorted(links, key=lambda link: link[0]):
            body = floats[caption]
            box, gap = Box.around([piece.box, body.box]), max(piece.box.gaps(body.box))
            # A caption may sit in a corner of its figure.
            crossed = (other for other in obstacles if not (last_chance and other is caption and gap < _NEAR / 2))
            if piece in left and (
                piece.is_inside(body.box, 0.8)
                or (
                    (piece.label == body.label or gap < (_NEAR if piece.label in FLOATS else _NEAR / 3))
                    and not any(other.is_crossed_by(box) and not other.is_crossed_by(body.box) for other in crossed)
                    and not any(other.box.overlap(box.grown(-3)) for other in floats.values() if other is not body)
                )
            ):
                floats[caption] = body.joined(piece)
                del left[piece]
    return list(left)


def _cost(piece: Piece, caption: Piece, body: Piece) -> float:
    cost = link_cost(piece.label, piece.box, caption.box, caption.opening)
    return min(cost, _ASIDE) + sum(max(gap, 0) for gap in piece.box.gaps(body.box))


def _between(box: Box, caption: Box) -> Box:
    across, down = box.gaps(caption)
    if down >= across:
        top = min(box.y1, caption.y1)
        return Box(box.x0, top, box.x1, top + max(down, 0))
    left = min(box.x1, caption.x1)
    return Box(left, box.y0, left + max(across, 0), box.y1)


def _belongs(piece: Piece, body: Piece, caption: Piece) -> bool:
    """Whatever lies in a float is part of it, and so are sub-captions between a figure and its caption."""
    if not piece.lines:
        is_its_frame = body.is_inside(piece.box, 0.95) and piece.box.area < 3 * body.box.area
        return body.label == Label.TABLE and is_its_frame and piece.box.overlap(caption.box) < 0.5 * caption.box.area
    if piece.prefix:
        return False
    if piece.is_inside(body.box, 0.7):
        return True
    reach = Box.around([body.box, _between(body.box, caption.box)])
    is_sub_caption = (body.label == Label.FIGURE and not piece.is_prose) or piece.opening.startswith("(")
    return is_sub_caption and piece.is_inside(reach, 0.6)


def _uncaptioned(pieces: list[Piece], obstacles: list[Piece]) -> list[Piece]:
    loose: list[Piece] = []
    for piece in sorted((piece for piece in pieces if piece.label in FLOATS), key=lambda piece: -piece.box.area):
        for place, other in enumerate(loose):
            close = max(piece.box.gaps(other.box)) < (2 * _NEAR if piece.label == other.label else 0)
            if close and not any(obstacle.is_crossed_by(Box.around([piece.box, other.box])) for obstacle in obstacles):
                loose[place] = other.joined(piece)
                break
        else:
            loose.append(piece)
    return [piece for piece in pieces if piece.label not in FLOATS] + [_doubted(piece, obstacles) for piece in loose]


def _doubted(piece: Piece, obstacles: list[Piece]) -> Piece:
    label = piece.label
    if sum(piece.box.overlap(other.box) for other in obstacles) > _MOST_PROSE * piece.box.area:
        # Rules and ornaments that touch have a box around the text that they frame.
        return replace(
            piece, label=Label.TEXT.value if piece.lines else NO_BOX, graphics=[] if piece.lines else piece.graphics
        )
    if piece.opening.startswith(("Algorithm", "Listing", "Procedure")):
        label = LISTING
    elif (
        label == Label.TABLE
        and not piece.graphics
        and len({round(line.baseline) for line in piece.lines}) == len(piece.lines)
    ):
        label = Label.TEXT.value  # one column and no rule
    elif piece.box.area < _SMALLEST_FLOAT**2 or piece.box.height < _NEAR:
        label = Label.TEXT.value if piece.lines else NO_BOX
    return replace(piece, label=label, score=piece.score * _UNCAPTIONED_DOUBT)
