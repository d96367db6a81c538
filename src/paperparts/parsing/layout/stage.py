"""The layout of a paper: a model's detections, mended in the same way whichever model made them."""

from msgspec.structs import replace

from paperparts.core.labels import FLOATS
from paperparts.core.page import Detection, PageContent
from paperparts.parsing.layout.furniture import with_missed_text, without_logos
from paperparts.parsing.layout.models import LayoutModel
from paperparts.parsing.layout.pairing import with_captions
from paperparts.reading.paper import OpenPaper

Layout = dict[int, list[Detection]]  # by the number of the page; a float holds its caption


def find_layout(paper: OpenPaper, pages: list[PageContent], model: LayoutModel) -> Layout:
    found = [with_captions(detections) for detections in model.find(paper, pages)]
    found = with_missed_text(without_logos(found, pages, paper.page_count), pages)
    return {
        page.number: [_trimmed(paper, page, detection) for detection in detections]
        for page, detections in zip(pages, found, strict=True)
    }


def _trimmed(paper: OpenPaper, page: PageContent, detection: Detection) -> Detection:
    """Paths have exact bounds, but only its pixels tell where an image's white margins end."""
    has_margins = detection.label in FLOATS and not page.is_scan and page.has_image(detection.box)
    if has_margins and (ink := paper.ink_box(page.number, page.to_displayed(detection.box))):
        return replace(detection, box=page.from_displayed(ink))
    return detection
