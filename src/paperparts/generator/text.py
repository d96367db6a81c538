"""Running text before a template gives it a look. Its strings are plain text, never LaTeX."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

_SMALL_WORDS = frozenset("a an and as at by for from in of on or the to via with".split())


@dataclass(frozen=True)
class Math:
    latex: str


@dataclass(frozen=True)
class Cite:
    references: tuple[int, ...]  # indices into the paper's references
    names_author: bool


@dataclass(frozen=True)
class Mention:
    kind: Literal["figure", "table"]
    number: int


@dataclass(frozen=True)
class Styled:
    text: str
    style: Literal["bold", "italic", "code", "superscript"]


@dataclass(frozen=True)
class Note:
    text: "Text"


Piece = str | Math | Cite | Mention | Styled | Note


@dataclass(frozen=True)
class Text:
    pieces: tuple[Piece, ...] = ()

    @classmethod
    def of(cls, *parts: "Piece | Text") -> "Text":
        pieces: list[Piece] = []
        for piece in (inner for part in parts for inner in (part.pieces if isinstance(part, Text) else (part,))):
            if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
                pieces[-1] += piece
            elif piece:
                pieces.append(piece)
        return cls(tuple(pieces))

    @classmethod
    def join(cls, separator: str, texts: Iterable["Text | str"]) -> "Text":
        return cls.of(*[part for text in texts for part in (separator, text)][1:])

    def __bool__(self) -> bool:
        return bool(self.pieces)

    def plain(self) -> str:
        return "".join(p.text if isinstance(p, Styled) else p for p in self.pieces if isinstance(p, str | Styled))

    def capitalised(self) -> "Text":
        first = self.pieces[0] if self.pieces else None
        if not isinstance(first, str) or first.startswith("http"):
            return self
        return Text.of(_upper(first[0]), first[1:], *self.pieces[1:])

    def cased(self, case: Literal["sentence", "title", "upper"]) -> "Text":
        def word(match: re.Match[str]) -> str:
            if case == "upper":
                return _upper(match[0])
            return match[0] if case == "sentence" or match[0] in _SMALL_WORDS else _upper(match[0][0]) + match[0][1:]

        pieces = (re.sub(r"[\w’]+", word, piece) if isinstance(piece, str) else piece for piece in self.pieces)
        return replace(self, pieces=tuple(pieces)).capitalised()

    def with_lead(self, style: Literal["bold", "italic"]) -> "Text":
        """Style the words up to the first colon, as in "Received: 3 May"."""
        lead, colon, rest = str(self.pieces[0]).partition(": ")
        return Text.of(Styled(f"{lead}:", style), " ", rest, *self.pieces[1:]) if colon else self


def letters(text: str) -> str:
    """What survives typesetting unchanged: Latin letters, without case or accents."""
    return re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", text).lower().replace("ı", "i"))


def _upper(text: str) -> str:
    """Leaves Greek letters and units alone."""
    return "".join(c.upper() if "LATIN" in unicodedata.name(c, "") else c for c in text)
