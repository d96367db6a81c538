"""Numbered files of limited size for each split, as Parquet and WebDataset both have."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from paperparts.core.splits import SPLITS, Split
from paperparts.figure_datasets.storage.rows import FormatName, Sample

SHARD_FOLDER = "data"
SHARD_SUFFIXES: dict[FormatName, str] = {"parquet": ".parquet", "webdataset": ".tar"}
_SHARD_BYTES = 500_000_000

Shard = AbstractContextManager[Callable[[Sample], None]]  # gives the function that adds a sample


def shards_in(folder: Path, split: Split, suffix: str) -> list[Path]:
    return sorted((folder / SHARD_FOLDER).glob(f"{split}-*{suffix}"))


def write_shards(samples: Iterable[Sample], folder: Path, suffix: str, open_shard: Callable[[Path], Shard]) -> None:
    (folder / SHARD_FOLDER).mkdir()
    with ExitStack() as whole:
        stacks = {split: whole.enter_context(ExitStack()) for split in SPLITS}
        adders: dict[Split, Callable[[Sample], None]] = {}
        room = dict.fromkeys(SPLITS, 0)  # bytes
        for sample in samples:
            split = sample.split or "train"
            if len(sample.image) > room[split]:
                stacks[split].close()
                path = folder / SHARD_FOLDER / f"{split}-{len(shards_in(folder, split, suffix)):05}{suffix}"
                adders[split], room[split] = stacks[split].enter_context(open_shard(path)), _SHARD_BYTES
            adders[split](sample)
            room[split] -= len(sample.image)
