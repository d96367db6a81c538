"""Train the line model, from generating its papers to writing its ONNX file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paperparts.core.errors import InputError, needing_extra

with needing_extra("models"):
    import onnxscript  # noqa: F401  # the export needs it, and must not fail after an hour of training
    import torch
    from torch import Tensor, nn
    from torch.nn import functional

from paperparts.core.labels import IGNORE
from paperparts.formats.coco import read_labelled_papers
from paperparts.generator.dataset import synthesize
from paperparts.generator.settings import SynthSettings
from paperparts.parsing.layout.lines.features import POSITION_COLUMNS, TEXT_COLUMNS
from paperparts.parsing.layout.lines.model import LineModel
from paperparts.parsing.layout.lines.neighbours import LINKED_SIDES
from paperparts.parsing.layout.lines.proposals import LISTING, NO_BOX
from paperparts.parsing.training.lines.examples import UNKNOWN, Example, examples_of
from paperparts.parsing.training.lines.network import LineNetwork, export
from paperparts.parsing.training.lines.settings import LineSettings
from paperparts.runs.jobs import Failure, Progress, no_progress
from paperparts.runs.pool import run_jobs
from paperparts.training.loop import Learner, Schedule, accelerator_here, fit
from paperparts.training.settings import CHECKPOINT, claim

_FRONT_PAGE_WEIGHT = 2.0  # they hold most of the rare classes
_LABEL_SMOOTHING = 0.02
_LINK_WEIGHT = 4.0


class _Batch(NamedTuple):
    features: Tensor
    neighbours: Tensor
    classes: Tensor
    instances: Tensor
    weights: Tensor


def train_lines(
    out: Path | str,
    settings: LineSettings | None = None,
    *,
    workers: int | None = None,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the path of the weights."""
    settings, out = settings or LineSettings(), Path(out)
    data = [Path(name) for name in settings.data] or [out / "synth" / "train.json"]
    with accelerator_here().main_process_first():
        claim(out, settings)
        if not settings.data:
            generated = SynthSettings(seed=settings.seed, images=False)
            synthesize(out / "synth", settings.papers, generated, workers=workers, progress=stage("Generating"))
    classes, examples = read_examples(data, settings, workers, stage("Reading"))
    return train_on(classes, examples, settings, out, stage("Training"))


def train_on(
    classes: list[str], examples: list[Example], settings: LineSettings, out: Path, progress: Progress
) -> Path:
    shown = torch.ones(examples[0].features.shape[1])
    shown[TEXT_COLUMNS], shown[POSITION_COLUMNS] = float(settings.text), float(settings.position)
    torch.manual_seed(settings.seed)
    network = LineNetwork(shown, len(classes), settings.width, settings.layers)
    if settings.start_from and not (out / CHECKPOINT).exists():
        _start_from(Path(settings.start_from), network, classes)
    optimizer = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    weights = np.array([_FRONT_PAGE_WEIGHT if example.is_front_page else 1 for example in examples])
    batch_at = partial(_batch, examples, weights / weights.sum(), settings)
    fit([Learner(network, [optimizer], _losses)], batch_at, Schedule(settings.steps, settings.seed), out, progress)
    if accelerator_here().is_main_process:
        export(network, classes, out / "lines.onnx")
    return out / "lines.onnx"


def _start_from(run: Path, network: LineNetwork, classes: list[str]) -> None:
    if not (run / CHECKPOINT).is_file():
        raise InputError(f"cannot start from {run}: give the folder that `train lines` wrote")
    if (labels := LineModel(run / "lines.onnx").labels) != classes[1:-1]:
        raise InputError(f"cannot start from {run}: its classes are {', '.join(labels)}, and the data's are others")
    state = torch.load(run / CHECKPOINT, map_location="cpu", weights_only=True)["states"][0]
    try:
        network.load_state_dict(state | {"shown": network.shown})
    except RuntimeError as error:
        raise InputError(f"cannot start from {run}: its width or its layers differ") from error


def read_examples(
    data: list[Path], settings: LineSettings, workers: int | None, progress: Progress
) -> tuple[list[str], list[Example]]:
    sets = [read_labelled_papers(path) for path in data]
    labels = dict.fromkeys(label for each in sets for label in each.labels if label != IGNORE)
    classes = [NO_BOX, *labels, LISTING]
    papers = [paper for each in sets for paper in each.papers.items()]
    by_paper: dict[int, list[Example]] = {}  # by the identity of its labels, since two files may name one PDF
    for done, ((path, truths), outcome) in enumerate(
        run_jobs(partial(examples_of, classes, settings), papers, workers), 1
    ):
        if isinstance(outcome, Failure):
            raise InputError(f"{path}: {outcome.reason}")
        by_paper[id(truths)] = outcome
        progress(done, len(papers))
    examples = [example for _, truths in papers for example in by_paper[id(truths)]]
    if not examples:
        raise InputError(
            "the data has no labelled page with text; give a COCO file whose images name a `pdf` and a `page`"
        )
    return classes, examples


def _batch(examples: list[Example], chances: np.ndarray, settings: LineSettings, step: int, part: slice) -> _Batch:
    generator = np.random.default_rng([settings.seed, step])
    pages = [examples[index] for index in generator.choice(len(examples), settings.pages_per_step, p=chances)[part]]
    # The pages of a batch are one graph with no edges between them.
    offsets = np.cumsum([0] + [len(page.classes) for page in pages])
    hidden = generator.random((len(pages), pages[0].features.shape[1])) < settings.dropout
    hidden[::2] = False
    arrays = (
        [page.features for page in pages],
        [page.neighbours + offset for page, offset in zip(pages, offsets, strict=False)],
        [page.classes for page in pages],
        [page.instances for page in pages],
        [_node_weights(page) for page in pages],
    )
    features, *rest = (torch.from_numpy(np.concatenate(each)) for each in arrays)
    # A feature is hidden for a whole page, or a node would simply read it off its neighbours.
    return _Batch(features.float() * torch.from_numpy(np.repeat(~hidden, np.diff(offsets), axis=0)), *rest)


def _losses(network: nn.Module, batch: _Batch, step: int) -> dict[str, Tensor]:
    features, neighbours, classes, instances, weights = batch
    class_logits, link_logits = network(features, neighbours)
    others = neighbours[:, :LINKED_SIDES]
    linked = (instances[others] == instances[:, None]) & (instances >= 0)[:, None]
    judged = (others != torch.arange(len(others), device=others.device)[:, None]) & (classes != UNKNOWN)[:, None]
    class_losses = functional.cross_entropy(class_logits, classes, reduction="none", label_smoothing=_LABEL_SMOOTHING)
    link_losses = functional.binary_cross_entropy_with_logits(link_logits, linked.float(), reduction="none")
    return {
        "classes": (class_losses * weights).sum() / weights.sum(),
        "links": _LINK_WEIGHT * ((link_losses * judged).mean(dim=1) * weights).sum() / weights.sum(),
    }


def _node_weights(page: Example) -> np.ndarray:
    """Scores count boxes, so a one-line heading must not drown in the 200 cells of a table."""
    weights: np.ndarray = (np.bincount(page.instances + 1)[page.instances + 1] ** -0.5).astype(np.float32)
    return weights
