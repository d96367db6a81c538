"""Choose a dataset's format by its name, or by what a folder holds."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from paperparts.core.errors import InputError
from paperparts.core.files import printable
from paperparts.core.splits import SPLITS, Split
from paperparts.figure_datasets.storage.paper2fig import split_file
from paperparts.figure_datasets.storage.rows import FigureRecord, FormatName, Sample
from paperparts.figure_datasets.storage.shards import SHARD_SUFFIXES, shards_in
from paperparts.reading.images import files_in


class Format(Protocol):
    write: Callable[[Iterable[Sample], Path], None]
    read: Callable[[Path, Split], Iterator[Sample]]


def format_named(name: FormatName) -> Format:
    return cast(Format, import_module(f"paperparts.figure_datasets.storage.{name}"))  # Parquet needs an extra


def format_of(folder: Path) -> FormatName | None:
    if any(split_file(folder, split).exists() for split in SPLITS):
        return "paper2fig"
    return next(
        (name for name, end in SHARD_SUFFIXES.items() for split in SPLITS if shards_in(folder, split, end)), None
    )


def read_dataset(folder: Path | str, split: Split | None = None) -> Iterator[Sample]:
    """The figures of a dataset that paperparts built, or of Paper2Fig100k; by default, of both splits.

    Any other folder gives all the images in it and below it, whatever the split.
    """
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give one that `dataset` wrote, or one of images")
    if split not in (None, *SPLITS):
        raise InputError(f"no split '{split}': choose from {', '.join(SPLITS)}")
    if name := format_of(folder):
        return (sample for each in ([split] if split else SPLITS) for sample in format_named(name).read(folder, each))
    return (
        Sample(FigureRecord(id=printable(path.relative_to(folder))), path.read_bytes()) for path in files_in(folder)
    )
