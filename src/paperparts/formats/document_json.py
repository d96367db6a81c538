"""document.json"""

from pathlib import Path
from typing import Any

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
    document = read_json(path, Document) if version == FORMAT_VERSION else _from_version_1(path)
    location = read_location(path.parent)
    return replace(document, source=replace(document.source, path=printable(location))) if location else document


def _from_version_1(path: Path) -> Document:
    """It had every page of its PDF. The record and the references stay empty until the paper is parsed again."""
    fields = read_json(path, dict[str, Any])
    try:
        pages = [page | {"number": number} for number, page in enumerate(fields["pages"])]
        new = {"format_version": FORMAT_VERSION, "pages": pages, "page_count": len(pages)}
        return msgspec.convert(fields | new, Document)
    except (KeyError, TypeError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a whole document: {error}") from error
