"""DALL-E's discrete VAE, the paper's baseline. Parameters have OpenAI's names."""

from collections import OrderedDict

import torch
from torch import Tensor, nn
from torch.nn import functional

from paperparts.tokenizer.architecture import Dvae

_RESIDUAL_GAIN = 1 / 64
_PIXEL_RANGE = 0.8  # it sees pixels from 0.1 to 0.9


class _Conv(nn.Module):
    def __init__(self, inputs: int, outputs: int, kernel: int) -> None:
        super().__init__()
        self.w, self.b = nn.Parameter(torch.empty(outputs, inputs, kernel, kernel)), nn.Parameter(torch.empty(outputs))

    def forward(self, maps: Tensor) -> Tensor:
        return functional.conv2d(maps, self.w, self.b, padding="same")


class _ResidualBlock(nn.Module):
    def __init__(self, inputs: int, width: int, kernels: tuple[int, ...]) -> None:
        super().__init__()
        self.id_path = nn.Identity() if inputs == width else _Conv(inputs, width, 1)
        self.res_path, widths = nn.Sequential(), (inputs, *[width // 4] * 3, width)
        for depth, kernel in enumerate(kernels, 1):
            self.res_path.add_module(f"relu_{depth}", nn.ReLU())
            self.res_path.add_module(f"conv_{depth}", _Conv(widths[depth - 1], widths[depth], kernel))

    def forward(self, maps: Tensor) -> Tensor:
        summed: Tensor = self.id_path(maps) + _RESIDUAL_GAIN * self.res_path(maps)
        return summed


def _half(first: _Conv, widths: list[int], kernels: tuple[int, ...], resize: nn.Module, outputs: int) -> nn.Sequential:
    layers, inputs = OrderedDict[str, nn.Module](input=first), len(first.w)
    for group, width in enumerate(widths, 1):
        blocks = {"block_1": _ResidualBlock(inputs, width, kernels), "block_2": _ResidualBlock(width, width, kernels)}
        layers[f"group_{group}"] = nn.Sequential(
            OrderedDict(blocks, resize=resize if group < len(widths) else nn.Identity())
        )
        inputs = width
    layers["output"] = nn.Sequential(OrderedDict(relu=nn.ReLU(), conv=_Conv(inputs, outputs, 1)))
    return nn.Sequential(layers)


class DiscreteVae(nn.Module):
    factor, codes = 8, 1

    def __init__(self, shape: Dvae) -> None:
        super().__init__()
        self.vocabulary, widths = shape.vocabulary, [shape.width * 2**group for group in range(4)]
        self.encoder = _half(_Conv(3, shape.width, 7), widths, (3, 3, 3, 1), nn.MaxPool2d(2), shape.vocabulary)
        first = _Conv(shape.vocabulary, shape.latent_width, 1)
        self.decoder = _half(first, widths[::-1], (1, 3, 3, 3), nn.Upsample(scale_factor=2), 6)

    def encode(self, pixels: Tensor) -> Tensor:
        logits: Tensor = self.encoder(0.5 + _PIXEL_RANGE * pixels / 2)
        return logits.argmax(dim=1, keepdim=True)

    def decode(self, tokens: Tensor) -> Tensor:
        made: Tensor = self.decoder(functional.one_hot(tokens[:, 0], self.vocabulary).movedim(-1, 1).float())
        return (made[:, :3].sigmoid() - 0.5) * 2 / _PIXEL_RANGE
