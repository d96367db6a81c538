"""What a worker does for one input of `parse_many`."""

import tempfile
from pathlib import Path

from paperparts.core.arxiv import read_metadata
from paperparts.core.version import VERSION
from paperparts.corpus.coco_export import write_page_images
from paperparts.corpus.folders import real_path
from paperparts.corpus.outputs import write_outputs
from paperparts.corpus.parse_many import Job, Settings
from paperparts.corpus.receipts import Receipt, Recipe, publish, read_receipt
from paperparts.models import load_model
from paperparts.pipeline import parse_open
from paperparts.reading.inputs import open_paper
from paperparts.reading.page_files import checksum


def parse_into(settings: Settings, job: Job) -> Receipt:
    path, folder, outputs = job.path, job.folder, settings.outputs
    model, metadata = load_model(settings.model), read_metadata(path)

    def recipe(sha256: str) -> Recipe:
        return Recipe(sha256, metadata, model.sha256, VERSION, settings.dpi, settings.ocr_figures, settings.ocr)

    # Before it is opened, so that a finished paper needs no password.
    if (earlier := read_receipt(folder)) and earlier.recipe and earlier.recipe.sha256 == checksum(path):
        if earlier.covers(recipe(earlier.recipe.sha256), outputs, folder.parent):
            return earlier
        outputs |= set(earlier.outputs)  # so that the folder neither loses a file nor mixes two runs
    with open_paper(path, settings.password) as paper, tempfile.TemporaryDirectory(dir=settings.staging) as staging:
        document = parse_open(paper, path, metadata, model, settings.ocr, settings.ocr_figures)
        warnings = [warning.message for warning in document.warnings]
        receipt = Receipt(real_path(path), recipe(paper.sha256), sorted(outputs), {}, len(document.pages), warnings)
        if "coco" in outputs:
            write_page_images(paper, Path(staging, folder.name), settings.dpi)
        write_outputs(document, paper, Path(staging, folder.name), outputs, settings.dpi)
        publish(Path(staging), folder, receipt)
    return receipt
