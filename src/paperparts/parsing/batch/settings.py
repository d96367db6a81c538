"""What a worker is told."""

from dataclasses import dataclass, field
from pathlib import Path

from paperparts.core.options import Ocr


@dataclass(frozen=True, kw_only=True)
class ParseSettings:
    """Its paths are absolute, since a node of a cluster has another working folder."""

    outputs: frozenset[str]
    pages: list[int] | None
    dpi: int
    model: Path | None
    ocr: Ocr
    ocr_figures: bool
    password: str | None = field(repr=False)


@dataclass(frozen=True)
class Job:
    given: Path
    path: Path
    folder: Path
    staging: Path
