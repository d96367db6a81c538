"""Mend captions before floats are gathered around them: a caption's first words are strong evidence."""

import re
from dataclasses import replace
from statistics import median

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.core.numbering import caption_prefix
from paperparts.layout.cues import caption_cues
from paperparts.layout.pieces import Piece

_SMALL = 0.93
_NEAR = 25  # points


def with_mended_captions(pieces: list[Piece]) -> list[Piece]:
    frames = [each.box for piece in pieces for each in piece.graphics if each.vertical_rules and each.horizontal_rules]
    pieces = [part for piece in pieces for freed in _freeing_caption(piece) for part in _ending_at_frame(freed, frames)]
    return _with_whole_captions(_with_missed_captions(pieces))


def small_print(pieces: list[Piece]) -> list[Piece]:
    """Text in smaller type than most of the page's."""
    texts = [piece for piece in pieces if piece.label == Label.TEXT]
    body = median([line.size for piece in texts for line in piece.lines] or [0])
    return [piece for piece in texts if max(line.size for line in piece.lines) < _SMALL * body]


def with_unnumbered_captions(pieces: list[Piece]) -> list[Piece]:
    """A few small lines right under a picture that has no numbered caption describe it."""
    pictures = [piece.box for piece in pieces if piece.label == Label.FIGURE]
    below = [Box(box.x0 - 3, box.y1, box.x1 + 3, box.y1 + 2.5 * _NEAR) for box in pictures]
    found = [
        piece
        for piece in small_print(pieces)
        if any(piece.is_inside(box, 0.95) and piece.box.y0 - box.y0 < _NEAR for box in below)
    ]
    return [replace(piece, label=Label.CAPTION.value) if piece in found else piece for piece in pieces]


def _freeing_caption(piece: Piece) -> list[Piece]:
    """A float whose first or last row reads "Table 1: ..." has swallowed its caption."""
    if piece.label in FLOATS and len(piece.boxes) > 1:
        for line in (
            line
            for line in piece.lines
            if line.horizontal and min(line.box.y0 - piece.box.y0, piece.box.y1 - line.box.y1) < line.size
        ):
            prefix = caption_prefix(line.text)
            if prefix and re.match(r" ?[:.|] \w+ \w", line.text[prefix.end :]):
                rest = replace(piece, lines=[other for other in piece.lines if other is not line])
                return [rest, Piece(Label.CAPTION.value, piece.score / 2, [line], [])]
    return [piece]


def _ending_at_frame(piece: Piece, frames: list[Box]) -> list[Piece]:
    """A caption does not run on into a ruled frame: what is in there is its table."""
    for frame in frames if piece.label in (Label.CAPTION, Label.TEXT) and caption_cues(piece.opening)[2] else ():
        inside = [line for line in piece.lines if frame.overlap(line.box) > 0.8 * line.box.area]
        if inside and min(line.baseline for line in piece.lines) < frame.y0 + 1:
            rest = [line for line in piece.lines if all(line is not other for other in inside)]
            if rest:
                return [
                    replace(piece, label=Label.CAPTION.value, lines=rest),
                    replace(piece, label=Label.TABLE.value, lines=inside),
                ]
    return [piece]


def _with_missed_captions(pieces: list[Piece]) -> list[Piece]:
    """Text that starts as a caption does, right at a float, is its caption."""
    bodies = [piece.box for piece in pieces if piece.label in FLOATS]

    def is_caption(piece: Piece) -> bool:
        starts_as_one = piece.label in (Label.TEXT, Label.TITLE, Label.FOOTNOTE) and caption_cues(piece.opening)[2]
        prefix = caption_prefix(piece.opening) if starts_as_one and len(piece.lines) == 1 else None
        if prefix and prefix.end == len(piece.opening):
            return True  # a bare "Figure 2"; a sentence would have ended with a full stop
        return starts_as_one and any(
            max(piece.box.gaps(body)) < _NEAR and piece.box.gaps(body)[0] < 0 for body in bodies
        )

    return [replace(piece, label=Label.CAPTION.value) if is_caption(piece) else piece for piece in pieces]


def _with_whole_captions(pieces: list[Piece]) -> list[Piece]:
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: (not piece.prefix, piece.box.y0)):
        place = next((place for place, caption in enumerate(kept) if caption.prefix and _goes_on(caption, piece)), None)
        if place is None:
            kept.append(piece)
        else:
            kept[place] = kept[place].joined(piece)
    return kept


def _goes_on(caption: Piece, piece: Piece) -> bool:
    """The rest of a caption lies right under or beside its start. After a bare "Figure 1", any text does."""
    if piece.prefix or not piece.lines or not caption.prefix:
        return False
    across, down = caption.box.gaps(piece.box)
    size, is_bare = piece.lines[0].size, len(caption.lines) == 1 and len(caption.opening) < caption.prefix.end + 3
    below = across < 0 and piece.box.y1 > caption.box.y1 and down < (2.2 * size if is_bare else 0.7 * size)
    beside = down < 0 and across < _NEAR and is_bare and piece.box.x0 > caption.box.x0
    in_its_rows = piece.is_inside(caption.box.grown(2), 0.9)
    return in_its_rows or (
        (below or beside) and (piece.label == Label.CAPTION or (is_bare and piece.label == Label.TEXT))
    )
