"""WebDataset: tar files in which KEY.png is followed by KEY.json and KEY.txt."""

import io
import tarfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from paperparts.core.errors import InputError
from paperparts.core.splits import Split
from paperparts.figure_datasets.storage.rows import FigureRecord, Sample
from paperparts.figure_datasets.storage.shards import SHARD_SUFFIXES, shards_in, write_shards

_SUFFIX = SHARD_SUFFIXES["webdataset"]


def write(samples: Iterable[Sample], folder: Path) -> None:
    write_shards(samples, folder, _SUFFIX, _shard)


def read(folder: Path, split: Split) -> Iterator[Sample]:
    for path in shards_in(folder, split, _SUFFIX):
        try:
            with tarfile.open(path) as archive:
                image = b""
                for member in archive:
                    data = file.read() if (file := archive.extractfile(member)) else b""
                    if member.name.endswith(".png"):
                        image = data
                    elif member.name.endswith(".json"):
                        yield Sample(msgspec.json.decode(data, type=FigureRecord), image, split)
        except (tarfile.TarError, msgspec.DecodeError) as error:
            raise InputError(f"{path} is not a shard that paperparts wrote, or is damaged: {error}") from error


@contextmanager
def _shard(path: Path) -> Iterator[Callable[[Sample], None]]:
    def add(sample: Sample) -> None:
        key = sample.row.id.replace(".", "~")  # readers end a key at its first dot; no id has a tilde
        files = {"png": sample.image, "json": msgspec.json.encode(sample.row), "txt": sample.row.caption.encode()}
        for suffix, data in files.items():
            member = tarfile.TarInfo(f"{key}.{suffix}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))

    with tarfile.open(path, "w") as archive:
        yield add
