"""What a training run of the table model is asked for."""

from dataclasses import dataclass

from paperparts.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class TableSettings:
    """The defaults are those of the shipped weights.

    Attributes:
        seed: For the tables' looks, the first weights and the batches.
        tables: How many are set to learn from.
        checks: How many more are set, from articles that are held out, to score the model and fit its confidence.
        steps: Of the optimizer.
        learning_rate: At its peak.
        width: The numbers that the network keeps for each slot.
        depth: Its layers.
    """

    seed: int = 0
    tables: int = 80_000
    checks: int = 2000
    steps: int = 9000
    learning_rate: float = 4e-3
    width: int = 64
    depth: int = 3

    def __post_init__(self) -> None:
        for name in ("tables", "checks", "steps", "learning_rate", "width", "depth"):
            if getattr(self, name) <= 0:
                raise InputError(f"{name} must be above 0")
        if self.width % 2:
            raise InputError("width must be even")


PRESETS = {"default": TableSettings(), "quick": TableSettings(tables=5000, checks=300, steps=500)}
