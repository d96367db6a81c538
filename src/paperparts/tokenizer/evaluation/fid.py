"""The Fréchet Inception distance, by torch-fidelity."""

import tempfile
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch_fidelity.feature_extractor_inceptionv3 import FeatureExtractorInceptionV3
from torch_fidelity.metric_fid import KEY_METRIC_FID, fid_features_to_statistics, fid_statistics_to_metric

from paperparts.core.errors import SetupError
from paperparts.weights.downloads import Download
from paperparts.weights.pickles import read_tensors

_NAME = "weights-inception-2015-12-05-6726825d.pth"
WEIGHTS = Download(
    "inception", f"https://github.com/toshas/torch-fidelity/releases/download/v0.2.0/{_NAME}", _NAME, "6726825d"
)
_CLASSES, _WIDTH = 1008, 2048


class Inception:
    def __init__(self, path: Path | None, device: torch.device) -> None:
        """`path` may also hold torchvision's or timm's Inception v3, whose distances are on another scale."""
        path, self._device = path or WEIGHTS.fetched(), device
        tensors = {key: tensor for key, tensor in read_tensors(path).items() if not key.startswith("AuxLogits.")}
        self.label = "FID" if WEIGHTS.is_in(path.read_bytes()) else "FID (other Inception weights)"
        with tempfile.TemporaryDirectory() as folder:  # it takes weights from a file only
            unused = {"fc.weight": torch.zeros(_CLASSES, _WIDTH), "fc.bias": torch.zeros(_CLASSES)}
            torch.save(tensors | unused, plain := Path(folder, _NAME))
            try:
                self._network = FeatureExtractorInceptionV3("fid", [str(_WIDTH)], str(plain)).to(device)
            except RuntimeError as error:
                raise SetupError(f"{path} does not hold the weights of Inception v3") from error

    def features(self, picture: Image.Image) -> list[float]:
        pixels = torch.from_numpy(np.array(picture)).movedim(-1, 0)[None].to(self._device)
        with torch.autocast(self._device.type, enabled=False):
            features: Tensor = self._network(pixels)[0]
        return features[0].tolist()


def frechet_distance(real: list[np.ndarray], made: list[np.ndarray]) -> float:
    statistics = (fid_features_to_statistics(torch.from_numpy(np.stack(each)).double()) for each in (real, made))
    return max(float(fid_statistics_to_metric(*statistics, verbose=False)[KEY_METRIC_FID]), 0)
