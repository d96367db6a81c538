"""The `coco` output: page images and predicted boxes of all papers in a folder, ready to be corrected."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from PIL import Image

from paperparts.core.document import Document
from paperparts.core.files import printable, writing_whole
from paperparts.core.labels import IGNORE
from paperparts.core.location import are_near, location_in, read_location
from paperparts.formats import coco
from paperparts.formats.document_json import load
from paperparts.parsing.outputs.names import COCO_FOLDER
from paperparts.reading.paper import OpenPaper
from paperparts.runs.ledger import Ledger, ledger_by_age, replace_loose_files

_PREDICTED = "predicted.json"
_FILES = [_PREDICTED, coco.PAGES_FILE]
_ABOUT_PAGES = "Which page of which PDF each image shows"


def write_page_images(document: Document, paper: OpenPaper, folder: Path, dpi: int) -> None:
    """`folder` is the paper's own."""
    for page in (page.number for page in document.pages):
        path = _image_path(folder, page)
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing_whole(path) as file:
            paper.render(page, dpi).save(file, "JPEG", quality=85)


def write_annotations(out: Path, staging: Path) -> dict[str, str]:
    """Returns the names of the files that hold the user's corrections, each with the name that ours got."""
    pictured = {path.name.rpartition("-page-")[0] for path in (out / COCO_FOLDER / "images").glob("*.jpg")}
    folders = [path.parent for path in sorted(out.glob("*/document.json")) if path.parent.name in pictured]
    if not folders:
        return {}
    names = [*dict.fromkeys(label for folder in folders for label in load(folder).labels), IGNORE]
    categories = [coco.Category(number, name) for number, name in enumerate(names, 1)]
    description = "Boxes predicted by paperparts"
    coco.write_coco(staging / _PREDICTED, description, categories, _images(folders), _annotations(folders, names))
    coco.write_coco(staging / coco.PAGES_FILE, _ABOUT_PAGES, [], _images(folders), [])
    return replace_loose_files(staging, out / COCO_FOLDER, _FILES, lambda: _ledger_of_version_1(out / COCO_FOLDER))


def _ledger_of_version_1(folder: Path) -> Ledger:
    """It kept none, and wrote the file of pages last."""
    pages = folder / coco.PAGES_FILE
    is_ours = pages.exists() and _ABOUT_PAGES.encode() in pages.read_bytes()
    return ledger_by_age(folder, _FILES, pages) if is_ours else {}


def _image_path(folder: Path, page: int) -> Path:
    return folder.parent / COCO_FOLDER / "images" / f"{folder.name}-page-{page:04}.jpg"


def _pages(folders: list[Path]) -> Iterator[tuple[coco.Image, Document]]:
    ids = count(1)
    for folder in folders:
        document, source = load(folder), read_location(folder) or folder
        # Where the way to the PDF would tell of the machine, its folder stands for it.
        target = source if are_near(folder, source) else folder
        pdf = location_in(folder.parent / COCO_FOLDER, target).decode(errors="backslashreplace")
        for page in document.pages:
            with Image.open(path := _image_path(folder, page.number)) as image:
                dpi = round(72 * image.width / page.width, 2)
                name = printable(path.name)
                yield coco.Image(next(ids), name, *image.size, pdf, page.number, document.page_count, dpi), document


def _images(folders: list[Path]) -> Iterator[coco.Image]:
    return (image for image, _ in _pages(folders))


def _annotations(folders: list[Path], names: list[str]) -> Iterator[coco.Annotation]:
    ids = count(1)
    for image, document in _pages(folders):
        listings = {
            place.box
            for block in document.blocks
            if block.role == "listing"
            for place in block.regions
            if place.page == image.page
        }
        for region in document.page(image.page or 0).regions:
            bbox, is_listing = coco.as_bbox(region.box, image.dpi / 72), region.box in listings
            yield coco.Annotation(
                id=next(ids),
                image_id=image.id,
                category_id=names.index(IGNORE if is_listing else region.label) + 1,
                bbox=bbox,
                area=round(bbox[2] * bbox[3], 2),
                iscrowd=0,
                segmentation=[],  # CVAT imports a box only where this is empty
                listing=is_listing,
            )
