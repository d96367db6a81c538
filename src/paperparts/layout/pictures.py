"""Pictures that only their place in the paper can explain."""

from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.page import Area, PageContent

# Shares of the page.
_PLATE_AREA = 0.03, 0.85
_ADVERTISEMENT_AREA = 0.15


def plates(page: PageContent) -> list[Area]:
    """A page with no text may be a figure on a page of its own, unless one image covers it, as in a scan."""
    if not page.graphics or page.lines:
        return []
    box = Box.around(graphic.box for graphic in page.graphics)
    is_plate = _PLATE_AREA[0] < box.area / (page.width * page.height) < _PLATE_AREA[1]
    return [Area(Label.FIGURE.value, box, 0.5, [], page.graphics)] if is_plate else []


def without_advertisements(found: list[list[Area]], last: PageContent) -> list[Area]:
    """The last page's areas, without the logos and notices that a publisher adds after the references."""
    has_ended = any(area.label == Label.CITATION for areas in found[-2:] for area in areas)
    if not has_ended or any(area.label == Label.CAPTION for areas in found[-2:] for area in areas):
        return found[-1]
    return [
        area
        for area in found[-1]
        if area.label != Label.FIGURE or area.box.area > _ADVERTISEMENT_AREA * last.width * last.height
    ]
