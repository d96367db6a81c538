"""Train the span model, from reading real sentences to writing its ONNX file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from paperparts.core.errors import InputError, SetupError, needing_extra

with needing_extra("models"):
    import onnxscript  # noqa: F401  # the export needs it, and must not fail after the training
    import torch
    from torch import Tensor, nn
    from torch.nn import functional

from paperparts.core.files import writing_whole
from paperparts.parsing.formulas.atoms import FEATURE_VERSION, VALUES
from paperparts.parsing.training.formulas.examples import Examples, Sentences, examples_of, manuscript_of
from paperparts.parsing.training.formulas.network import SpanNetwork
from paperparts.parsing.training.formulas.sentences import sentences_in
from paperparts.parsing.training.formulas.settings import FormulaSettings
from paperparts.runs.jobs import Failure, Progress, no_progress
from paperparts.runs.pool import run_jobs
from paperparts.training.export import export_onnx
from paperparts.training.loop import Learner, Schedule, accelerator_here, fit
from paperparts.training.settings import CHECKPOINT, claim

_WINDOW = 128  # atoms
_HELD_OUT = 0.05  # of the atoms, from the last documents
_OBSERVED = 40_000  # atoms
_SHUFFLED = 0.03  # the share of an atom's features that come from another, so that none is relied on alone
_WEIGHT_DECAY = 0.05


def train_formulas(
    out: Path | str,
    settings: FormulaSettings,
    *,
    workers: int | None = None,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the path of the weights."""
    out, store = Path(out), Path(out) / "examples.npz"
    with accelerator_here().main_process_first():
        claim(out, settings)
        if not (store.exists() and (out / CHECKPOINT).exists()) and accelerator_here().is_main_process:
            with writing_whole(store) as file:
                np.savez(file, *_typeset_examples(settings, workers, stage("Typesetting")))
    with np.load(store) as arrays:
        features, is_formula = arrays.values()
    cut = int(len(features) * (1 - _HELD_OUT))
    examples, held_out = Examples(features[:cut], is_formula[:cut]), Examples(features[cut:], is_formula[cut:])

    torch.manual_seed(settings.seed)
    network = SpanNetwork()
    optimizer = torch.optim.AdamW(network.parameters(), settings.learning_rate, weight_decay=_WEIGHT_DECAY, fused=True)
    learner, schedule = Learner(network, [optimizer], _losses), Schedule(settings.steps, settings.seed)
    observe = lambda log, step: _scores(network, held_out)  # noqa: E731
    fit([learner], partial(_batch, examples, settings), schedule, out, stage("Training"), observe)
    if accelerator_here().is_main_process:
        example = {"features": torch.zeros(5, len(VALUES), dtype=torch.int64)}
        export_onnx(network, example, ["odds"], {"paperparts_formula_features": FEATURE_VERSION}, out / "formulas.onnx")
    return out / "formulas.onnx"


def _typeset_examples(settings: FormulaSettings, workers: int | None, progress: Progress) -> Examples:
    sentences = [sentence for source in settings.data for sentence in sentences_in(Path(source))]
    if not sentences:
        raise InputError(
            "no sentences were found: give folders or tar files of JATS articles, or folders of .tex files"
        )
    pools, first = Sentences.of(sentences), settings.seed * settings.documents
    documents = (manuscript_of(seed, pools, settings.paragraphs) for seed in range(first, first + settings.documents))
    parts = []
    with TemporaryDirectory() as formats:
        for manuscript, outcome in run_jobs(partial(examples_of, Path(formats)), documents, workers, ordered=True):
            if isinstance(outcome, Failure):
                raise SetupError(f"manuscript {manuscript.seed} cannot be typeset: {outcome.reason}")
            parts.append(outcome)
            progress(len(parts), settings.documents)
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _batch(examples: Examples, settings: FormulaSettings, step: int, part: slice) -> list[Tensor]:
    generator = np.random.default_rng([settings.seed, step])
    atoms = generator.integers(len(examples.features), size=(settings.windows_per_step, 1))[part] + np.arange(_WINDOW)
    features = examples.features.take(atoms, axis=0, mode="wrap").astype(np.int64)
    features = np.where(generator.random(features.shape) < _SHUFFLED, np.roll(features, _WINDOW // 2, axis=1), features)
    return [torch.from_numpy(features), torch.from_numpy(examples.is_formula.take(atoms, mode="wrap"))]


def _losses(network: nn.Module, batch: list[Tensor], step: int) -> dict[str, Tensor]:
    features, is_formula = batch
    return {"atoms": functional.binary_cross_entropy_with_logits(network(features).float(), is_formula.float())}


def _scores(network: nn.Module, examples: Examples) -> dict[str, float]:
    """The share of held-out formulas that are found with both their ends."""
    with torch.no_grad():
        features = torch.from_numpy(examples.features[:_OBSERVED]).long().to(next(network.parameters()).device)
        found = network(features).cpu().numpy() > 0
    true, given = (
        set(map(tuple, np.flatnonzero(np.diff(each, prepend=False, append=False)).reshape(-1, 2).tolist()))
        for each in (examples.is_formula[:_OBSERVED], found)
    )
    return {
        "span_recall": len(true & given) / max(len(true), 1),
        "span_precision": len(true & given) / max(len(given), 1),
    }
