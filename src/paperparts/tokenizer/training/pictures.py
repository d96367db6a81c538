"""The training pictures, checked and shrunk once, in a file from which any one can be read quickly."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from PIL import Image

from paperparts.core.errors import InputError
from paperparts.core.files import read_json, write_whole, writing_whole
from paperparts.core.geometry import as_array
from paperparts.figure_datasets.storage.any_format import read_dataset
from paperparts.figure_datasets.storage.rows import Sample
from paperparts.reading.images import read_picture, to_png, with_short_side
from paperparts.runs.jobs import Failure, Progress
from paperparts.runs.pool import run_jobs

_CACHE_BYTES = 4e9


class _StoredImage(Struct, array_like=True):
    source: int  # the folder that it came from
    offset: int
    length: int
    pixels: int
    words: int


class _Index(Struct):
    data: tuple[str, ...]
    short_side: int
    entries: list[_StoredImage]


class TrainingImage(Struct, frozen=True):
    image: Image.Image
    boxes: np.ndarray  # of its words, (words, 4), in pixels


class TrainingImages:
    def __init__(
        self, out: Path, data: tuple[str, ...], short_side: int, workers: int | None, progress: Progress
    ) -> None:
        self._path, index = out / "pictures.bin", out / "pictures.json"
        known = read_json(index, _Index) if index.exists() and self._path.exists() else None
        if known is None or (known.data, known.short_side) != (data, short_side):
            index.unlink(missing_ok=True)
            known = _Index(data, short_side, _store(self._path, data, short_side, workers, progress))
            write_whole(index, msgspec.json.encode(known))
        self._entries = known.entries
        self.sources = np.array([entry.source for entry in self._entries])
        self.word_counts = np.array([entry.words for entry in self._entries])
        self.__setstate__({})

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"load": None}  # each loading process has a cache of its own

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        mean_bytes = 4 * np.mean([entry.pixels for entry in self._entries])
        # A method would make a cycle, which keeps gigabytes alive from one run of a grid into the next.
        self.load = lru_cache(int(_CACHE_BYTES / mean_bytes))(partial(_load, self._path, self._entries))


def _load(path: Path, entries: list[_StoredImage], index: int) -> TrainingImage:
    with path.open("rb") as file:
        file.seek(entries[index].offset)
        image, boxes = msgspec.msgpack.decode(file.read(entries[index].length))
    return TrainingImage(read_picture(image), np.array(boxes).reshape(-1, 4))


def _store(
    path: Path, data: tuple[str, ...], short_side: int, workers: int | None, progress: Progress
) -> list[_StoredImage]:
    entries: list[_StoredImage] = []
    with writing_whole(path) as file:
        for source, folder in enumerate(data):
            samples = read_dataset(folder, "train")
            for sample, outcome in run_jobs(partial(_shrunk, short_side), samples, workers, ordered=True):
                if isinstance(outcome, Failure):
                    raise InputError(f"{folder}: {sample.row.id}: {outcome.reason}")
                entries.append(
                    _StoredImage(source, file.tell(), file.write(outcome[0]), outcome[1], len(sample.row.words))
                )
                progress(len(entries), None)
            if not entries or entries[-1].source != source:
                raise InputError(f"{folder} holds no images to train on")
    progress(len(entries), len(entries))
    return entries


def _shrunk(short_side: int, sample: Sample) -> tuple[bytes, int]:
    whole = read_picture(sample.image)
    image = with_short_side(whole, min(short_side, *whole.size))
    boxes = as_array(word.box for word in sample.row.words) * image.width / whole.width
    return msgspec.msgpack.encode((to_png(image), boxes.round(1).tolist())), image.width * image.height
