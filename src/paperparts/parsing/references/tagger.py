"""Run the reference tagger's ONNX weights."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from paperparts.core.arrays import changes
from paperparts.core.document import Block
from paperparts.core.errors import SetupError
from paperparts.core.files import read_whole
from paperparts.core.onnx import session_of
from paperparts.core.page import Style
from paperparts.core.raised import levelled
from paperparts.core.record import Reference
from paperparts.parsing.references.fields import Run, reference_from
from paperparts.parsing.references.tokens import END, TAGS, tokens_of

_WEIGHTS = Path(__file__).parent / "references.onnx"
_LONGEST = 20_000  # characters of an entry that are read; a thousand authors fit
_BATCH = 500  # entries
_LABEL = re.compile(r"\[(?P<key>[^\[\]]{1,60})\][.:]? ?|\(?(?P<number>\d{1,4})(?:[.)\]]+(?!\d) ?| |(?=[A-Z]))")
_NUMBERED = 0.5  # the least share of entries that start with a number, in a numbered list
_WITH = {
    name: bytes(each | style for each in range(256)) for name, style in (("bold", Style.BOLD), ("italic", Style.ITALIC))
}


class ReferenceTagger:
    """`weights` is a file that `train references` wrote; by default, the shipped one."""

    def __init__(self, weights: Path | str = _WEIGHTS) -> None:
        self._weights = Path(weights)

    def read(self, entries: list[Block]) -> list[Reference]:
        labels = [_LABEL.match(levelled(entry.text[:64])) for entry in entries]
        if sum(label is not None for label in labels) < _NUMBERED * len(entries):
            labels = [None] * len(entries)
        starts = [label.end() if label else 0 for label in labels]
        runs: list[list[Run]] = []
        for first in range(0, len(entries), _BATCH):
            runs += self._tag(entries[first : first + _BATCH], starts[first : first + _BATCH])
        references: list[Reference] = []
        for entry, label, start, own in zip(entries, labels, starts, runs, strict=True):
            name = (label["key"] or label["number"]).strip() if label else None
            references.append(reference_from(entry, name, start, own, references[-1] if references else None))
        return references

    def _tag(self, entries: list[Block], starts: list[int]) -> list[list[Run]]:
        """All go through the network as one sequence, each from its start."""
        parts = [slice(start, _LONGEST) for start in starts]
        texts = [entry.text[part].replace(END, " ") + END for entry, part in zip(entries, parts, strict=True)]
        styles = b"".join(_styles(entry)[part] + b"\0" for entry, part in zip(entries, parts, strict=True))
        edges, features = tokens_of("".join(texts), styles)
        (logits,) = _session(self._weights).run(None, {"features": features[:, None]})
        tags, ends = logits[:, 0].argmax(axis=1), np.cumsum([len(text) for text in texts])
        tags[np.searchsorted(edges, ends) - 1] = 0  # so no run reaches over the end of an entry
        firsts = np.flatnonzero(changes(tags))
        is_field = tags[firsts] > 0
        bounds = np.stack([edges[firsts], edges[np.append(firsts[1:], len(tags))]], axis=1)[is_field]
        owners = np.searchsorted(ends, bounds[:, 0], side="right")
        bounds += (np.array(starts) - np.append(0, ends[:-1]))[owners, None]
        runs: list[list[Run]] = [[] for _ in entries]
        for owner, tag, (start, end) in zip(
            owners.tolist(), tags[firsts][is_field].tolist(), bounds.tolist(), strict=True
        ):
            runs[owner].append((TAGS[tag], start, end))
        return runs


def _styles(entry: Block) -> bytearray:
    styles = bytearray(len(entry.text))
    for span in entry.spans:
        if span.style in _WITH:
            styles[span.start : span.end] = styles[span.start : span.end].translate(_WITH[span.style])
    return styles


@cache
def _session(weights: Path) -> Any:
    session = session_of(read_whole(weights))
    if session.get_modelmeta().custom_metadata_map.get("paperparts_tags") != " ".join(TAGS):
        raise SetupError(f"{weights} is not a reference tagger of this version; run `paperparts train references`")
    return session
