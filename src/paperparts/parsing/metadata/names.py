"""The names in a paper's list of authors, each with the marks that tie it to addresses and notes."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from paperparts.core.geometry import Box
from paperparts.core.markers import NOTE_SYMBOLS
from paperparts.core.page import Line, Style
from paperparts.core.writing import HANGUL, UNSPACED
from paperparts.parsing.drafts import DraftBlock, Row

MARK_SYMBOLS = NOTE_SYMBOLS + "⁎♠♣♦♢♡♥✉☯¤#‖"
_MARK = re.compile(rf"\d+|[^\W\d_]|([{MARK_SYMBOLS}])\1*")
_RANGE = re.compile(r"(\d{1,2})[-–−](\d{1,2})")
_SEPARATOR = re.compile(r"[,;·⋅•|&，、；،()\[\]\ufffc\ufffd\n]|\b(?:and|AND|und|et|и)\b| \. | \.$")
_NOT_A_NAME = re.compile(
    r"(?i)[@:/]|\b(universi|institut|department|school|college|laborator|hospital|research|group\b|team\b|consorti|"
    r"collaborat|investigators|member\b|fellow\b|ieee|editor|correspond|e-?mail|authors?\b|behalf)"
)
_TITLES = re.compile(r"^(?:(?:Prof|Dr|Mr|Mrs|Ms|[Bb]y)\b\.? ?)+")
_DEGREES = re.compile(
    r"(?: (?:M\.?D|Ph\.? ?D|PHD|[BM]\.?Sc|MPH|RN|MBBS|MBChB|DDS|DVM|PharmD|FRC[A-Z]{1,3}|OMe?)\b\.?)+$"
)
_DEGREE = re.compile(r"(?:[A-Z][a-z]{0,3}\.?){2,5}")  # MD, PhD, M.Sc.
_SUFFIX = re.compile(r"[JS]r\.?|II|III|IV")
_INITIALS = re.compile(r"(?:[^\W\d]\.[ -]?)+")
_PARTICLES = frozenset("van von der den de del della di da das dos do du la le el al bin ter ten te zu y e".split())
_UNSPACED_NAME = range(2, 7)  # characters
_MOST_WORDS = 7
_WIDE_GAP = 0.75  # ems
_SMALLER_THAN_SMALL_CAPITALS = 0.66


@dataclass
class PrintedName:
    text: str
    draft: DraftBlock
    end: Box  # of its last word
    marks: list[str] = field(default_factory=list)

    @property
    def parts(self) -> tuple[str | None, str]:
        """The given names and the family name. A name without spaces is not taken apart."""
        words = [word for word in self.text.split() if not _SUFFIX.fullmatch(word)] or [self.text]
        initials = [bool(_INITIALS.fullmatch(word)) for word in words]
        if initials[-1] and not initials[0]:  # "Ivanov I. I."
            at = initials.index(True)
            return " ".join(words[at:]), " ".join(words[:at])
        capitals = [
            word.isupper() and len(word) > 1 and not initial for word, initial in zip(words, initials, strict=True)
        ]
        at = len(words) - 1
        has_family_in_capitals = capitals[-1] and not words[0].isupper()
        while at > 1 and (words[at - 1].lower() in _PARTICLES or (has_family_in_capitals and capitals[at - 1])):
            at -= 1
        return " ".join(words[:at]) or None, " ".join(words[at:])


@dataclass
class _Piece:
    """The text between two separators or marks."""

    text: str
    is_mark: bool
    draft: DraftBlock
    end: Box
    ends_row: bool = False


def read_names(drafts: list[DraftBlock]) -> list[PrintedName]:
    """Row by row, also where they stand in a grid."""
    rows = sorted(
        ((row, draft) for draft in drafts for row in draft.rows), key=lambda pair: (pair[0].page, pair[0].box.y1)
    )
    bands: list[list[tuple[Row, DraftBlock]]] = []
    for row, draft in rows:
        if bands and bands[-1][0][0].page == row.page and row.box.y1 - bands[-1][0][0].box.y1 < row.size * 0.7:
            bands[-1].append((row, draft))
        else:
            bands.append([(row, draft)])
    pieces: list[_Piece] = []
    for band in bands:
        own = [piece for row, draft in sorted(band, key=lambda pair: pair[0].box.x0) for piece in _pieces(row, draft)]
        pieces = _with_next_row(pieces, own)

    names: list[PrintedName] = []
    marks_lead = (
        bool(pieces) and pieces[0].is_mark and sum(each.is_mark for each in pieces) > 1 and not pieces[-1].is_mark
    )
    waiting: list[str] = []
    for piece in pieces:
        text = _DEGREES.sub("", _TITLES.sub("", piece.text))
        if piece.is_mark:
            (waiting if marks_lead or not names else names[-1].marks).extend(marks_in(piece.text))
        elif names and _SUFFIX.fullmatch(text):
            names[-1].text += f" {text}"
        elif _is_name(text) and all(name.text != text or name.draft is piece.draft for name in names[-50:]):
            names.append(PrintedName(text, piece.draft, piece.end, waiting))
            waiting = []
    return names


def marks_in(text: str) -> list[str]:
    spelled = _RANGE.sub(lambda ends: ",".join(map(str, range(int(ends[1]), int(ends[2]) + 1))), text)
    return [mark[0] for mark in _MARK.finditer(spelled.replace("∗", "*").replace("⁎", "*"))]


def _with_next_row(pieces: list[_Piece], row: list[_Piece]) -> list[_Piece]:
    """A name is broken over two rows where one of its halves could not stand alone."""
    if (
        pieces
        and row
        and pieces[-1].ends_row
        and pieces[-1].draft is row[0].draft
        and not (pieces[-1].is_mark or row[0].is_mark)
    ):
        start, rest = pieces[-1].text, row[0].text
        is_half = not _is_name(start) or not _is_name(rest) or start.endswith("-") or start.split()[-1] in _PARTICLES
        if (
            (is_half or _INITIALS.fullmatch(start.split()[-1]))
            and not _DEGREE.fullmatch(start)
            and _could_be_word(start + rest)
        ):
            row[0].text = start + " " * (not start.endswith("-")) + rest
            pieces.pop()
    pieces += row
    return pieces


def _could_be_word(text: str) -> bool:
    return not _NOT_A_NAME.search(text) and not UNSPACED.match(text)


def _pieces(row: Row, draft: DraftBlock) -> list[_Piece]:
    text, is_mark, boxes = "", list[bool](), list[Box]()
    previous = None
    for line in row.lines:
        start, flags = 0, _mark_flags(line)
        for word, edges in zip(line.text.split(" "), line.word_boxes.tolist(), strict=True):
            box = Box(*edges)
            space = "\n" if previous and box.x0 - previous.x1 > _WIDE_GAP * row.size else " "
            text += space + word
            is_mark += [False, *flags[start : start + len(word)]]
            boxes += [box] * (len(word) + 1)
            start, previous = start + len(word) + 1, box
    unmarked = "".join("\0" if flag else each for each, flag in zip(text, is_mark, strict=True))
    cuts = {at for match in _SEPARATOR.finditer(unmarked) for at in match.span()}
    cuts |= {at for at, (before, flag) in enumerate(pairwise(is_mark), 1) if before != flag}
    return [
        _Piece(part, is_mark[start], draft, boxes[end - 1 - (text[end - 1] == " ")], end == len(text))
        for start, end in pairwise(sorted({0, *cuts, len(text)}))
        if (part := text[start:end].strip()) and (is_mark[start] or not _SEPARATOR.fullmatch(text[start:end]))
    ]


def _mark_flags(line: Line) -> list[bool]:
    sizes = line.glyphs[:, 5].tolist()
    return [
        bool(style & Style.SUPERSCRIPT)
        or 0 < size < _SMALLER_THAN_SMALL_CAPITALS * line.size
        or each.isdigit()
        or each in MARK_SYMBOLS
        for each, style, size in zip(line.text, line.styles, sizes, strict=True)
    ]


def _is_name(text: str) -> bool:
    words = text.split()
    if UNSPACED.match(text) or HANGUL.match(text):
        return len("".join(words)) in _UNSPACED_NAME and text.replace(" ", "").isalpha()
    if not 2 <= len(words) <= _MOST_WORDS or _NOT_A_NAME.search(text):
        return False
    if all(_DEGREE.fullmatch(word) and len(word) < 6 for word in words) and _DEGREES.search(f" {words[0]}"):
        return False
    return all(
        _is_capitalised(word) or re.split("[-'’]", word)[0] in _PARTICLES or word[:2] in ("d'", "d’") for word in words
    )


def _is_capitalised(word: str) -> bool:
    """As every word is in a script that has no capitals."""
    return word[0].isalpha() and not word[0].islower()
