"""The file beside a PDF that says what is known of it. `fetch` writes one, and so may a person."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_json
from paperparts.core.licences import licence_name

_SPELLINGS = {"license": "licence", "year": "date", "author": "authors"}
_DATE = re.compile(r"(\d{4})(?:[-/](0[1-9]|1[0-2])(?:[-/](0[1-9]|[12]\d|3[01])(?:[T ].*)?)?)?")


class Sidecar(Struct, frozen=True, kw_only=True):
    arxiv_id: str | None = None  # with the version
    title: str | None = None
    authors: str | None = None
    abstract: str | None = None
    categories: list[str] = []
    licence: str | None = None  # a URL, or a name
    date: str | None = None  # of the first version, as YYYY-MM-DD or its start
    doi: str | None = None
    withdrawn: list[int] = []  # the versions that have no PDF


def sidecar_path(pdf: Path) -> Path:
    return pdf.with_suffix(".arxiv.json")


def read_sidecar(pdf: Path) -> tuple[Sidecar, list[str]]:
    """With a message for each thing in the file that is not understood, and so not used."""
    path = sidecar_path(pdf)
    given = read_json(path, dict[str, Any]) if os.path.isfile(path) else {}  # noqa: PTH113  # the name may be too long
    values, doubts = {}, []
    for written, value in given.items():
        key = _SPELLINGS.get(written.strip().lower(), written.strip().lower())
        if key not in Sidecar.__struct_fields__:
            doubts.append(f"the key {written!r} is none of {', '.join(Sidecar.__struct_fields__)}")
        elif value is None or value == "":
            continue
        elif key == "date":
            if date := _DATE.fullmatch(str(value).strip()):
                values[key] = "-".join(filter(None, date.groups()))
            else:
                doubts.append(f"the date {value!r} is not YYYY, YYYY-MM or YYYY-MM-DD")
        else:
            values[key] = _as_written_by_fetch(key, value)
    try:
        metadata = msgspec.convert(values, Sidecar)
    except msgspec.ValidationError as error:
        raise InputError(f"{printable(path.name)}: {error}") from error
    if metadata.licence and licence_name(metadata.licence) == "unknown":
        doubts.append(f"the licence {metadata.licence!r} is not known, so its figures count as not redistributable")
    return metadata, [f"in {printable(path.name)}, {doubt}" for doubt in doubts]


def _as_written_by_fetch(key: str, value: Any) -> Any:
    if key == "authors" and isinstance(value, list) and all(isinstance(name, str) for name in value):
        return ", ".join(value)
    return value.replace(",", " ").split() if key == "categories" and isinstance(value, str) else value
