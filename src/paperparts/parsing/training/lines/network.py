"""The line model: a graph network in which each node hears from its neighbours on the page."""

import json
from pathlib import Path

import torch
from torch import Tensor, nn

from paperparts.parsing.layout.lines.features import FEATURE_VERSION
from paperparts.parsing.layout.lines.neighbours import LINKED_SIDES, Side
from paperparts.training.export import export_onnx

_MESSAGE_WIDTH = 24
# These sides reach twice as far in each layer, so a line deep in a list still hears of its bullet.
_DOUBLING_SIDES = (Side.ABOVE, Side.BELOW, Side.PREVIOUS, Side.NEXT)


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.message = nn.Linear(width, _MESSAGE_WIDTH)
        self.update = nn.Sequential(
            nn.Linear(width + len(Side) * _MESSAGE_WIDTH, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, state: Tensor, neighbours: Tensor, present: Tensor) -> Tensor:
        normed = self.norm(state)
        heard = self.message(normed).index_select(0, neighbours.flatten()).view(-1, len(Side), _MESSAGE_WIDTH)
        updated: Tensor = state + self.update(
            torch.cat([normed.to(heard.dtype), (heard * present.to(heard.dtype)).flatten(1)], dim=1)
        )
        return updated


class LineNetwork(nn.Module):
    def __init__(self, shown: Tensor, classes: int, width: int, layers: int) -> None:
        """`shown` is 1 for each feature that the network may use, and 0 for the others."""
        super().__init__()
        self.shown = nn.Buffer(shown)
        self.embed = nn.Sequential(nn.Linear(len(shown), 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.classes, self.links = nn.Linear(width, classes), nn.Linear(width, LINKED_SIDES)

    def forward(self, features: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        """(nodes, features) and (nodes, sides), to logits of (nodes, classes) and (nodes, linked sides)."""
        own = torch.arange(features.shape[0], device=features.device)[:, None]
        present = (neighbours != own)[:, :, None]
        doubling = torch.tensor([side in _DOUBLING_SIDES for side in Side], device=features.device)
        state, reach = self.embed(features * self.shown), neighbours
        for depth, layer in enumerate(self.layers):
            # The last layer settles matters between direct neighbours again.
            state = layer(state, neighbours if depth == len(self.layers) - 1 else reach, present)
            reach = torch.where(doubling, reach.gather(0, reach), neighbours)
        state = self.norm(state)
        return self.classes(state), self.links(state)


class _Probabilities(nn.Module):
    def __init__(self, network: LineNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, features: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        classes, links = self.network(features, neighbours)
        return classes.softmax(dim=1), links.sigmoid()


def export(network: LineNetwork, classes: list[str], path: Path) -> None:
    example = {
        "features": torch.zeros(5, len(network.shown)),
        "neighbours": torch.zeros(5, len(Side), dtype=torch.int64),
    }
    metadata = {"paperparts_features": FEATURE_VERSION, "paperparts_classes": json.dumps(classes)}
    export_onnx(_Probabilities(network), example, ["classes", "links"], metadata, path)
