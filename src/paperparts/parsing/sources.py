"""What a user gives to be parsed: a path, bytes or an open file."""

import io
import os
from pathlib import Path
from typing import BinaryIO

from paperparts.core.document import Document, Source
from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_stream
from paperparts.core.sidecar import read_sidecar

Input = os.PathLike[str] | str | bytes | bytearray | memoryview | BinaryIO

_UNNAMED = "document.pdf"


def path_or_bytes(source: Input) -> tuple[Path | bytes, str]:
    """With the file's name."""
    if isinstance(source, os.PathLike | str):
        return Path(source), printable(Path(source).name)
    if isinstance(source, bytes | bytearray | memoryview):
        return read_stream(io.BytesIO(source)), _UNNAMED
    if isinstance(source, io.TextIOBase):
        raise InputError('the file is open as text; open it with mode "rb"')
    if not hasattr(source, "read"):
        raise InputError(f"cannot parse a {type(source).__name__}: give a path, bytes or a binary file")
    name = getattr(source, "name", None)
    return read_stream(source), printable(Path(name).name) if isinstance(name, str) else _UNNAMED


def describe(given: Path | bytes, name: str, sha256: str) -> tuple[Source, list[str]]:
    """With a message for each thing in its sidecar that is not understood."""
    if isinstance(given, bytes):
        return Source(name, name, sha256), []
    known, doubts = read_sidecar(given)
    return Source(name, printable(given.resolve()), sha256, known.arxiv_id, known.licence, known.date), doubts


def held_in(document: Document, given: Path | bytes) -> Document:
    """A paper that has no file stays with its document, so that `save` can cut pictures from it."""
    if isinstance(given, bytes):
        document.source.hold(given)
    return document
