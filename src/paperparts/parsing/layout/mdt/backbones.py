"""A page's pixels to a pyramid of feature maps."""

from collections import OrderedDict
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torchvision.ops import FeaturePyramidNetwork
from torchvision.ops.feature_pyramid_network import LastLevelMaxPool

from paperparts.core.errors import SetupError
from paperparts.parsing.layout.mdt.names import keep_published_names

STRIDES = (4, 8, 16, 32)
_TIMM = "timm/"


class Pyramid(nn.Module):
    """`config` is what an earlier one had; with it, nothing is downloaded and the weights are left to be loaded."""

    def __init__(self, name: str, width: int, config: dict[str, Any] | None) -> None:
        super().__init__()
        try:
            self.body = _Timm(name, config) if name.startswith(_TIMM) else _Beit(name, config)
        except (OSError, RuntimeError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise SetupError(
                f"cannot load the backbone {name}; give a BEiT's name or folder, or timm/NAME: {cause}"
            ) from error
        self.fpn = FeaturePyramidNetwork(self.body.widths, width, LastLevelMaxPool())

    def forward(self, pixels: Tensor) -> list[Tensor]:
        """From 0 to 1, to a map at each stride and one more at 64. They are float32, since anchors take their type."""
        maps = self.fpn(OrderedDict((str(level), each) for level, each in enumerate(self.body(pixels))))
        return [each.float() for each in maps.values()]


class _Beit(nn.Module):
    def __init__(self, name: str, config: dict[str, Any] | None) -> None:
        super().__init__()
        from transformers import BeitBackbone, BeitConfig

        if config is None:
            shape = BeitConfig.from_pretrained(name)
            # The paper's blocks 3, 5, 7 and 11 of 12 count from 0; here 0 is the embedding.
            taps = [shape.num_hidden_layers * twelfths // 12 for twelfths in (4, 6, 8, 12)]
            changes = {"out_features": None, "out_indices": taps, "add_fpn": True, "use_mask_token": False}
            self.network = BeitBackbone.from_pretrained(name, config=BeitConfig.from_dict(shape.to_dict() | changes))
        else:
            self.network = BeitBackbone(BeitConfig.from_dict(config))
        self.network.activation_checkpointing_enable()
        self.network.beit.layernorm.requires_grad_(False)  # no tap is behind it, and DDP waits for every gradient
        keep_published_names(self.network)
        self.config = self.network.config.to_dict() | {"_name_or_path": ""}
        self.widths: list[int] = [self.network.config.hidden_size] * len(STRIDES)

    def forward(self, pixels: Tensor) -> list[Tensor]:
        return list(self.network(2 * pixels - 1).feature_maps)


class _Timm(nn.Module):
    def __init__(self, name: str, config: dict[str, Any] | None) -> None:
        super().__init__()
        self.network: Any = timm.create_model(
            name.removeprefix(_TIMM), pretrained=config is None, features_only=True, out_indices=(-4, -3, -2, -1)
        )
        if tuple(self.network.feature_info.reduction()) != STRIDES:
            raise ValueError(f"its last four maps are not at the strides {STRIDES}")
        self.config, self.widths = dict[str, Any](), self.network.feature_info.channels()
        self._levels = [self.network.pretrained_cfg[name] for name in ("mean", "std")]

    def forward(self, pixels: Tensor) -> list[Tensor]:
        mean, deviation = pixels.new_tensor(self._levels)[:, :, None, None]
        return list(self.network(((pixels - mean) / deviation).contiguous(memory_format=torch.channels_last)))
