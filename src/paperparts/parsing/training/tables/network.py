"""The table model: it reads a table's slots down each column and along each line, by turns."""

import torch
from torch import Tensor, nn

from paperparts.parsing.tables.word_kinds import KINDS


class TableNetwork(nn.Module):
    def __init__(self, features: int, width: int, depth: int) -> None:
        super().__init__()
        self.opening, self.closing = nn.Embedding(KINDS, 2 * width), nn.Embedding(KINDS, 2 * width)
        for embedding in (self.opening, self.closing):
            nn.init.normal_(embedding.weight, std=0.2)
        self.numbers = nn.Linear(features - 2, 2 * width)
        self.entry = nn.Sequential(nn.ReLU(), nn.Linear(2 * width, width))
        self.layers = nn.Sequential(*(_Layer(width) for _ in range(depth)), nn.LayerNorm(width))
        self.slots, self.lines, self.cuts = (
            _head(width, width, 2),
            _head(2 * width, width, 4),
            _head(2 * width, width, 2),
        )

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """(lines, tables, columns, features), to the logits of `SlotChances`, with the same axis for the tables."""
        kinds = self.opening(features[..., 0].long()) + self.closing(features[..., 1].long())
        slots = self.layers(self.entry(kinds + self.numbers(features[..., 2:])))
        lines, cuts = (torch.cat([slots.mean(axis), slots.amax(axis)], dim=-1) for axis in (2, 0))
        return self.slots(slots), self.lines(lines), self.cuts(cuts)


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.down, self.across = (nn.LSTM(width, width // 2, bidirectional=True) for _ in range(2))
        self.own, self.line, self.column = (nn.Linear(width, 2 * width) for _ in range(3))
        self.out = nn.Linear(2 * width, width)

    def forward(self, slots: Tensor) -> Tensor:
        slots = slots + _along_first_axis(self.down, self.norms[0](slots))
        slots = slots + _along_first_axis(self.across, self.norms[1](slots).transpose(0, 2)).transpose(0, 2)
        own = self.norms[2](slots)
        mixed = self.own(own) + self.line(own.mean(2, keepdim=True)) + self.column(own.mean(0, keepdim=True))
        result: Tensor = slots + self.out(mixed.relu())
        return result


def _along_first_axis(lstm: nn.LSTM, slots: Tensor) -> Tensor:
    result: Tensor = lstm(slots.flatten(1, 2))[0].reshape(slots.shape)
    return result


def _head(inputs: int, width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, outputs))
