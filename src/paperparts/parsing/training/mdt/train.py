"""Train MDT, from reading its pages to writing its weights."""

from collections.abc import Callable
from pathlib import Path

from paperparts.core.errors import InputError, needing_extra

with needing_extra("models"):
    import torch
    from torch import Tensor, nn

    from paperparts.parsing.layout.mdt.network import Mdt, start_from, write_detector

from paperparts.parsing.training.mdt.batches import PageBatch, PageSampler
from paperparts.parsing.training.mdt.settings import MdtSettings
from paperparts.parsing.training.mdt.sheets import read_sheets, store_words
from paperparts.runs.jobs import Progress, no_progress
from paperparts.training.loop import Learner, Schedule, accelerator_here, fit
from paperparts.training.settings import claim

_WARM_UP = 1 / 60  # the paper's 1,000 steps of 60,000


def train_mdt(
    out: Path | str,
    settings: MdtSettings,
    *,
    workers: int | None = None,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the path of the weights."""
    out, accelerator = Path(out), accelerator_here()
    schedule = Schedule(settings.steps, settings.seed, settings.accumulation, warm_up=_WARM_UP)
    schedule.check_batch(settings.batch)
    sets = [read_sheets(Path(name), Path(settings.images) if settings.images else None) for name in settings.data]
    classes = list(dict.fromkeys(label for labels, _ in sets for label in labels))
    if not classes or not (sheets := [sheet for _, each in sets for sheet in each]):
        raise InputError("give a COCO file of labelled pages with --data, such as the train.json that `synth` writes")
    batches = PageSampler(sheets, classes, settings, out / "words")
    with accelerator.main_process_first():  # it downloads and prepares for all
        torch.manual_seed(settings.seed)
        network = Mdt(settings.network, classes)
        if settings.start_from:
            start_from(Path(settings.start_from), network)
        claim(out, settings)
        if settings.network.text:
            store_words(batches.sheets_in_use(), out / "words", workers, stage("Reading words"))
    optimizer = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    fit([Learner(network, [optimizer], _losses)], batches, schedule, out, stage("Training"))
    if accelerator.is_main_process:
        write_detector(out / "mdt.safetensors", network)
    return out / "mdt.safetensors"


def _losses(network: nn.Module, batch: PageBatch, step: int) -> dict[str, Tensor]:
    losses: dict[str, Tensor] = network(*batch)
    return losses
