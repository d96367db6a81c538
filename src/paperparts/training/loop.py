"""The training loop. A run that is stopped and started again ends with the same weights as an unbroken one."""

import math
import os
import time
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Generic, TypeVar

from paperparts.core.errors import InputError, needing_extra

with needing_extra("models"):
    import torch
    from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
    from accelerate.utils import send_to_device
    from torch import Tensor, nn
    from torch.optim import Optimizer
    from torch.utils.data import DataLoader, Dataset

from paperparts.core.files import writing_whole
from paperparts.runs.jobs import Progress, cores
from paperparts.training.log import Log
from paperparts.training.settings import CHECKPOINT

Batch = TypeVar("Batch")

_LOG_EVERY = 100  # steps
_SAVE_SECONDS = 60
_MAX_LOADERS = 8
_LONGEST_WAIT = timedelta(hours=6)  # the other processes wait while the first prepares the data


@dataclass(frozen=True)
class Schedule:
    steps: int
    seed: int
    accumulation: int = 1  # the parts of a batch that each process takes in turn
    constant_rate: bool = False  # in place of a warm-up and a cosine
    warm_up: float = 0.03  # share of the steps

    def check_batch(self, batch: int) -> None:
        if batch % (parts := self.accumulation * accelerator_here().num_processes):
            raise InputError(
                f"batch must be a multiple of {parts}, which is accumulation times the number of processes"
            )

    def rate_share(self, step: int) -> float:
        warmed = min((step + 1) / (self.warm_up * self.steps), 1)
        return 1 if self.constant_rate else warmed * (1 + math.cos(math.pi * step / self.steps)) / 2


@dataclass(frozen=True)
class Learner(Generic[Batch]):
    """A network with its own losses. A GAN has two, which take turns on each batch."""

    network: nn.Module
    optimizers: list[Optimizer]
    losses: Callable[[nn.Module, Batch, int], dict[str, Tensor]]  # of the prepared network, a batch and the step
    max_gradient_norm: float | None = 1.0
    first_step: int = 0


def accelerator_here() -> Accelerator:
    """bf16 where the hardware has it, unless `accelerate launch` chose. Emulated, it is many times slower than fp32."""
    has_gpu = torch.cuda.is_available()
    fast = torch.cuda.is_bf16_supported(including_emulation=False) if has_gpu else torch.cpu._is_avx512_bf16_supported()
    precision = os.environ.get("ACCELERATE_MIXED_PRECISION", "bf16" if fast else "no")
    if precision not in ("bf16", "no"):
        raise InputError(f"cannot train in {precision}; launch with --mixed_precision bf16 or no")
    # A discriminator's BatchNorm runs twice before one backward pass, which a broadcast of its buffers would break.
    parallel = DistributedDataParallelKwargs(broadcast_buffers=False)
    waiting = InitProcessGroupKwargs(timeout=_LONGEST_WAIT)
    return Accelerator(cpu=not has_gpu, mixed_precision=precision, kwargs_handlers=[parallel, waiting])


def fit(
    learners: Sequence[Learner[Batch]],
    batch_at: Callable[[int, slice], Batch],
    schedule: Schedule,
    out: Path,
    progress: Progress,
    observe: Callable[[Log, int], dict[str, float]] = lambda log, step: {},
) -> None:
    """Train the networks in place.

    `batch_at` gives a slice of a step's batch, and must draw it from the step's number alone.
    `observe` adds to the log.
    """
    accelerator = accelerator_here()
    prepared = [accelerator.prepare(learner.network).train() for learner in learners]
    optimizers = [optimizer for learner in learners for optimizer in learner.optimizers]
    stateful: list[nn.Module | Optimizer] = [*(learner.network for learner in learners), *optimizers]
    first_step = _restore(out / CHECKPOINT, stateful)
    steps = range(first_step, schedule.steps)
    loaders = min(cores() // accelerator.num_processes, _MAX_LOADERS) if accelerator.device.type == "cuda" else 0
    batches = DataLoader(_Batches(batch_at, schedule, accelerator), None, sampler=steps, num_workers=loaders)

    saved = time.monotonic()
    with closing(Log(out, first_step)) if accelerator.is_main_process else nullcontext() as log:
        for step, parts in zip(steps, batches, strict=True):
            torch.manual_seed(hash((schedule.seed, step, accelerator.process_index)))
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * schedule.rate_share(step)
            parts, losses = send_to_device(parts, accelerator.device), dict[str, float]()
            for learner, network in zip(learners, prepared, strict=True):
                if step >= learner.first_step:
                    losses |= _update(accelerator, learner, network, parts, step)
            done = step + 1
            if log and (done % _LOG_EVERY == 0 or done == schedule.steps):
                log.numbers(done, losses | observe(log, done))
            if log and (time.monotonic() - saved >= _SAVE_SECONDS or done == schedule.steps):
                with writing_whole(out / CHECKPOINT) as file:
                    torch.save({"step": done, "states": [each.state_dict() for each in stateful]}, file)
                saved = time.monotonic()
            if log:
                progress(done, schedule.steps)
    accelerator.wait_for_everyone()
    for network in prepared:
        accelerator.unwrap_model(network, keep_fp32_wrapper=False).cpu().eval()


class _Batches(Dataset[list[Batch]]):
    """For each step, the parts of its batch that fall to this process."""

    def __init__(self, batch_at: Callable[[int, slice], Batch], schedule: Schedule, accelerator: Accelerator) -> None:
        parts = schedule.accumulation * accelerator.num_processes
        self._batch_at = batch_at
        self._slices = [
            slice(part, None, parts) for part in range(accelerator.process_index, parts, accelerator.num_processes)
        ]

    def __getitem__(self, step: int) -> list[Batch]:
        return [self._batch_at(step, part) for part in self._slices]


def _update(
    accelerator: Accelerator, learner: Learner[Batch], network: nn.Module, parts: list[Batch], step: int
) -> dict[str, float]:
    means: dict[str, float] = {}
    for part in parts:
        with nullcontext() if part is parts[-1] else accelerator.no_sync(network):
            with accelerator.autocast():
                losses = learner.losses(network, part, step)
            accelerator.backward(sum(losses.values()) / len(parts))
        means = {name: means.get(name, 0) + loss.item() / len(parts) for name, loss in losses.items()}
    if not all(map(math.isfinite, means.values())):
        raise InputError(f"training diverged at step {step + 1} ({means}); start again with a lower learning rate")
    if learner.max_gradient_norm:
        nn.utils.clip_grad_norm_(network.parameters(), learner.max_gradient_norm)
    for optimizer in learner.optimizers:
        optimizer.step()
        optimizer.zero_grad()
    return means


def _restore(checkpoint: Path, stateful: list[nn.Module | Optimizer]) -> int:
    if not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    for each, state in zip(stateful, saved["states"], strict=True):
        each.load_state_dict(state)
    return int(saved["step"])
