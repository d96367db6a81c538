"""The distance between two pictures' feature maps, which LPIPS and the OCR loss share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional


class FeatureDistance:
    """Not a module, so that no parent's `train()` reaches its network, and no checkpoint holds it."""

    def __init__(self, taps: nn.Module, heads: Sequence[Tensor] = ()) -> None:
        """`taps` gives a list of maps. `heads`, if any, weigh each map's channels, as (1, channels, 1, 1)."""
        self.taps, self._heads = taps.eval().requires_grad_(False), heads

    def to(self, device: torch.device) -> "FeatureDistance":
        return FeatureDistance(self.taps.to(device), [head.to(device) for head in self._heads])

    def __call__(self, real: Tensor, made: Tensor) -> Tensor:
        """One value for each pair."""
        return self.between(self.features(real), self.features(made))

    def features(self, pixels: Tensor) -> list[Tensor]:
        # Unlike a plain square root, `normalize` has a gradient where all channels are zero.
        maps = self.taps(pixels.contiguous(memory_format=torch.channels_last))
        return [functional.normalize(each.float(), dim=1, eps=1e-10) for each in maps]

    def between(self, real: list[Tensor], made: list[Tensor]) -> Tensor:
        pairs = zip(real, made, self._heads or [torch.ones(())] * len(real), strict=True)
        return torch.stack([((one - other).square() * head).sum(1).mean((1, 2)) for one, other, head in pairs]).sum(0)


def as_imagenet(pixels: Tensor) -> Tensor:
    shift, scale = pixels.new_tensor([[-0.030, -0.088, -0.188], [0.458, 0.448, 0.450]])[:, :, None, None]
    scaled: Tensor = (pixels - shift) / scale
    return scaled
