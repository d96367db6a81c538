"""Pictures that only their place in the paper can explain."""

from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.page import Area, PageContent
from paperparts.structure.captions import pair_captions

# Shares of the page.
_PLATE_AREA = 0.03
_BADGE_AREA = 0.15

_BADGE_WORDS = 8  # with more, it is a notice


def plates(page: PageContent) -> list[Area]:
    """What is drawn on a page with no text is a figure."""
    if not page.graphics:
        return []
    box = Box.around(graphic.box for graphic in page.graphics)
    is_plate = box.area > _PLATE_AREA * page.width * page.height
    return [Area(Label.FIGURE.value, box, 0.5, [], page.graphics)] if is_plate else []


def without_badges(found: list[list[Area]], pages: list[PageContent]) -> list[list[Area]]:
    """Publishers put logos, badges and advertisements on the first page, and on the last after the references."""
    has_ended = any(area.label == Label.CITATION for areas in found[-2:] for area in areas)
    kept = list(found)
    for number in {0, len(pages) - 1} if has_ended else {0}:
        page, captioned = pages[number], pair_captions(found[number])
        kept[number] = []
        for index, area in enumerate(found[number]):
            is_small = area.box.area < _BADGE_AREA * page.width * page.height
            if area.label != Label.FIGURE or index in captioned or not is_small:
                kept[number].append(area)
            elif sum(len(line.word_boxes) for line in area.lines) > _BADGE_WORDS and number == 0:
                box = Box.around(line.box for line in area.lines)
                kept[number].append(Area(Label.FOOTNOTE.value, box, area.score, area.lines))
    return kept
