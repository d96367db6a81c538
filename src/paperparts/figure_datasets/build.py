"""Build a figure dataset from a folder that `parse` wrote."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_json, write_whole
from paperparts.figure_datasets.duplicates import Originals
from paperparts.figure_datasets.filters import NO_FILTERS, Drop, load_filters
from paperparts.figure_datasets.harvest import Dropped, Kept, harvest, thumbnail_of
from paperparts.figure_datasets.papers import ParsedPaper, find_papers
from paperparts.figure_datasets.settings import DatasetSettings
from paperparts.figure_datasets.storage.any_format import format_named
from paperparts.figure_datasets.storage.rows import Sample
from paperparts.figure_datasets.summary import SUMMARY_FILE, DatasetSummary, Tally
from paperparts.parsing.outputs.names import DATASET_FOLDER
from paperparts.runs.folders import claim_folder
from paperparts.runs.jobs import Failure, Limits, Progress, no_progress
from paperparts.runs.ledger import replace_loose_files
from paperparts.runs.pool import run_jobs

_log = logging.getLogger(__name__)

_PAPERS_FILE = "papers.json"  # the folders that the dataset was made from
_LEDGER_FILE = f"{DATASET_FOLDER}/files.json"
_LIMITS = Limits(seconds=3600, gigabytes=4)  # a thesis may have hundreds of figures to read


def build_dataset(
    parsed: Path | str,
    out: Path | str,
    settings: DatasetSettings | None = None,
    *,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> DatasetSummary:
    """Write the figures of the papers under `parsed` to `out`. An earlier dataset there goes once this one is whole.

    It stays if a paper that it has cannot be read now.
    """
    settings, out = settings or DatasetSettings(), Path(out)
    filters = load_filters(settings.filters) if settings.keep == "diagrams" else NO_FILTERS
    storage, papers = format_named(settings.format), find_papers(Path(parsed))
    own, tally = out / DATASET_FOLDER, Tally(DatasetSummary(settings=settings, filters=filters, papers=len(papers)))
    if out.exists() and not own.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty; choose a new folder")
    own.mkdir(parents=True, exist_ok=True)
    _log.info("Collecting the figures of %d papers in %s", len(papers), parsed)
    with claim_folder(out) as staging:
        outcomes = run_jobs(partial(harvest, settings, filters, own / "ocr"), papers, workers, _LIMITS, ordered=True)
        with closing(outcomes), (staging / "dropped.jsonl").open("wb") as dropped:
            storage.write(_unique_samples(outcomes, tally, dropped, progress), staging)
        _refuse_to_lose(tally.summary.failed, out)
        thumbnails = run_jobs(thumbnail_of, tally.examples(), workers, _LIMITS)
        tally.write(staging, {name: address for (_, name), address in thumbnails if not isinstance(address, Failure)})
        tally.summary.spared = _publish(staging, out)
        read = [
            printable(paper.folder.name) for paper in papers if printable(paper.folder.name) not in tally.summary.failed
        ]
        write_whole(own / _PAPERS_FILE, msgspec.json.encode(read))
    _log.info("Wrote %d figures to %s", sum(tally.summary.figures.values()), out)
    return tally.summary


def _unique_samples(
    outcomes: Iterable[tuple[ParsedPaper, list[Kept | Dropped] | Failure]],
    tally: Tally,
    dropped: BinaryIO,
    progress: Progress,
) -> Iterator[Sample]:
    originals = Originals()
    for done, (paper, figures) in enumerate(outcomes, 1):
        if isinstance(figures, Failure):
            _log.info("Cannot read %s: %s", paper.folder, figures.reason)
            tally.summary.failed[printable(paper.folder.name)] = figures.reason.replace(f"{paper.folder}{os.sep}", "")
            figures = []
        for figure in figures:
            if isinstance(figure, Kept):
                row = figure.sample.row
                if not (original := originals.original_of(row.id, figure.fingerprint)):
                    tally.keep(paper, figure.sample)
                    yield figure.sample
                    continue
                figure = Dropped(row.id, row.caption, Drop("duplicate", original))
            _log.debug("Dropped %s: %s %s", figure.id, figure.drop.reason, figure.drop.detail)
            tally.drop(paper, figure)
            dropped.write(
                msgspec.json.encode({"id": figure.id, **figure.drop._asdict(), "caption": figure.caption}) + b"\n"
            )
        progress(done, tally.summary.papers)


def _refuse_to_lose(failed: dict[str, str], out: Path) -> None:
    record = out / DATASET_FOLDER / _PAPERS_FILE
    if not (failed and (out / SUMMARY_FILE).exists()):
        return
    if record.exists():
        lost = sorted(failed.keys() & read_json(record, list[str]))
    else:  # version 1 lists only the papers that failed
        lost = sorted(failed.keys() - read_json(out / SUMMARY_FILE, dict[str, Any]).get("failed", {}))
    if lost:
        raise InputError(
            f"the dataset in {out} stays as it is, since {len(lost)} of its papers cannot be read now. "
            f"The first is {lost[0]!r}: {failed[lost[0]]}"
        )


def _publish(staging: Path, out: Path) -> dict[str, str]:
    """Returns the files that the user has edited."""
    names = sorted(path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file())
    names.sort(key=lambda name: name == SUMMARY_FILE)  # it says that a dataset is whole, so it comes last
    return replace_loose_files(staging, out, names, ledger_file=_LEDGER_FILE)
