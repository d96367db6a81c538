"""Write what was parsed from one paper into its folder."""

from collections.abc import Collection, Iterable
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from paperparts.core.document import Document, Figure
from paperparts.core.errors import InputError
from paperparts.core.files import write_whole, writing_whole
from paperparts.formats.document_json import to_json
from paperparts.formats.markdown import to_markdown
from paperparts.reading.pdf import Pdf

DEFAULT_OUTPUTS = ("json", "md", "images")
OUTPUTS = DEFAULT_OUTPUTS
DEFAULT_DPI = 150
OWN_FILES = ("document.json", "document.md", "figures/figure-*.png", "figures/table-*.png")

_MAX_DPI = 1200
_MARGIN = 2  # points around a crop, so that no stroke is cut


def checked_outputs(to: Iterable[str] | str, dpi: int) -> frozenset[str]:
    names = frozenset(
        name.strip().lower() for entry in ([to] if isinstance(to, str) else to) for name in entry.split(",")
    ) - {""}
    if not names or not names.issubset(OUTPUTS):
        raise InputError(
            f"cannot write '{','.join(sorted(names - set(OUTPUTS)))}': choose from {', '.join(OUTPUTS)}"
        )
    if not 1 <= dpi <= _MAX_DPI:
        raise InputError(f"dpi must be from 1 to {_MAX_DPI}")
    return names


def save(
    document: Document, folder: Path | str, *, to: Iterable[str] = DEFAULT_OUTPUTS, dpi: int = DEFAULT_DPI
) -> Document:
    """Write a document's files into `folder`, and return it with the names of its images.

    Images are cut from the PDF, which must still be where it was.
    """
    outputs = checked_outputs(to, dpi)
    with ExitStack() as stack:
        pdf = stack.enter_context(Pdf(Path(document.source.path))) if "images" in outputs else None
        if pdf and pdf.sha256 != document.source.sha256:
            raise InputError(f"{document.source.path} has changed since it was parsed")
        return write_outputs(document, pdf, Path(folder), outputs, dpi)


def write_outputs(
    document: Document, pdf: Pdf | None, folder: Path, outputs: Collection[str], dpi: int
) -> Document:
    folder.mkdir(parents=True, exist_ok=True)
    if pdf and "images" in outputs:
        document = replace(
            document, figures=[_with_image(figure, pdf, folder, dpi) for figure in document.figures]
        )
    if "md" in outputs:
        write_whole(folder / "document.md", to_markdown(document).encode())
    if "json" in outputs:
        write_whole(folder / "document.json", to_json(document))
    return document


def _with_image(figure: Figure, pdf: Pdf, folder: Path, dpi: int) -> Figure:
    name = f"figures/{Path(figure.id).name}.png"
    (folder / "figures").mkdir(exist_ok=True)
    picture = pdf.render(figure.page, dpi, figure.box.grown(_MARGIN)).rotate(
        -90 * figure.quarter_turns, expand=True
    )
    with writing_whole(folder / name) as file:
        picture.save(file, "PNG", compress_level=1, dpi=(dpi, dpi))
    return replace(figure, image=name)
