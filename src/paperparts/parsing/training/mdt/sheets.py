"""The labelled pages of COCO files, each with its place and its words. Workers import this, but no torch."""

import hashlib
import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

import msgspec
from PIL import Image

from paperparts.core.errors import InputError
from paperparts.core.files import read_json, write_whole
from paperparts.core.geometry import Box, as_boxes
from paperparts.core.labels import IGNORE
from paperparts.formats import coco
from paperparts.reading.images import read_picture
from paperparts.reading.inputs import open_paper, read_pages
from paperparts.reading.pdf import Pdf
from paperparts.runs.jobs import Failure, Progress
from paperparts.runs.pool import run_jobs

Words = list[tuple[str, Box]]

_PUBLAYNET_NAME = re.compile(r"(PMC\d+)_(\d{5})\.\w+")


@dataclass(frozen=True, slots=True)
class Sheet:
    """Its boxes are shares of the page's width and height."""

    source: Path  # an image, or a PDF
    pdf: Path | None  # for its words
    page: int
    page_count: int
    boxes: list[Box]
    labels: list[str]

    def picture(self, short_side: int) -> Image.Image:
        """Of about that size, if it is drawn from a PDF."""
        if self.source != self.pdf:
            return read_picture(self.source)
        with Pdf(self.source) as pdf:
            return pdf.render(self.page, 72 * short_side / min(pdf.size(self.page)))

    def words(self, cache: Path) -> Words:
        return read_json(self.words_path(cache), Words)

    def words_path(self, cache: Path) -> Path:
        key = hashlib.sha256(bytes(self.pdf or self.source) + b" %d" % self.page).hexdigest()
        return cache / key[:2] / f"{key[:24]}.json"


def read_sheets(path: Path, images: Path | None) -> tuple[list[str], list[Sheet]]:
    """With the file's classes."""
    labels, pages = coco.read_labelled_images(path)
    places = [_place_of(image) for image, _ in pages]
    last_pages: dict[str, int] = defaultdict(int)  # where a file does not state a paper's length, the most that is seen
    for paper, page in places:
        last_pages[paper] = max(last_pages[paper], page)
    folders = (
        [images] if images else [path.parent, path.with_suffix(""), path.parent / "images", path.parent.parent / "PNG"]
    )
    sheets = []
    for (image, truths), (paper, page) in zip(pages, places, strict=True):
        pdf = path.parent / image.pdf if image.pdf and image.pdf.lower().endswith(".pdf") else None
        if not (
            source := next(
                (folder / image.file_name for folder in folders if (folder / image.file_name).is_file()), pdf
            )
        ):
            raise InputError(f"{path}: cannot find the image {image.file_name}; give its folder as `images`")
        size = (image.width * 72 / image.dpi, image.height * 72 / image.dpi)
        kept = [truth for truth in truths if truth.box.width > 0 and truth.box.height > 0]
        boxes, names = [_as_shares(truth.box, size) for truth in kept], [truth.label for truth in kept]
        sheets.append(Sheet(source, pdf, page, image.page_count or last_pages[paper] + 1, boxes, names))
    return [label for label in labels if label != IGNORE], sheets


def store_words(sheets: list[Sheet], cache: Path, workers: int | None, progress: Progress) -> None:
    """Once for each page: from its PDF, or else by OCR."""
    missing = (sheet for sheet in sheets if not sheet.words_path(cache).exists())
    files = [list(group) for _, group in groupby(missing, lambda sheet: sheet.pdf or sheet.source)]
    with closing(run_jobs(partial(_store, cache), files, workers)) as outcomes:
        for done, (group, outcome) in enumerate(outcomes, 1):
            if isinstance(outcome, Failure):
                raise InputError(f"{group[0].pdf or group[0].source}: {outcome.reason}")
            progress(done, len(files))


def _store(cache: Path, sheets: list[Sheet]) -> None:
    with open_paper(sheets[0].pdf or sheets[0].source) as paper:
        pages = read_pages(paper, [sheet.page if sheet.pdf else 0 for sheet in sheets])
        for sheet, page in zip(sheets, pages, strict=True):
            texts, boxes = page.words()
            shares = [_as_shares(page.to_displayed(box), page.displayed_size) for box in as_boxes(boxes)]
            sheet.words_path(cache).parent.mkdir(parents=True, exist_ok=True)
            write_whole(sheet.words_path(cache), msgspec.json.encode(list(zip(texts, shares, strict=True))))


def _place_of(image: coco.Image) -> tuple[str, int]:
    """Its paper, and its page from 0."""
    if found := _PUBLAYNET_NAME.fullmatch(Path(image.file_name).name):
        return found[1], int(found[2])
    if image.doc_name and image.page_no is not None:
        return image.doc_name, max(image.page_no - 1, 0)
    return image.pdf or image.file_name, image.page or 0


def _as_shares(box: Box, size: tuple[float, float]) -> Box:
    return Box(*(round(edge / side, 5) for edge, side in zip(box, size * 2, strict=True)))
