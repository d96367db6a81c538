"""An encoder and a decoder that work on whole cells, and so need no layer at full resolution."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paperparts.tokenizer.architecture import Small

_SMALLEST_NORM = 1e-2


class _ResidualBlock(nn.Module):
    """Two layers over two by two cells. Blocks take turns to look up and left, and down and right."""

    def __init__(self, shape: Small, depth: int) -> None:
        super().__init__()
        self._padding = (0, 1, 0, 1) if depth % 2 else (1, 0, 1, 0)
        # Matrices, not convolutions, since Muon takes only those.
        self.mix = nn.Linear(4 * shape.width, shape.hidden_width)
        self.out = nn.Linear(shape.hidden_width, shape.width, bias=False)
        nn.init.zeros_(self.out.weight)

    def forward(self, cells: Tensor) -> Tensor:
        """Each cell is normalised alone, so a tile comes out just as it does in the whole picture."""
        normed = functional.rms_norm(cells.movedim(1, -1), cells.shape[1:2], eps=_SMALLEST_NORM).movedim(-1, 1)
        kernel = torch.unflatten(self.mix.weight, 1, (2, 2, -1)).movedim(-1, 1)
        hidden = functional.conv2d(functional.pad(normed, self._padding), kernel, self.mix.bias).relu_()
        change: Tensor = self.out(hidden.movedim(1, -1))
        return cells + change.movedim(-1, 1)


class Encoder(nn.Module):
    def __init__(self, shape: Small) -> None:
        super().__init__()
        self._factor = shape.factor
        self.conv_in = nn.Conv2d(3 * shape.factor**2 + shape.levels - 1, shape.width, 1)
        self.blocks = nn.Sequential(*(_ResidualBlock(shape, depth) for depth in range(shape.encoder_blocks)))

    def forward(self, pixels: Tensor, held: Tensor) -> Tensor:
        """It is told how many codes each cell holds, and so can keep part of a word in the cells around it."""
        seen = torch.cat([functional.pixel_unshuffle(1 - pixels, self._factor), held], dim=1)
        cells: Tensor = self.blocks(self.conv_in(seen.contiguous(memory_format=torch.channels_last)))
        return cells


class Decoder(nn.Module):
    def __init__(self, shape: Small) -> None:
        super().__init__()
        self._factor = shape.factor
        self.blocks = nn.Sequential(*(_ResidualBlock(shape, depth) for depth in range(shape.decoder_blocks)))
        self.conv_out = nn.Conv2d(shape.width, 3 * shape.factor**2, 1)

    def forward(self, cells: Tensor) -> Tensor:
        ink = self.conv_out(self.blocks(cells.contiguous(memory_format=torch.channels_last)))
        return 1 - functional.pixel_shuffle(ink, self._factor).float()
