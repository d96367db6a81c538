"""What a training run of the glyph model is asked for."""

from dataclasses import dataclass

from paperparts.core.errors import InputError


@dataclass(frozen=True, kw_only=True)
class GlyphSettings:
    """The defaults are those of the shipped weights.

    Attributes:
        seed: For the distortions, the first weights and the batches.
        steps: Of the optimizer.
        glyphs_per_step: The size of a batch.
        learning_rate: At its peak.
        fonts_per_family: How many of a family's weights and slants are drawn.
        families: How many are used at most.
    """

    seed: int = 0
    steps: int = 24000
    glyphs_per_step: int = 256
    learning_rate: float = 3e-3
    fonts_per_family: int = 6
    families: int = 1000

    def __post_init__(self) -> None:
        for name in ("steps", "glyphs_per_step", "learning_rate", "fonts_per_family", "families"):
            if getattr(self, name) <= 0:
                raise InputError(f"{name} must be above 0")


PRESETS = {"default": GlyphSettings(), "quick": GlyphSettings(steps=300, fonts_per_family=1, families=8)}
