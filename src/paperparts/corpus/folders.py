"""Find the input files, and give each a folder that is its alone."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from paperparts.core.files import printable
from paperparts.corpus.output_names import COCO_FOLDER, STATUS_FILE
from paperparts.corpus.receipts import RECEIPT_FILE, read_receipt
from paperparts.reading.page_files import is_page_image
from paperparts.runs.folders import STAGING

_LONGEST_NAME = 200  # bytes; file systems allow 255


def find_inputs(inputs: Iterable[Path], folder_as_paper: bool = False) -> list[Path]:
    """Each paper once. A folder that holds none stays in the list, so that it is reported."""
    found: dict[str, Path] = {}
    for given in inputs:
        for path in (sorted(_papers_in(given, folder_as_paper)) if given.is_dir() else None) or [given]:
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def real_path(path: Path) -> str:
    """What an input is known by, in its folder and in its status."""
    return printable(os.path.realpath(path))


class FolderNames:
    """The stem of the input; if another input has that, the stem and a hash of the path."""

    def __init__(self, out: Path) -> None:
        self._taken = {_folded(entry.name) for entry in out.iterdir()} | {STATUS_FILE, COCO_FOLDER}
        self._known = {receipt.path: each.name for each in sorted(out.iterdir()) if (receipt := read_receipt(each))}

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


def _papers_in(folder: Path, folder_as_paper: bool) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, children, files in os.walk(folder, onerror=unreadable.append):
        if RECEIPT_FILE in files or Path(parent).name.startswith(STAGING):  # our own output
            children.clear()
            continue
        if STATUS_FILE in files and COCO_FOLDER in children:
            children.remove(COCO_FOLDER)
        images = [Path(parent, name) for name in files if is_page_image(name)]
        yield from [Path(parent)] if images and folder_as_paper else images
        # macOS leaves a "._" file of metadata beside each file on foreign disks.
        yield from (Path(parent, name) for name in files if name.lower().endswith(".pdf") and not name.startswith("._"))
    yield from (Path(error.filename) for error in unreadable)


def _folded(name: str) -> str:
    """Names that some file systems take for the same."""
    return unicodedata.normalize("NFC", name).casefold()
