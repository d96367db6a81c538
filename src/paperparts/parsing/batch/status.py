"""status.jsonl: one line for each input that was ever parsed into a folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec

from paperparts.core.files import write_whole
from paperparts.parsing.outputs.names import STATUS_FILES

_START = b'{"input":'


class Status(msgspec.Struct, frozen=True):
    input: str  # as it was given; in the file, an absolute one starts at the folder that was given
    status: Literal["ok", "failed"]
    reason: str | None
    path: str  # inside the folder that was given
    folder: str | None = None  # inside the output folder
    pages: int = 0
    warnings: list[str] = []


def status_path(out: Path) -> Path:
    """Beside the usual file, if that holds lines that we did not write."""
    names = (STATUS_FILES[number] if number < len(STATUS_FILES) else f"status.new{number}.jsonl" for number in count())
    return next(out / name for name in names if _read(out / name) is not None)


@contextmanager
def status_log(out: Path, staging: Path) -> Iterator[Callable[[Status, str], None]]:
    """Gives a function that records the status of the input with a folder's name at once.

    Its earlier line goes when the block ends.
    """
    path = status_path(out)
    # After a kill, an input may have two lines.
    earlier = list({each.folder or (each.path, each.input): each for each in _read(path) or ()}.values())
    _write(path, earlier, staging)
    new, folders = list[Status](), set[str]()
    try:
        with path.open("ab", buffering=0) as file:

            def record(status: Status, folder: str) -> None:
                file.write(_line(status))
                new.append(status)
                folders.add(folder)

            yield record
    finally:
        paths, inputs = {each.path for each in new}, {each.input for each in new}
        kept = [
            each
            for each in earlier
            if (each.folder not in folders if each.folder else each.path not in paths and each.input not in inputs)
        ]
        with suppress(OSError):  # on a full disk; the lines are all there, and the next run sorts them
            _write(path, kept + new, staging)


def _read(path: Path) -> list[Status] | None:
    """None if the file is the user's."""
    if not path.exists():
        return []
    statuses = []
    for line in path.read_bytes().splitlines(keepends=True):
        if not line.endswith(b"\n") and line.startswith(_START[: len(line)]):  # a killed run may have left half a line
            continue
        try:
            statuses.append(msgspec.json.decode(line, type=Status))
        except msgspec.DecodeError:
            return None
        if _line(statuses[-1]) != line:
            return None
    return statuses


def _write(path: Path, statuses: list[Status], staging: Path) -> None:
    write_whole(path, b"".join(map(_line, sorted(statuses, key=lambda each: (each.input, each.path)))), staging)


def _line(status: Status) -> bytes:
    return msgspec.json.encode(status) + b"\n"
