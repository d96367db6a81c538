"""What a training run of MDT is asked for."""

from dataclasses import dataclass, replace
from typing import Literal

from msgspec.structs import replace as with_fields

from paperparts.core.errors import InputError
from paperparts.parsing.layout.mdt.architecture import Detector

Variant = Literal["dit", "mdt-t", "mdt-p", "mdt"]

PATHS = ("data", "images", "start_from")


@dataclass(frozen=True, kw_only=True)
class MdtSettings:
    """The defaults are the paper's. docs/mdt.md describes each of these."""

    data: tuple[str, ...] = ()
    images: str | None = None
    network: Detector = Detector()  # noqa: RUF009  # it is frozen
    start_from: str | None = None
    seed: int = 42
    steps: int = 60_000
    batch: int = 16
    accumulation: int = 1
    learning_rate: float = 4e-4
    weight_decay: float = 0.05
    short_sides: tuple[int, int] = (480, 800)
    crop_share: float = 0.5

    def __post_init__(self) -> None:
        for name in ("steps", "batch", "accumulation", "learning_rate"):
            if not getattr(self, name) > 0:
                raise InputError(f"{name} must be above 0")
        if self.seed < 0 or self.weight_decay < 0 or not 0 <= self.crop_share <= 1:
            raise InputError("seed and weight_decay must be 0 or more, and crop_share from 0 to 1")
        if not 64 <= self.short_sides[0] <= self.short_sides[1]:
            raise InputError("short_sides must be a least and a greatest length, from 64")

    def as_variant(self, variant: Variant) -> "MdtSettings":
        switches = {"text": variant in ("mdt-t", "mdt"), "position": variant in ("mdt-p", "mdt")}
        return replace(self, network=with_fields(self.network, **switches))


_SMALL = Detector(
    backbone="timm/resnet18.a1_in1k",
    text_encoder="sentence-transformers/all-MiniLM-L6-v2",
    max_tokens=16,
    short_side=448,
    pyramid_width=64,
    head_width=256,
    pooling_points=2,
    anchor_sizes=(16, 32, 64, 128, 256),
    anchor_ratios=(0.03, 0.08, 0.2, 0.5, 1.2),  # a line of text is thirty times as wide as it is high
    training_proposals=400,
    proposals=200,
    samples=96,
)
PRESETS = {
    "paper": MdtSettings(),
    "small": MdtSettings(network=_SMALL, steps=11_000, batch=2, short_sides=(416, 480), crop_share=0),
}
