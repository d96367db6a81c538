"""What `parse` can be asked to write."""

from collections.abc import Iterable
from importlib import import_module

from paperparts.core.errors import InputError

DEFAULT_OUTPUTS = ("json", "md", "images")
OUTPUTS = (*DEFAULT_OUTPUTS, "vectors", "csv", "bibtex", "csl", "html", "coco", "docling", "debug")
ONE_FILE = {
    "md": "document.md",
    "json": "document.json",
    "bibtex": "references.bib",
    "csl": "references.csl.json",
    "html": "document.html",
    "docling": "document.docling.json",
}
DEFAULT_DPI = 150
STATUS_FILES = ("status.jsonl", "status.new.jsonl")  # the second, if the first is the user's
COCO_FOLDER = "coco"
DATASET_FOLDER = ".dataset"  # inside a dataset

_MAX_DPI = 1200


def checked_outputs(to: Iterable[str] | str, dpi: int) -> frozenset[str]:
    entries = [to] if isinstance(to, str) else to
    names = frozenset(name.strip().lower() for entry in entries for name in entry.split(",")) - {""}
    if not names or not names.issubset(OUTPUTS):
        raise InputError(f"cannot write '{','.join(sorted(names - set(OUTPUTS)))}': choose from {', '.join(OUTPUTS)}")
    check_dpi(dpi)
    if "docling" in names:
        import_module("paperparts.formats.docling")  # a missing extra is one error now, not one for every paper
    return names | {"json"} if "coco" in names else names


def check_dpi(dpi: int) -> None:
    if not 1 <= dpi <= _MAX_DPI:
        raise InputError(f"dpi must be from 1 to {_MAX_DPI}")
