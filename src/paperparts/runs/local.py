"""Worker processes on this machine, in which a crash, a hang or a hunger for memory costs one job and no more."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any

from pebble import ProcessExpired, ProcessPool

from paperparts.core.errors import PaperpartsError
from paperparts.runs.deadline import IS_KEPT, time_limit
from paperparts.runs.jobs import NO_ROOM, Failure, Limits

_log = logging.getLogger(__name__)

_JOBS_PER_WORKER = 500  # then it is replaced, so that what native code leaks cannot pile up
_MAX_RESTARTS = 3  # for one job
_CANNOT_START = 'the workers die as they start. A script must call paperparts under `if __name__ == "__main__":`'
_GARBAGE_AFTER = 50_000  # new objects; at Python's own 700, the search for cycles takes 6% of parsing
_WATCH_SECONDS = 0.05
_OUT_OF_MEMORY = 77  # an exit code

# A worker that died between jobs could take the pool's own lock with it, so the watch ends it only during one.
_between_jobs = threading.Lock()


class LocalPool:
    def __init__(self, workers: int, limits: Limits) -> None:
        # Workers inherit this; without it, NumPy starts a spinning thread for every core in each of them.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        context = multiprocessing.get_context("spawn")
        self._start = partial(ProcessPool, workers, _JOBS_PER_WORKER, _prepare_worker, [limits], context)
        _log.info("Starting worker processes: %d", workers)
        self._limits, self._pool = limits, self._start()
        self._calls: dict[Future[Any], tuple[Callable[[Any], Any], object]] = {}

    def submit(self, function: Callable[[Any], Any], job: object) -> Future[Any]:
        call = (_guarded, None if IS_KEPT else self._limits.seconds, self._limits.seconds, function, job)
        try:
            future: Future[Any] = self._pool.submit(*call)
        except RuntimeError:  # the pool is broken
            _log.info("A worker died between jobs, so all are started again")
            self.close()
            self._pool = self._start()
            future = self._pool.submit(*call)
        self._calls[future] = function, job
        return future

    def outcome(self, future: Future[Any], restarts: int = 0) -> Any:
        call = self._calls.pop(future)
        try:
            return future.result()
        except BrokenProcessPool:  # a worker died while it had no job, so no job is to blame
            if restarts == _MAX_RESTARTS:
                return Failure(_CANNOT_START, stops_run=True)
            return self.outcome(self.submit(*call), restarts + 1)
        except (TimeoutError, ProcessExpired) as error:
            if isinstance(error, TimeoutError) or (IS_KEPT and error.exitcode == -signal.SIGALRM):
                return self._over_limit(f"it took more than the limit of {self._limits.seconds:g} seconds", "time")
            if error.exitcode == _OUT_OF_MEMORY:
                return self._over_limit(f"it needed more than the limit of {self._limits.gigabytes:g} GB", "memory")
            return Failure(f"the worker process crashed (exit code {error.exitcode}); run again to retry it")

    def _over_limit(self, cause: str, limit: str) -> Failure:
        return Failure(f"{cause}; raise it with --{limit}-limit" if self._limits.have_options else cause)

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()
        for future in self._calls:  # a broken pool forgets those that were still in its queue
            if not future.done():
                future.set_exception(BrokenProcessPool())


def _prepare_worker(limits: Limits) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a handler in Python cannot run while native code hangs
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # for torch; the workers share the cores already
    gc.set_threshold(_GARBAGE_AFTER)
    _between_jobs.acquire()
    threading.Thread(target=_watch, args=[limits.gigabytes], daemon=True).start()


def _watch(gigabytes: float | None) -> None:
    """Not an rlimit: PDFium answers some refused allocations by leaving an image out, without a word."""
    import psutil

    process, parent = psutil.Process(), multiprocessing.parent_process()
    while parent and parent.is_alive():  # a killed run must leave nothing that writes on
        if gigabytes and process.memory_info().rss > gigabytes * 1e9 and _between_jobs.acquire(blocking=False):
            os._exit(_OUT_OF_MEMORY)
        time.sleep(_WATCH_SECONDS)
    os._exit(1)


def _guarded(seconds: float | None, function: Callable[[Any], Any], job: object) -> Any:
    _between_jobs.release()
    try:
        with time_limit(seconds):
            return function(job)
    except PaperpartsError as error:
        return Failure(str(error))
    except MemoryError:
        return Failure("it needed more memory than the machine has; try fewer --workers")
    except OSError as error:
        if error.errno in NO_ROOM:
            return Failure("the disk is full. Make room and run the same command again", stops_run=True)
        return Failure(f"{error.strerror}: {error.filename}" if error.filename else str(error))
    except Exception as error:  # the boundary of one job: the others must finish
        return Failure(f"internal error, please report it: {error!r}\n{_traceback_of(error)}")
    finally:
        gc.collect(0)  # a cycle may hold a large picture
        _between_jobs.acquire()


def _traceback_of(error: Exception) -> str:
    """With names of modules in place of paths, since it goes into files and reports."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = (f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_name}" for frame, line in frames)
    return "\n".join(["Traceback:", *lines])
