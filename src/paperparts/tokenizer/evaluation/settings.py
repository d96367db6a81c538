"""What a scoring of tokenizers is asked for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from paperparts.core.errors import InputError

DEFAULT_MODELS = ("default", "compact", "webp:5", "avif:20", "jpeg:90")
Measure = Literal["lpips", "ocr-sim", "fid", "words"]


@dataclass(frozen=True, kw_only=True)
class ScoreSettings:
    """
    Attributes:
        short_side: Each figure is resized to it.
        limit: The most figures to score.
        skip: Measures to leave out: lpips, ocr-sim, fid, words.
        tesseract: Read the words with Tesseract too.
        craft: The path of craft_mlt_25k.pth, in place of a download.
        vgg: The path of VGG16's weights, in place of a download.
        inception: The path of Inception's weights, in place of a download.
        device: Such as cpu or cuda:1. By default, CUDA where there is that.
    """

    short_side: int = 384
    limit: int | None = None
    skip: tuple[Measure, ...] = ()
    tesseract: bool = False
    craft: Path | None = None
    vgg: Path | None = None
    inception: Path | None = None
    device: str | None = None

    def __post_init__(self) -> None:
        if not 32 <= self.short_side <= 2048 or (self.limit is not None and self.limit < 1):
            raise InputError("the short side must be from 32 to 2048, and the limit 1 or more")
