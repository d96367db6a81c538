"""Find the input files, and give each a folder that is its alone."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from paperparts.core.files import printable, read_json, write_whole
from paperparts.corpus.coco_export import COCO_FOLDER, page_images
from paperparts.corpus.outputs import OWN_FILES

STATUS_FILE = "status.jsonl"
_OWNER_FILE = ".paperparts"
_LONGEST_NAME = 200  # bytes; file systems allow 255


class Owner(msgspec.Struct, frozen=True):
    """Which input a folder belongs to, and what its files were made from."""

    path: str
    sha256: str
    model: str


def find_inputs(inputs: Iterable[Path]) -> list[Path]:
    """Each file once. A folder that holds no PDF stays in the list, so that it is reported."""
    found: dict[str, Path] = {}
    for given in inputs:
        for path in (sorted(_pdfs_in(given)) if given.is_dir() else None) or [given]:
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def real_path(path: Path) -> str:
    """What an input is known by, in its folder and in its status."""
    return printable(os.path.realpath(path))


class FolderNames:
    """The stem of the input; if another input has that, the stem and a hash of the path."""

    def __init__(self, out: Path) -> None:
        self._taken = {_folded(entry.name) for entry in out.iterdir()} | {STATUS_FILE, COCO_FOLDER}
        self._known = {read_json(file, Owner).path: file.parent.name for file in sorted(out.glob(f"*/{_OWNER_FILE}"))}

    def name_for(self, path: Path) -> str:
        real = real_path(path)
        if real in self._known:
            return self._known[real]
        stem = re.sub(r"[\x00-\x1f\\]", "_", printable(path.stem)).encode()[:_LONGEST_NAME].decode(errors="ignore")
        name = stem = stem.strip(". ") or "paper"
        while _folded(name) in self._taken:
            name = f"{stem}-{hashlib.sha256((real + name).encode()).hexdigest()[:8]}"
        self._taken.add(_folded(name))
        return name


def take_over(folder: Path, owner: Owner) -> None:
    """Mark the folder as this input's, and clear out what came from another version of it or another model."""
    file = folder / _OWNER_FILE
    if file.exists() and read_json(file, Owner) != owner:
        for stale in [path for pattern in OWN_FILES for path in folder.glob(pattern)] + page_images(folder):
            stale.unlink()
    folder.mkdir(exist_ok=True)
    write_whole(file, msgspec.json.encode(owner))


def _pdfs_in(folder: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, children, files in os.walk(folder, onerror=unreadable.append):
        if _OWNER_FILE in files:  # our own output
            children.clear()
            continue
        # macOS leaves a "._" file of metadata beside each file on foreign disks.
        yield from (Path(parent, name) for name in files if name.lower().endswith(".pdf") and not name.startswith("._"))
    yield from (Path(error.filename) for error in unreadable)


def _folded(name: str) -> str:
    """Names that some file systems take for the same."""
    return unicodedata.normalize("NFC", name).casefold()
