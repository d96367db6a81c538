"""One paper's figures, each as a sample or with the reason why it is dropped. This runs in workers."""

import hashlib
import re
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec.structs import replace
from PIL import Image

from paperparts.core.document import Document, Figure
from paperparts.core.files import cached_json
from paperparts.core.licences import licence_name
from paperparts.figure_datasets.duplicates import Fingerprint
from paperparts.figure_datasets.filters import Drop, Filters
from paperparts.figure_datasets.papers import ParsedPaper
from paperparts.figure_datasets.settings import DatasetSettings
from paperparts.figure_datasets.storage.rows import FigureRecord, FigureWord, Sample, phrases
from paperparts.formats.document_json import load
from paperparts.formats.html import thumbnail
from paperparts.parsing.outputs.crops import figure_picture, picture_parts, word_boxes
from paperparts.parsing.outputs.names import DEFAULT_DPI
from paperparts.parsing.outputs.save import source_paper
from paperparts.reading.images import read_picture, to_png
from paperparts.reading.ocr import read_words
from paperparts.reading.paper import OpenPaper


@dataclass(frozen=True)
class Kept:
    sample: Sample
    fingerprint: Fingerprint


@dataclass(frozen=True)
class Dropped:
    id: str
    caption: str
    drop: Drop


class _FigureImages(ExitStack):
    """Those that `parse` wrote if they will do; else from the PDF, which is opened only then."""

    def __init__(self, folder: Path, document: Document, dpi: int | None) -> None:
        super().__init__()
        self._folder, self._document, self._dpi = folder, document, dpi
        self._source: OpenPaper | None = None

    def of(self, figure: Figure) -> tuple[Image.Image, bytes | None, int]:
        """The picture, its PNG if there is one already, and its dpi."""
        if figure.image and (path := self._folder / "figures" / Path(figure.image).name).is_file():
            picture = read_picture(data := path.read_bytes())
            if (dpi := round(picture.info.get("dpi", [0])[0])) and self._dpi in (None, dpi):
                return picture, data, dpi
        self._source = self._source or self.enter_context(source_paper(self._document))
        dpi = self._dpi or DEFAULT_DPI
        return figure_picture(self._source, self._document, figure, dpi), None, dpi


def harvest(settings: DatasetSettings, filters: Filters, ocr_cache: Path, paper: ParsedPaper) -> list[Kept | Dropped]:
    document, outcomes = load(paper.folder), list[Kept | Dropped]()
    with _FigureImages(paper.folder, document, settings.dpi) as pictures:
        for name, figure in _named_figures(paper, document).items():
            caption = figure.caption.text if figure.caption else None
            if drop := _judge_paper(paper, document, settings) or filters.judge_caption(caption):
                outcomes.append(Dropped(name, caption or "", drop))
                continue
            picture, png, dpi = pictures.of(figure)
            boxes = word_boxes(document, figure, dpi)
            words = [
                FigureWord(word.text, box, word.source, word.confidence)
                for word, box in zip(figure.words, boxes, strict=True)
            ]
            if not (drop := filters.judge_picture(picture)) and settings.ocr and figure.needs_ocr:
                words += _ocr_words(picture, words, ocr_cache)
            if drop := drop or filters.judge_words(words):
                outcomes.append(Dropped(name, caption or "", drop))
                continue
            row = _row(name, paper, document, figure, words, picture.width / picture.height)
            sample = Sample(row, png or to_png(picture, dpi), paper.split(settings.seed, settings.test_share))
            outcomes.append(Kept(sample, Fingerprint.of(picture, words)))
    return outcomes


def thumbnail_of(job: tuple[ParsedPaper, str]) -> str:
    paper, name = job
    document = load(paper.folder)
    with _FigureImages(paper.folder, document, None) as pictures:
        return thumbnail(pictures.of(_named_figures(paper, document)[name])[0])


def _named_figures(paper: ParsedPaper, document: Document) -> dict[str, Figure]:
    """As Paper2Fig100k names them: 1001.1968v1-Figure1-1. One that is too long for one picture has several."""
    named, taken = {}, Counter[str]()
    for figure in document.figures:
        if figure.kind == "figure":
            label = re.sub(r"[^A-Za-z0-9.]", "", figure.number or "")[:40]
            images = [figure.image, *figure.more_images]
            for part, image in zip(picture_parts(document, figure), chain(images, repeat(None)), strict=False):
                taken[label.lower()] += 1
                named[f"{paper.name}-Figure{label}-{taken[label.lower()]}"] = replace(part, image=image)
    return named


def _judge_paper(paper: ParsedPaper, document: Document, settings: DatasetSettings) -> Drop | None:
    if paper.newer:
        return Drop("older_version", paper.newer)
    licence = licence_name(document.source.licence)
    return Drop("licence", licence) if settings.licences and licence not in settings.licences else None


def _ocr_words(picture: Image.Image, known: list[FigureWord], cache: Path) -> list[FigureWord]:
    """OCR is most of a run's time, so its results outlast a stop or a change of settings."""
    key = hashlib.sha256(picture.tobytes() + msgspec.json.encode([picture.size, known])).hexdigest()

    def read() -> list[FigureWord]:
        return [
            FigureWord(text, box, "ocr", score)
            for text, box, score in read_words(picture, [word.box for word in known])
        ]

    return cached_json(cache / key[:2] / f"{key}.json", list[FigureWord], read)


def _row(
    name: str, paper: ParsedPaper, document: Document, figure: Figure, words: list[FigureWord], aspect: float
) -> FigureRecord:
    facts = document.metadata
    return FigureRecord(
        id=name,
        paper=paper.arxiv.paper if paper.arxiv else paper.name,
        arxiv_id=str(paper.arxiv) if paper.arxiv else None,
        url=_url(paper, facts.doi),
        title=document.title,
        authors=document.authors,
        doi=facts.doi,
        venue=facts.venue,
        language=facts.language,
        year=_year(paper, document),
        licence=document.source.licence,
        number=figure.number,
        page=figure.page,
        caption=figure.caption.text if figure.caption else "",
        references=[mention.text for mention in figure.mentions],
        keywords=", ".join(phrase.text for phrase in phrases(words)),
        words=words,
        aspect=round(aspect, 4),
    )


def _url(paper: ParsedPaper, doi: str | None) -> str | None:
    if paper.arxiv:
        return f"https://arxiv.org/abs/{paper.arxiv}"
    return f"https://doi.org/{quote(doi)}" if doi else None


def _year(paper: ParsedPaper, document: Document) -> int | None:
    """For a paper on arXiv, that of its first version."""
    if dated := re.match(r"\d{4}", document.source.date or ""):
        return int(dated[0])
    return paper.arxiv.year if paper.arxiv else document.metadata.year
