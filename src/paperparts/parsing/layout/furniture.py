"""A line that the model gave no box is left out of the text only where there is evidence that it is furniture."""

from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.page import MISSED_SCORE, Detection, Line, PageContent
from paperparts.parsing.layout.norms import repeats_of

_EDGE = 0.1  # share of the page's height or width
_LEAST_LETTERS = 2  # with fewer, it is a page's or a line's number, or an ornament
_BADGE = 9  # ems, as in "Open access"
_PARAGRAPH_GAP = 0.7  # ems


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
    """Those that are not in a margin, nor in the masthead: above a paper's title, or a badge on its page."""
    used = {id(line) for detection in detections for line in detection.lines}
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
        and not (authors and line.box.width < _BADGE * line.size)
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
