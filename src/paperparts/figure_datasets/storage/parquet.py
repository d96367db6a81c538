"""Parquet files whose `image` column Hugging Face's `datasets` decodes."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from paperparts.core.errors import InputError, needing_extra
from paperparts.core.splits import Split
from paperparts.figure_datasets.storage.rows import FigureRecord, Sample
from paperparts.figure_datasets.storage.shards import SHARD_SUFFIXES, shards_in, write_shards

with needing_extra("data"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_SUFFIX = SHARD_SUFFIXES["parquet"]
_GROUP_ROWS = 100
_WORD = pa.struct(
    {"text": pa.string(), "box": pa.list_(pa.float64()), "source": pa.string(), "confidence": pa.float64()}
)
_NOT_TEXT = {
    "year": pa.int32(),
    "page": pa.int32(),
    "authors": pa.list_(pa.string()),
    "references": pa.list_(pa.string()),
    "words": pa.list_(_WORD),
    "aspect": pa.float64(),
}
# With any other Arrow type for `image`, `datasets` silently loads a plain struct.
_SCHEMA = pa.schema(
    {"image": pa.struct({"bytes": pa.binary(), "path": pa.string()})}
    | {name: _NOT_TEXT.get(name, pa.string()) for name in FigureRecord.__struct_fields__},
    {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})},
)


def write(samples: Iterable[Sample], folder: Path) -> None:
    write_shards(samples, folder, _SUFFIX, _shard)


def read(folder: Path, split: Split) -> Iterator[Sample]:
    for path in shards_in(folder, split, _SUFFIX):
        try:
            with pq.ParquetFile(path) as file:
                for group in range(file.num_row_groups):
                    for record in file.read_row_group(group).to_pylist():
                        yield Sample(msgspec.convert(record, FigureRecord), record["image"]["bytes"], split)
        except (pa.ArrowException, msgspec.ValidationError, KeyError) as error:
            raise InputError(f"{path} is not a shard that paperparts wrote, or is damaged: {error}") from error


@contextmanager
def _shard(path: Path) -> Iterator[Callable[[Sample], None]]:
    group: list[dict[str, object]] = []

    def flush() -> None:
        writer.write_table(pa.Table.from_pylist(group, _SCHEMA))
        group.clear()

    def add(sample: Sample) -> None:
        if len(group) == _GROUP_ROWS:
            flush()
        group.append(
            {"image": {"bytes": sample.image, "path": f"{sample.row.id}.png"}} | msgspec.to_builtins(sample.row)
        )

    with pq.ParquetWriter(path, _SCHEMA) as writer:
        yield add
        flush()
