"""Worker processes in which a crash or a hang costs one job and no more."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

from pebble import ProcessExpired, ProcessPool

from paperparts.core.errors import InputError, PaperpartsError

Job = TypeVar("Job")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # jobs done, jobs in all

_JOBS_PER_WORKER = 500  # then it is replaced, so that what native code leaks cannot pile up


@dataclass(frozen=True)
class Failure:
    reason: str


def no_progress(done: int, total: int) -> None:
    pass


def run_jobs(
    function: Callable[[Job], Result], jobs: Iterable[Job], workers: int | None, time_limit: float | None = None
) -> Generator[tuple[Job, Result | Failure], None, None]:
    """Yield each job with its outcome as it ends. By default there is a worker for each core."""
    if workers is not None and workers < 1:
        raise InputError("the number of workers must be 1 or more")
    waiting = iter(jobs)
    first = list(islice(waiting, 2 * (workers or _cores())))
    if not first:
        return
    # Workers inherit this; without it, NumPy starts a spinning thread for every core in each of them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    context = multiprocessing.get_context("spawn")
    pool = ProcessPool(min(workers or _cores(), len(first)), _JOBS_PER_WORKER, _prepare_worker, context=context)
    submit = partial(pool.submit, _guarded, time_limit, function)
    try:
        running = {submit(job): job for job in first}
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                running.update({submit(job): job for job in islice(waiting, 1)})
                yield running.pop(future), _outcome(future, time_limit)
    finally:
        pool.stop()
        pool.join()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _prepare_worker() -> None:
    # A handler in Python cannot run while native code hangs.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _guarded(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return function(job)
    except PaperpartsError as error:
        return Failure(str(error))
    except OSError as error:
        return Failure(f"{error.strerror}: {error.filename}" if error.filename else str(error))
    except Exception as error:  # the boundary of one job: the others must finish
        return Failure(f"internal error, please report it: {error!r}")


def _outcome(future: "Future[Result | Failure]", time_limit: float | None) -> Result | Failure:
    try:
        return future.result()
    except TimeoutError:
        return Failure(f"it took more than the limit of {time_limit:g} seconds")
    except ProcessExpired as error:
        return Failure(f"the worker process crashed (exit code {error.exitcode})")
