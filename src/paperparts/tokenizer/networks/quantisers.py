"""Vectors of (batch, width, rows, columns) to tokens of (batch, codes, rows, columns), and back."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional


class Quantised(NamedTuple):
    values: Tensor  # gradients pass straight through to the input
    tokens: Tensor
    loss: Tensor


class Codebook(nn.Module):
    """The nearest of a learned list of vectors."""

    codes = 1

    def __init__(self, vocabulary: int, width: int, commitment_weight: float, codebook_weight: float) -> None:
        super().__init__()
        self.vocabulary, self.width = vocabulary, width
        self._weights = commitment_weight, codebook_weight
        self.embedding = nn.Embedding(vocabulary, width)
        nn.init.uniform_(self.embedding.weight, -1 / vocabulary, 1 / vocabulary)

    def forward(self, vectors: Tensor) -> Quantised:
        vectors, book = vectors.float(), self.embedding.weight
        with torch.no_grad(), torch.autocast(vectors.device.type, enabled=False):  # bf16 cannot tell near codes apart
            tokens = (book.square().sum(1) - 2 * vectors.movedim(1, -1) @ book.T).argmin(-1)[:, None]
        chosen = self.lookup(tokens)
        commitment, codebook = (
            functional.mse_loss(vectors, chosen.detach()),
            functional.mse_loss(chosen, vectors.detach()),
        )
        loss = self._weights[0] * commitment + self._weights[1] * codebook
        return Quantised(vectors + (chosen - vectors).detach(), tokens, loss)

    def lookup(self, tokens: Tensor) -> Tensor:
        return functional.embedding(tokens[:, 0], self.embedding.weight).movedim(-1, 1)


class Lattice(nn.Module):
    """Finite scalar quantisation: each value is rounded to one of a few levels, which is a digit of its token."""

    def __init__(self, levels: tuple[int, ...], codes: int) -> None:
        super().__init__()
        self.codes, self.vocabulary, self.width = codes, math.prod(levels), codes * len(levels)
        places = [math.prod(levels[:digit]) for digit in range(len(levels))]
        self.levels = nn.Buffer(torch.tensor(levels * codes)[:, None, None], persistent=False)
        self.places = nn.Buffer(torch.tensor(places * codes)[:, None, None], persistent=False)

    def forward(self, vectors: Tensor) -> Quantised:
        # The range ends half a step past the outer levels, so that those do not need a saturated tanh.
        steps = (vectors.float().tanh() + 1) / 2 * self.levels - 0.5
        digits = torch.minimum(steps.detach().round().clamp(min=0), self.levels - 1)
        tokens = torch.unflatten(digits.long() * self.places, 1, (self.codes, -1)).sum(2)
        return Quantised(self._values(steps + (digits - steps).detach()), tokens, steps.new_zeros(()))

    def lookup(self, tokens: Tensor) -> Tensor:
        return self._values(tokens.repeat_interleave(self.width // self.codes, dim=1) // self.places % self.levels)

    def _values(self, digits: Tensor) -> Tensor:
        return 2 * digits / (self.levels - 1) - 1
