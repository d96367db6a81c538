"""The glyph model: a small convolutional network that is also told the glyph's size and height."""

import torch
from torch import Tensor, nn

from paperparts.reading.shapes.alphabet import SHAPES
from paperparts.reading.shapes.pictures import SIDE

_CHANNELS_AND_STRIDES = ((16, 2), (48, 2), (48, 1), (80, 2))
_WIDTH = 192
_THINNEST = 0.02  # ems


class GlyphNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        channels, side = 1, SIDE
        for wider, stride in _CHANNELS_AND_STRIDES:
            layers += [nn.Conv2d(channels, wider, 3, stride, 1, bias=False), nn.BatchNorm2d(wider), nn.ReLU()]
            channels, side = wider, side // stride
        self.picture = nn.Sequential(*layers, nn.Flatten(), nn.Linear(channels * side**2, _WIDTH))
        self.extent = nn.Sequential(nn.Linear(5, 64), nn.ReLU(), nn.Linear(64, _WIDTH))
        self.shapes = nn.Sequential(nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, len(SHAPES)))

    def forward(self, pictures: Tensor, extents: Tensor) -> Tensor:
        """(glyphs, SIDE, SIDE) bytes and (glyphs, 3), to logits of (glyphs, shapes)."""
        sides = torch.stack([extents[:, 0], extents[:, 2] - extents[:, 1]], dim=1).clamp(min=_THINNEST)
        geometry = torch.cat([4 * extents.clamp(-1.5, 1.5), 2 * sides.log()], dim=1)
        logits: Tensor = self.shapes(self.picture(pictures[:, None] / 255) + self.extent(geometry))
        return logits
