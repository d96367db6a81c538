"""Progress bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn
from rich.progress import Progress as Bars

from paperparts.runs.pool import Progress


@contextmanager
def progress_bars() -> Iterator[Callable[[str], Progress]]:
    """Gives a function that adds a bar of that name."""
    with Bars(
        *Bars.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), refresh_per_second=2
    ) as bars:

        def add(name: str) -> Progress:
            task = bars.add_task(name, total=None)
            return lambda done, total: bars.update(task, completed=done, total=total)

        yield add
