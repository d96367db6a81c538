"""Parse files and folders of papers in worker processes, here or on a cluster.

Only the workers import the parser, since loading it takes as long as parsing a paper.
"""

import os
import warnings
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from paperparts.core.files import printable
from paperparts.core.options import Ocr, check_ocr, checked_pages
from paperparts.parsing.batch.folders import FolderNames, find_inputs
from paperparts.parsing.batch.receipts import Receipt
from paperparts.parsing.batch.settings import Job, ParseSettings
from paperparts.parsing.batch.status import Status, status_log
from paperparts.parsing.outputs.names import COCO_FOLDER, DEFAULT_DPI, DEFAULT_OUTPUTS, checked_outputs
from paperparts.runs.folders import claim_folder
from paperparts.runs.jobs import Cluster, Failure, Limits, Progress, no_progress
from paperparts.runs.ledger import spared_message
from paperparts.runs.pool import run_jobs

DEFAULT_TIME_LIMIT, DEFAULT_MEMORY_LIMIT = 300.0, 4.0  # seconds and gigabytes, for one paper


def parse_many(
    inputs: Iterable[Path | str] | Path | str,
    out: Path | str,
    *,
    to: Iterable[str] = DEFAULT_OUTPUTS,
    pages: Iterable[int] | None = None,
    dpi: int = DEFAULT_DPI,
    debug: bool = False,
    model: Path | str | None = None,
    ocr: Ocr = "auto",
    ocr_figures: bool = False,
    folder_as_paper: bool = False,
    password: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    progress: Progress = no_progress,
) -> list[Status]:
    """Parse each paper into a folder under `out`, unless it is there already. A file that fails gets its reason.

    `pages` count from 0. A paper gives those of them that it has.
    """
    settings = checked_settings(to, pages, dpi, debug, model, ocr, ocr_figures, password)
    limits, out = Limits(time_limit, memory_limit, True), Path(out)
    paths = find_inputs(map(Path, [inputs] if isinstance(inputs, Path | str) else inputs), folder_as_paper)
    statuses: dict[Path, Status] = {}
    with claim_folder(out) as staging, status_log(out, staging) as record:
        parse = partial(_parse_into, settings)
        names = FolderNames(out, paths)
        jobs = (
            Job(path, path.absolute(), out.absolute() / names.name_for(path, inner), staging)
            for path, inner in paths.items()
        )
        progress(0, len(paths))
        with closing(
            run_jobs(parse, jobs, workers, limits, cluster=Cluster(ray, staging) if ray else None)
        ) as outcomes:
            for job, outcome in outcomes:
                statuses[job.given] = status = _status(job, paths[job.given], outcome)
                record(replace(status, input=_without_root(job.given, paths[job.given])), printable(job.folder.name))
                progress(len(statuses), len(paths))
        if "coco" in settings.outputs:
            from paperparts.parsing.batch.coco_export import write_annotations

            for name, ours in write_annotations(out, staging).items():
                warnings.warn(spared_message(f"{COCO_FOLDER}/{name}", ours), stacklevel=2)
    return [statuses[path] for path in paths]


def checked_settings(
    to: Iterable[str],
    pages: Iterable[int] | None,
    dpi: int,
    debug: bool,
    model: Path | str | None,
    ocr: Ocr,
    ocr_figures: bool,
    password: str | None,
) -> ParseSettings:
    """A bad setting is one error now, not one for every paper."""
    check_ocr(ocr)
    if model is not None:
        from paperparts.parsing.layout.models import load_model

        load_model(model := Path(model).absolute())
    return ParseSettings(
        outputs=checked_outputs(to, dpi) | ({"debug"} if debug else set()),
        pages=None if pages is None else checked_pages(pages),
        dpi=dpi,
        model=model,
        ocr=ocr,
        ocr_figures=ocr_figures,
        password=password,
    )


def _status(job: Job, inner: Path, outcome: Receipt | Failure) -> Status:
    given, path = printable(job.given), printable(inner.as_posix())
    if isinstance(outcome, Receipt):
        return Status(given, "ok", None, path, printable(job.folder.name), outcome.pages, outcome.warnings)
    reason = outcome.reason
    for folder in sorted({job.path.parent, job.folder.parent} - {Path(job.path.anchor)}, reverse=True):
        reason = reason.replace(f"{folder}{os.sep}", "")
    return Status(given, "failed", reason.encode(errors="backslashreplace").decode(), path)


def _without_root(given: Path, inner: Path) -> str:
    """An absolute path tells of the machine, so it starts at the folder that holds the papers."""
    return printable(Path(*given.parts[1:][-len(inner.parts) - 1 :]).as_posix() if given.is_absolute() else given)


def _parse_into(settings: ParseSettings, job: Job) -> Receipt:
    from paperparts.parsing.batch.parse_one import parse_into

    return parse_into(settings, job)
