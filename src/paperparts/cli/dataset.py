from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from paperparts.cli.console import progress_bars, report_failures
from paperparts.core.licences import REDISTRIBUTABLE
from paperparts.figure_datasets.build import build_dataset
from paperparts.figure_datasets.settings import DatasetSettings
from paperparts.runs.ledger import spared_message

_DEFAULTS = DatasetSettings()


def dataset(
    parsed: Path,
    /,
    *,
    out: Path,
    settings: Annotated[DatasetSettings, Parameter(name="*", consume_multiple=True)] = _DEFAULTS,
    workers: int | None = None,
) -> None:
    """
    Args:
        parsed: A folder that `parse` wrote.
        out: Gets the figures, a dataset card, gallery.html and dropped.jsonl.
        workers: Processes. By default, one for each core.
    """
    with progress_bars() as bar:
        summary = build_dataset(parsed, out, settings, workers=workers, progress=bar("Collecting"))
    splits = ", ".join(f"{count} {split}" for split, count in sorted(summary.figures.items(), reverse=True))
    print(f"Kept {sum(summary.figures.values())} figures ({splits or 'none'}) from {summary.papers} papers.")
    for reason, count in sorted(summary.dropped.items(), key=lambda item: -item[1]):
        print(f"{count:8} dropped: {reason}")
    free = {name: count for name, count in sorted(summary.licences.items()) if name in REDISTRIBUTABLE}
    terms = f", each on the terms of its licence ({', '.join(f'{count} {name}' for name, count in free.items())})"
    barred = sum(summary.licences.values()) - sum(free.values())
    print(f"{sum(free.values())} of the figures may be redistributed{terms * bool(free)}; {barred} may not.")
    for name, ours in summary.spared.items():
        print(spared_message(name, ours))
    print(f"See {out / 'gallery.html'}")
    report_failures(summary.failed)
