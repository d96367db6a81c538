"""What a training run of the reference tagger is asked for."""

from dataclasses import dataclass

from paperparts.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class ReferenceSettings:
    """The defaults are those of the shipped weights.

    Attributes:
        seed: For the generated entries, the first weights and the batches.
        steps: Of the optimizer.
        rows_per_step: The size of a batch, in rows of about three entries.
        learning_rate: At its peak.
        generated: Entries in styles that are put together at random.
        per_bibtex_style: Entries in each of TeX Live's styles.
    """

    seed: int = 0
    steps: int = 18000
    rows_per_step: int = 32
    learning_rate: float = 8e-3
    generated: int = 260_000
    per_bibtex_style: int = 200

    def __post_init__(self) -> None:
        for name in ("steps", "rows_per_step", "learning_rate", "generated"):
            if getattr(self, name) <= 0:
                raise InputError(f"{name} must be above 0")


PRESETS = {"default": ReferenceSettings(), "quick": ReferenceSettings(steps=300, generated=3000, per_bibtex_style=0)}
