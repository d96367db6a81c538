"""The hidden file in a paper's folder that says whose it is, how it was made, and whether it is finished."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from paperparts.core.arxiv import Metadata
from paperparts.core.errors import InputError
from paperparts.core.files import read_json, write_whole
from paperparts.core.options import Ocr
from paperparts.runs.folders import move_files, remove_files

RECEIPT_FILE = ".paperparts"


class Recipe(Struct, frozen=True):
    """All that a paper's files depend on."""

    sha256: str
    metadata: Metadata
    model: str  # its checksum
    version: str  # of paperparts
    dpi: int
    ocr_figures: bool
    ocr: Ocr = "auto"


class Receipt(Struct, frozen=True):
    path: str  # of the input
    recipe: Recipe | None = None  # None while files are being replaced
    outputs: list[str] = []
    files: dict[str, int] = {}  # their sizes, by their paths in the run's folder
    pages: int = 0
    warnings: list[str] = []

    def covers(self, recipe: Recipe, outputs: frozenset[str], out: Path) -> bool:
        """A file that a power cut left empty counts as missing. One that the user has edited is left alone."""
        with suppress(OSError):
            is_whole = all((out / name).stat().st_size or not size for name, size in self.files.items())
            return is_whole and self.recipe == recipe and outputs.issubset(self.outputs)
        return False


def read_receipt(folder: Path) -> Receipt | None:
    with suppress(InputError):
        return read_json(folder / RECEIPT_FILE, Receipt)
    return None


def publish(staging: Path, folder: Path, receipt: Receipt) -> None:
    """Move a paper's files into the run's folder, whose layout `staging` mirrors. A new paper appears all at once."""
    out, made = folder.parent, sorted(path for path in staging.rglob("*") if path.is_file())
    receipt = replace(receipt, files={path.relative_to(staging).as_posix(): path.stat().st_size for path in made})
    if not folder.exists():
        write_whole(staging / folder.name / RECEIPT_FILE, msgspec.json.encode(receipt))
        move_files(staging, out, [name for name in receipt.files if not name.startswith(f"{folder.name}/")])
        (staging / folder.name).rename(folder)
        return
    # The user may keep other files in the folder, so only those that a receipt lists are touched.
    earlier = (read_receipt(folder) or receipt).files
    write_whole(
        folder / RECEIPT_FILE, msgspec.json.encode(Receipt(receipt.path, files=earlier | receipt.files)), staging
    )
    remove_files(out, earlier)
    move_files(staging, out, receipt.files)
    write_whole(folder / RECEIPT_FILE, msgspec.json.encode(receipt), staging)
