"""document.html: one self-contained page with no scripts, to check a result by eye."""

from collections.abc import Iterable
from pathlib import Path

from PIL import Image

from paperparts.core.document import Document
from paperparts.formats.html import data_address, template
from paperparts.formats.overlay import colour_of


def to_html(document: Document, pages: Iterable[Image.Image], figures: Iterable[Image.Image]) -> str:
    """`pages` and `figures` are pictures, in the document's order."""
    return template(Path(__file__).with_suffix(".html")).render(
        document=document,
        colours={label: colour_of(label) for label in document.labels},
        pages=list(map(data_address, pages)),
        figures={figure.id: data_address(picture) for figure, picture in zip(document.figures, figures, strict=True)},
    )
