"""Train the glyph model, from finding TeX Live's fonts to writing its ONNX file."""

import json
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from paperparts.core.errors import SetupError, needing_extra

with needing_extra("models"):
    import onnxscript  # noqa: F401  # the export needs it, and must not fail after the training
    import torch
    from torch import Tensor, nn
    from torch.nn import functional

    from paperparts.parsing.training.glyphs.examples import Examples, examples_of
    from paperparts.parsing.training.glyphs.fonts import font_files

from paperparts.parsing.training.glyphs.network import GlyphNetwork
from paperparts.parsing.training.glyphs.settings import GlyphSettings
from paperparts.reading.shapes.alphabet import SHAPES
from paperparts.runs.jobs import Failure, Progress, no_progress
from paperparts.runs.pool import run_jobs
from paperparts.training.export import export_onnx
from paperparts.training.loop import Learner, Schedule, accelerator_here, fit
from paperparts.training.settings import claim

_BALANCE = 0.35  # a shape is drawn in proportion to its examples to this power
_MISJUDGED = 0.15  # the share of glyphs whose size is off by far, as that of a bitmap font may be
_WEIGHT_DECAY = 0.05
_USUAL = (0.03, 0.97)  # quantiles of a shape's extents


def train_glyphs(
    out: Path | str,
    settings: GlyphSettings | None = None,
    *,
    workers: int | None = None,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the path of the weights."""
    settings, out = settings or GlyphSettings(), Path(out)
    with accelerator_here().main_process_first():
        claim(out, settings)
    examples = _draw_examples(settings, workers, stage("Drawing"))
    torch.manual_seed(settings.seed)
    network = GlyphNetwork().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), settings.learning_rate, weight_decay=_WEIGHT_DECAY, fused=True)
    ends = np.cumsum(np.bincount(examples.shapes)[examples.shapes] ** (_BALANCE - 1))
    batch_at, schedule = partial(_batch, examples, ends, settings), Schedule(settings.steps, settings.seed)
    fit([Learner(network, [optimizer], _losses)], batch_at, schedule, out, stage("Training"))
    if accelerator_here().is_main_process:
        example = {"pictures": torch.from_numpy(examples.pictures[:5]), "extents": torch.ones(5, 3)}
        metadata = {"paperparts_shapes": SHAPES, "paperparts_extents": json.dumps(_usual_extents(examples))}
        export_onnx(network, example, ["logits"], metadata, out / "glyphs.onnx")
    return out / "glyphs.onnx"


def _draw_examples(settings: GlyphSettings, workers: int | None, progress: Progress) -> Examples:
    files = font_files(settings.fonts_per_family, settings.families, random.Random(settings.seed))
    by_file = {}
    for done, (path, outcome) in enumerate(run_jobs(partial(examples_of, settings.seed), files, workers), 1):
        if isinstance(outcome, Failure):
            raise SetupError(f"the font {path} cannot be drawn: {outcome.reason}")
        by_file[path] = outcome
        progress(done, len(files))
    return Examples(*map(np.concatenate, zip(*(by_file[path] for path in files), strict=True)))


def _usual_extents(examples: Examples) -> list[list[list[float]]]:
    """For each shape, the least and the greatest Extent."""
    own = (examples.extents[examples.is_plain & (examples.shapes == shape)] for shape in range(len(SHAPES)))
    return [np.quantile(each if len(each) else np.zeros((1, 3)), _USUAL, axis=0).round(3).tolist() for each in own]


def _batch(examples: Examples, ends: np.ndarray, settings: GlyphSettings, step: int, part: slice) -> list[Tensor]:
    generator = np.random.default_rng([settings.seed, step])
    chosen = np.searchsorted(ends, generator.uniform(0, ends[-1], settings.glyphs_per_step))[part]
    spread = np.where(generator.random(len(chosen)) < _MISJUDGED, 0.25, 0.04)
    extents = examples.extents[chosen] * np.exp(generator.normal(0, spread))[:, None].astype(np.float32)
    return list(map(torch.from_numpy, (examples.pictures[chosen], extents, examples.shapes[chosen])))


def _losses(network: nn.Module, batch: list[Tensor], step: int) -> dict[str, Tensor]:
    pictures, extents, shapes = batch
    return {"shapes": functional.cross_entropy(network(pictures, extents), shapes)}
