"""Which pages are read from their pixels, and by which reader."""

import re
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher

import cv2
from msgspec.structs import replace

from paperparts.core.geometry import as_array
from paperparts.core.options import Ocr
from paperparts.core.page import PageContent, zoom_of
from paperparts.core.words import is_listed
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
_LAYER_SAMPLES = 6  # strips
_GOOD_LAYER, _BAD_LAYER = 0.97, 0.75  # shares of the recogniser's words that a layer has too
_WORD = re.compile(r"[^\W\d_]{3,}")


def read_scans(
    paper: OpenPaper, pages: dict[int, PageContent], doubtful: list[int], ocr: Ocr, before_scan: Callable[[], None]
) -> dict[int, PageContent]:
    """Those of the doubtful pages that are better when read from their pixels."""
    cv2.setNumThreads(1)  # papers run side by side instead
    among_text = any(map(has_text, pages.values()))
    scans = {}
    for number in doubtful:
        before_scan()
        if page := _from_pixels(paper, number, pages[number], among_text, ocr):
            width, height = paper.size(number)[:: -1 if page.quarter_turns % 2 else 1]  # its picture has whole pixels
            scans[number] = replace(page, width=width / page.zoom, height=height / page.zoom)
            scans[number] = replace(scans[number], hidden=pages[number].hidden)
    return dict(zip(scans, with_few_sizes(list(scans.values())), strict=True))


def _from_pixels(paper: OpenPaper, number: int, page: PageContent, among_text: bool, ocr: Ocr) -> PageContent | None:
    """None if the page is better as the file gives it."""
    size = paper.size(number)
    if max(size) > _MAX_ASPECT * min(size):
        return None
    picture = paper.enlarged(number, SCALE / (zoom := zoom_of(*size)))
    has_layer = page.text_source == "ocr_layer" or page.characters >= STAMP_LENGTH
    if page.text_source == "ocr_layer" and ocr != "always":
        scan = Scan(picture, page.quarter_turns).levelled()
        if ocr == "never" or not _is_poor(page, scan):
            return _with_layer(page, scan, zoom)
    elif has_layer and ocr == "auto" and not _is_scrambled(page, Scan(picture, page.quarter_turns), zoom):
        return None
    scan = Scan(picture).with_level_rows()
    is_scan = any(is_page_sized(each, page.width * page.height) for each in page.graphics)
    if ocr == "always" or has_layer or is_scan or not (among_text or page.lines) or scan.prose_rows >= _PROSE_ROWS:
        content = scan.right_way_up().content(recognised, "ocr", zoom)
        return content if content.characters >= (1 if ocr == "always" else page.characters / 2) else None
    return None


def _with_layer(page: PageContent, scan: Scan, zoom: float) -> PageContent | None:
    content = scan.content(scan.layer_reader(page), "ocr_layer", zoom)
    return content if content.characters > _KEPT * page.characters else None


def _is_poor(page: PageContent, scan: Scan) -> bool:
    """Whether the recogniser reads the longest strips better than the layer has them."""
    strips, darkness = scan.longest_strips(_LAYER_SAMPLES), scan.foreground.darkness
    ours, theirs = Counter[str](), Counter[str]()
    for read, layer in zip(recognised(darkness, strips), scan.layer_reader(page)(darkness, strips, False), strict=True):
        if read.confidence > _SURE and foreign_letters(layer.text) <= len(layer.text) / 4:
            ours.update(_WORD.findall(read.text.lower()))
            theirs.update(_WORD.findall(layer.text.lower()))
    shared = (ours & theirs).total()
    gain = sum(map(is_listed, (ours - theirs).elements())) - sum(map(is_listed, (theirs - ours).elements()))
    return shared < (_GOOD_LAYER if gain > 1 else _BAD_LAYER if gain >= 0 else 0) * ours.total()


def _is_scrambled(page: PageContent, scan: Scan, zoom: float) -> bool:
    """Whether the recogniser is sure that its longest lines say something else. It knows few scripts besides Latin."""
    lines = sorted((line for line in page.lines if line.horizontal), key=lambda line: -len(line.text))[:_SAMPLES]
    spellings = recognised(scan.foreground.darkness, as_array(line.box for line in lines).clip(0) * SCALE / zoom)
    differing = [
        read.confidence > _SURE
        and not foreign_letters(line.text)
        and SequenceMatcher(None, line.text, read.text, autojunk=False).ratio() < _ALIKE
        for line, read in zip(lines, spellings, strict=True)
    ]
    return 2 * sum(differing) > len(differing)
