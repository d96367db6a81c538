"""LPIPS 0.1 with VGG16."""

from importlib.metadata import distribution
from pathlib import Path

from torch import Tensor, nn

from paperparts.core.errors import needing_extra
from paperparts.tokenizer.losses.distance import FeatureDistance, as_imagenet
from paperparts.weights.downloads import from_hub
from paperparts.weights.files import load_strictly
from paperparts.weights.pickles import read_tensors

_VGG = "timm/vgg16.tv_in1k"
_TAPS = (3, 8, 15, 22, 29)  # the last ReLU at each scale


class VggTaps(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        with needing_extra("models"):
            from torchvision.models.vgg import cfgs, make_layers
        self.features = make_layers(cfgs["D"])[:-1]

    def forward(self, pixels: Tensor) -> list[Tensor]:
        maps, taps = as_imagenet(pixels), []
        for index, layer in enumerate(self.features):
            maps = layer(maps)
            taps += [maps] * (index in _TAPS)
        return taps


def lpips(vgg: Path | str | None = None) -> FeatureDistance:
    """`vgg` is a file of torchvision's or timm's VGG16, in place of the hub's."""
    with needing_extra("models"):
        heads = read_tensors(Path(str(distribution("lpips").locate_file("lpips/weights/v0.1/vgg.pth"))))
    path, taps = Path(vgg) if vgg else from_hub(_VGG, "vgg"), VggTaps()
    load_strictly(taps.features, read_tensors(path), path.name, "features.")
    return FeatureDistance(taps, [heads[f"lin{tap}.model.1.weight"] for tap in range(len(_TAPS))])
