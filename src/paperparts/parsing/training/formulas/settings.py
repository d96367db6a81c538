"""What a training run of the span model is asked for."""

from dataclasses import dataclass

from paperparts.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class FormulaSettings:
    """The defaults are those of the shipped weights.

    Attributes:
        data: Folders or tar files of JATS articles, and folders with .tex files.
        seed: For the pages, the first weights and the batches.
        documents: How many are typeset; one in twenty is held out.
        paragraphs: In each document.
        steps: Of the optimizer.
        windows_per_step: The size of a batch, in runs of 128 atoms.
        learning_rate: At its peak.
    """

    data: tuple[str, ...] = ()
    seed: int = 0
    documents: int = 240
    paragraphs: int = 80
    steps: int = 8000
    windows_per_step: int = 32
    learning_rate: float = 4e-3

    def __post_init__(self) -> None:
        for name in ("paragraphs", "steps", "windows_per_step", "learning_rate"):
            if getattr(self, name) <= 0:
                raise InputError(f"{name} must be above 0")
        if self.documents < 2:
            raise InputError("documents must be 2 or more, since one is held out")


PRESETS = {"default": FormulaSettings(), "quick": FormulaSettings(documents=4, paragraphs=20, steps=100)}
