"""One paper, from its file to a Document."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from paperparts.core.document import Document, Notice, Source
from paperparts.core.options import Ocr, check_ocr
from paperparts.core.page import PaperContent
from paperparts.parsing.formulas.models import FormulaModel, load_formula_model
from paperparts.parsing.formulas.stage import with_latex
from paperparts.parsing.layout.models import LayoutModel, load_model
from paperparts.parsing.layout.stage import Layout, find_layout
from paperparts.parsing.metadata.publication import read_publication
from paperparts.parsing.references.models import ReferenceModel, load_reference_model
from paperparts.parsing.references.stage import link_references
from paperparts.parsing.roles.model import RoleModel, load_role_model
from paperparts.parsing.roles.stage import with_roles
from paperparts.parsing.sources import Input, describe, held_in, path_or_bytes
from paperparts.parsing.structure.blocks import finished
from paperparts.parsing.structure.confidence import paper_confidence
from paperparts.parsing.structure.drafting import draft_blocks
from paperparts.parsing.structure.figures import figure_records, with_ocr
from paperparts.parsing.structure.flow import as_whole_blocks
from paperparts.parsing.structure.footnotes import link_footnotes
from paperparts.parsing.structure.front import front_matter
from paperparts.parsing.structure.mentions import link_mentions
from paperparts.parsing.structure.notices import find_notices
from paperparts.parsing.structure.order import ordered, page_record
from paperparts.parsing.tables.models import TableModel, load_table_model
from paperparts.parsing.tables.notes import link_table_notes
from paperparts.parsing.tables.stage import with_cells
from paperparts.parsing.text.joiner import Joiner
from paperparts.reading.inputs import open_paper, read_paper
from paperparts.reading.paper import OpenPaper

_log = logging.getLogger(__name__)


class Parser:
    """Owns the models, and parses any number of papers with them.

    `model` is a file that `train lines` or `train mdt` wrote, or a LayoutModel; by default, the shipped one.
    `roles`, `tables`, `formulas` and `references` take the place of the shipped models for those.
    `ocr` says which pages are read from their pixels: those that need it ("auto"), "always" or "never".
    `ocr_figures` also reads the words in raster figures, at about half a CPU-second a figure.
    """

    def __init__(
        self,
        *,
        model: Path | str | LayoutModel | None = None,
        roles: RoleModel | None = None,
        tables: TableModel | None = None,
        formulas: FormulaModel | None = None,
        references: ReferenceModel | None = None,
        ocr: Ocr = "auto",
        ocr_figures: bool = False,
    ) -> None:
        check_ocr(ocr)
        self.layout = load_model(model) if isinstance(model, Path | str | None) else model
        self.roles = roles or load_role_model()
        self.tables = tables or load_table_model()
        self.formulas = formulas or load_formula_model()
        self.references = references or load_reference_model()
        self.ocr, self.ocr_figures = ocr, ocr_figures

    def parse(self, source: Input, *, pages: Iterable[int] | None = None, password: str | None = None) -> Document:
        """As `paperparts.parse`."""
        given, name = path_or_bytes(source)
        with open_paper(given, password) as paper:
            return held_in(self.parse_open(paper, given, name, pages), given)

    def parse_open(
        self,
        paper: OpenPaper,
        given: Path | bytes,
        name: str,
        pages: Iterable[int] | None = None,
        before_scan: Callable[[], None] = lambda: None,
    ) -> Document:
        """`before_scan` is called for each page that needs OCR, which takes a hundred times as long."""
        source, doubts = describe(given, name, paper.sha256)
        content = read_paper(paper, pages, self.ocr, before_scan)
        _log.debug("%s: read %d of %d pages", name, len(content.pages), content.page_count)
        layout = find_layout(paper, list(content.pages.values()), self.layout)
        _log.debug("%s: found %d regions", name, sum(map(len, layout.values())))
        document = self.assemble(source, content, layout)
        _log.info("%s: %d blocks, %d warnings", name, len(document.blocks), len(document.warnings))
        return replace(
            document,
            figures=[with_ocr(paper, each) for each in document.figures] if self.ocr_figures else document.figures,
            warnings=[Notice("sidecar", doubt) for doubt in doubts] + document.warnings,
        )

    def assemble(self, source: Source, content: PaperContent, layout: Layout) -> Document:
        """Each step needs only those above it."""
        pages, joiner = content.pages, Joiner(content.pages, self.formulas)
        layout = {number: ordered(pages[number], detections) for number, detections in layout.items()}

        drafts = draft_blocks(pages, layout)
        drafts = with_roles(drafts, content, self.roles)
        drafts = as_whole_blocks(drafts, pages)
        drafts = with_latex(drafts, pages)
        drafts = with_cells(drafts, pages, joiner, self.tables)

        blocks = finished(drafts, pages, joiner)
        blocks = link_table_notes(link_footnotes(blocks))
        blocks, references = link_references(blocks, drafts, pages, self.references)
        blocks, mentions = link_mentions(blocks, drafts)

        figures = figure_records(drafts, blocks, pages, mentions)
        source, publication = read_publication(source, content, blocks)
        front = front_matter(drafts, blocks, pages, publication)
        warnings = find_notices(content, blocks, figures, mentions)
        return Document(
            source=source,
            title=front.title,
            authors=front.authors,
            abstract=front.abstract,
            metadata=front.metadata,
            labels=self.layout.labels,
            page_count=content.page_count,
            pages=[page_record(pages[number], content.unit, detections) for number, detections in layout.items()],
            blocks=blocks,
            figures=figures,
            references=references,
            warnings=warnings,
            confidence=paper_confidence(layout, drafts, warnings),
        )


def parse(
    path: Input,
    *,
    pages: Iterable[int] | None = None,
    model: Path | str | None = None,
    ocr: Ocr = "auto",
    ocr_figures: bool = False,
    password: str | None = None,
) -> Document:
    """Parse a PDF, an image file or a folder of page images, or raise a PaperpartsError that names why it cannot be.

    In place of its `path`, a file may be given as bytes, or open for binary reading.
    `pages` chooses some of its pages, counted from 0. The other options are a Parser's.
    """
    return Parser(model=model, ocr=ocr, ocr_figures=ocr_figures).parse(path, pages=pages, password=password)
