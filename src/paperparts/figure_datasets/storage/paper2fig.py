"""The layout of Paper2Fig100k: figures/ID.png, and a JSON array for each split."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import msgspec
from msgspec import Struct

from paperparts.core.arxiv import ArxivId
from paperparts.core.errors import InputError
from paperparts.core.files import read_json
from paperparts.core.geometry import Box
from paperparts.core.splits import SPLITS, Split
from paperparts.figure_datasets.storage.rows import FigureRecord, FigureWord, Sample, phrases

_FIGURE_ID = re.compile(r"(?P<paper>.+?)-Figure(?P<number>.*)-\d+")
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"


class _Phrase(Struct):
    text: str
    bbox: str  # a printed list of four corners
    confidence: float | str


class _Wrapped(Struct):
    """The second published shape of `ocr_result`. Where OCR failed, it holds "error"."""

    ocr_result: list[_Phrase] | str


class _Paper2FigEntry(Struct):
    figure_id: str
    captions: list[str]
    ocr_result: list[_Phrase] | _Wrapped | str = []
    aspect: float | str | None = None
    paperparts: FigureRecord | None = None  # what the layout has no field for


def split_file(folder: Path, split: Split) -> Path:
    return folder / f"paper2fig_{split}.json"


def write(samples: Iterable[Sample], folder: Path) -> None:
    (folder / "figures").mkdir()
    with ExitStack() as stack:
        arrays = {split: stack.enter_context(split_file(folder, split).open("wb")) for split in SPLITS}
        paths = {split: stack.enter_context((folder / f"paper2fig1_img_{split}.txt").open("wb")) for split in SPLITS}
        for sample in samples:
            name, split = f"figures/{sample.row.id}.png", sample.split or "train"
            (folder / name).write_bytes(sample.image)
            paths[split].write(f"{name}\n".encode())
            arrays[split].write((b",\n" if arrays[split].tell() else b"[\n") + msgspec.json.encode(_entry(sample.row)))
        for array in arrays.values():
            array.write(b"\n]\n" if array.tell() else b"[]\n")


def read(folder: Path, split: Split) -> Iterator[Sample]:
    path = split_file(folder, split)
    if not path.exists():
        return
    for entry in read_json(path, list[_Paper2FigEntry]):
        if Path(entry.figure_id).name != entry.figure_id:
            raise InputError(f"{path}: the figure_id {entry.figure_id!r} is not a file name")
        image = folder / "figures" / f"{entry.figure_id}.png"
        try:
            yield Sample(_row(entry), image.read_bytes(), split)
        except ValueError as error:
            raise InputError(f"{path}: {entry.figure_id}: {error}") from error
        except OSError as error:
            raise InputError(f"{image}: {error.strerror}") from error


def _entry(row: FigureRecord) -> dict[str, object]:
    captions = [row.caption, *row.references]
    return {
        "figure_id": row.id,
        "captions": captions,
        "captions_norm": list(map(_normalised, captions)),
        "ocr_result": [_Phrase(each.text, _corners(each.box), each.confidence) for each in phrases(row.words)],
        "aspect": row.aspect,
        "paperparts": msgspec.structs.replace(row, caption="", references=[]),
    }


def _row(entry: _Paper2FigEntry) -> FigureRecord:
    caption, *references = entry.captions or [""]
    if entry.paperparts:
        return msgspec.structs.replace(entry.paperparts, caption=caption, references=references)
    found = entry.ocr_result.ocr_result if isinstance(entry.ocr_result, _Wrapped) else entry.ocr_result
    if isinstance(found, str):  # OCR failed
        found = []
    words = [FigureWord(each.text, _box(each.bbox), "ocr", float(each.confidence)) for each in found]
    named = _FIGURE_ID.fullmatch(entry.figure_id)
    arxiv = ArxivId.parse(named["paper"]) if named else None
    return FigureRecord(
        id=entry.figure_id,
        paper=arxiv.paper if arxiv else entry.figure_id,
        arxiv_id=str(arxiv) if arxiv else None,
        year=arxiv.year if arxiv else None,
        number=named["number"] if named else None,
        caption=caption,
        references=references,
        keywords=", ".join(word.text for word in words),
        words=words,
        aspect=None if entry.aspect is None else float(entry.aspect),
    )


def _corners(box: Box) -> str:
    x0, y0, x1, y1 = map(round, box)
    return str([[x0, y0], [x1, y0], [x1, y1], [x0, y1]])


def _box(corners: str) -> Box:
    numbers = list(map(float, re.findall(rf"(?<![\w.]){_NUMBER}", corners)))
    if len(numbers) != 8:
        raise ValueError(f"the bbox {corners!r} is not four corners")
    return Box(min(numbers[::2]), min(numbers[1::2]), max(numbers[::2]), max(numbers[1::2]))


def _normalised(text: str) -> str:
    text = re.sub(r"\[[^][]*\]", "citation-tk", re.sub("[•@]", "", text.lower()))
    return " ".join(re.sub(r"\b\d+(?:\.\d+)?\b", "number-tk", text).split()).replace(" .", ".")
