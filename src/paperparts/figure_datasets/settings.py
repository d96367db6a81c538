"""What a figure dataset is asked to hold."""

from dataclasses import dataclass
from typing import Literal

from paperparts.core.errors import InputError
from paperparts.core.licences import licence_names
from paperparts.figure_datasets.storage.rows import FormatName
from paperparts.parsing.outputs.names import check_dpi


@dataclass(frozen=True, kw_only=True)
class DatasetSettings:
    """Equal settings and papers give the same files.

    Attributes:
        format: How the figures are stored.
        keep: Only diagrams, or all figures.
        filters: What tells a diagram: "default", "paper" for the rules of Paper2Fig100k, or a TOML file.
        licences: Keep only papers under these, such as cc-by and cc0. By default, all.
        test_share: Of the papers.
        seed: Chooses the split.
        dpi: Cut the figures from the PDFs at this resolution. By default, the images that `parse` wrote.
        ocr: Read the words that the text layer lacks.
    """

    format: FormatName = "paper2fig"
    keep: Literal["diagrams", "all"] = "diagrams"
    filters: str = "default"
    licences: tuple[str, ...] = ()
    test_share: float = 0.2
    seed: int = 0
    dpi: int | None = None
    ocr: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "licences", licence_names(self.licences))
        if self.keep not in ("diagrams", "all"):
            raise InputError("keep must be diagrams or all")
        if not 0 <= self.test_share <= 1:
            raise InputError("the test share must be from 0 to 1")
        if self.dpi is not None:
            check_dpi(self.dpi)
