"""The paper's table 5: one training run for each weighting of the two perceptual losses."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from paperparts.core.errors import InputError
from paperparts.figure_datasets.storage.any_format import format_of
from paperparts.runs.jobs import Progress, no_progress
from paperparts.tokenizer.evaluation.settings import ScoreSettings
from paperparts.tokenizer.training.settings import TokenizerSettings
from paperparts.tokenizer.training.train import train_tokenizer

GRID = ((0.0, 1.0), (1.0, 0.0), (1.0, 0.2), (1.0, 0.5), (1.0, 0.8), (1.0, 1.0))  # w_ocr, w_vgg


def train_grid(
    figures: Path,
    out: Path,
    settings: TokenizerSettings,
    scoring: ScoreSettings,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> list[Path]:
    """The folder of each run. What `settings` leaves open comes from the scoring: the data and the loss networks."""
    if not settings.data and not format_of(figures):
        raise InputError(f"{figures} has no train split; give the grid a TOML file that names its `data`")
    craft, vgg = (
        str(path) if path else None for path in (settings.craft or scoring.craft, settings.vgg or scoring.vgg)
    )
    settings = replace(settings, data=settings.data or (str(figures),), craft=craft, vgg=vgg)
    return [
        train_tokenizer(
            out / f"ocr-{w_ocr}-vgg-{w_vgg}", replace(settings, w_ocr=w_ocr, w_vgg=w_vgg), stage=stage
        ).parent
        for w_ocr, w_vgg in GRID
    ]
