"""Where a network runs."""

import os

import torch

from paperparts.core.errors import SetupError

if hasattr(os, "register_at_fork"):  # a forked child lacks OpenMP's threads, and would wait for them for ever
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def device_named(name: str | None) -> torch.device:
    """By default, CUDA where there is that."""
    try:
        return torch.empty(0, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError) as error:  # the second, from a build without CUDA
        raise SetupError(
            f"cannot use the device '{name}'; give cpu, or one that this machine has: {str(error).splitlines()[0]}"
        ) from error
