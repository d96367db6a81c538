"""What every way of running jobs has in common."""

import errno
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from paperparts.core.errors import InputError

Progress = Callable[[int, int | None], None]  # jobs done, and jobs in all if that is known


@dataclass(frozen=True)
class Failure:
    reason: str
    stops_run: bool = False  # every other job would fail too


@dataclass(frozen=True)
class Limits:
    """For one job."""

    seconds: float | None = None
    gigabytes: float | None = None
    have_options: bool = False  # the command lets the user raise them

    def __post_init__(self) -> None:
        for name, limit in (("time", self.seconds), ("memory", self.gigabytes)):
            if limit is not None and not limit > 0:
                raise InputError(f"the {name} limit must be above 0")


@dataclass(frozen=True)
class Cluster:
    address: str  # Ray's
    staging: Path  # from `claim_folder`; its name is new, so a node that sees it shares the output folder


NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
NO_LIMITS = Limits()


def no_progress(done: int, total: int | None) -> None:
    pass


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
