"""Parse files and folders of papers in worker processes, here or on a cluster."""

import tempfile
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from paperparts.core.arxiv import read_metadata
from paperparts.core.files import printable
from paperparts.core.version import VERSION
from paperparts.corpus.coco_export import write_annotations, write_page_images
from paperparts.corpus.folders import STATUS_FILE, FolderNames, find_inputs, real_path
from paperparts.corpus.outputs import DEFAULT_DPI, DEFAULT_OUTPUTS, checked_outputs, write_outputs
from paperparts.corpus.receipts import Receipt, Recipe, publish, read_receipt
from paperparts.corpus.status import Status, status_log
from paperparts.models import load_model
from paperparts.pipeline import parse_open
from paperparts.reading.inputs import open_paper
from paperparts.runs.folders import claim_folder
from paperparts.runs.jobs import Cluster, Failure, Limits, Progress, no_progress
from paperparts.runs.pool import run_jobs

DEFAULT_TIME_LIMIT, DEFAULT_MEMORY_LIMIT = 300.0, 4.0  # seconds and gigabytes, for one paper


@dataclass(frozen=True)
class _Settings:
    """Its paths are absolute, since a node of a cluster has another working folder."""

    outputs: frozenset[str]
    dpi: int
    model: Path | None
    ocr_figures: bool
    staging: Path
    password: str | None = field(repr=False)


@dataclass(frozen=True)
class _Job:
    given: Path
    path: Path
    folder: Path


def parse_many(
    inputs: Iterable[Path | str] | Path | str,
    out: Path | str,
    *,
    to: Iterable[str] = DEFAULT_OUTPUTS,
    dpi: int = DEFAULT_DPI,
    model: Path | str | None = None,
    ocr_figures: bool = False,
    folder_as_paper: bool = False,
    password: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    progress: Progress = no_progress,
) -> list[Status]:
    """Parse each paper into a folder under `out`, unless it is there already. A file that fails gets its reason."""
    outputs, limits, out = checked_outputs(to, dpi), Limits(time_limit, memory_limit), Path(out)
    if model is not None:
        load_model(model := Path(model).absolute())  # one error now, not one for every paper
    paths = find_inputs(map(Path, [inputs] if isinstance(inputs, Path | str) else inputs), folder_as_paper)
    statuses: dict[Path, Status] = {}
    with claim_folder(out) as staging, status_log(out / STATUS_FILE, staging) as record:
        parse = partial(_parse_into, _Settings(outputs, dpi, model, ocr_figures, staging, password))
        names = FolderNames(out)
        jobs = (_Job(path, path.absolute(), out.absolute() / names.name_for(path)) for path in paths)
        progress(0, len(paths))
        with closing(
            run_jobs(parse, jobs, workers, limits, cluster=Cluster(ray, staging) if ray else None)
        ) as outcomes:
            for job, outcome in outcomes:
                given, real = printable(job.given), real_path(job.path)
                statuses[job.given] = (
                    Status(given, "failed", outcome.reason, real)
                    if isinstance(outcome, Failure)
                    else Status(given, "ok", None, real, job.folder.name, outcome.pages, outcome.warnings)
                )
                record(statuses[job.given])
                progress(len(statuses), len(paths))
        if "coco" in outputs:
            write_annotations(out)
    return [statuses[path] for path in paths]


def _parse_into(settings: _Settings, job: _Job) -> Receipt:
    path, folder, outputs = job.path, job.folder, settings.outputs
    model, metadata = load_model(settings.model), read_metadata(path)
    with open_paper(path, settings.password) as paper:
        recipe = Recipe(paper.sha256, metadata, model.sha256, VERSION, settings.dpi, settings.ocr_figures)
        if (earlier := read_receipt(folder)) and earlier.recipe and earlier.recipe.sha256 == paper.sha256:
            if earlier.covers(recipe, outputs, folder.parent):
                return earlier
            outputs |= set(earlier.outputs)  # so that the folder neither loses a file nor mixes two runs
        document = parse_open(paper, path, metadata, model, settings.ocr_figures)
        warnings = [warning.message for warning in document.warnings]
        receipt = Receipt(real_path(path), recipe, sorted(outputs), {}, len(document.pages), warnings)
        with tempfile.TemporaryDirectory(dir=settings.staging) as staging:
            if "coco" in outputs:
                write_page_images(paper, Path(staging, folder.name), settings.dpi)
            write_outputs(document, paper, Path(staging, folder.name), outputs, settings.dpi)
            publish(Path(staging), folder, receipt)
    return receipt
