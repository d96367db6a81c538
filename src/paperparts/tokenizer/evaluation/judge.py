"""Every measure of one figure's reconstructions. Results are kept on disk, since they take seconds each."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from msgspec import Struct
from PIL import Image, ImageOps

from paperparts.core.files import cached_json
from paperparts.core.version import VERSION
from paperparts.reading.images import read_picture, to_png
from paperparts.reading.ocr import Reading, read_lines
from paperparts.reading.tesseract import read_with_tesseract
from paperparts.tokenizer.evaluation.candidates import Candidate
from paperparts.tokenizer.evaluation.fid import Inception
from paperparts.tokenizer.evaluation.pixels import coloured_marks, psnr, ssim
from paperparts.tokenizer.evaluation.settings import ScoreSettings
from paperparts.tokenizer.losses.craft import craft
from paperparts.tokenizer.losses.distance import FeatureDistance
from paperparts.tokenizer.losses.lpips import lpips
from paperparts.tokenizer.pixels import to_tensor
from paperparts.tokenizer.readback import is_number, lost_words, sure_words
from paperparts.weights.devices import device_named

T = TypeVar("T")


class Verdict(Struct):
    means: dict[str, float]  # averaged over figures
    shares: dict[str, tuple[int, int]]  # right and in all, each summed over figures
    lost: list[str]  # words, by the first reader
    features: tuple[np.ndarray, np.ndarray] | None  # Inception's, of the original and of the reconstruction


class Judge:
    def __init__(self, settings: ScoreSettings, folder: Path) -> None:
        self._folder, self._device, skip = folder, device_named(settings.device), settings.skip
        # Each distance with what its values depend on.
        self._distances: dict[str, tuple[FeatureDistance, object]] = {}
        if "lpips" not in skip:
            self._distances["LPIPS"] = lpips(settings.vgg).to(self._device), settings.vgg
        if "ocr-sim" not in skip:
            self._distances["OCR-SIM"] = craft(settings.craft).to(self._device), None
        self.inception = None if "fid" in skip else Inception(settings.inception, self._device)
        self._inception_path = settings.inception
        self._readers = {} if "words" in skip else {"": read_lines}
        self._readers |= {" (Tesseract)": read_with_tesseract} if settings.tesseract else {}

    @torch.inference_mode()
    def judge(self, real: Image.Image, candidates: list[Candidate]) -> list[tuple[Image.Image, Verdict]]:
        real_key = hashlib.sha256(real.tobytes()).hexdigest() + str(real.size)
        real_features = cache(lambda distance: distance.features(self._centre(real)))
        return [self._judge_one(real, real_key, real_features, candidate) for candidate in candidates]

    def _judge_one(
        self,
        real: Image.Image,
        real_key: str,
        real_features: Callable[[FeatureDistance], list[torch.Tensor]],
        candidate: Candidate,
    ) -> tuple[Image.Image, Verdict]:
        of_real, of_made = partial(self._kept, real_key), partial(self._kept, real_key + candidate.identity)

        def reconstruct() -> tuple[bytes, float]:
            picture, bits = candidate.reconstruct(real)
            return to_png(picture), bits

        def distance_by(distance: FeatureDistance) -> float:
            return float(distance.between(real_features(distance), distance.features(self._centre(made))))

        png, bits = of_made("picture", tuple[bytes, float], reconstruct)
        made = read_picture(png)
        means = {"Bits per pixel": bits / (real.width * real.height), "PSNR": psnr(real, made)}
        means["SSIM"] = of_made("SSIM", float, partial(ssim, real, made))
        for name, (distance, weights) in self._distances.items():
            means[name] = of_made(f"{name} {weights}", float, partial(distance_by, distance))
        verdict = Verdict(means, {}, [], None)
        for name, read in self._readers.items():
            before = of_real(f"read{name}", list[Reading], partial(read, real))
            after = of_made(f"read{name}", list[Reading], partial(read, made))
            words, lost = sure_words(before), lost_words(before, after)
            numbers, lost_numbers = sum(map(is_number, words)), sum(map(is_number, lost))
            verdict.shares |= {
                f"Words{name}": (len(words) - len(lost), len(words)),
                f"Numbers{name}": (numbers - lost_numbers, numbers),
            }
            verdict.lost = verdict.lost if name else lost
        verdict.shares["Colours"] = of_made("colours", tuple[int, int], partial(coloured_marks, real, made))
        if self.inception:
            one, other = (
                kept(
                    f"Inception {self._inception_path}", list[float], partial(self.inception.features, _square(picture))
                )
                for kept, picture in ((of_real, real), (of_made, made))
            )
            verdict.features = np.array(one, np.float32), np.array(other, np.float32)
        return made, verdict

    def _centre(self, picture: Image.Image) -> torch.Tensor:
        return to_tensor(_square(picture))[None].to(self._device)

    def _kept(self, subject: str, measure: str, kind: type[T], compute: Callable[[], T]) -> T:
        path = self._folder / hashlib.sha256(f"{VERSION} {subject} {measure}".encode()).hexdigest()[:32]
        return cached_json(path, kind, compute)


def _square(picture: Image.Image) -> Image.Image:
    """The middle of it, which is all that the paper's three scores look at."""
    return ImageOps.fit(picture, (min(picture.size),) * 2, Image.Resampling.NEAREST)
