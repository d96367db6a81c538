"""One paper, from its file to a Document."""

from pathlib import Path

from msgspec.structs import replace

from paperparts.core.document import Document, Source
from paperparts.core.errors import NoTextError
from paperparts.core.files import printable
from paperparts.core.labels import Label
from paperparts.core.page import Area, GraphicKind, PageContent
from paperparts.layout.model import LineModel, load_model
from paperparts.reading.pdf import Pdf
from paperparts.structure.assemble import assemble


def parse(path: Path | str, *, model: Path | str | None = None) -> Document:
    """Parse one PDF. `model` is a file that `train lines` wrote; by default, the shipped one.

    Raises a PaperpartsError that names the cause if the file cannot be parsed.
    """
    with Pdf(Path(path)) as pdf:
        return parse_open(pdf, Path(path), load_model(model))


def parse_open(pdf: Pdf, path: Path, model: LineModel) -> Document:
    pages = pdf.contents()
    if all(page.text_source == "none" for page in pages):
        raise NoTextError(
            "no page has a text layer: the PDF is a scan or blank, and scans are not supported yet"
        )
    areas = [
        [_trimmed(pdf, number, pages[number], area) for area in on_page]
        for number, on_page in enumerate(model.find(pages))
    ]
    source = Source(printable(path.name), printable(path.resolve()), pdf.sha256)
    return assemble(source, model.labels, pages, areas)


def _trimmed(pdf: Pdf, number: int, page: PageContent, area: Area) -> Area:
    """Paths have exact bounds, but only its pixels tell where an image's white margins end."""
    images = (graphic.box for graphic in page.graphics if graphic.kind == GraphicKind.IMAGE)
    if area.label in (Label.FIGURE, Label.TABLE) and any(area.box.overlap(image) for image in images):
        ink = pdf.ink_box(number, page.to_displayed(area.box))
        return replace(area, box=page.from_displayed(ink)) if ink else area
    return area
