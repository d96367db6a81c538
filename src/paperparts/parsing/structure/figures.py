"""One record for each figure and table, with its caption, its mentions and its words."""

import re
from collections import defaultdict

from msgspec.structs import replace

from paperparts.core.document import Block, Caption, Figure, Mention, Word
from paperparts.core.geometry import Box, as_boxes
from paperparts.core.page import PICTURE, Line, PageContent, Pages
from paperparts.core.raised import with_scripts
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.structure.continuations import number_of
from paperparts.parsing.structure.mentions import Mentions
from paperparts.reading.ocr import read_words
from paperparts.reading.paper import OpenPaper

_OCR_DPI = 200
_OCR_MARGIN = 4  # points


def float_ids(drafts: list[DraftBlock]) -> dict[DraftBlock, str]:
    """Unique, and safe as file names: "figure-3", "table-s1", "figure-page-2"."""
    ids: dict[DraftBlock, str] = {}
    taken: dict[str, int] = defaultdict(int)
    for draft in drafts:
        if draft.role in ("figure", "table"):
            label = number_of(draft) or f"page {draft.page + 1}"
            name = re.sub(r"[^a-z0-9]+", "-", f"{draft.role} {label}".lower())[:60]
            taken[name] += 1
            ids[draft] = name if taken[name] == 1 else f"{name}_{taken[name]}"
    return ids


def figure_records(drafts: list[DraftBlock], blocks: list[Block], pages: Pages, mentions: Mentions) -> list[Figure]:
    figures, block_of = [], dict(zip(drafts, blocks, strict=True))
    for draft, block in block_of.items():
        if block.role == "figure" or block.role == "table":
            place, *continued = block.regions
            mentioning = mentions.get((block.role, number_of(draft) or ""), [])
            figures.append(
                Figure(
                    id=block.id,
                    kind=block.role,
                    number=number_of(draft),
                    page=place.page,
                    box=place.box,
                    continued=continued,
                    caption=_caption(block_of[draft.caption]) if draft.caption else None,
                    mentions=[Mention(each.text, section) for each, section in mentioning],
                    words=[word for part in (draft, *draft.more) for word in _words(part, pages[part.page])],
                    raster=any(_is_raster(pages[each.page], each.box) for each in block.regions),
                )
            )
    return figures


def with_ocr(paper: OpenPaper, figure: Figure) -> Figure:
    """The text layer's own words are exact, so OCR adds only those that it lacks."""
    if not figure.needs_ocr:
        return figure
    words = list(figure.words)
    for place in figure.places:
        window = paper.window(place.page, _OCR_DPI, place.box.grown(_OCR_MARGIN))
        known = [window.to_pixels(word.box) for word in figure.words if word.page == place.page]
        for text, box, confidence in read_words(paper.draw(place.page, window), known):
            words.append(Word(text, window.to_points(box).rounded(), "ocr", place.page, confidence))
    return replace(figure, words=words)


def _is_raster(page: PageContent, box: Box) -> bool:
    return page.is_scan or page.has_image(page.from_displayed(box))


def _words(part: DraftBlock, page: PageContent) -> list[Word]:
    return [
        Word(text, page.to_displayed(box), "pdf" if page.text_source == "none" else page.text_source, part.page)
        for row in part.rows
        for line in row.lines
        for text, box in zip(_word_texts(line), as_boxes(line.word_boxes), strict=True)
        if text
    ]


def _word_texts(line: Line) -> list[str]:
    return with_scripts(line.text, line.styles).replace(PICTURE, "").split(" ")


def _caption(block: Block) -> Caption:
    first, *continued = block.regions
    return Caption(block.text, first.page, first.box, continued)
