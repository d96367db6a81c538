"""Open any input, and read each of its pages from its text or from its pixels."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from paperparts.core.errors import NoTextError
from paperparts.core.options import Ocr, checked_pages
from paperparts.core.page import PageContent, PaperContent
from paperparts.reading.direction import in_reading_direction
from paperparts.reading.page_files import is_page_image, suffix_of
from paperparts.reading.page_images import PageImages
from paperparts.reading.paper import OpenPaper
from paperparts.reading.pdf import Pdf
from paperparts.reading.scans.doubt import doubtful_pages


def open_paper(given: Path | bytes, password: str | None = None) -> OpenPaper:
    if isinstance(given, bytes):
        return Pdf(given, password) if suffix_of(given) == ".pdf" else PageImages(given)
    return PageImages(given) if given.is_dir() or is_page_image("x" + given.suffix) else Pdf(given, password)


def read_paper(
    paper: OpenPaper, numbers: Iterable[int] | None, ocr: Ocr, before_scan: Callable[[], None]
) -> PaperContent:
    chosen = None if numbers is None else checked_pages(numbers, paper.page_count)
    pages = read_pages(paper, chosen, ocr, before_scan)
    if all(page.text_source == "none" for page in pages):
        cause = "OCR is turned off" if ocr == "never" else "they are blank, pictures, or too blurred to read"
        raise NoTextError(f"no text was found on any page: {cause}")
    return paper.whole({page.number: page for page in pages})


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
    return [
        replace(in_reading_direction(pages[number]), number=number, links=paper.links(number)) for number in numbers
    ]
