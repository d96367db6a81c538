"""What a training run of a tokenizer is asked for."""

from dataclasses import dataclass, replace
from typing import Literal

from paperparts.core.errors import InputError
from paperparts.tokenizer.architecture import Small, Vqgan

PATHS = ("data", "start_from", "craft", "vgg")


@dataclass(frozen=True, kw_only=True)
class TokenizerSettings:
    """docs/tokenizer-training.md describes each of these."""

    data: tuple[str, ...] = ()
    network: Small | Vqgan = Small()  # noqa: RUF009  # it is frozen
    start_from: str | None = None
    seed: int = 0

    steps: int = 20_000
    batch: int = 24
    accumulation: int = 1
    learning_rate: float = 2e-3
    muon_rate: float = 0.015
    constant_rate: bool = False

    crop: int = 80
    short_side: tuple[int, int] = (240, 512)
    sampling: Literal["words", "paper"] = "words"
    collage_share: float = 0.5

    w_l1: float = 0.1
    w_l2: float = 1.0
    w_text: float = 2.0
    w_colour: float = 2.0
    w_vgg: float = 0.0
    w_ocr: float = 0.0
    ocr: Literal["ppocr", "ppocr-words", "craft", "craft-paper"] = "ppocr"
    w_gan: float = 0.0
    gan_start: int = 100_000
    craft: str | None = None
    vgg: str | None = None

    def __post_init__(self) -> None:
        for name in ("steps", "batch", "accumulation", "learning_rate", "muon_rate", "crop"):
            if not getattr(self, name) > 0:
                raise InputError(f"{name} must be above 0")
        for name in ("seed", "collage_share", "gan_start", *(name for name in vars(self) if name.startswith("w_"))):
            if not getattr(self, name) >= 0:
                raise InputError(f"{name} must be 0 or more")
        if not self.crop <= self.short_side[0] <= self.short_side[1]:
            raise InputError("short_side must be a least and a greatest length, and no less than crop")


_PAPER = TokenizerSettings(
    network=Vqgan(),
    seed=7,
    steps=101_500,  # 20 epochs of Paper2Fig100k
    batch=16,
    learning_rate=7.2e-5,
    constant_rate=True,
    crop=384,
    short_side=(384, 384),
    sampling="paper",
    collage_share=0,
    w_l1=1,
    w_l2=0,
    w_text=0,
    w_colour=0,
    w_vgg=0.2,
    w_ocr=1,
    ocr="craft",
    w_gan=0.75,
)
PRESETS = {
    "default": TokenizerSettings(),
    "compact": TokenizerSettings(network=Small(rate=1.0), start_from="default", seed=1, steps=12_000, muon_rate=0.01),
    "quick": TokenizerSettings(
        network=Small(width=96, hidden_width=128, encoder_blocks=2, decoder_blocks=4), steps=1000, batch=16
    ),
    "paper": _PAPER,
    "paper-as-printed": replace(_PAPER, learning_rate=4.5e-4, ocr="craft-paper"),
}
