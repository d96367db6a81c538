"""What can be scored: anything that makes a picture again from some number of bits."""

import io
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import PIL
from PIL import Image

from paperparts.reading.images import read_picture
from paperparts.tokenizer.codec import load_tokenizer


@dataclass(frozen=True)
class Candidate:
    name: str
    identity: str  # results are kept under it, so it must change when they would
    reconstruct: Callable[[Image.Image], tuple[Image.Image, float]]  # the picture, and the bits that it took


def candidate_named(name: Path | str, device: str | None) -> Candidate:
    """A tokenizer; or a codec with its quality, such as webp:5, avif:20 or jpeg:90."""
    if found := re.fullmatch(r"(webp|avif|jpeg):(\d\d?|100)", str(name).lower()):
        return Candidate(
            found[0], f"{found[0]} {PIL.__version__}", lambda picture: _coded(picture, found[1], int(found[2]))
        )
    tokenizer = load_tokenizer(name, device)

    def reconstruct(picture: Image.Image) -> tuple[Image.Image, float]:
        tokens = tokenizer.encode(picture)
        return tokenizer.decode(tokens), len(tokens.ids) * math.log2(tokenizer.vocabulary)

    return Candidate(str(name), tokenizer.digest, reconstruct)


def _coded(picture: Image.Image, codec: str, quality: int) -> tuple[Image.Image, float]:
    picture.save(file := io.BytesIO(), codec, quality=quality, icc_profile=None)
    return read_picture(file.getvalue()), 8 * file.tell()
