"""The files that make up a paper. They are found and told apart without being opened as one."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_whole
from paperparts.core.options import MAX_PAGES

RECONSTRUCTION_KEY = "paperparts_reconstruction"  # in a decoded image's metadata
_HEAD = 1024  # bytes

_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
_SIGNATURES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"II*\0": ".tif", b"MM\0*": ".tif"}


def is_page_image(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) and not name.startswith(".")


def suffix_of(data: bytes) -> str:
    """For a file that has no name."""
    return next((suffix for start, suffix in _SIGNATURES.items() if data.startswith(start)), ".pdf")


def is_reconstruction(path: Path) -> bool:
    """Whether `decode` wrote it. Its note comes before the pixels."""
    with suppress(OSError):
        if path.suffix.lower() == ".png" and path.is_file():
            with path.open("rb") as file:
                return f"tEXt{RECONSTRUCTION_KEY}\0".encode() in file.read(_HEAD)
    return False


def files_of(paper: Path) -> list[Path]:
    """A folder's images are in the order of their names, with page-2 before page-10."""
    if not paper.is_dir():
        return [paper]
    try:
        files = [path for path in paper.iterdir() if is_page_image(path.name) and not path.is_dir()]
    except OSError as error:
        raise InputError(f"the folder cannot be read: {error.strerror}") from error
    if not files:
        raise InputError("the folder holds no PDF, PNG, JPEG or TIFF files")
    check_page_count(len(files))
    return sorted(files, key=_place)


def checksum(paper: Path) -> str:
    digests = []
    for file in files_of(paper):
        with naming(file, paper):
            digests.append(hashlib.sha256(read_whole(file)).hexdigest())
    return hashlib.sha256("".join(digests).encode()).hexdigest() if paper.is_dir() else digests[0]


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(f"it has {count:,} pages; the limit is {MAX_PAGES:,}; split it into parts")


@contextmanager
def naming(file: Path | bytes, paper: Path | bytes) -> Iterator[None]:
    """An error says which of a folder's files it is about."""
    try:
        yield
    except InputError as error:
        if file == paper or isinstance(file, bytes):
            raise
        raise InputError(f"{printable(file.name)}: {error}") from None


def _place(path: Path) -> tuple[list[str], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [part.zfill(20) if part.isdecimal() else part for part in parts], path.name
