"""Open any input, and read each of its pages from its text or from its pixels."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from paperparts.core.page import PageContent
from paperparts.reading.content import STAMP_LENGTH, foreign_letters
from paperparts.reading.page_images import PageImages, is_page_image
from paperparts.reading.paper import OpenPaper
from paperparts.reading.pdf import Pdf

_COMMONEST = "etaoinsrETAOINSR"  # over half the letters of any language in the Latin script
_SCRAMBLED = 0.3  # their share of a page's letters and signs
_NEUTRAL = " 0123456789.,"
_FILLED = 0.3  # of a page, by graphics
_CAPTION = re.compile(
    r"(?i)(\w+ )?(fig|tab)\w*\.? ?[a-z]?\.?\d"
)  # what is above it is a figure, even if it shows prose


def open_paper(path: Path, password: str | None = None) -> OpenPaper:
    return PageImages(path) if path.is_dir() or is_page_image("x" + path.suffix) else Pdf(path, password)


def read_pages(
    paper: OpenPaper, numbers: Iterable[int] | None = None, before_scan: Callable[[], None] = lambda: None
) -> list[PageContent]:
    """All of them by default."""
    numbers = range(paper.page_count) if numbers is None else list(numbers)
    pages = {number: paper.content(number) for number in numbers}
    if doubtful := [number for number, page in pages.items() if _is_doubtful(page)]:
        from paperparts.reading.scans.choice import read_scans  # OpenCV takes longer to load than most papers to read

        pages |= read_scans(paper, pages, doubtful, before_scan)
    return [pages[number] for number in numbers]


def _is_doubtful(page: PageContent) -> bool:
    """A quick look for pages whose pixels may say more than their text does."""
    text = "".join(line.text for line in page.lines)
    if page.text_source != "pdf":
        return bool(page.graphics or page.lines)
    if len(text) < STAMP_LENGTH:
        is_filled = sum(graphic.box.area for graphic in page.graphics) > _FILLED * page.width * page.height
        return is_filled and not any(_CAPTION.match(line.text) for line in page.lines)
    commonest, others = sum(map(text.count, _COMMONEST)), len(text) - sum(map(text.count, _NEUTRAL))
    if commonest > _SCRAMBLED * others:
        return False
    return commonest < _SCRAMBLED * (others - foreign_letters(text))
