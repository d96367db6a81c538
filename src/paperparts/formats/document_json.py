"""document.json"""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from paperparts.core.document import FORMAT_VERSION, Document
from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_json
from paperparts.core.location import read_location


class _Header(msgspec.Struct):
    format_version: int


def to_json(document: Document) -> bytes:
    return msgspec.json.encode(document) + b"\n"


def load(path: Path | str) -> Document:
    """Read a document.json, or the folder that holds one."""
    path = Path(path) / "document.json" if Path(path).is_dir() else Path(path)
    if (version := read_json(path, _Header).format_version) > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}; upgrade paperparts to read it")
    document, location = read_json(path, Document), read_location(path.parent)
    return replace(document, source=replace(document.source, path=printable(location))) if location else document
