"""Run one function over many jobs, on this machine or on a cluster."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from paperparts.core.errors import InputError, SetupError
from paperparts.runs.jobs import NO_LIMITS, Cluster, Failure, Limits, cores
from paperparts.runs.local import LocalPool

if TYPE_CHECKING:
    from paperparts.runs.cluster import RayPool

Job = TypeVar("Job")
Result = TypeVar("Result")

# Jobs under way for each worker. In order, the others go on only this far past a slow one.
_AHEAD, _AHEAD_IN_ORDER = 2, 64


def run_jobs(
    function: Callable[[Job], Result],
    jobs: Iterable[Job],
    workers: int | None,
    limits: Limits = NO_LIMITS,
    *,
    ordered: bool = False,
    cluster: Cluster | None = None,
) -> Generator[tuple[Job, Result | Failure], None, None]:
    """Yield each job with its outcome, as it ends or in order. By default there is a worker for each core."""
    if workers is not None and workers < 1:
        raise InputError("the number of workers must be 1 or more")
    waiting = iter(jobs)
    first = list(islice(waiting, workers or cores()))
    if not first:
        return
    waiting, ahead = chain(first, waiting), _AHEAD_IN_ORDER if ordered else _AHEAD
    running: dict[Future[Any], Job] = {}
    with closing(_pool(len(first), limits, cluster)) as pool:
        while True:
            # A cluster may grow during the run, and starts at once whatever it is given.
            room = ahead * len(first) if isinstance(pool, LocalPool) else workers or ahead * pool.cores()
            running |= {pool.submit(function, job): job for job in islice(waiting, max(room - len(running), 0))}
            if not running:
                return
            for future in [next(iter(running))] if ordered else wait(running, return_when=FIRST_COMPLETED).done:
                outcome = pool.outcome(future)
                if isinstance(outcome, Failure) and outcome.stops_run:
                    raise SetupError(outcome.reason)
                yield running.pop(future), outcome


def _pool(workers: int, limits: Limits, cluster: Cluster | None) -> "LocalPool | RayPool":
    if cluster is None:
        return LocalPool(workers, limits)
    from paperparts.runs.cluster import RayPool

    return RayPool(cluster, limits)
