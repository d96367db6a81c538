"""Progress, and the list of what failed."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

from paperparts.runs.jobs import Progress

_SHOWN = 20  # failures
_LINE_SECONDS = 30


@contextmanager
def progress_bars() -> Iterator[Callable[[str], Progress]]:
    """Gives a function that adds a bar of that name. A log file gets a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn
    from rich.progress import Progress as Bars

    with Bars(
        *Bars.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), refresh_per_second=2
    ) as bars:

        def add(name: str) -> Progress:
            task = bars.add_task(name, total=None)
            return lambda done, total: bars.update(task, completed=done, total=total)

        yield add


def _progress_lines(name: str) -> Progress:
    shown = time.monotonic()

    def show(done: int, total: int | None) -> None:
        nonlocal shown
        if time.monotonic() - shown >= _LINE_SECONDS:
            print(f"{name}: {done} of {total or '?'}", file=sys.stderr)
            shown = time.monotonic()

    return show


def report_failures(reasons: Mapping[str, str | None]) -> None:
    """Exits with status 1 if there are any."""
    for name, reason in islice(reasons.items(), _SHOWN):
        print(f"failed: {name!r}: {reason}", file=sys.stderr)
    if len(reasons) > _SHOWN:
        print(f"and {len(reasons) - _SHOWN} more", file=sys.stderr)
    if reasons:
        sys.exit(1)
