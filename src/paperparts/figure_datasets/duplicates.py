"""Find figures that are the same picture, at another size or after lossy compression."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from paperparts.figure_datasets.storage.rows import FigureWord

_SIDE, _FREQUENCIES = 64, 16
_COSINES = np.cos(np.pi * np.outer(np.arange(_FREQUENCIES), np.arange(_SIDE) + 0.5) / _SIDE)
_BANDS = 16  # of 16 bits; two hashes that differ in fewer bits than this share a band
_ASPECT = 0.04  # the relative difference that rounding and margins make
_MAX_DIFFERENCE = 12  # grey levels, in any cell of the thumbnail
_THUMBNAIL = (16, 16)


class Fingerprint(NamedTuple):
    shapes: int  # 256 bits: the signs of its low frequencies
    thumbnail: bytes
    words: int  # a checksum of those in the text layer; 0 for none
    numbers: int  # the same of the digits in all its words, those from OCR too
    aspect: float

    @classmethod
    def of(cls, picture: Image.Image, words: list[FigureWord]) -> Self:
        small = picture.resize((_SIDE, _SIDE), Image.Resampling.HAMMING)
        spectrum = _COSINES @ np.asarray(small.convert("L"), float) @ _COSINES.T
        shapes = int.from_bytes(np.packbits(spectrum.round(3) > np.median(spectrum)).tobytes())
        exact = _checksum(letter for word in words if word.source == "pdf" for letter in word.text.casefold())
        numbers = _checksum(letter for word in words for letter in word.text if letter.isdigit())
        thumbnail = small.resize(_THUMBNAIL, Image.Resampling.HAMMING).tobytes()
        return cls(shapes, thumbnail, exact, numbers, picture.width / picture.height)

    def matches(self, other: "Fingerprint") -> bool:
        """Two plots on the same axes share most of their hash, so the pixels and the words must agree too."""
        if (self.shapes ^ other.shapes).bit_count() >= 2 * _BANDS or abs(
            math.log(self.aspect / other.aspect)
        ) > _ASPECT:
            return False
        if self.words and other.words:
            if self.words != other.words:
                return False
        elif self.numbers and other.numbers and self.numbers != other.numbers:
            return False
        mine, others = (np.frombuffer(each.thumbnail, np.uint8).astype(int) for each in (self, other))
        return bool(np.abs(mine - others).max() <= _MAX_DIFFERENCE)


def _checksum(characters: Iterable[str]) -> int:
    """In any order, since words may be cut or ordered otherwise at another size."""
    return zlib.crc32("".join(sorted(characters)).encode())


class Originals:
    """The figures seen so far, at about 2 kB each."""

    def __init__(self) -> None:
        self._by_band: dict[int, list[tuple[str, Fingerprint]]] = defaultdict(list)

    def original_of(self, name: str, figure: Fingerprint) -> str | None:
        """The name of an earlier figure that this one repeats. If there is none, this one is remembered."""
        buckets = [self._by_band[band << 16 | figure.shapes >> 16 * band & 0xFFFF] for band in range(_BANDS)]
        if found := next((other for bucket in buckets for other, seen in bucket if figure.matches(seen)), None):
            return found
        entry = name, figure
        for bucket in buckets:
            bucket.append(entry)
        return None
