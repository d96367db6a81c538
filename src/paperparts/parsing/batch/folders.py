"""Find the input files, and give each a folder that is its alone."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from paperparts.core.errors import InputError
from paperparts.core.files import on_disk, printable, shortened, walk
from paperparts.core.location import LOCATION_FILE, read_location
from paperparts.parsing.batch.receipts import RECEIPT_FILE, read_receipt
from paperparts.parsing.outputs.names import COCO_FOLDER, DATASET_FOLDER, STATUS_FILES
from paperparts.reading.page_files import checksum, is_page_image, is_reconstruction
from paperparts.runs.folders import SET_ASIDE, STAGING

_LONGEST_NAME = 200  # bytes; file systems allow 255
# The folders that hold our own pictures, by the name that shows them to be ours.
_OWN_PICTURES = {
    RECEIPT_FILE: ("figures", "formulas", "debug"),
    LOCATION_FILE: ("figures", "formulas", "debug"),
    DATASET_FOLDER: ("figures",),
    "synth.json": ("images", "masks"),
}


def find_inputs(inputs: Iterable[Path], folder_as_paper: bool = False) -> dict[Path, Path]:
    """Each paper once, with its path inside the folder that was given. A folder with none stays, to be reported."""
    found: dict[str, tuple[Path, Path]] = {}
    for given in inputs:
        for path in (sorted(_papers_in(given, folder_as_paper)) if given.is_dir() else None) or [given]:
            inner = Path(path.absolute().name) if path == given else path.relative_to(given)
            found.setdefault(os.path.realpath(path), (path, inner))
    return dict(found.values())


class FolderNames:
    """An input keeps the folder that it had, wherever it has moved. A new one gets its stem, with a hash if need be."""

    def __init__(self, out: Path, inputs: Iterable[Path]) -> None:
        folders = sorted(out.iterdir())
        self._taken = {_folded(entry.name) for entry in folders} | {*STATUS_FILES, COCO_FOLDER}
        self._by_location: dict[str, str] = {}
        self._by_content: dict[str, list[tuple[Path, str]]] = defaultdict(list)  # those that no input has by location
        locations = set(map(os.path.realpath, inputs))
        for folder in folders:
            if receipt := read_receipt(folder):
                location = read_location(folder) or Path(on_disk(receipt.path))
                if str(location) in locations and str(location) not in self._by_location:
                    self._by_location[str(location)] = folder.name
                else:
                    self._by_content[receipt.sha256].append((location, folder.name))

    def name_for(self, path: Path, inner: Path) -> str:
        if known := self._by_location.get(os.path.realpath(path)) or self._of_same_paper(path):
            return known
        stem = shortened(re.sub(r"[\x00-\x1f\\]", "_", printable(path.stem)), _LONGEST_NAME).strip(". ") or "paper"
        name = on_disk(stem)
        while _folded(name) in self._taken:
            name = on_disk(f"{stem}-{hashlib.sha256(os.fsencode(inner.as_posix() + name)).hexdigest()[:8]}")
        self._taken.add(_folded(name))
        return name

    def _of_same_paper(self, path: Path) -> str | None:
        """The folder of a file with this content that had this name too, or else is gone."""
        with suppress(InputError):
            twins = self._by_content.get(checksum(path), []) if self._by_content else []
            for twin in sorted(twins, key=lambda twin: twin[0].name != path.name):
                if twin[0].name == path.name or not twin[0].exists():
                    twins.remove(twin)
                    return twin[1]
        return None


def _papers_in(folder: Path, folder_as_paper: bool) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, children, files in walk(folder, unreadable.append):
        own = {child for sign, names in _OWN_PICTURES.items() if sign in files or sign in children for child in names}
        if COCO_FOLDER in children and any(name in files for name in STATUS_FILES):
            own.add(COCO_FOLDER)
        children[:] = [child for child in children if child not in own and not child.startswith((STAGING, SET_ASIDE))]
        images = [parent / name for name in files if is_page_image(name) and not _is_our_picture(parent / name, files)]
        yield from [parent] if images and folder_as_paper else images
        # macOS leaves a "._" file of metadata beside each file on foreign disks.
        yield from (parent / name for name in files if name.lower().endswith(".pdf") and not name.startswith("._"))
    yield from (Path(error.filename) for error in unreadable)


def _is_our_picture(path: Path, files: list[str]) -> bool:
    return (path.name == "contact-sheet.jpg" and "synth.json" in files) or is_reconstruction(path)


def _folded(name: str) -> str:
    """Names that some file systems take for the same."""
    return unicodedata.normalize("NFC", printable(name)).casefold()
