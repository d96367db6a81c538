"""Which pages are read from their pixels, and by which reader."""

from collections.abc import Callable
from difflib import SequenceMatcher

import cv2
from msgspec.structs import replace

from paperparts.core.geometry import as_array
from paperparts.core.page import PageContent, zoom_of
from paperparts.reading.content import foreign_letters, is_page_sized
from paperparts.reading.ocr_layer import STAMP_LENGTH
from paperparts.reading.paper import OpenPaper
from paperparts.reading.scans.doubt import has_text
from paperparts.reading.scans.ink import SCALE
from paperparts.reading.scans.lettering import with_few_sizes
from paperparts.reading.scans.page import Scan
from paperparts.reading.scans.readers import recognised

_MAX_ASPECT = 30  # anything longer is no page
_PROSE_ROWS = 6  # with fewer, a picture among pages of text is a figure
_KEPT = 0.9  # of an OCR layer's characters; with fewer, the layer does not lie on the ink
_SAMPLES, _SURE, _ALIKE = 3, 0.9, 0.5


def read_scans(
    paper: OpenPaper, pages: dict[int, PageContent], doubtful: list[int], before_scan: Callable[[], None]
) -> dict[int, PageContent]:
    """Those of the doubtful pages that are better when read from their pixels."""
    cv2.setNumThreads(1)  # papers run side by side instead
    among_text = any(map(has_text, pages.values()))
    scans = {}
    for number in doubtful:
        before_scan()
        if page := _from_pixels(paper, number, pages[number], among_text):
            width, height = paper.size(number)[:: -1 if page.quarter_turns % 2 else 1]  # its picture has whole pixels
            scans[number] = replace(page, width=width / page.zoom, height=height / page.zoom)
    return dict(zip(scans, with_few_sizes(list(scans.values())), strict=True))


def _from_pixels(paper: OpenPaper, number: int, page: PageContent, among_text: bool) -> PageContent | None:
    """None if the page is better as the file gives it."""
    size = paper.size(number)
    if max(size) > _MAX_ASPECT * min(size):
        return None
    picture = paper.enlarged(number, SCALE / (zoom := zoom_of(*size)))
    has_layer = page.text_source == "ocr_layer" or page.characters >= STAMP_LENGTH
    if has_layer and not _is_scrambled(page, scan := Scan(picture, page.quarter_turns), zoom):
        return _with_layer(page, scan.levelled(), zoom) if page.text_source == "ocr_layer" else None
    scan = Scan(picture).with_level_rows()
    is_scan = any(is_page_sized(each, page.width * page.height) for each in page.graphics)
    if has_layer or is_scan or not (among_text or page.lines) or scan.prose_rows >= _PROSE_ROWS:
        content = scan.right_way_up().content(recognised, "ocr", zoom)
        return content if content.characters >= page.characters / 2 else None
    return None


def _with_layer(page: PageContent, scan: Scan, zoom: float) -> PageContent | None:
    content = scan.content(scan.layer_reader(page), "ocr_layer", zoom)
    return content if content.characters > _KEPT * page.characters else None


def _is_scrambled(page: PageContent, scan: Scan, zoom: float) -> bool:
    """Whether the recogniser is sure that its longest lines say something else. It knows few scripts besides Latin."""
    lines = sorted((line for line in page.lines if line.horizontal), key=lambda line: -len(line.text))[:_SAMPLES]
    spellings = recognised(scan.ink.darkness, as_array(line.box for line in lines).clip(0) * SCALE / zoom)
    differing = [
        read.confidence > _SURE
        and not foreign_letters(line.text)
        and SequenceMatcher(None, line.text, read.text, autojunk=False).ratio() < _ALIKE
        for line, read in zip(lines, spellings, strict=True)
    ]
    return 2 * sum(differing) > len(differing)
