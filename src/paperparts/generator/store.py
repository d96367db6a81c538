"""The files of a generated dataset."""

import zlib
from collections.abc import Iterator
from dataclasses import asdict
from itertools import count
from pathlib import Path

import msgspec
from PIL import Image, ImageDraw

from paperparts.core.files import read_json, write_whole
from paperparts.core.labels import IGNORE, Label
from paperparts.core.splits import SPLITS, Split
from paperparts.formats import coco
from paperparts.formats.document_json import to_json
from paperparts.formats.markdown import to_markdown
from paperparts.formats.overlay import colour_of
from paperparts.formats.yolo import write_yolo_index, yolo_labels
from paperparts.generator.content import Credit
from paperparts.generator.generate import Generated
from paperparts.generator.labels import Labelled
from paperparts.generator.material import split_of
from paperparts.generator.parts import LISTING
from paperparts.generator.settings import SynthSettings
from paperparts.reading.pdf import Pdf

_IGNORED_PIXEL = 255
_JPEG_QUALITY = 85


class StoredPaper(msgspec.Struct, frozen=True):
    """All that is known of one paper. It is written last, so it also says that the paper is done."""

    number: int
    template: str
    flaws: list[str]
    sizes: list[tuple[float, float]]  # of each page: pixels, or points if there are no images
    labels: list[Labelled]  # in points
    credit: Credit | None = None


class Store:
    def __init__(self, folder: Path, settings: SynthSettings) -> None:
        self.folder, self._settings = folder, settings
        self._names, self._ids = settings.class_names(), settings.class_ids()
        self._dpi = settings.dpi if settings.images else 72
        self._ignore_id = len(self._ids) + 1

    def create(self) -> None:
        names = ["pdfs", "records", "truth"]
        if self._settings.images:
            names += ["images", "labels", "masks"]
        for name in names:
            (self.folder / name).mkdir(parents=True, exist_ok=True)

    def has(self, number: int) -> bool:
        return self._record_path(number).exists()

    def record(self, number: int) -> StoredPaper:
        return read_json(self._record_path(number), StoredPaper)

    def pdf_name(self, number: int) -> str:
        return f"pdfs/{number:06}.pdf"

    def add(self, number: int, paper: Generated) -> None:
        (self.folder / self.pdf_name(number)).write_bytes(paper.pdf)
        with Pdf(paper.pdf) as pdf:
            pages = range(pdf.page_count)
            sizes = [
                self._add_page(pdf, number, page, paper) if self._settings.images else pdf.size(page) for page in pages
            ]
        record = StoredPaper(number, paper.template, paper.flaws, sizes, paper.labels, paper.credit)
        (self.folder / f"truth/{number:06}.json").write_bytes(to_json(paper.truth))
        (self.folder / f"truth/{number:06}.md").write_bytes(to_markdown(paper.truth).encode())
        write_whole(self._record_path(number), msgspec.json.encode(record))

    def write_indexes(self, papers: int) -> None:
        """The files that list all the papers."""
        train, test = (self._numbers(split, papers) for split in SPLITS)
        self._write_coco("train", train)
        self._write_coco("test", test)
        if self._settings.images:
            splits = {"train": self._images(train), "val": self._images(test)}
            names = {split: (image.file_name for image in images) for split, images in splits.items()}
            write_yolo_index(self.folder, list(self._ids), names)
        if self._settings.articles:
            self._write_credits(papers)

    def _numbers(self, split: Split, papers: int) -> list[int]:
        return [number for number in range(papers) if split_of(number // self._settings.variants) == split]

    def _write_coco(self, split: Split, numbers: list[int]) -> None:
        categories = [coco.Category(number, name) for name, number in (self._ids | {IGNORE: self._ignore_id}).items()]
        description = "Synthetic papers from paperparts synth; labels come from their LaTeX source"
        coco.write_coco(
            self.folder / f"{split}.json", description, categories, self._images(numbers), self._annotations(numbers)
        )

    def _write_credits(self, papers: int) -> None:
        credits = ((self.pdf_name(number), self.record(number).credit) for number in range(papers))
        rows = [{"pdf": pdf, **asdict(credit)} for pdf, credit in credits if credit]
        write_whole(self.folder / "credits.jsonl", msgspec.json.Encoder().encode_lines(rows))

    def _record_path(self, number: int) -> Path:
        return self.folder / "records" / f"{number:06}.json"

    def _category(self, label: str) -> int | None:
        if label == LISTING:
            return self._ignore_id if Label.TEXT in self._names else None
        return self._ids.get(self._names.get(label, ""))

    def _add_page(self, pdf: Pdf, number: int, page: int, paper: Generated) -> tuple[float, float]:
        image_name, mask_name = _picture_names(number, page)
        image = pdf.render(page, self._dpi)
        image.save(self.folder / image_name, quality=_JPEG_QUALITY, dpi=(self._dpi, self._dpi))
        mask = Image.new("P", image.size)
        colours = [(0, 0, 0), *map(colour_of, self._ids)]
        mask.putpalette([channel for colour in colours for channel in colour] + [255] * 3 * (256 - len(colours)))
        draw = ImageDraw.Draw(mask)
        on_page = [labelled for labelled in paper.labels if labelled.page == page]
        boxes = [(category, each.box) for each in on_page if (category := self._category(each.label))]
        # Text that runs round a float has a box round the float too, so it is painted first.
        for category, box in sorted(boxes, key=lambda each: -each[1].area):
            value = _IGNORED_PIXEL if category == self._ignore_id else category
            draw.rectangle([edge * self._dpi / 72 for edge in box], fill=value)
        mask.save(self.folder / mask_name, compress_level=1, compress_type=zlib.Z_RLE)
        known = [(category - 1, box) for category, box in boxes if category != self._ignore_id]
        (self.folder / "labels" / f"{Path(image_name).stem}.txt").write_text(yolo_labels(known, *pdf.size(page)))
        return image.size

    def _images(self, numbers: list[int]) -> Iterator[coco.Image]:
        ids = count(1)
        for record in map(self.record, numbers):
            pdf, content = self.pdf_name(record.number), record.number // self._settings.variants
            for page, size in enumerate(record.sizes):
                name, mask = (
                    _picture_names(record.number, page) if self._settings.images else (f"{pdf}#page={page}", None)
                )
                yield coco.Image(
                    next(ids), name, *size, pdf, page, len(record.sizes), self._dpi, mask, record.template, content
                )

    def _annotations(self, numbers: list[int]) -> Iterator[coco.Annotation]:
        first_image, next_id = 1, 1
        for record in map(self.record, numbers):
            kept = [(labelled, category) for labelled in record.labels if (category := self._category(labelled.label))]
            ids = {labelled.part: next_id + place for place, (labelled, _) in enumerate(kept)}
            for place, (labelled, category) in enumerate(kept):
                bbox = coco.as_bbox(labelled.box, self._dpi / 72)
                yield coco.Annotation(
                    id=next_id + place,
                    image_id=first_image + labelled.page,
                    category_id=category,
                    bbox=bbox,
                    area=round(bbox[2] * bbox[3], 2),
                    iscrowd=int(category == self._ignore_id),
                    text=labelled.text,
                    caption_of=ids.get(labelled.caption_of or 0),
                    listing=labelled.label == LISTING,
                )
            first_image, next_id = first_image + len(record.sizes), next_id + len(kept)


def _picture_names(number: int, page: int) -> tuple[str, str]:
    return f"images/{number:06}-{page:02}.jpg", f"masks/{number:06}-{page:02}.png"
