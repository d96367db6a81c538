"""document.html: one self-contained page with no scripts, to check a result by eye."""

import base64
import io
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import jinja2
from PIL import Image

from paperparts.core.document import Document
from paperparts.formats.overlay import colour_of


def to_html(document: Document, pages: Iterable[Image.Image], figures: Iterable[Image.Image]) -> str:
    """`pages` and `figures` are pictures, in the document's order."""
    return _template().render(
        document=document,
        colours={label: colour_of(label) for label in document.labels},
        pages=list(map(_data_address, pages)),
        figures={figure.id: _data_address(picture) for figure, picture in zip(document.figures, figures, strict=True)},
    )


@cache
def _template() -> jinja2.Template:
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)


def _data_address(picture: Image.Image) -> str:
    picture.save(data := io.BytesIO(), "JPEG", quality=80)
    return "data:image/jpeg;base64," + base64.b64encode(data.getvalue()).decode()
