"""status.jsonl: one line for each input that was ever parsed into a folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec

from paperparts.core.files import write_whole


class Status(msgspec.Struct, frozen=True):
    input: str  # as it was given
    status: Literal["ok", "failed"]
    reason: str | None
    path: str  # absolute, with links followed
    folder: str | None = None  # inside the output folder
    pages: int = 0
    warnings: list[str] = []


@contextmanager
def status_log(path: Path, staging: Path) -> Iterator[Callable[[Status], None]]:
    """Gives a function that records a status at once. An input's earlier line goes when the block ends."""
    _compact(path, staging)
    try:
        with path.open("ab", buffering=0) as file:

            def record(status: Status) -> None:
                file.write(_line(status))

            yield record
    finally:
        with suppress(OSError):  # on a full disk; the lines are all there, and the next run sorts them
            _compact(path, staging)


def _compact(path: Path, staging: Path) -> None:
    latest: dict[str, bytes] = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(msgspec.DecodeError):  # a killed run may have left half a line
            latest[msgspec.json.decode(line, type=Status).path] = line + b"\n"
    write_whole(path, b"".join(line for _, line in sorted(latest.items())), staging)


def _line(status: Status) -> bytes:
    return msgspec.json.encode(status) + b"\n"
