"""The reference tagger: hashed features of each token, and two layers of LSTM in both directions."""

from torch import Tensor, nn

from paperparts.parsing.references.tokens import BUCKETS, TAGS

_WIDTH = 40
_STATE = 44
_FIRST_SPREAD = 0.1  # of the embeddings; a bucket that training never meets then says little


class ReferenceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(BUCKETS, _WIDTH)
        nn.init.normal_(self.embedding.weight, std=_FIRST_SPREAD)
        self.context = nn.LSTM(_WIDTH, _STATE, num_layers=2, bidirectional=True)
        self.tags = nn.Linear(2 * _STATE, len(TAGS))

    def forward(self, features: Tensor) -> Tensor:
        """(tokens, rows, FEATURES) to logits of (tokens, rows, tags). A row is a run of entries."""
        states, _ = self.context(self.embedding(features).sum(dim=2))
        logits: Tensor = self.tags(states)
        return logits
