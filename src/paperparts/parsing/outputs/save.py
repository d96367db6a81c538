"""Write what was parsed from one paper into its folder."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path

from msgspec.structs import replace
from PIL import Image

from paperparts.core.document import Block, Document, Span
from paperparts.core.errors import InputError
from paperparts.core.files import on_disk, write_whole
from paperparts.core.location import write_location
from paperparts.core.page import PICTURE
from paperparts.formats.bibtex import to_bibtex
from paperparts.formats.csl import to_csl
from paperparts.formats.document_json import to_json
from paperparts.formats.markdown import to_markdown
from paperparts.formats.spreadsheets import to_csv
from paperparts.parsing.outputs.crops import crop, figure_picture, picture_parts, save_png, vector_of
from paperparts.parsing.outputs.debug import draw_stages
from paperparts.parsing.outputs.names import DEFAULT_DPI, DEFAULT_OUTPUTS, ONE_FILE, checked_outputs
from paperparts.parsing.outputs.report import to_html
from paperparts.reading.inputs import open_paper
from paperparts.reading.paper import OpenPaper

_FROM_THE_SOURCE = {"images", "vectors", "html", "debug"}
_REPORT_DPI = 110


@contextmanager
def source_paper(document: Document, password: str | None = None) -> Iterator[OpenPaper]:
    if not _is_at_hand(document):
        advice = "put it back, or run `parse` on its new place with the same --out"
        raise InputError(f"pictures are cut from {document.source.name}, which is no longer where it was; {advice}")
    with open_paper(document.source.data or _path_of(document), password) as paper:
        if paper.sha256 != document.source.sha256:
            raise InputError(f"{document.source.name} has changed since it was parsed; parse it again")
        yield paper


def save(
    document: Document,
    folder: Path | str,
    *,
    to: Iterable[str] = DEFAULT_OUTPUTS,
    dpi: int = DEFAULT_DPI,
    password: str | None = None,
) -> Document:
    """Write a document's files into `folder`, and return it with the names of its images.

    Pictures are cut from the input, which must still be where it was.
    """
    outputs = checked_outputs(to, dpi)
    if "coco" in outputs:
        raise InputError("coco is one file for a whole run, so only parse_many writes it")
    has_pictures = outputs & _FROM_THE_SOURCE or ("docling" in outputs and _is_at_hand(document))
    with source_paper(document, password) if has_pictures else nullcontext() as paper:
        document = write_outputs(document, paper, Path(folder), outputs, dpi)
    if "json" in outputs and _path_of(document).is_absolute():
        write_location(Path(folder), _path_of(document))
    return document


def _is_at_hand(document: Document) -> bool:
    return document.source.data is not None or _path_of(document).exists()


def _path_of(document: Document) -> Path:
    return Path(on_disk(document.source.path))


def write_outputs(
    document: Document, paper: OpenPaper | None, folder: Path, outputs: Collection[str], dpi: int
) -> Document:
    folder.mkdir(parents=True, exist_ok=True)
    if paper and "images" in outputs:
        document = _with_images(document, paper, folder, dpi)
    if paper and "vectors" in outputs:
        document = _with_vectors(document, paper, folder)
    if paper and "debug" in outputs:
        draw_stages(document, paper, folder / "debug")
    if "csv" in outputs:
        _write_tables(document, folder / "tables")
    for output, name in ONE_FILE.items():
        if output in outputs:
            write_whole(folder / name, one_file(output, document, paper, dpi))
    return document


def one_file(output: str, document: Document, paper: OpenPaper | None, dpi: int) -> bytes:
    match output:
        case "md":
            return to_markdown(document).encode()
        case "json":
            return to_json(replace(document, source=replace(document.source, path=document.source.name)))
        case "csv":
            return "\r\n".join(to_csv(table.cells) for table in document.tables if table.cells).encode()
        case "bibtex":
            return to_bibtex(document).encode()
        case "csl":
            return to_csl(document).encode()
        case "html" if paper:
            pages = (paper.render(page.number, _REPORT_DPI) for page in document.pages)
            figures = (figure_picture(paper, document, figure, _REPORT_DPI) for figure in document.figures)
            return to_html(document, pages, figures).encode()
        case "docling":
            from paperparts.formats.docling import to_docling

            return to_docling(document, _all_pictures(document, paper, dpi) if paper else {}, dpi)
    raise ValueError(output)


def _all_pictures(document: Document, paper: OpenPaper, dpi: int) -> dict[str, list[Image.Image]]:
    return {
        figure.id: [figure_picture(paper, document, part, dpi) for part in picture_parts(document, figure)]
        for figure in document.figures
    }


def _write_tables(document: Document, folder: Path) -> None:
    for table in document.tables:
        if table.cells:
            folder.mkdir(exist_ok=True)
            write_whole(folder / f"{Path(table.id).name}.csv", to_csv(table.cells).encode())


def _with_images(document: Document, paper: OpenPaper, folder: Path, dpi: int) -> Document:
    """In the order of the blocks, so that each page is loaded once."""
    figures, blocks = {figure.id: figure for figure in document.figures}, []
    for block in document.blocks:
        name = f"{Path(block.id).name}.png"
        if block.id in figures:
            parts = picture_parts(document, figures[block.id])
            names = [f"figures/{name}", *(f"figures/{name[:-4]}.part{at}.png" for at in range(2, len(parts) + 1))]
            figures[block.id] = replace(figures[block.id], image=names[0], more_images=names[1:])
            for part, file in zip(parts, names, strict=True):
                save_png(figure_picture(paper, document, part, dpi), folder / file, dpi)
        elif block.role == "formula" and not block.spans:
            block = replace(block, image=f"formulas/{name}")
            save_png(crop(paper, document, block.regions[0], dpi), folder / "formulas" / name, dpi)
        blocks.append(_with_inline_pictures(block, paper, document, folder, dpi))
    return replace(document, figures=list(figures.values()), blocks=blocks)


def _with_inline_pictures(block: Block, paper: OpenPaper, document: Document, folder: Path, dpi: int) -> Block:
    numbers = count(1)

    def written(span: Span) -> Span:
        if span.place is None:
            return span
        image = f"formulas/{Path(block.id).name}-{next(numbers)}.png"
        save_png(crop(paper, document, span.place, dpi, margin=0), folder / image, dpi)
        return replace(span, image=image)

    if PICTURE not in block.text:
        return block
    cells = block.cells and [replace(cell, spans=list(map(written, cell.spans))) for cell in block.cells]
    return replace(block, spans=list(map(written, block.spans)), cells=cells)


def _with_vectors(document: Document, paper: OpenPaper, folder: Path) -> Document:
    figures = [replace(figure, vector=f"figures/{Path(figure.id).name}.pdf") for figure in document.figures]
    for figure in figures:
        (folder / "figures").mkdir(exist_ok=True)
        write_whole(folder / str(figure.vector), vector_of(paper, document, figure))
    return replace(document, figures=figures)
