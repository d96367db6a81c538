"""Labelled entries, and the arrays that the tagger learns from."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Ints
from paperparts.parsing.references.tokens import END, TAGS, tokens_of

_BITS = {tag: 1 << place for place, tag in enumerate(TAGS)}
_CLOSING = ".,;: "


class EntryPart(NamedTuple):
    """A stretch of an entry."""

    text: str
    tags: tuple[str, ...] = ("other",)  # several where the source does not say which is right
    style: int = 0


class TaggedTokens(NamedTuple):
    features: Ints  # (tokens, FEATURES)
    allowed: Ints  # (tokens,): a bit for each tag that is right
    edges: Ints  # (entries + 1,): the first token of each, and the end of the last


def examples_of(entries: Iterable[list[EntryPart]]) -> TaggedTokens:
    features, allowed = [], []
    for parts in entries:
        parts = [*_with_bare_ends(parts), EntryPart(END)]
        styles = b"".join(bytes([part.style]) * len(part.text) for part in parts)
        tokens = tokens_of("".join(part.text for part in parts), styles)
        owners = np.searchsorted(np.cumsum([len(part.text) for part in parts]), tokens.edges[:-1], side="right")
        features.append(tokens.features.astype(np.int16))
        allowed.append(np.array([sum(_BITS[tag] for tag in part.tags) for part in parts], np.int16)[owners])
    return TaggedTokens(np.concatenate(features), np.concatenate(allowed), np.cumsum([0, *map(len, allowed)]))


def _with_bare_ends(parts: list[EntryPart]) -> Iterable[EntryPart]:
    """Sources differ on whether a field holds the full stop after it. Here it never does."""
    for part, following in pairwise([*parts, EntryPart("")]):
        bare = part.text.rstrip(_CLOSING)
        if bare == part.text or "other" in part.tags or part.tags == following.tags:
            yield part
        else:
            yield from (part._replace(text=bare), EntryPart(part.text[len(bare) :], style=part.style))
