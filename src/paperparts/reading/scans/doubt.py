"""A quick look, without their pixels, for the pages whose pixels may say more than their text does."""

import re
from collections import Counter

from paperparts.core.numbering import caption_prefix
from paperparts.core.options import Ocr
from paperparts.core.page import PageContent
from paperparts.core.words import is_listed
from paperparts.reading.content import foreign_letters
from paperparts.reading.ocr_layer import STAMP_LENGTH
from paperparts.reading.shapes.alphabet import UNKNOWN

_COMMONEST = "etaoinsrETAOINSR"  # over half the letters of any language in the Latin script
_SCRAMBLED = 0.3  # their share of a page's letters and signs
_WORD = re.compile(r"[a-z]{4,}")
_NEUTRAL = " 0123456789.,"
_FILLED = 0.3  # of a page, by graphics
_SHEET_ASPECTS, _NARROWEST_SHEET = (1.2, 1.8), 290  # points; a pocket book has 300


def doubtful_pages(pages: dict[int, PageContent], ocr: Ocr) -> list[int]:
    if ocr != "auto":  # the picture under an OCR layer shows its figures even without OCR
        return [number for number, page in pages.items() if ocr == "always" or page.text_source == "ocr_layer"]
    among_text, sizes = any(map(has_text, pages.values())), Counter(map(_sides, pages.values()))
    return [
        number
        for number, page in pages.items()
        if _is_doubtful(page) and not (among_text and _is_figure(page, sizes[_sides(page)]))
    ]


def has_text(page: PageContent) -> bool:
    return page.text_source == "pdf" and page.characters >= STAMP_LENGTH


def _is_doubtful(page: PageContent) -> bool:
    if page.text_source != "pdf":
        return bool(page.graphics or page.lines)
    if not has_text(page):
        is_filled = sum(graphic.box.area for graphic in page.graphics) > _FILLED * page.width * page.height
        return is_filled and not _has_caption(page)
    text = "".join(line.text for line in page.lines)
    commonest, others = sum(map(text.count, _COMMONEST)), len(text) - sum(map(text.count, _NEUTRAL))
    if commonest >= _SCRAMBLED * others or commonest >= _SCRAMBLED * (others - foreign_letters(text)):
        return False
    # A page of formulas or of numbers has few common letters too, but its words are real ones.
    words = _WORD.findall(" ".join(line.text for line in page.lines))
    return text.count(UNKNOWN) > _SCRAMBLED * others or 2 * sum(map(is_listed, words)) <= len(words)


def _is_figure(page: PageContent, pages_of_its_size: int) -> bool:
    """A manuscript may end with its figures' files, each as a page of its own size, which is that of no sheet."""
    if page.is_scan or has_text(page):
        return False
    short, long = sorted((page.width, page.height))
    is_sheet = short > _NARROWEST_SHEET and _SHEET_ASPECTS[0] < long / short < _SHEET_ASPECTS[1]
    return _has_caption(page) or not (is_sheet or pages_of_its_size > 2)


def _has_caption(page: PageContent) -> bool:
    """What is above it is a figure, even if it shows prose."""
    return any(caption_prefix(line.text) for line in page.lines)


def _sides(page: PageContent) -> tuple[int, ...]:
    """To 20 points, since a scanner crops each page a little differently."""
    return tuple(sorted(round(side / 20) for side in (page.width, page.height)))
