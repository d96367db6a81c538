"""Tell furniture from content where the whole paper shows more than the model saw on one page."""

from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.page import MISSED_SCORE, Detection, Line, PageContent
from paperparts.parsing.layout.norms import repeats_of

_EDGE = 0.1  # share of the page's height or width
_LEAST_LETTERS = 2  # with fewer, it is a page's or a line's number, or an ornament
_MASTHEAD_LABEL = 9  # ems, as in "Open access"
_LOGO_AREA = 0.15  # share of the page
_LOGO_WORDS = 8  # with more, it is a notice
_PARAGRAPH_GAP = 0.7  # ems


def without_logos(found: list[list[Detection]], pages: list[PageContent], page_count: int) -> list[list[Detection]]:
    """Publishers put logos and advertisements on the first page, and on the last after the references."""
    has_ended = any(each.label == Label.CITATION for detections in found[-2:] for each in detections)
    with_logos = (0, page_count - 1) if has_ended else (0,)
    return [
        _without_logos(page, detections) if page.number in with_logos else detections
        for page, detections in zip(pages, found, strict=True)
    ]


def _without_logos(page: PageContent, detections: list[Detection]) -> list[Detection]:
    kept = []
    for each in detections:
        if each.label != Label.FIGURE or each.caption or each.box.area >= _LOGO_AREA * page.width * page.height:
            kept.append(each)
        elif page.number == 0 and sum(len(line.word_boxes) for line in each.lines) > _LOGO_WORDS:
            box = Box.around(line.box for line in each.lines)
            kept.append(Detection(Label.FOOTNOTE.value, box, each.score, each.lines))
    return kept


def with_missed_text(found: list[list[Detection]], pages: list[PageContent]) -> list[list[Detection]]:
    """The detections of each page, and detections of text for its other lines that are not furniture."""
    missed = [_missed_lines(page, detections) for page, detections in zip(pages, found, strict=True)]
    if not any(missed):
        return found
    return [
        detections + _paragraphs([page.lines[index] for index in indices if not repeats[index]])
        for page, detections, indices, repeats in zip(pages, found, missed, repeats_of(pages), strict=True)
    ]


def _missed_lines(page: PageContent, detections: list[Detection]) -> list[int]:
    """Those that are not in a margin, nor in the masthead: above a paper's title, or a short label on its page."""
    used = {id(line) for detection in detections for part in detection.with_caption for line in part.lines}
    authors = min((detection.box.y0 for detection in detections if detection.label == Label.AUTHOR), default=0)
    titles = [
        detection.box.y0 for detection in detections if detection.label == Label.TITLE and detection.box.y0 < authors
    ]
    body = Box(0, 0, page.width, page.height).grown(-_EDGE * min(page.width, page.height))
    top, bottom = max([_EDGE * page.height, *titles]), (1 - _EDGE) * page.height
    return [
        index
        for index, line in enumerate(page.lines)
        if id(line) not in used
        and line.horizontal
        and (top < line.box.y1 and line.box.y0 < bottom and line.box.gaps(body)[0] < 0)
        and not (authors and line.box.width < _MASTHEAD_LABEL * line.size)
        and sum(map(str.isalpha, line.text)) >= _LEAST_LETTERS
    ]


def _paragraphs(lines: list[Line]) -> list[Detection]:
    runs: list[list[Line]] = []
    for line in lines:
        across, down = runs[-1][-1].box.gaps(line.box) if runs else (0, 0)
        if across < 0 and down < _PARAGRAPH_GAP * line.size:
            runs[-1].append(line)
        else:
            runs.append([line])
    return [Detection(Label.TEXT.value, Box.around(line.box for line in run), MISSED_SCORE, run) for run in runs]
