"""A row of a figure dataset. docs/dataset.md describes it."""

from typing import Literal

from msgspec import Struct

from paperparts.core.document import WordSource
from paperparts.core.geometry import Box
from paperparts.core.splits import Split

FormatName = Literal["paper2fig", "parquet", "webdataset"]


class FigureWord(Struct, frozen=True):
    """A word in a figure; or a phrase, in Paper2Fig100k."""

    text: str
    box: Box  # pixels
    source: WordSource
    confidence: float = 1.0


class FigureRecord(Struct, frozen=True, kw_only=True):
    id: str  # unique, and safe as a file name
    paper: str = ""  # the same for all versions of a paper
    arxiv_id: str | None = None
    url: str | None = None
    title: str | None = None
    authors: list[str] = []
    doi: str | None = None
    venue: str | None = None
    language: str | None = None
    year: int | None = None
    licence: str | None = None
    number: str | None = None
    page: int | None = None
    caption: str = ""
    references: list[str] = []
    keywords: str = ""
    words: list[FigureWord] = []
    aspect: float | None = None  # width over height


class Sample(Struct, frozen=True):
    row: FigureRecord
    image: bytes  # an image file; PNG in the datasets that paperparts builds
    split: Split | None = None


def phrases(words: list[FigureWord]) -> list[FigureWord]:
    """Words that follow each other on a line, joined."""
    joined: list[FigureWord] = []
    for word in words:
        if joined and _continues(last := joined[-1], word):
            box, confidence = Box.around([last.box, word.box]), min(last.confidence, word.confidence)
            joined[-1] = FigureWord(f"{last.text} {word.text}", box, word.source, confidence)
        else:
            joined.append(word)
    return joined


def _continues(phrase: FigureWord, word: FigureWord) -> bool:
    across, down = phrase.box.gaps(word.box)
    is_upright = any(len(each.text) > 2 and each.box.height > 1.5 * each.box.width for each in (phrase, word))
    along, aside, size = (
        (down, across, max(phrase.box.width, word.box.width))
        if is_upright
        else (across, down, max(phrase.box.height, word.box.height))
    )
    return phrase.source == word.source and aside < -0.3 * size and -0.5 * size < along < 0.8 * size
