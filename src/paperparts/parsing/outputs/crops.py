"""Cut figures and formulas out of their pages, upright."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image

from paperparts.core.document import Document, Figure, PageBox
from paperparts.core.files import write_whole
from paperparts.core.geometry import Box, as_array, turned
from paperparts.core.page import units_per_point
from paperparts.reading.images import to_png, upright
from paperparts.reading.paper import OpenPaper
from paperparts.reading.window import Window

_TALLEST = 3000  # points of parts in one picture, which is four or five pages
_MARGIN = 2  # points, so that no stroke is cut


def crop(paper: OpenPaper, document: Document, place: PageBox, dpi: int, margin: float = _MARGIN) -> Image.Image:
    picture = paper.render(place.page, dpi, _with_margin(document, place, margin))
    return upright(picture, document.page(place.page).quarter_turns, 0)


def picture_parts(document: Document, figure: Figure) -> list[Figure]:
    """The figure itself; or, if its places are too many for one picture, a figure for each run of them."""
    runs, room = list[list[PageBox]](), 0.0
    for place in figure.places:
        page = document.page(place.page)
        side = place.box.width if page.quarter_turns % 2 else place.box.height
        height = side / units_per_point(page.unit, page.width, page.height)
        if not runs or height > room:
            runs.append([])
            room = _TALLEST
        room -= height
        runs[-1].append(place)
    if len(runs) <= 1:
        return [figure]
    return [
        replace(figure, page=first.page, box=first.box, continued=rest, words=words)
        for first, *rest in runs
        for words in [[word for word in figure.words if first.page <= word.page <= (rest or [first])[-1].page]]
    ]


def figure_picture(paper: OpenPaper, document: Document, figure: Figure, dpi: int) -> Image.Image:
    """The parts of one that runs over several pages stand one under another, as many as fit."""
    parts = [crop(paper, document, place, dpi) for place in picture_parts(document, figure)[0].places]
    if len(parts) == 1:
        return parts[0]
    whole, top = (Image.new("RGB", (max(part.width for part in parts), sum(part.height for part in parts)), "white"), 0)
    for part in parts:
        whole.paste(part, (0, top))
        top += part.height
    return whole


def vector_of(paper: OpenPaper, document: Document, figure: Figure) -> bytes:
    """A PDF with a page for each of its parts."""
    places = figure.places
    return paper.excerpt(
        *((each.page, _with_margin(document, each), document.page(each.page).quarter_turns) for each in places)
    )


def word_boxes(document: Document, figure: Figure, dpi: int) -> list[Box]:
    """Where each of a figure's words is in its picture, in pixels."""
    boxes, top = [word.box for word in figure.words], 0
    distances = [float("inf")] * len(boxes)  # two parts may be on one page; the nearer has the word
    for place in figure.places:
        page = document.page(place.page)
        window = Window.around(_with_margin(document, place), dpi / units_per_point(page.unit, page.width, page.height))
        turns = page.quarter_turns
        for index, word in enumerate(figure.words):
            if word.page == place.page and (distance := max(place.box.gaps(word.box))) < distances[index]:
                upright = turned(as_array([window.to_pixels(word.box)]), turns, *window.size)[0]
                boxes[index], distances[index] = Box(*np.add(upright, (0, top, 0, top)).tolist()).rounded(), distance
        top += window.size[1 - turns % 2]
    return boxes


def save_png(picture: Image.Image, path: Path, dpi: int) -> None:
    path.parent.mkdir(exist_ok=True)
    write_whole(path, to_png(picture, dpi))


def _with_margin(document: Document, place: PageBox, margin: float = _MARGIN) -> Box:
    """The margin stops short of a caption or of text that is closer than it."""
    box, edges = place.box, list(place.box.grown(margin))
    for region in document.page(place.page).regions:
        if region.box.overlap(box.grown(margin)) and not region.box.overlap(box):
            across, down = box.gaps(region.box)
            axis = int(down > across)
            if region.box[axis] > box[axis]:
                edges[axis + 2] = min(edges[axis + 2], (box[axis + 2] + region.box[axis]) / 2)
            else:
                edges[axis] = max(edges[axis], (box[axis] + region.box[axis + 2]) / 2)
    return Box(*edges)
