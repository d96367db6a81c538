"""Self-contained HTML pages, in which a paper's text stays text."""

import base64
import io
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

if TYPE_CHECKING:
    import jinja2

_THUMBNAIL = (480, 320)


@cache
def template(path: Path) -> "jinja2.Template":
    import jinja2  # most runs write no HTML

    environment = jinja2.Environment(autoescape=path.suffix == ".html", trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(path.read_text(encoding="utf-8"))


def data_address(picture: Image.Image, kind: str = "jpeg") -> str:
    picture.save(data := io.BytesIO(), kind, quality=80)
    return f"data:image/{kind};base64," + base64.b64encode(data.getvalue()).decode()


def thumbnail(picture: Image.Image) -> str:
    (picture := picture.copy()).thumbnail(_THUMBNAIL)
    return data_address(picture)
