"""The span model: a sum of embeddings for each atom, and a few dilated convolutions over the atoms."""

from torch import Tensor, nn
from torch.nn import functional

from paperparts.parsing.formulas.atoms import VALUES

_WIDTH = 40
_DILATIONS = (1, 1, 2, 4, 8, 1)


class SpanNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(sum(VALUES), _WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.2)
        self.layers = nn.ModuleList(nn.Conv1d(_WIDTH, _WIDTH, 3, padding=step, dilation=step) for step in _DILATIONS)
        self.odds = nn.Conv1d(_WIDTH, 1, 1)

    def forward(self, features: Tensor) -> Tensor:
        """(atoms, features), perhaps in a batch, to the log odds of each atom."""
        states = self.embedding(features.reshape(-1, *features.shape[-2:])).sum(dim=2).transpose(1, 2)
        for layer in self.layers:
            states = states + layer(functional.relu(states))
        odds: Tensor = self.odds(functional.relu(states)).reshape(features.shape[:-1])
        return odds
