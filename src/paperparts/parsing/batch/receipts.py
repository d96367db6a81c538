"""The hidden file in a paper's folder that says how it was made, which files are ours, and whether it is finished."""

from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from paperparts.core.errors import InputError
from paperparts.core.files import on_disk, printable, read_json, write_whole
from paperparts.core.options import Ocr
from paperparts.core.sidecar import Sidecar
from paperparts.parsing.outputs.names import COCO_FOLDER
from paperparts.runs.folders import SET_ASIDE, is_inside, move_file, remove_files
from paperparts.runs.ledger import Ledger, checksum_of, is_ours, ledger_by_age, replace_files, spared_message

RECEIPT_FILE = ".paperparts"


class Recipe(Struct, frozen=True):
    """All that a paper's files depend on."""

    sha256: str
    metadata: Sidecar
    model: str  # its checksum
    version: str  # of paperparts
    dpi: int
    ocr_figures: bool
    ocr: Ocr = "auto"
    name: str = ""  # of the input
    pages: list[int] | None = None  # that were chosen


class Receipt(Struct, frozen=True, omit_defaults=True):
    sha256: str = ""  # of the input that the files are from
    recipe: Recipe | None = None  # None while files are being replaced
    outputs: list[str] = []
    written: Ledger = {}  # by their paths in the run's folder
    pages: int = 0
    warnings: list[str] = []
    # Version 1 has these two in place of the location file and of `written`.
    path: str = ""  # of the input; absolute
    files: dict[str, int] = {}  # their sizes

    def covers(self, recipe: Recipe, outputs: frozenset[str], out: Path) -> bool:
        """A file that a power cut left empty counts as missing. One that the user has edited is left alone."""
        with suppress(OSError):
            is_whole = all((out / on_disk(name)).stat().st_size for name in self.written)
            return is_whole and self.recipe == recipe and outputs.issubset(self.outputs)
        return False


def read_receipt(folder: Path) -> Receipt | None:
    """For the folder's name of today, since it may have been renamed."""
    with suppress(InputError):
        receipt = read_json(folder / RECEIPT_FILE, Receipt)
        return replace(
            receipt,
            sha256=receipt.sha256 or (receipt.recipe.sha256 if receipt.recipe else ""),
            written={_in_folder(name, folder): checksums for name, checksums in receipt.written.items()},
            files={_in_folder(name, folder): size for name, size in receipt.files.items()},
        )
    return None


def ledger_of(receipt: Receipt, folder: Path) -> Ledger:
    out = folder.parent
    by_age = ledger_by_age(out, receipt.files, folder / RECEIPT_FILE) if receipt.files else {}
    return receipt.written | {
        name: checksums if checksums and (out / on_disk(name)).stat().st_size == receipt.files[name] else []
        for name, checksums in by_age.items()
    }


def publish(staging: Path, folder: Path, receipt: Receipt) -> Receipt:
    """Move a paper's files into the run's folder, whose layout `staging` mirrors. A new paper appears all at once."""
    out, own = folder.parent, staging / folder.name
    made = sorted(path for path in staging.rglob("*") if path.is_file() and not path.name.startswith("."))
    names = [printable(path.relative_to(staging).as_posix()) for path in made]
    earlier = read_receipt(folder)

    def record(ledger: Ledger) -> None:
        if folder.exists():
            write_whole(folder / RECEIPT_FILE, msgspec.json.encode(Receipt(receipt.sha256, written=ledger)), staging)

    ready = Ledger()
    if not folder.exists():
        ready = {name: [checksum_of(path)] for name, path in zip(names, made, strict=True) if own in path.parents}
    old = ledger_of(earlier, folder) if earlier else {}
    written, spared = replace_files(staging, out, [name for name in names if name not in ready], old, record)
    warnings = [*receipt.warnings, *(spared_message(*each) for each in spared.items())]
    receipt = replace(receipt, written=written | ready, warnings=warnings)
    write_whole((own if ready else folder) / RECEIPT_FILE, msgspec.json.encode(receipt), staging)
    if ready:
        own.rename(folder)
    return receipt


def set_aside(folder: Path, receipt: Receipt) -> tuple[Path, list[str]]:
    """Take the files of an input that is no more out of use. Returns their new place, and those nobody edited."""
    out, ledger = folder.parent, ledger_of(receipt, folder)
    places = (out / SET_ASIDE / f"{folder.name}-{number}" for number in count(1))
    place, unedited = next(each for each in places if not each.exists()), []
    for name in (name for name in ledger if is_inside(name) and (out / on_disk(name)).is_file()):
        kept = name.removeprefix(f"{printable(folder.name)}/") + ".old"  # so that no search for outputs finds it
        unedited += [f"{printable(place.relative_to(out).as_posix())}/{kept}"] * is_ours(out, name, ledger)
        move_file(out / on_disk(name), place / on_disk(kept))
    remove_files(out, ledger)  # their empty folders
    write_whole(folder / RECEIPT_FILE, msgspec.json.encode(Receipt()))
    return place, unedited


def _in_folder(name: str, folder: Path) -> str:
    first, _, rest = name.partition("/")
    return name if first == COCO_FOLDER else f"{printable(folder.name)}/{rest}"
