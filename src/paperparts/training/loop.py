"""The training loop. A run that is stopped and started again ends with the same weights as an unbroken one."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import Tensor, nn

from paperparts.core.files import writing_whole
from paperparts.runs.pool import Progress

_WARM_UP = 0.03  # share of the steps
_MAX_GRADIENT_NORM = 1.0
_LOG_EVERY, _SAVE_EVERY = 100, 500  # steps


@dataclass(frozen=True)
class Schedule:
    steps: int
    learning_rate: float
    weight_decay: float
    seed: int

    def rate_at(self, step: int) -> float:
        warmed = min((step + 1) / (_WARM_UP * self.steps), 1)
        return self.learning_rate * warmed * (1 + math.cos(math.pi * step / self.steps)) / 2


def fit(
    model: nn.Module,
    losses_at: Callable[[nn.Module, int, torch.device], dict[str, Tensor]],
    schedule: Schedule,
    out: Path,
    progress: Progress,
) -> None:
    """Train `model` in place. `losses_at` must draw its batch from the step's number alone."""
    accelerator = Accelerator(mixed_precision="bf16" if _has_fast_bf16() else "no")
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=schedule.weight_decay, fused=True)
    prepared, optimizer = accelerator.prepare(model, optimizer)
    checkpoint, first_step = out / "checkpoint.pt", 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        first_step = state["step"]

    prepared.train()
    for step in range(first_step, schedule.steps):
        torch.manual_seed(hash((schedule.seed, step)))
        for group in optimizer.param_groups:
            group["lr"] = schedule.rate_at(step)
        losses = losses_at(prepared, step, accelerator.device)
        accelerator.backward(sum(losses.values()))
        accelerator.clip_grad_norm_(prepared.parameters(), _MAX_GRADIENT_NORM)
        optimizer.step()
        optimizer.zero_grad()

        done = step + 1
        if done % _LOG_EVERY == 0:
            with (out / "log.jsonl").open("a") as log:
                print(
                    json.dumps({"step": done} | {name: round(loss.item(), 5) for name, loss in losses.items()}),
                    file=log,
                )
        if done % _SAVE_EVERY == 0 or done == schedule.steps:
            with writing_whole(checkpoint) as file:
                torch.save({"model": model.state_dict(), "optimizer": optimizer.state_dict(), "step": done}, file)
        progress(done, schedule.steps)
    accelerator.unwrap_model(prepared, keep_fp32_wrapper=False).cpu().eval()


def _has_fast_bf16() -> bool:
    """Where the hardware lacks it, bf16 is emulated, and many times slower than fp32."""
    return torch.cuda.is_bf16_supported() if torch.cuda.is_available() else torch.cpu._is_avx512_bf16_supported()
