"""Train the reference tagger, from gathering its entries to writing its ONNX file."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from paperparts.core.errors import InputError, SetupError, needing_extra

with needing_extra("models"):
    import onnxscript  # noqa: F401  # the export needs it, and must not fail after the training
    import torch
    from torch import Tensor, nn
    from torch.export._patches import register_lstm_while_loop_decomposition

from paperparts.core.arrays import Ints
from paperparts.core.files import write_whole
from paperparts.formats.jats.files import article_files, parse_article
from paperparts.parsing.references.tokens import FEATURES, TAGS
from paperparts.parsing.training.references.bibtex import printed_by, style_files
from paperparts.parsing.training.references.corpora import jats_entries, tei_entries
from paperparts.parsing.training.references.entries import EntryPart, TaggedTokens, examples_of
from paperparts.parsing.training.references.network import ReferenceNetwork
from paperparts.parsing.training.references.settings import ReferenceSettings
from paperparts.parsing.training.references.styles import printed
from paperparts.parsing.training.references.works import Library
from paperparts.runs.jobs import Progress, no_progress
from paperparts.training.export import export_onnx
from paperparts.training.loop import Learner, Schedule, accelerator_here, fit
from paperparts.training.settings import claim

_SHARES = {"generated": 0.66, "bibtex": 0.14, "jats": 0.08, "tei": 0.12}  # of the entries in a batch
_HELD_OUT = 0.04  # of each source's entries
_ROW = 160  # tokens
_SHORTEST_MEAN = 16  # tokens of an entry; enough are drawn to fill a batch even so
# Words are hidden or changed, so that the tagger learns to go by punctuation and shape where a word is new to it.
_HIDDEN_WORDS = 0.12
_WEIGHT_DECAY = 0.05


def train_references(
    articles: Path,
    out: Path | str,
    settings: ReferenceSettings | None = None,
    *,
    labelled: Path | None = None,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the path of the weights.

    `articles` is a folder or tar file of JATS, and `labelled` one of TEI files such as GROBID's.
    """
    settings, out = settings or ReferenceSettings(), Path(out)
    if settings.per_bibtex_style and not shutil.which("bibtex"):
        raise SetupError("bibtex was not found: install TeX Live, or set per_bibtex_style to 0")
    with accelerator_here().main_process_first():
        claim(out, settings)
    sources = gather(articles, labelled, settings, stage("Gathering"))
    torch.manual_seed(settings.seed)
    network = ReferenceNetwork()
    optimizer = torch.optim.AdamW(network.parameters(), settings.learning_rate, weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = Schedule(settings.steps, settings.seed)
    fit([Learner(network, [optimizer], _losses)], partial(_batch, sources, settings), schedule, out, stage("Training"))
    if accelerator_here().is_main_process:
        scores = {name: _held_out_score(network, examples) for name, examples in sources.items()}
        write_whole(out / "held_out.json", json.dumps(scores, indent=2).encode())
        with register_lstm_while_loop_decomposition():  # or the number of tokens would be fixed
            example = {"features": torch.zeros(7, 1, FEATURES, dtype=torch.int64)}
            export_onnx(network, example, ["logits"], {"paperparts_tags": " ".join(TAGS)}, out / "references.onnx")
    return out / "references.onnx"


def gather(
    articles: Path, labelled: Path | None, settings: ReferenceSettings, progress: Progress
) -> dict[str, TaggedTokens]:
    """By source. The last entries of each are held out: those of other articles, and of other BibTeX styles."""
    random, library = Random(settings.seed), Library()
    entries: dict[str, list[list[EntryPart]]] = {
        "jats": [],
        "bibtex": [],
        "tei": [*tei_entries(labelled)] if labelled else [],
    }
    for name, xml in article_files(articles):
        library.add(article := parse_article(name, xml))
        entries["jats"] += jats_entries(article)
    if library.is_empty:
        raise InputError(f"{articles} has no JATS article with references whose fields are marked")
    random.shuffle(entries["tei"])
    styles = style_files() if settings.per_bibtex_style else []
    for done, style in enumerate(random.sample(styles, len(styles)), 1):
        entries["bibtex"] += printed_by(style, [library.work(random) for _ in range(settings.per_bibtex_style)])
        progress(done, len(styles) + 1)
    sources = {name: examples_of(each) for name, each in entries.items() if each}
    sources["generated"] = examples_of(printed(library.work(random), random) for _ in range(settings.generated))
    progress(len(styles) + 1, len(styles) + 1)
    return sources


def _training_count(examples: TaggedTokens) -> int:
    return max(round((len(examples.edges) - 1) * (1 - _HELD_OUT)), 1)


def _batch(sources: dict[str, TaggedTokens], settings: ReferenceSettings, step: int, part: slice) -> list[Tensor]:
    """A run of entries, cut into rows. What a cut leaves of an entry is like an entry that a page has lost part of."""
    generator, size = np.random.default_rng([settings.seed, step]), settings.rows_per_step * _ROW
    pieces: list[tuple[Ints, Ints]] = []
    for name, (features, allowed, edges) in sources.items():
        count = round(size / _SHORTEST_MEAN * _SHARES[name] / sum(map(_SHARES.__getitem__, sources)))
        chosen = generator.integers(_training_count(sources[name]), size=count)
        pieces += [(features[own], allowed[own]) for own in map(slice, edges[chosen], edges[chosen + 1])]
    order = generator.permutation(len(pieces))
    features, allowed = (np.concatenate([pieces[at][kind] for at in order])[:size].astype(np.int64) for kind in (0, 1))
    hidden = np.flatnonzero(generator.random(size) < _HIDDEN_WORDS)
    features[hidden, 2] = generator.integers(features[:, 2].min(), features[:, 2].max(), len(hidden))
    rows = (each.reshape(settings.rows_per_step, _ROW, -1)[part].swapaxes(0, 1) for each in (features, allowed))
    return [torch.from_numpy(each.copy()) for each in rows]


def _is_allowed(allowed: Tensor) -> Tensor:
    """(..., 1) bits to (..., tags)."""
    return (allowed >> torch.arange(len(TAGS), device=allowed.device)) & 1 == 1


def _losses(network: nn.Module, batch: list[Tensor], step: int) -> dict[str, Tensor]:
    features, allowed = batch
    logits = network(features).float()
    return {"tags": (logits.logsumexp(-1) - logits.masked_fill(~_is_allowed(allowed), -1e4).logsumexp(-1)).mean()}


def _held_out_score(network: nn.Module, examples: TaggedTokens) -> float | None:
    """The share of entries in which every token has a right tag."""
    edges = examples.edges[_training_count(examples) :]
    if len(edges) < 2:
        return None
    features, allowed = (torch.from_numpy(each[edges[0] :, None].astype(np.int64)) for each in examples[:2])
    with torch.no_grad():
        is_wrong = ~_is_allowed(allowed).gather(1, network(features).argmax(-1))
    return float((np.add.reduceat(is_wrong.numpy().astype(int), edges[:-1] - edges[0]) == 0).mean())
