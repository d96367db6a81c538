"""Join and part pieces of text where the rules of the labels leave no doubt."""

import re
from dataclasses import replace

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.core.page import Style
from paperparts.layout.cutting import cut_at_words
from paperparts.layout.pieces import LISTING, NO_BOX, Piece

# The widest vertical gap, in points, across which pieces with nothing between them are one box.
_STACKING = {Label.CITATION: 60, Label.AUTHOR: 60, Label.FORMULA: 22, Label.LIST: 16, Label.FOOTNOTE: 12, LISTING: 16}
_EQUATION_NUMBER = re.compile(r"\([A-Z]?\.?\d+(\.\d+)?[a-z]?\)")
_NOTE_MARK = re.compile(r"[*∗†‡§¶⋆✉]|\d{1,2}\.? |[a-z] [A-Z]")
_NUMBER_REACH = 220  # points
_NUMBER_WIDTH = 36  # points; a formula piece this narrow is an equation's number


def tidied(pieces: list[Piece]) -> list[Piece]:
    """The pieces that get a box."""
    pieces = _stacked(_without_nested([piece for piece in _with_equation_numbers(pieces) if piece.label != NO_BOX]))
    texts = [piece.box for piece in pieces if piece.label == Label.TEXT]
    return [
        part for piece in pieces for part in (cut_at_words(piece, texts) if piece.label == Label.FORMULA else [piece])
    ]


def _with_equation_numbers(pieces: list[Piece]) -> list[Piece]:
    """A lone "(8)" to the right of a formula is its number, whatever the model took it for."""
    formulas = [piece.box for piece in pieces if piece.label == Label.FORMULA]

    def is_number(piece: Piece) -> bool:
        beside = any(box.gaps(piece.box)[1] < 0 < piece.box.x0 - box.x1 < _NUMBER_REACH for box in formulas)
        return beside and len(piece.lines) == 1 and _EQUATION_NUMBER.fullmatch(piece.opening) is not None

    return [replace(piece, label=Label.FORMULA.value) if is_number(piece) else piece for piece in pieces]


def _without_nested(pieces: list[Piece]) -> list[Piece]:
    """A fragment inside a larger area is part of it, unless it is a float that text wraps around."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: -piece.box.area):
        stands_alone = piece.label in (*FLOATS, LISTING) or piece.prefix
        hosts = [place for place, other in enumerate(kept) if not stands_alone and piece.is_inside(other.box, 0.7)]
        if hosts:
            kept[hosts[-1]] = kept[hosts[-1]].joined(piece)
        else:
            kept.append(piece)
    return kept


def _stacked(pieces: list[Piece]) -> list[Piece]:
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.y0):
        for above in [other for other in kept if other.label == piece.label and piece.label in _STACKING]:
            if _may_stack(above, piece, pieces):
                kept.remove(above)
                piece = above.joined(piece)
        kept.append(piece)
    return kept


def _may_stack(above: Piece, below: Piece, pieces: list[Piece]) -> bool:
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
    return not any(joined.overlap(other.box) for other in pieces if other.label != above.label)


def _is_one_note(above: Piece, below: Piece) -> bool:
    """A line with no mark stays in the note above it, unless half a blank line parts them."""
    last = max(above.lines, key=lambda line: line.baseline)
    first = min(below.lines, key=lambda line: (line.baseline // 2, line.box.x0))
    is_marked = _NOTE_MARK.match(below.opening) or first.styles[0] & Style.SUPERSCRIPT or len(first.text) < 3
    is_flush = abs(first.box.x0 - above.box.x0) < 1 or abs(first.box.x1 - above.box.x1) < 1
    return not is_marked and is_flush and first.baseline - last.baseline < 1.55 * max(first.size, last.size)
