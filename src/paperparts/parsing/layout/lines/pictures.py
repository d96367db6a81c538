"""Pictures that only their place in the paper can explain."""

from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.page import Detection, PageContent
from paperparts.parsing.layout.pairing import pair_captions

# Shares of the page.
_FULL_PAGE_FIGURE_AREA = 0.03
_LOGO_AREA = 0.15

_LOGO_WORDS = 8  # with more, it is a notice


def full_page_figures(page: PageContent) -> list[Detection]:
    """What is drawn on a page with no text is a figure."""
    if not page.graphics:
        return []
    box = Box.around(graphic.box for graphic in page.graphics)
    is_large = box.area > _FULL_PAGE_FIGURE_AREA * page.width * page.height
    return [Detection(Label.FIGURE.value, box, 0.5, [], page.graphics)] if is_large else []


def without_logos(found: list[list[Detection]], pages: list[PageContent]) -> list[list[Detection]]:
    """Publishers put logos and advertisements on the first page, and on the last after the references."""
    has_ended = any(detection.label == Label.CITATION for detections in found[-2:] for detection in detections)
    kept = list(found)
    for number in {0, len(pages) - 1} if has_ended else {0}:
        page, captioned = pages[number], pair_captions(found[number])
        kept[number] = []
        for index, detection in enumerate(found[number]):
            is_small = detection.box.area < _LOGO_AREA * page.width * page.height
            if detection.label != Label.FIGURE or index in captioned or not is_small:
                kept[number].append(detection)
            elif sum(len(line.word_boxes) for line in detection.lines) > _LOGO_WORDS and number == 0:
                box = Box.around(line.box for line in detection.lines)
                kept[number].append(Detection(Label.FOOTNOTE.value, box, detection.score, detection.lines))
    return kept
