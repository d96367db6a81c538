import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from paperparts.cli.console import progress_bars, report_failures
from paperparts.core.options import Ocr, page_ranges
from paperparts.parsing.batch.folders import find_inputs
from paperparts.parsing.batch.parse_many import DEFAULT_MEMORY_LIMIT, DEFAULT_TIME_LIMIT, checked_settings, parse_many
from paperparts.parsing.batch.status import Status, status_path
from paperparts.parsing.batch.streams import STREAM, parse_to_bytes, with_stream_as_file
from paperparts.parsing.outputs.names import DEFAULT_DPI, DEFAULT_OUTPUTS
from paperparts.runs.jobs import Limits
from paperparts.runs.ledger import SPARED


def parse(
    inputs: list[Path],
    /,
    *,
    out: Path,
    to: str | None = None,
    pages: str | None = None,
    dpi: int = DEFAULT_DPI,
    workers: int | None = None,
    model: Path | None = None,
    ocr: Ocr = "auto",
    ocr_figures: Annotated[bool, Parameter(negative=())] = False,
    folder_as_paper: Annotated[bool, Parameter(negative=())] = False,
    debug: Annotated[bool, Parameter(negative=())] = False,
    password: Annotated[str | None, Parameter(env_var="PAPERPARTS_PASSWORD")] = None,
    ray: str | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> None:
    """
    Args:
        inputs: PDF, PNG, JPEG or TIFF files, or folders to search for them. - is standard input.
        out: Gets a folder for each paper, and status.jsonl. - is standard output, for one paper and one format.
        to: What to write, parted by commas: json, md, images, vectors, csv, bibtex, csl, html, coco, docling. By
            default the first three; on standard output, md.
        pages: Only these, counted from 1, as in 1-2,7.
        dpi: Of the figure images, and of the page images for coco.
        workers: Processes. By default, one for each core.
        model: Weights from `train lines` or `train mdt`, in place of the shipped ones.
        ocr: Which pages are read from their pixels. "auto" takes scans, scrambled text and poor OCR layers.
        ocr_figures: Read the words in raster figures too, at about half a CPU-second a figure.
        folder_as_paper: Take the images in each folder as the pages of one paper, in the order of their names.
        debug: Also write a picture of each stage of each page, and a log.
        password: For the PDFs that are locked.
        ray: The address of a Ray cluster to run on, whose nodes all see the inputs and `out`.
        time_limit: Seconds for one paper. Each scanned page adds a tenth.
        memory_limit: Gigabytes for one paper.
    """
    numbers = None if pages is None else page_ranges(pages)
    if out == STREAM:
        settings = checked_settings("md" if to is None else to, numbers, dpi, debug, model, ocr, ocr_figures, password)
        with with_stream_as_file(inputs, sys.stdin) as paths:
            papers = list(find_inputs(paths, folder_as_paper))
            _print_output(*parse_to_bytes(papers, settings, Limits(time_limit, memory_limit, True)))
        return
    with with_stream_as_file(inputs, sys.stdin) as paths, progress_bars() as bar:
        statuses = parse_many(
            paths,
            out,
            to=DEFAULT_OUTPUTS if to is None else to,
            pages=numbers,
            dpi=dpi,
            debug=debug,
            model=model,
            ocr=ocr,
            ocr_figures=ocr_figures,
            folder_as_paper=folder_as_paper,
            workers=workers,
            password=password,
            ray=ray,
            time_limit=time_limit,
            memory_limit=memory_limit,
            progress=bar("Parsing"),
        )
    _print_summary(statuses, out)


def _print_output(output: bytes, warnings: list[str]) -> None:
    for warning in warnings:
        print(f"paperparts: {warning}", file=sys.stderr)
    with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as file:  # as by `head`
        file.write(output)


def _print_summary(statuses: list[Status], out: Path) -> None:
    failed = {status.input: status.reason for status in statuses if status.status == "failed"}
    pages, warned = (sum(status.pages for status in statuses), sum(bool(status.warnings) for status in statuses))
    print(f"Parsed {len(statuses) - len(failed)} of {len(statuses)} inputs, {pages} pages; {warned} with warnings.")
    folders = [status.folder for status in statuses if status.folder]
    print(f"See {out / folders[0] if len(statuses) == len(folders) == 1 else status_path(out)}")
    for warning in (warning for status in statuses for warning in status.warnings if SPARED in warning):
        print(warning)
    report_failures(failed)
