"""Train the role model, from reading generated papers to writing its ONNX file."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paperparts.core.errors import InputError, needing_extra

with needing_extra("models"):
    import onnxscript  # noqa: F401  # the export needs it, and must not fail after the training
    import torch
    from torch import Tensor, nn
    from torch.nn import functional
    from torch.nn.utils.rnn import pad_sequence

from paperparts.parsing.roles.features import FEATURE_VERSION, LOOKS
from paperparts.parsing.roles.model import NO_WORD, UNKNOWN_WORD, numbered, word_ids
from paperparts.parsing.training.roles.examples import UNKNOWN, Example, examples_of
from paperparts.parsing.training.roles.network import Exported, RoleNetwork
from paperparts.parsing.training.roles.settings import RoleSettings
from paperparts.runs.jobs import Failure, Progress, no_progress
from paperparts.runs.pool import run_jobs
from paperparts.training.export import export_onnx
from paperparts.training.log import Log
from paperparts.training.loop import Learner, Schedule, accelerator_here, fit
from paperparts.training.settings import claim

_LEAST_PAPERS = 8  # that must have a word for it to be learned
_UNKNOWN_SHARES = (
    0.05,
    0.15,
    0.15,
    0.3,
    0.5,
)  # of a paper's words, which are hidden; journals word things their own way
_HIDDEN_FEATURES = (0, 0.05, 0.15)  # shares, for a whole paper
_LABEL_SMOOTHING, _WEIGHT_DECAY = 0.02, 0.1


class _Batch(NamedTuple):
    """Each is of one paper, or starts with (papers, segments)."""

    words: Tensor
    of_text: Tensor
    of_type: Tensor
    looks: Tensor
    roles: Tensor
    starts: Tensor
    levels: Tensor


_PADDING = (NO_WORD, 0, 0, LOOKS, UNKNOWN, UNKNOWN, UNKNOWN)


def train_roles(
    out: Path | str,
    settings: RoleSettings,
    *,
    workers: int | None = None,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the path of the weights."""
    with accelerator_here().main_process_first():
        claim(Path(out), settings)
    return train_on(read_examples(settings, workers, stage("Reading")), settings, Path(out), stage("Training"))


def read_examples(settings: RoleSettings, workers: int | None, progress: Progress) -> list[list[Example]]:
    """Those of each paper."""
    truths = [path for folder in settings.data for path in sorted(Path(folder).glob("truth/*.json"))]
    if not truths:
        raise InputError("the data has no truth/ with documents; give a folder that `synth` wrote")
    papers = []
    for path, outcome in run_jobs(partial(examples_of, settings), truths, workers, ordered=True):
        if isinstance(outcome, Failure):
            raise InputError(f"{path}: {outcome.reason}")
        papers.append(outcome)
        progress(len(papers), len(truths))
    return [examples for examples in papers if examples]


def train_on(papers: list[list[Example]], settings: RoleSettings, out: Path, progress: Progress) -> Path:
    held = int(settings.held_out * len(papers))
    counts = Counter(
        word for first, *_ in papers[held:] for word in {*(w for each in first.features.words for w in each)}
    )
    words = sorted(word for word, count in counts.items() if word and count >= _LEAST_PAPERS)
    as_tensors = partial(_tensors, numbered(words))
    examples = [as_tensors(example) for paper in papers[held:] for example in paper]
    held_out = [as_tensors(paper[0]) for paper in papers[:held]]

    torch.manual_seed(settings.seed)
    sizes = len(numbered(words)) + 1, examples[0].of_text.shape[1], examples[0].of_type.shape[1]
    network = RoleNetwork(*sizes, settings.width)
    optimizer = torch.optim.AdamW(network.parameters(), settings.learning_rate, weight_decay=_WEIGHT_DECAY, fused=True)
    examples.sort(key=lambda each: len(each.roles))
    batch_at, schedule = partial(_batch, examples, settings), Schedule(settings.steps, settings.seed)
    fit(
        [Learner(network, [optimizer], _losses)], batch_at, schedule, out, progress, partial(_scores, network, held_out)
    )
    if accelerator_here().is_main_process:
        example = dict(zip(_Batch._fields, examples[-1][:4], strict=False))
        metadata = {"paperparts_role_features": FEATURE_VERSION, "paperparts_words": json.dumps(words)}
        export_onnx(Exported(network), example, ["roles", "starts", "levels"], metadata, out / "roles.onnx")
    return out / "roles.onnx"


def _tensors(vocabulary: dict[str, int], example: Example) -> _Batch:
    features, *labels = example
    arrays = word_ids(features.words, vocabulary), features.of_text, features.of_type, features.looks, *labels
    return _Batch(*map(torch.from_numpy, arrays))


def _padded(papers: list[_Batch]) -> _Batch:
    fields = zip(zip(*papers, strict=True), _PADDING, strict=True)
    return _Batch(*(pad_sequence(list(tensors), True, padding) for tensors, padding in fields))


def _batch(examples: list[_Batch], settings: RoleSettings, step: int, part: slice) -> _Batch:
    """`examples` are sorted by length, and a batch is from one stretch of them, so that little is padded."""
    generator = np.random.default_rng([settings.seed, step])
    around = generator.uniform(-0.1, 1.1) + generator.uniform(-0.1, 0.1, settings.papers_per_step)
    places = np.minimum(1 - abs(1 - abs(around)), 1 - 1e-9) * len(examples)
    batch = _padded([examples[at] for at in places.astype(int)[part]])

    def hidden(shares: tuple[float, ...], *shape: int) -> Tensor:
        chances = generator.choice(shares, (len(batch.words), 1, 1))
        return torch.from_numpy(generator.random((len(batch.words), *shape), np.float32) < chances)

    is_unknown = hidden(_UNKNOWN_SHARES, *batch.words.shape[1:]) & (batch.words != NO_WORD)
    return batch._replace(
        words=batch.words.masked_fill(is_unknown, UNKNOWN_WORD),
        of_text=batch.of_text * ~hidden(_HIDDEN_FEATURES, 1, batch.of_text.shape[2]),
        of_type=batch.of_type * ~hidden(_HIDDEN_FEATURES, 1, batch.of_type.shape[2]),
    )


def _losses(network: nn.Module, batch: _Batch, step: int) -> dict[str, Tensor]:
    roles, starts, levels, by_words = network(*batch[:4])
    # With the roles' shares added here, `by_words` itself learns the evidence alone.
    shares = torch.bincount(batch.roles[batch.roles != UNKNOWN], minlength=roles.shape[-1]).log1p()
    is_real = batch.starts != UNKNOWN

    def entropy(logits: Tensor, wanted: Tensor) -> Tensor:
        total = functional.cross_entropy(
            logits.flatten(0, 1), wanted.flatten(), reduction="sum", label_smoothing=_LABEL_SMOOTHING
        )
        return total / (wanted != UNKNOWN).sum().clamp(min=1)

    return {
        "roles": entropy(roles, batch.roles),
        "by_words": entropy(by_words + shares, batch.roles) / 2,
        "starts": functional.binary_cross_entropy_with_logits(starts[is_real], batch.starts[is_real].float()) / 2,
        "levels": entropy(levels, batch.levels) / 4,
    }


def _scores(network: RoleNetwork, papers: list[_Batch], log: Log, step: int) -> dict[str, float]:
    """The shares of held-out segments that get their role, and of headings that get their level."""
    if not papers:
        return {}
    batch = _Batch(*(each.to(next(network.parameters()).device) for each in _padded(papers)))
    with torch.no_grad():
        roles, _, levels, _ = network(*batch[:4])
    return {
        f"held_out_{name}": float((logits.argmax(-1) == wanted)[wanted != UNKNOWN].float().mean())
        for name, logits, wanted in (("roles", roles, batch.roles), ("levels", levels, batch.levels))
    }
