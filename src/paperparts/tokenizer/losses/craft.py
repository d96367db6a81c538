"""The OCR loss with the text detector CRAFT. Parameters have its makers' names."""

from collections import OrderedDict
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from paperparts.core.errors import needing_extra
from paperparts.tokenizer.losses.distance import FeatureDistance, as_imagenet
from paperparts.weights.downloads import Download
from paperparts.weights.files import load_strictly
from paperparts.weights.pickles import read_tensors

WEIGHTS = Download(
    "craft",
    "https://github.com/JaidedAI/EasyOCR/releases/download/pre-v1.1.6/craft_mlt_25k.zip",
    "craft_mlt_25k.pth",
    sha256="4a5efbfb48b4081100544e75e1e2b57f8de3d84f213004b14b85fd4b3748db17",
)
_SLICES = (0, 12, 19, 29, 39)  # of VGG16-BN's layers; each ends on a BatchNorm
_UP_WIDTHS = ((1536, 512, 256), (768, 256, 128), (384, 128, 64), (192, 64, 32))


class CraftTaps(nn.Module):
    """The paper describes the four maps of the U-net, but its released code reads the five of the backbone."""

    def __init__(self, as_in_the_paper: bool) -> None:
        super().__init__()
        with needing_extra("models"):
            from torchvision.models.vgg import cfgs, make_layers
        self._upsamples, layers = as_in_the_paper, list(make_layers(cfgs["D"], batch_norm=True).named_children())
        self.basenet = nn.ModuleDict(
            {
                f"slice{n}": nn.Sequential(OrderedDict(layers[start:stop]))
                for n, (start, stop) in enumerate(pairwise(_SLICES), 1)
            }
        )
        self.basenet["slice5"] = nn.Sequential(
            nn.MaxPool2d(3, 1, 1), nn.Conv2d(512, 1024, 3, padding=6, dilation=6), nn.Conv2d(1024, 1024, 1)
        )
        for stage, (inputs, inner, outputs) in enumerate(_UP_WIDTHS, 1):
            convs = nn.Conv2d(inputs, inner, 1), nn.Conv2d(inner, outputs, 3, padding=1)
            steps = [layer for conv in convs for layer in (conv, nn.BatchNorm2d(conv.out_channels), nn.ReLU())]
            self.add_module(f"upconv{stage}", nn.Sequential(OrderedDict(conv=nn.Sequential(*steps))))

    def forward(self, pixels: Tensor) -> list[Tensor]:
        # Slices 2 to 4 open with an in-place ReLU, which the first three maps get too, as they do in CRAFT itself.
        backbone = [as_imagenet(pixels)]
        for part in self.basenet.values():
            backbone.append(part(backbone[-1]))
        if not self._upsamples:
            return backbone[1:]
        rising = [backbone[-1]]
        for stage, skip in enumerate(backbone[-2:0:-1], 1):
            resized = functional.interpolate(rising[-1], skip.shape[2:], mode="bilinear")
            rising.append(self.get_submodule(f"upconv{stage}")(torch.cat([resized, skip], dim=1)))
        return rising[1:]


def craft(path: Path | str | None = None, *, as_in_the_paper: bool = False) -> FeatureDistance:
    path, taps = WEIGHTS.checked(Path(path)) if path else WEIGHTS.fetched(), CraftTaps(as_in_the_paper)
    tensors = {key.removeprefix("module."): tensor for key, tensor in read_tensors(path).items()}
    load_strictly(taps, {key: tensor for key, tensor in tensors.items() if not key.startswith("conv_cls.")}, path.name)
    return FeatureDistance(taps)
