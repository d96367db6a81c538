"""Vectors of (batch, width, rows, columns) to tokens of (batch, codes, rows, columns), and back."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

NO_CODE = -1  # in a grid, where a cell holds fewer codes than it could


class Quantised(NamedTuple):
    values: Tensor  # gradients pass straight through to the input
    tokens: Tensor
    loss: Tensor


class Codebook(nn.Module):
    """The nearest of a learned list of vectors."""

    def __init__(self, vocabulary: int, width: int, commitment_weight: float, codebook_weight: float) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self._weights = commitment_weight, codebook_weight
        self.embedding = nn.Embedding(vocabulary, width)
        nn.init.uniform_(self.embedding.weight, -1 / vocabulary, 1 / vocabulary)

    def forward(self, vectors: Tensor) -> Quantised:
        vectors, book = vectors.float(), self.embedding.weight
        with torch.no_grad(), torch.autocast(vectors.device.type, enabled=False):  # bf16 cannot tell near codes apart
            tokens = (book.square().sum(1) - 2 * vectors.movedim(1, -1) @ book.T).argmin(-1)[:, None]
        chosen = self.lookup(tokens)
        commitment = functional.mse_loss(vectors, chosen.detach())
        codebook = functional.mse_loss(chosen, vectors.detach())
        loss = self._weights[0] * commitment + self._weights[1] * codebook
        return Quantised(vectors + (chosen - vectors).detach(), tokens, loss)

    def lookup(self, tokens: Tensor) -> Tensor:
        return functional.embedding(tokens[:, 0], self.embedding.weight).movedim(-1, 1)


class Lattice(nn.Module):
    """Finite scalar quantisation: each value is rounded to one of a few levels, which is a digit of its token.

    For each code that a cell could hold, its values are the digits and a flag; all are 0 where it is not held.
    """

    def __init__(self, levels: int, digits: int) -> None:
        super().__init__()
        self._levels, self._digits, self.vocabulary = levels, digits, levels**digits
        self.places = nn.Buffer(levels ** torch.arange(digits)[:, None, None], persistent=False)

    def forward(self, vectors: Tensor, held: Tensor) -> Quantised:
        # The range ends half a step past the outer levels, so that those do not need a saturated tanh.
        steps = (torch.unflatten(vectors, 1, (-1, self._digits)).float().tanh() + 1) / 2 * self._levels - 0.5
        digits = steps.detach().round().clamp(0, self._levels - 1)
        tokens = torch.where(held, (digits.long() * self.places).sum(2), NO_CODE)
        return Quantised(self._values(steps + (digits - steps).detach(), held), tokens, steps.new_zeros(()))

    def lookup(self, tokens: Tensor) -> Tensor:
        return self._values(tokens[:, :, None] // self.places % self._levels, tokens != NO_CODE)

    def _values(self, digits: Tensor, held: Tensor) -> Tensor:
        return torch.cat([((2 * digits / (self._levels - 1) - 1) * held[:, :, None]).flatten(1, 2), held], dim=1)
