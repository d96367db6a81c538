"""Open any input, and read each of its pages from its text or from its pixels."""

from collections.abc import Callable, Iterable
from pathlib import Path

from paperparts.core.options import Ocr
from paperparts.core.page import PageContent
from paperparts.reading.direction import in_reading_direction
from paperparts.reading.page_files import is_page_image
from paperparts.reading.page_images import PageImages
from paperparts.reading.paper import OpenPaper
from paperparts.reading.pdf import Pdf
from paperparts.reading.scans.doubt import doubtful_pages


def open_paper(path: Path, password: str | None = None) -> OpenPaper:
    return PageImages(path) if path.is_dir() or is_page_image("x" + path.suffix) else Pdf(path, password)


def read_pages(
    paper: OpenPaper,
    numbers: Iterable[int] | None = None,
    ocr: Ocr = "auto",
    before_scan: Callable[[], None] = lambda: None,
) -> list[PageContent]:
    """All of them by default."""
    numbers = range(paper.page_count) if numbers is None else list(numbers)
    pages = {number: paper.content(number) for number in numbers}
    if doubtful := doubtful_pages(pages, ocr):
        from paperparts.reading.scans.choice import read_scans  # OpenCV takes longer to load than most papers to read

        pages |= read_scans(paper, pages, doubtful, ocr, before_scan)
    return [in_reading_direction(pages[number]) for number in numbers]
