"""A job's time limit, which the job may extend. The kernel keeps it, so it holds while native code hangs."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

IS_KEPT = hasattr(signal, "setitimer")  # elsewhere the pool keeps the limit, and it cannot grow

_limits: list[float] = []  # seconds, of the job under way


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """The process dies of SIGALRM once the time is up."""
    if not (seconds and IS_KEPT):
        yield
        return
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    _limits.append(seconds)
    _set(seconds)
    try:
        yield
    finally:
        _set(0)
        _limits.pop()


def extend_time_limit(share: float) -> None:
    """By a share of what it was at first. Outside a job with a limit, nothing happens."""
    if _limits:
        _set(signal.getitimer(signal.ITIMER_REAL)[0] + share * _limits[-1])


def _set(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8))
