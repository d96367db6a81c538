"""The role model: each segment hears from its neighbours, from all before it, and from those of the same look."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paperparts.parsing.roles.features import LOOKS
from paperparts.parsing.roles.model import LEVELS, NO_WORD, ROLES

_WORD_WIDTH = 24
_REACHES = (1, 2, 1, 4, 1)  # segments, in each layer
_SAY_OF_WORDS = 0.5
_MEMORY = 16  # things that a layer can note as seen


class RoleNetwork(nn.Module):
    """Its inputs start with (segments) for one paper, or with (papers, segments), padded with the look LOOKS."""

    def __init__(self, words: int, of_text: int, of_type: int, width: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, _WORD_WIDTH, padding_idx=NO_WORD)
        nn.init.normal_(self.words.weight[1:], std=0.1)
        self.read = nn.Sequential(
            nn.Linear(6 * _WORD_WIDTH + of_text + of_type, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        # It sees a segment's words alone, so that they still count in a place where the generator never set them.
        self.by_words = nn.Sequential(
            nn.Linear(6 * _WORD_WIDTH + of_text, width), nn.ReLU(), nn.Linear(width, len(ROLES))
        )
        self.layers = nn.ModuleList(_Layer(width, reach) for reach in _REACHES)
        self.heads = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(ROLES) + 1 + LEVELS))

    def forward(self, words: Tensor, of_text: Tensor, of_type: Tensor, looks: Tensor) -> tuple[Tensor, ...]:
        """The logits of the roles, of starting a block, of the levels, and of the roles by the words alone."""
        vectors = self.words(words)
        mean = vectors.sum(-2) / (words != NO_WORD).sum(-1, keepdim=True).clamp(min=1).sqrt()
        ends = [vectors[..., at, :] for at in (0, 1, -4, -1)]
        text = torch.cat([*ends, mean, vectors.amax(-2), of_text], -1)
        state = self.read(torch.cat([text, of_type], -1))
        membership = (looks[..., None] == torch.arange(LOOKS, device=looks.device)).float()
        for layer in self.layers:
            state = state + layer(state, membership)
        roles, starts, levels = self.heads(state).split([len(ROLES), 1, LEVELS], -1)
        return roles, starts[..., 0], levels, self.by_words(text)


class _Layer(nn.Module):
    def __init__(self, width: int, reach: int) -> None:
        super().__init__()
        self.reach, self.norm, self.notes = reach, nn.LayerNorm(width), nn.Linear(width, _MEMORY)
        nn.init.constant_(self.notes.bias, -4)
        self.mix = nn.Sequential(nn.Linear(4 * width + _MEMORY, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self, state: Tensor, membership: Tensor) -> Tensor:
        own = self.norm(state) * membership.sum(-1, keepdim=True)
        padded = functional.pad(own, (0, 0, self.reach, self.reach))
        before, after = padded[..., : -2 * self.reach, :], padded[..., 2 * self.reach :, :]
        by_look = membership.mT @ own / membership.sum(-2)[..., None].clamp(min=1)
        notes = functional.softplus(self.notes(own).float())
        seen = 1 - torch.exp(notes - notes.cumsum(-2))
        change: Tensor = self.mix(torch.cat([own, before, after, membership @ by_look, seen], -1))
        return change


class Exported(nn.Module):
    def __init__(self, network: RoleNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, words: Tensor, of_text: Tensor, of_type: Tensor, looks: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        roles, starts, levels, by_words = self.network(words, of_text, of_type, looks)
        return (roles + _SAY_OF_WORDS * by_words).softmax(-1), starts.sigmoid(), levels.softmax(-1)
