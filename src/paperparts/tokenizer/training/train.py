"""Train a tokenizer, from reading its pictures to writing its weights."""

from collections.abc import Callable
from pathlib import Path

from paperparts.core.errors import InputError, needing_extra

with needing_extra("models"):
    import safetensors  # noqa: F401
    import torch

from paperparts.runs.jobs import Progress, no_progress
from paperparts.tokenizer.architecture import Vqgan
from paperparts.tokenizer.networks.autoencoder import Autoencoder
from paperparts.tokenizer.training.crops import CropBatch, Crops
from paperparts.tokenizer.training.objective import Objective
from paperparts.tokenizer.training.pictures import TrainingImages
from paperparts.tokenizer.training.settings import TokenizerSettings
from paperparts.tokenizer.weight_files import Weights, read_weights, write_weights
from paperparts.training.loop import Learner, Schedule, accelerator_here, fit
from paperparts.training.settings import claim
from paperparts.weights.files import load_strictly

_GAN_BETAS = (0.5, 0.9)


def train_tokenizer(
    out: Path | str,
    settings: TokenizerSettings,
    *,
    workers: int | None = None,
    stage: Callable[[str], Progress] = lambda name: no_progress,
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the path of the weights."""
    out, accelerator = Path(out), accelerator_here()
    torch.manual_seed(settings.seed)
    network = Autoencoder(settings.network)
    _check(settings, network.factor)
    schedule = Schedule(settings.steps, settings.seed, settings.accumulation, settings.constant_rate)
    schedule.check_batch(settings.batch)
    with accelerator.main_process_first():  # it downloads and prepares for all
        objective = Objective(network, settings, accelerator.device)
        if settings.start_from:
            _start_from(read_weights(settings.start_from), network, objective)
        claim(out, settings)
        pictures = TrainingImages(out, settings.data, settings.short_side[1], workers, stage("Reading"))
    fit(
        _learners(network, objective, settings),
        Crops(pictures, settings),
        schedule,
        out,
        stage("Training"),
        objective.observe,
    )
    if accelerator.is_main_process:
        write_weights(out / "tokenizer.safetensors", network)
    return out / "tokenizer.safetensors"


def _check(settings: TokenizerSettings, factor: int) -> None:
    if not settings.data:
        raise InputError("give the figures to train on with --data: a dataset, or any folder of images")
    if settings.crop % factor or settings.crop < 32:
        raise InputError(f"crop must be 32 or more, and a multiple of {factor} for this network")


def _start_from(weights: Weights, network: Autoencoder, objective: Objective) -> None:
    load_strictly(network, weights.tensors, weights.name)
    if objective.discriminator and weights.discriminator:
        load_strictly(objective.discriminator, weights.discriminator, weights.name)


def _learners(network: Autoencoder, objective: Objective, settings: TokenizerSettings) -> list[Learner[CropBatch]]:
    rate = settings.learning_rate
    if isinstance(settings.network, Vqgan):
        adam = torch.optim.Adam(network.parameters(), rate, _GAN_BETAS)
        learners = [Learner(network, [adam], objective.of_tokenizer, max_gradient_norm=None)]
    else:
        muon = torch.optim.Muon(
            [each for each in network.parameters() if each.ndim == 2], settings.muon_rate, 0.02, 0.9
        )
        adam = torch.optim.Adam(
            [each for each in network.parameters() if each.ndim != 2], rate, (0.9, 0.95), fused=True
        )
        learners = [Learner(network, [muon, adam], objective.of_tokenizer)]
    if critic := objective.discriminator:
        adam = torch.optim.Adam(critic.parameters(), rate, _GAN_BETAS)
        learners.append(Learner(critic, [adam], objective.of_discriminator, None, settings.gan_start))
    return learners
