"""One paper, from its file to a Document."""

from pathlib import Path

from msgspec.structs import replace

from paperparts.core.arxiv import Metadata, read_metadata
from paperparts.core.document import Document, Figure, Source, Word
from paperparts.core.errors import NoTextError
from paperparts.core.files import printable
from paperparts.core.labels import FLOATS
from paperparts.core.page import Area, PageContent
from paperparts.models import LayoutModel, load_model
from paperparts.reading.ocr import read_words
from paperparts.reading.pdf import Pdf
from paperparts.reading.window import Window
from paperparts.structure.assemble import assemble

_OCR_DPI = 200


def parse(
    path: Path | str, *, model: Path | str | None = None, ocr_figures: bool = False, password: str | None = None
) -> Document:
    """Parse one PDF, or raise a PaperpartsError that names why it cannot be.

    `model` is a file that `train lines` or `train mdt` wrote; by default, the shipped one.
    `ocr_figures` also reads the words in raster figures, at about two CPU-seconds a figure.
    """
    with Pdf(Path(path), password) as pdf:
        return parse_open(pdf, Path(path), read_metadata(Path(path)), load_model(model), ocr_figures)


def parse_open(pdf: Pdf, path: Path, known: Metadata, model: LayoutModel, ocr_figures: bool) -> Document:
    pages = pdf.contents()
    if all(page.text_source == "none" for page in pages):
        raise NoTextError("no page has a text layer: the PDF is a scan or blank, and scans are not supported yet")
    areas = [
        [_trimmed(pdf, number, pages[number], area) for area in found]
        for number, found in enumerate(model.find(pdf, pages))
    ]
    source = Source(
        printable(path.name), printable(path.resolve()), pdf.sha256, known.arxiv_id, known.licence, known.date
    )
    document = assemble(source, model.labels, pages, areas)
    if ocr_figures:
        return replace(document, figures=[_with_ocr(pdf, figure) for figure in document.figures])
    return document


def _trimmed(pdf: Pdf, number: int, page: PageContent, area: Area) -> Area:
    """Paths have exact bounds, but only its pixels tell where an image's white margins end."""
    if area.label in FLOATS and page.has_image(area.box) and (ink := pdf.ink_box(number, page.to_displayed(area.box))):
        return replace(area, box=page.from_displayed(ink))
    return area


def _with_ocr(pdf: Pdf, figure: Figure) -> Figure:
    """The text layer's own words are exact, so OCR adds only those that it lacks."""
    words = list(figure.words)
    for place in figure.places if figure.needs_ocr else ():
        window = Window.around(area := place.box.grown(4), _OCR_DPI)
        known = [window.to_pixels(word.box) for word in figure.words if word.page == place.page]
        for text, box, confidence in read_words(pdf.render(place.page, _OCR_DPI, area), known):
            words.append(Word(text, window.to_points(box).rounded(), "ocr", place.page, confidence))
    return replace(figure, words=words)
