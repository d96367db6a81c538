"""Standard input and standard output, under the same limits as any other paper."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from paperparts.core.errors import InputError
from paperparts.core.files import read_stream
from paperparts.parsing.batch.settings import ParseSettings
from paperparts.parsing.outputs.names import ONE_FILE
from paperparts.reading.page_files import suffix_of
from paperparts.runs.jobs import Failure, Limits
from paperparts.runs.pool import run_jobs

STREAM = Path("-")


@contextmanager
def with_stream_as_file(inputs: Iterable[Path], stream: TextIO) -> Iterator[list[Path]]:
    """Its name has its checksum, so that each paper that is piped into one folder keeps its own outputs."""
    paths = list(inputs)
    if STREAM not in paths:
        yield paths
        return
    data = read_stream(stream.buffer)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"stdin-{hashlib.sha256(data).hexdigest()[:8]}{suffix_of(data)}")
        file.write_bytes(data)
        yield [file if path == STREAM else path for path in paths]


def parse_to_bytes(paths: list[Path], settings: ParseSettings, limits: Limits) -> tuple[bytes, list[str]]:
    """The one output of one paper, and its warnings."""
    if len(paths) != 1:
        raise InputError("standard output takes one paper; give a folder as --out for several")
    if len(settings.outputs) != 1 or not settings.outputs <= {*ONE_FILE, "csv"}:
        raise InputError(f"standard output takes one format of {', '.join(ONE_FILE)} or csv")
    ((_, outcome),) = run_jobs(partial(_parse_to_bytes, settings), paths, 1, limits)
    if isinstance(outcome, Failure):
        raise InputError(f"{paths[0].name}: {outcome.reason}")
    return outcome


def _parse_to_bytes(settings: ParseSettings, path: Path) -> tuple[bytes, list[str]]:
    from paperparts.parsing.batch.parse_one import parse_to_bytes  # only a worker loads the parser

    return parse_to_bytes(settings, path)
