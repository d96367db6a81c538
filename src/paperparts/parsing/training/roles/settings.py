"""What a training run of the role model is asked for."""

from dataclasses import dataclass

from paperparts.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class RoleSettings:
    """The defaults are those of the shipped weights.

    Attributes:
        data: Folders that `synth` wrote.
        seed: For the augmentation, the first weights and the batches.
        steps: Of the optimizer.
        papers_per_step: The size of a batch.
        learning_rate: At its peak.
        width: Of the network.
        readings: How many times each paper is read, each time with other faults.
        held_out: The share of the papers that is scored in the log, and not trained on.
    """

    data: tuple[str, ...] = ()
    seed: int = 0
    steps: int = 5000
    papers_per_step: int = 16
    learning_rate: float = 3e-3
    width: int = 96
    readings: int = 6
    held_out: float = 0.05

    def __post_init__(self) -> None:
        for name in ("steps", "papers_per_step", "learning_rate", "width", "readings"):
            if getattr(self, name) <= 0:
                raise InputError(f"{name} must be above 0")
        if not 0 <= self.held_out < 1:
            raise InputError("held_out must be from 0 to under 1")


PRESETS = {"default": RoleSettings(), "quick": RoleSettings(steps=200, readings=1)}
