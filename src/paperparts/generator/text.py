"""Running text before a template gives it a look. Its strings are plain text, never LaTeX."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

from paperparts.generator.escape import is_printable

TypeStyle = Literal["bold", "italic", "code", "superscript", "subscript"]

_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!]) (?=[A-Z])|(?<=^\.) (?=[A-Z])")
_SMALL_WORDS = frozenset("a an and as at by for from in of on or the to via with".split())


@dataclass(frozen=True)
class Math:
    latex: str


@dataclass(frozen=True)
class Cite:
    references: tuple[int, ...]  # indices into the paper's references
    names_author: bool = False
    wording: str | None = None  # an article's own; without it, the template's style gives one


@dataclass(frozen=True)
class CrossReference:
    kind: Literal["figure", "table", "formula"]
    number: int
    wording: str | None = None  # as that of Cite


@dataclass(frozen=True)
class Hyperlink:
    text: str
    url: str


@dataclass(frozen=True)
class Styled:
    text: str
    style: TypeStyle


@dataclass(frozen=True)
class Note:
    text: "Text"


Inline = str | Math | Cite | CrossReference | Hyperlink | Styled | Note


@dataclass(frozen=True)
class Text:
    pieces: tuple[Inline, ...] = ()

    @classmethod
    def of(cls, *parts: "Inline | Text") -> "Text":
        pieces: list[Inline] = []
        for piece in chain.from_iterable(part.pieces if isinstance(part, Text) else [part] for part in parts):
            if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
                pieces[-1] += piece
            elif piece and not (isinstance(piece, Styled) and not piece.text):
                pieces.append(piece)
        return cls(tuple(pieces))

    @classmethod
    def join(cls, separator: str, texts: Iterable["Text | str"]) -> "Text":
        return cls.of(*[part for text in texts for part in (separator, text)][1:])

    def __bool__(self) -> bool:
        return bool(self.pieces)

    def plain(self) -> str:
        """Without mathematics, citations and notes."""
        worded = (piece for piece in self.pieces if isinstance(piece, str | Styled | Hyperlink))
        return "".join(piece if isinstance(piece, str) else piece.text for piece in worded)

    def sentences(self) -> list["Text"]:
        """It is cut only where a sentence surely ends."""
        sentences: list[list[Inline]] = [[]]
        for piece in self.pieces:
            first, *others = _SENTENCE_END.split(piece) if isinstance(piece, str) else [piece]
            sentences[-1].append(first)
            sentences += [[other] for other in others]
        return [Text.of(*pieces) for pieces in sentences]

    def in_rows(self, words: int) -> "Text":
        """With a new line after every so many words."""
        row = re.compile(rf"(\S+(?: \S+){{{words - 1}}}) (?=\S)")
        return Text.of(*(row.sub("\\1\n", piece) if isinstance(piece, str) else piece for piece in self.pieces))

    def capitalised(self) -> "Text":
        first = self.pieces[0] if self.pieces else None
        if not isinstance(first, str) or first.startswith("http"):
            return self
        return Text.of(in_capitals(first[0]), first[1:], *self.pieces[1:])

    def cased(self, case: Literal["sentence", "title", "upper"]) -> "Text":
        def word(match: re.Match[str]) -> str:
            if case == "upper":
                return in_capitals(match[0])
            keeps_case = case == "sentence" or match[0] in _SMALL_WORDS or not match[0].islower()
            return match[0] if keeps_case else in_capitals(match[0][0]) + match[0][1:]

        pieces = (re.sub(r"[\w’']+", word, piece) if isinstance(piece, str) else piece for piece in self.pieces)
        return replace(self, pieces=tuple(pieces)).capitalised()

    def with_lead(self, style: Literal["bold", "italic"], gap: str = " ") -> "Text":
        """Style the words up to the first colon, as in "Received: 3 May"."""
        first = self.pieces[0] if self.pieces else None
        if not isinstance(first, str) or not (lead := re.match(r"[^:]{1,40}:(?= )", first)):
            return self
        return Text.of(Styled(lead[0], style), gap, first[lead.end() + 1 :], *self.pieces[1:])


def letters(text: str) -> str:
    """What survives typesetting unchanged: Latin letters, without case or accents."""
    return re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", text).lower().replace("ı", "i"))


def in_capitals(text: str) -> str:
    """Leaves Greek letters and units alone."""
    return "".join(c.upper() if "LATIN" in unicodedata.name(c, "") and is_printable(c.upper()[0]) else c for c in text)
