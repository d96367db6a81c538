"""Reading typed files with errors that name the file, and writing files that are whole or absent."""

import os
import stat
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from paperparts.core.errors import InputError

T = TypeVar("T")

MAX_BYTES = 1_000_000_000
_STREAM_PART = 2**24  # bytes


def printable(path: Path | str) -> str:
    """A file name may hold bytes that are not UTF-8, which JSON cannot."""
    return os.fsencode(path).decode(errors="backslashreplace")


def on_disk(name: str) -> str:
    """The file name whose bytes are this text in UTF-8, whatever the locale."""
    return os.fsdecode(name.encode())


def shortened(name: str, limit: int) -> str:
    """To that many bytes."""
    return name.encode()[:limit].decode(errors="ignore")


def walk(
    folder: Path, on_error: Callable[[OSError], None] | None = None
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As os.walk, in order of name. It follows links, and enters each folder once."""
    seen = set()
    for parent, children, files in os.walk(folder, onerror=on_error, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            children.clear()
            continue
        seen.add(real)
        children.sort(key=lambda name: (Path(parent, name).is_symlink(), name))
        yield Path(parent), children, files


def read_whole(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device might never end
            raise InputError("it is not a regular file")
        if status.st_size > MAX_BYTES:
            raise InputError(
                f"the file has {status.st_size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:,.0f}; split it into parts"
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from error


def read_stream(file: BinaryIO) -> bytes:
    """It may give less than it is asked for, or never end."""
    parts, size = [], 0
    while part := file.read(_STREAM_PART):
        parts.append(part)
        if (size := size + len(part)) > MAX_BYTES:
            raise InputError(f"the file is over the limit of {MAX_BYTES / 1e6:,.0f} MB; split it into parts")
    return b"".join(parts)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def read_settings(path: Path, kind: type[T]) -> T:
    return _decoded(path, lambda text: msgspec.toml.decode(text, type=kind))


def read_json(path: Path, kind: type[T]) -> T:
    return _decoded(path, lambda text: msgspec.json.decode(text, type=kind))


@contextmanager
def writing_whole(path: Path, staging: Path | None = None) -> Iterator[BinaryIO]:
    """The unfinished file is in `staging`, or beside `path`. A killed process leaves it there."""
    partial = (staging or path.parent) / f".{uuid.uuid4().hex[:12]}.partial"
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, staging: Path | None = None) -> None:
    with writing_whole(path, staging) as file:
        file.write(data)


def cached_json(path: Path, kind: type[T], compute: Callable[[], T]) -> T:
    """What the file holds; if it is missing or damaged, what `compute` gives, which is then kept in it."""
    with suppress(InputError):
        return read_json(path, kind)
    value = compute()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, msgspec.json.encode(value))
    return value


def _decoded(path: Path, decode: Callable[[str], T]) -> T:
    try:
        return decode(read_text(path))
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from error
