"""COCO files of labelled pages, with the fields that tie an image to a page of a PDF."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Annotated

import msgspec
from msgspec import Struct

from paperparts.core.errors import InputError
from paperparts.core.files import on_disk, read_json, writing_whole
from paperparts.core.geometry import Box
from paperparts.core.labels import IGNORE, Label
from paperparts.core.location import read_location

PAGES_FILE = "pages.json"


class Category(Struct, frozen=True):
    id: int
    name: str


class Image(Struct, frozen=True, omit_defaults=True):
    id: int
    file_name: str
    width: float
    height: float
    pdf: str | None = None  # relative to the COCO file
    page: int | None = None
    page_count: int | None = None
    dpi: Annotated[float, msgspec.Meta(gt=0)] = 72  # of the coordinates; 72 means points
    mask: str | None = None
    template: str | None = None
    content: int | None = None  # papers with the same number have the same text and figures
    doc_name: str | None = None  # these two are DocLayNet's; its pages count from 1
    page_no: int | None = None


class Annotation(Struct, frozen=True, omit_defaults=True, kw_only=True):
    id: int
    image_id: int
    category_id: int
    bbox: tuple[float, float, float, float]  # x, y, width, height
    area: float
    iscrowd: int
    segmentation: object = None
    text: str | None = None
    caption_of: int | None = None  # an annotation's id
    listing: bool = False


class _File(Struct):
    images: list[Image]
    annotations: list[Annotation]
    categories: list[Category]


class Truth(Struct, frozen=True):
    """A labelled box, in points."""

    id: int
    label: str
    box: Box
    caption_of: int | None
    is_listing: bool


@dataclass(frozen=True)
class LabelledPapers:
    labels: list[str]
    papers: dict[Path, dict[int, list[Truth]]]  # by PDF and page


def read_labelled_images(path: Path) -> tuple[list[str], list[tuple[Image, list[Truth]]]]:
    """The classes, and each image with its boxes. A class that is one of ours but for its case gets our spelling."""
    file, spellings = read_json(path, _File), {name.casefold(): str(name) for name in (*Label, IGNORE)}
    names = {category.id: spellings.get(category.name.casefold(), category.name) for category in file.categories}
    by_image: dict[int, list[Annotation]] = defaultdict(list)
    for annotation in file.annotations:
        if annotation.category_id not in names:
            raise InputError(f"{path}: annotation {annotation.id} has a category that the file does not list")
        by_image[annotation.image_id].append(annotation)
    images = []
    # An annotation tool drops our fields, but keeps the names of the images.
    known = read_json(path.with_name(PAGES_FILE), _File).images if path.with_name(PAGES_FILE).exists() else []
    by_name = {image.file_name: image for image in known}
    for image in file.images:
        if image.pdf is None and (original := by_name.get(PureWindowsPath(image.file_name).name)):
            image = msgspec.structs.replace(original, id=image.id, dpi=original.dpi * image.width / original.width)
        if image.pdf:  # it may name a parsed paper's folder, which knows its PDF
            pdf = path.parent / on_disk(image.pdf)
            image = msgspec.structs.replace(image, pdf=os.path.normpath((read_location(pdf) or pdf).absolute()))
        truths = [
            Truth(each.id, names[each.category_id], _box(each.bbox, 72 / image.dpi), each.caption_of, each.listing)
            for each in by_image[image.id]
        ]
        images.append((image, truths))
    return list(names.values()), images


def read_labelled_papers(path: Path) -> LabelledPapers:
    labels, images = read_labelled_images(path)
    papers: dict[Path, dict[int, list[Truth]]] = defaultdict(dict)
    for image, truths in images:
        if image.pdf is None and (picture := path.parent / image.file_name).is_file():
            papers[picture][0] = truths
            continue
        if image.pdf is None or image.page is None:
            raise InputError(
                f"{path}: the image {image.file_name} is not beside it, and has no `pdf` and `page`. "
                f"If it came from `parse --to coco`, keep this file beside the {PAGES_FILE} of that run"
            )
        papers[Path(image.pdf)][image.page] = truths
    return LabelledPapers(labels, dict(papers))


def write_coco(
    path: Path,
    description: str,
    categories: Sequence[Category],
    images: Iterable[Image],
    annotations: Iterable[Annotation],
) -> None:
    """Streams, so memory does not grow with the number of pages."""
    with writing_whole(path) as file:
        file.write(b'{"info":' + msgspec.json.encode({"description": description}))
        for name, entries in (("categories", categories), ("images", images), ("annotations", annotations)):
            file.write(f',\n"{name}":['.encode())
            for place, entry in enumerate(entries):
                file.write((b",\n" if place else b"\n") + msgspec.json.encode(entry))
            file.write(b"]")
        file.write(b"}\n")


def as_bbox(box: Box, scale: float = 1) -> tuple[float, float, float, float]:
    x, y, width, height = (round(length * scale, 2) for length in (box.x0, box.y0, box.width, box.height))
    return x, y, width, height


def _box(bbox: tuple[float, float, float, float], scale: float) -> Box:
    x, y, width, height = (length * scale for length in bbox)
    return Box(x, y, x + width, y + height)
