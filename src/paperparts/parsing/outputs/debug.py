"""The `debug` output: a picture of each stage of each page, and the parser's log."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from paperparts.core.document import Document, Page
from paperparts.core.geometry import Box, as_boxes
from paperparts.core.page import PageContent
from paperparts.formats.overlay import with_boxes
from paperparts.parsing.outputs.crops import save_png
from paperparts.reading.inputs import read_pages
from paperparts.reading.paper import OpenPaper

_DPI = 110

_Boxes = Iterable[tuple[str, Box]]  # each with its name


def draw_stages(document: Document, paper: OpenPaper, folder: Path) -> None:
    for page in document.pages:
        (content,) = read_pages(paper, [page.number], "always" if page.text_source == "ocr" else "never")
        picture = paper.render(page.number, _DPI)
        for place, (stage, boxes) in enumerate(_stages(document, page, content).items(), 1):
            drawn = with_boxes(picture, 72 * picture.width / page.width, boxes)
            save_png(drawn, folder / f"page-{page.number + 1}-{place}-{stage}.png", _DPI)


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    log, handler = logging.getLogger("paperparts"), logging.FileHandler(path, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(name)s: %(message)s"))
    level = log.level
    log.setLevel(logging.DEBUG)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        handler.close()


def _stages(document: Document, page: Page, content: PageContent) -> dict[str, _Boxes]:
    graphics = [(each.kind.name.lower(), each.box) for each in content.graphics]
    graphics += [("", rule) for rule in as_boxes(content.rules)]
    places = [(block, place) for block in document.blocks for place in block.regions if place.page == page.number]
    cells = [cell for table in document.tables for cell in table.cells or () if cell.page == page.number]
    return {
        "lines": [("", content.to_displayed(line.box)) for line in content.lines],
        "graphics": [(name, content.to_displayed(box)) for name, box in graphics],
        "classes": [(region.label, region.box) for region in page.regions],
        "order": [
            (f"{at} {block.role} {block.level or ''}".strip(), place.box) for at, (block, place) in enumerate(places, 1)
        ],
        "cells": [(f"{cell.row},{cell.column}{' head' * cell.is_header}", cell.box) for cell in cells],
    }
