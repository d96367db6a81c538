"""The two kinds of layout model behind one interface."""

from functools import lru_cache
from pathlib import Path
from typing import Protocol

from paperparts.core.page import Detection, PageContent
from paperparts.parsing.layout.lines.model import SHIPPED_WEIGHTS, LineModel
from paperparts.reading.paper import OpenPaper


class LayoutModel(Protocol):
    labels: list[str]
    sha256: str

    def find(self, paper: OpenPaper, pages: list[PageContent]) -> list[list[Detection]]:
        """The detections of each page of a paper."""


def load_model(path: Path | str | None = None) -> LayoutModel:
    """The shipped line model by default. A model stays loaded until its file changes."""
    path = Path(path or SHIPPED_WEIGHTS).resolve()
    return _load(path, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=2)
def _load(path: Path, modified: int) -> LayoutModel:
    if path.suffix.lower() != ".safetensors":
        return LineModel(path)
    from paperparts.parsing.layout.mdt.model import MdtModel  # it needs torch

    return MdtModel(path)
