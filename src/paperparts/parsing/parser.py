"""One paper, from its file to a Document."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from paperparts.core.document import Document, Figure, Notice, Source, Word
from paperparts.core.errors import NoTextError
from paperparts.core.files import printable
from paperparts.core.labels import FLOATS
from paperparts.core.options import Ocr, check_ocr
from paperparts.core.page import Detection, PageContent
from paperparts.core.sidecar import read_metadata
from paperparts.parsing.layout.furniture import with_missed_text
from paperparts.parsing.layout.models import LayoutModel, load_model
from paperparts.parsing.structure.assemble import assemble
from paperparts.reading.inputs import open_paper, read_pages
from paperparts.reading.ocr import read_words
from paperparts.reading.paper import OpenPaper
from paperparts.runs.deadline import extend_time_limit

_OCR_DPI = 200
_TIME_FOR_A_SCAN = 0.1  # of a paper's limit, for each page


def parse(
    path: Path | str,
    *,
    model: Path | str | None = None,
    ocr: Ocr = "auto",
    ocr_figures: bool = False,
    password: str | None = None,
) -> Document:
    """Parse a PDF, an image file or a folder of page images, or raise a PaperpartsError that names why it cannot be.

    `model` is a file that `train lines` or `train mdt` wrote; by default, the shipped one.
    `ocr` says which pages are read from their pixels: those that need it ("auto"), "always" or "never".
    `ocr_figures` also reads the words in raster figures, at about half a CPU-second a figure.
    """
    check_ocr(ocr)
    with open_paper(Path(path), password) as paper:
        return parse_open(paper, Path(path), load_model(model), ocr, ocr_figures)


def parse_open(paper: OpenPaper, path: Path, model: LayoutModel, ocr: Ocr, ocr_figures: bool) -> Document:
    known, doubts = read_metadata(path)
    pages = read_pages(paper, ocr=ocr, before_scan=partial(extend_time_limit, _TIME_FOR_A_SCAN))
    if all(page.text_source == "none" for page in pages):
        cause = "OCR is turned off" if ocr == "never" else "they are blank, pictures, or too blurred to read"
        raise NoTextError(f"no text was found on any page: {cause}")
    detections = [
        [_trimmed(paper, number, pages[number], detection) for detection in found]
        for number, found in enumerate(with_missed_text(model.find(paper, pages), pages))
    ]
    source = Source(
        printable(path.name), printable(path.resolve()), paper.sha256, known.arxiv_id, known.licence, known.date
    )
    document = assemble(source, paper.unit, model.labels, pages, detections)
    document = replace(document, warnings=[Notice("sidecar", doubt) for doubt in doubts] + document.warnings)
    if ocr_figures:
        return replace(document, figures=[_with_ocr(paper, figure) for figure in document.figures])
    return document


def _trimmed(paper: OpenPaper, number: int, page: PageContent, detection: Detection) -> Detection:
    """Paths have exact bounds, but only its pixels tell where an image's white margins end."""
    has_margins = detection.label in FLOATS and not page.is_scan and page.has_image(detection.box)
    if has_margins and (ink := paper.ink_box(number, page.to_displayed(detection.box))):
        return replace(detection, box=page.from_displayed(ink))
    return detection


def _with_ocr(paper: OpenPaper, figure: Figure) -> Figure:
    """The text layer's own words are exact, so OCR adds only those that it lacks."""
    words = list(figure.words)
    for place in figure.places if figure.needs_ocr else ():
        window = paper.window(place.page, _OCR_DPI, place.box.grown(4))
        known = [window.to_pixels(word.box) for word in figure.words if word.page == place.page]
        for text, box, confidence in read_words(paper.draw(place.page, window), known):
            words.append(Word(text, window.to_points(box).rounded(), "ocr", place.page, confidence))
    return replace(figure, words=words)
