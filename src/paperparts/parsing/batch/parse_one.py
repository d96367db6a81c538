"""What a worker does for one input of `parse_many`."""

import tempfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from paperparts.core.document import Document
from paperparts.core.errors import InputError
from paperparts.core.files import printable
from paperparts.core.location import LOCATION_FILE, location_in, write_location
from paperparts.core.sidecar import read_sidecar
from paperparts.core.version import VERSION
from paperparts.parsing.batch.coco_export import write_page_images
from paperparts.parsing.batch.receipts import Receipt, Recipe, publish, read_receipt, set_aside
from paperparts.parsing.batch.settings import Job, ParseSettings
from paperparts.parsing.layout.models import load_model
from paperparts.parsing.outputs.debug import logging_to
from paperparts.parsing.outputs.save import one_file, write_outputs
from paperparts.parsing.parser import Parser
from paperparts.reading.inputs import open_paper
from paperparts.reading.page_files import checksum
from paperparts.reading.paper import OpenPaper
from paperparts.runs.deadline import extend_time_limit
from paperparts.runs.folders import remove_files

_TIME_FOR_A_SCAN = 0.1  # of a paper's limit, for each page


def parse_into(settings: ParseSettings, job: Job) -> Receipt:
    if not (earlier := read_receipt(job.folder)) or not earlier.sha256:
        return _parse(settings, job, settings.outputs, [])
    # Before it is opened, so that a finished paper needs no password.
    sha256 = checksum(job.path)
    write_location(job.folder, job.path)
    if earlier.sha256 == sha256:
        if earlier.covers(_recipe(settings, job, earlier.sha256), settings.outputs, job.folder.parent):
            return earlier
        # With its earlier outputs, so that the folder neither loses a file nor mixes two runs.
        return _parse(settings, job, settings.outputs | set(earlier.outputs), [])

    place, unedited = set_aside(job.folder, earlier)
    note = f"the files of the paper that it replaced are in {printable(place.relative_to(job.folder.parent))}"
    has_edits = sum(path.is_file() for path in place.rglob("*")) > len(unedited)
    try:
        receipt = _parse(settings, job, settings.outputs, [note] * has_edits)
    except InputError as error:
        raise InputError(f"{error}; {note}") from error
    remove_files(job.folder.parent, unedited)
    return receipt


def parse_to_bytes(settings: ParseSettings, path: Path) -> tuple[bytes, list[str]]:
    (output,) = settings.outputs
    with open_paper(path, settings.password) as paper:
        document = _document(settings, paper, path)
        return one_file(output, document, paper, settings.dpi), [warning.message for warning in document.warnings]


def _document(settings: ParseSettings, paper: OpenPaper, path: Path) -> Document:
    pages = settings.pages and [number for number in settings.pages if number < paper.page_count]
    if pages == []:
        raise InputError(f"it has none of the chosen pages: its last is page {paper.page_count}")
    parser = Parser(model=settings.model, ocr=settings.ocr, ocr_figures=settings.ocr_figures)
    return parser.parse_open(paper, path, printable(path.name), pages, partial(extend_time_limit, _TIME_FOR_A_SCAN))


def _recipe(settings: ParseSettings, job: Job, sha256: str) -> Recipe:
    metadata, model, name = read_sidecar(job.path)[0], load_model(settings.model), printable(job.path.name)
    return Recipe(
        sha256, metadata, model.sha256, VERSION, settings.dpi, settings.ocr_figures, settings.ocr, name, settings.pages
    )


def _parse(settings: ParseSettings, job: Job, outputs: frozenset[str], notes: list[str]) -> Receipt:
    path, folder = job.path, job.folder
    with open_paper(path, settings.password) as paper, tempfile.TemporaryDirectory(dir=job.staging) as staging:
        own = Path(staging, folder.name)
        with logging_to(own / "debug" / "log.txt") if "debug" in outputs else nullcontext():
            document = _document(settings, paper, path)
        if "coco" in outputs:
            write_page_images(document, paper, own, settings.dpi)
        write_outputs(document, paper, own, outputs, settings.dpi)
        (own / LOCATION_FILE).write_bytes(location_in(folder, path))
        warnings = [*(warning.message for warning in document.warnings), *notes]
        recipe = _recipe(settings, job, paper.sha256)
        return publish(
            Path(staging), folder, Receipt(paper.sha256, recipe, sorted(outputs), {}, len(document.pages), warnings)
        )
