"""Train the table model, from reading JATS articles to writing its ONNX file."""

import io
import json
import random
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from paperparts.core.errors import needing_extra

with needing_extra("models"):
    import onnx
    import torch
    from torch import Tensor, nn
    from torch.nn import functional

from paperparts.core.files import write_whole
from paperparts.parsing.tables.features import VERSION
from paperparts.parsing.tables.models import SlotModel
from paperparts.parsing.tables.weights import CALIBRATION_KEY, VERSION_KEY
from paperparts.parsing.training.tables.checking import RIGHT, checked, fitted_logistic
from paperparts.parsing.training.tables.examples import UNKNOWN, Compositor, TableExample
from paperparts.parsing.training.tables.manuscripts import read_manuscripts
from paperparts.parsing.training.tables.network import TableNetwork
from paperparts.parsing.training.tables.settings import TableSettings
from paperparts.runs.jobs import Progress, no_progress
from paperparts.training.loop import Learner, Schedule, accelerator_here, fit
from paperparts.training.settings import claim

_HELD_OUT = 16  # one article in so many
_SLOTS_IN_A_STACK, _STACKS_IN_A_BATCH = 2200, 2
_WEIGHT_DECAY = 0.05
_UNCALIBRATED = [1.0, 0.0]


def train_tables(
    articles: Path | str,
    out: Path | str,
    settings: TableSettings | None = None,
    *,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the path of the weights.

    `articles` is a folder or a tar file of JATS. `out/scores.json` says how it does on those that were held out.
    """
    settings, out = settings or TableSettings(), Path(out)
    by_article = read_manuscripts(Path(articles))
    with accelerator_here().main_process_first():
        claim(out, settings)
    held_out = by_article[::_HELD_OUT]
    learned = [tables for number, tables in enumerate(by_article) if number % _HELD_OUT] or held_out
    stacks = _stacks(Compositor([table for tables in learned for table in tables]), settings, stage("Setting"))

    torch.manual_seed(settings.seed)
    features = stacks[0].features.shape[-1]
    network = TableNetwork(features, settings.width, settings.depth)
    learner = Learner(network, _optimizers(network, settings.learning_rate), _losses)
    schedule = Schedule(settings.steps, settings.seed)
    fit([learner], partial(_batch, stacks, settings.seed), schedule, out, stage("Training"))

    weights = out / "tables.onnx"
    if accelerator_here().is_main_process:
        _export(network, features, _UNCALIBRATED, weights)
        compositor = Compositor([table for tables in held_out for table in tables])
        scores, confidences = checked(SlotModel(weights), compositor, settings.checks, settings.seed)
        _export(network, features, fitted_logistic(np.log(confidences / (1 - confidences)), scores >= RIGHT), weights)
        summary = {"table cells": scores.mean(), "tables right": (scores >= RIGHT).mean()}
        write_whole(out / "scores.json", json.dumps(summary).encode())
    return weights


def _stacks(compositor: Compositor, settings: TableSettings, progress: Progress) -> list[TableExample]:
    """Examples of one shape are stacked along a new first axis, so that none is padded."""
    dice, stacks = random.Random(settings.seed), []
    waiting: dict[tuple[int, ...], list[TableExample]] = defaultdict(list)
    for done in range(1, settings.tables + 1):
        example = compositor.example(dice)
        lines, columns = shape = example.features.shape[:2]
        waiting[shape].append(example)
        if len(waiting[shape]) * lines * columns >= _SLOTS_IN_A_STACK:
            stacks.append(_stacked(waiting.pop(shape)))
        progress(done, settings.tables)
    return stacks + list(map(_stacked, waiting.values()))


def _stacked(examples: list[TableExample]) -> TableExample:
    return TableExample(*map(np.stack, zip(*examples, strict=True)))


def _batch(stacks: list[TableExample], seed: int, step: int, part: slice) -> list[list[Tensor]]:
    """Each stack comes once in an epoch."""
    epoch, place = divmod(step, max(len(stacks) // _STACKS_IN_A_BATCH, 1))
    order = np.random.default_rng([seed, epoch]).permutation(len(stacks))
    chosen = order[place * _STACKS_IN_A_BATCH :][:_STACKS_IN_A_BATCH][part]
    return [[torch.from_numpy(array).float() for array in stacks[number]] for number in chosen]


def _optimizers(network: TableNetwork, rate: float) -> list[torch.optim.Optimizer]:
    matrices = [each for each in network.layers.parameters() if each.ndim == 2]
    others = [each for each in network.parameters() if all(each is not matrix for matrix in matrices)]
    return [
        torch.optim.Muon(matrices, rate, _WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, weight_decay=_WEIGHT_DECAY, fused=True),
    ]


def _losses(network: nn.Module, batch: list[list[Tensor]], step: int) -> dict[str, Tensor]:
    """A wrong choice spoils more of a small table than of a large one, and a wrong row or column more than a span."""
    losses: dict[str, Tensor] = {}
    for features, *labels in batch:
        slots, lines, cuts = network(features.transpose(0, 1).contiguous())
        height, width = features.shape[1:3]
        outputs = {"spans": slots.transpose(0, 1), "rows": lines.transpose(0, 1), "columns": cuts}
        weights = (1.5 / (width * height**0.5), height**-0.5, width**-0.5)
        for (name, logits), truth, weight in zip(outputs.items(), labels, weights, strict=True):
            known = (truth != UNKNOWN).float()
            loss = functional.binary_cross_entropy_with_logits(logits.float(), truth * known, known, reduction="sum")
            losses[name] = losses.get(name, 0) + loss * weight / (10 * len(batch))
    return losses


def _export(network: TableNetwork, features: int, calibration: list[float], path: Path) -> None:
    """By tracing, since the newer exporter unrolls an LSTM to the length of its example."""
    file, axes = io.BytesIO(), {"features": {0: "lines", 2: "columns"}}
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(5, 1, 3, features),)
        torch.onnx.export(network, example, file, input_names=["features"], dynamic_axes=axes, dynamo=False)  # type: ignore[arg-type]
    model = onnx.load_from_string(file.getvalue())
    onnx.helper.set_model_props(model, {VERSION_KEY: VERSION, CALIBRATION_KEY: json.dumps(calibration)})
    write_whole(path, model.SerializeToString())
