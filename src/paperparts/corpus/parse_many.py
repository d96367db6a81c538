"""Parse files and folders of PDFs in worker processes."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from paperparts.core.errors import InputError
from paperparts.core.files import printable
from paperparts.corpus.coco_export import write_annotations, write_page_images
from paperparts.corpus.folders import STATUS_FILE, FolderNames, Owner, find_inputs, real_path, take_over
from paperparts.corpus.outputs import DEFAULT_DPI, DEFAULT_OUTPUTS, checked_outputs, write_outputs
from paperparts.corpus.status import Status, status_log
from paperparts.layout.model import load_model
from paperparts.pipeline import parse_open
from paperparts.reading.pdf import Pdf
from paperparts.runs.pool import Failure, Progress, no_progress, run_jobs

DEFAULT_TIME_LIMIT = 300.0  # seconds for one paper


@dataclass(frozen=True)
class _Settings:
    outputs: frozenset[str]
    dpi: int
    model: Path | str | None
    ocr_figures: bool


def parse_many(
    inputs: Iterable[Path | str] | Path | str,
    out: Path | str,
    *,
    to: Iterable[str] = DEFAULT_OUTPUTS,
    dpi: int = DEFAULT_DPI,
    model: Path | str | None = None,
    ocr_figures: bool = False,
    workers: int | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    progress: Progress = no_progress,
) -> list[Status]:
    """Parse each PDF into a folder under `out`. A file that fails gets its reason; the others go on."""
    settings, out = _Settings(checked_outputs(to, dpi), dpi, model, ocr_figures), Path(out)
    if time_limit <= 0:
        raise InputError("the time limit must be above 0")
    if model is not None:
        load_model(model)  # one error now, not one for every paper
    paths = find_inputs(map(Path, [inputs] if isinstance(inputs, Path | str) else inputs))
    out.mkdir(parents=True, exist_ok=True)
    statuses: dict[Path, Status] = {}
    try:
        with FileLock(out / ".lock", timeout=0), status_log(out / STATUS_FILE) as record:
            names = FolderNames(out)
            jobs = ((path, out / names.name_for(path)) for path in paths)
            progress(0, len(paths))
            for (path, _), outcome in run_jobs(partial(_parse_into, settings), jobs, workers, time_limit):
                if isinstance(outcome, Failure):
                    outcome = Status(printable(path), "failed", outcome.reason, real_path(path))
                statuses[path] = outcome
                record(outcome)
                progress(len(statuses), len(paths))
            if "coco" in settings.outputs:
                write_annotations(out)
    except Timeout as error:
        raise InputError(f"another run is writing to {out}; wait for it, or choose another folder") from error
    return [statuses[path] for path in paths]


def _parse_into(settings: _Settings, job: tuple[Path, Path]) -> Status:
    path, folder = job
    if path.is_dir():
        raise InputError("the folder holds no PDF files" if os.access(path, os.R_OK) else "the folder cannot be read")
    model = load_model(settings.model)
    with Pdf(path) as pdf:
        document = parse_open(pdf, path, model, settings.ocr_figures)
        take_over(folder, Owner(real_path(path), pdf.sha256, model.sha256))
        if "coco" in settings.outputs:
            write_page_images(pdf, folder, settings.dpi)
        write_outputs(document, pdf, folder, settings.outputs, settings.dpi)
    warnings = [warning.message for warning in document.warnings]
    return Status(printable(path), "ok", None, real_path(path), folder.name, len(document.pages), warnings)
