"""Build a Document from the pages of a paper and the areas found on them."""

import re

from msgspec.structs import replace

from paperparts.core.document import Block, Document, Notice, Page, Region, Source
from paperparts.core.page import Area, PageContent
from paperparts.structure.drafts import Draft
from paperparts.structure.figures import figure_records, float_ids
from paperparts.structure.flow import draft_page, join_broken, ordered
from paperparts.structure.front import abstract_text, author_names, mark_front_matter
from paperparts.structure.headings import set_heading_levels
from paperparts.structure.items import split_items
from paperparts.structure.text import Joiner, spans_of

_ARXIV_STAMP = re.compile(r"arXiv:(\d{4}\.\d{4,5}v\d+|[a-z-]+(?:\.[A-Z]{2})?/\d{7}v\d+)")


def assemble(
    source: Source, labels: list[str], pages: list[PageContent], areas: list[list[Area]]
) -> Document:
    units = [ordered(on_page) for on_page in areas]
    drafts = [draft for number, page in enumerate(pages) for draft in draft_page(number, page, units[number])]
    drafts = [item for draft in join_broken(drafts) for item in split_items(draft)]
    mark_front_matter(drafts)
    set_heading_levels(drafts)

    joiner, ids = Joiner(pages), float_ids(drafts)
    blocks = {
        draft: _block(ids.get(draft, f"block-{place}"), draft, joiner, pages)
        for place, draft in enumerate(drafts)
    }
    authors = next((draft for draft in drafts if draft.role == "authors"), None)
    stamps = (_ARXIV_STAMP.match(line.text) for line in pages[0].lines if not line.horizontal)
    return Document(
        source=replace(
            source, arxiv_id=source.arxiv_id or next((stamp[1] for stamp in stamps if stamp), None)
        ),
        title=next((block.text for block in blocks.values() if block.role == "title"), None),
        authors=author_names(authors) if authors else [],
        abstract=abstract_text([block.text for block in blocks.values() if block.role == "abstract"]),
        labels=labels,
        pages=[
            _page(page, [area for unit in on_page for area in unit if area])
            for page, on_page in zip(pages, units, strict=True)
        ],
        blocks=list(blocks.values()),
        figures=figure_records(blocks, pages),
        warnings=[
            Notice(
                "no_text",
                f"page {number + 1} has no text layer: it is a scan, a picture or blank, and was not read",
                number,
            )
            for number, page in enumerate(pages)
            if page.text_source == "none"
        ],
    )


def _page(page: PageContent, areas: list[Area]) -> Page:
    width, height = page.displayed_size
    regions = [Region(area.label, page.to_displayed(area.box), round(area.score, 3)) for area in areas]
    return Page(round(width, 2), round(height, 2), "point", page.text_source, regions)


def _block(name: str, draft: Draft, joiner: Joiner, pages: list[PageContent]) -> Block:
    styles = b""
    if draft.role == "figure":
        text = ""
    elif draft.role == "table":
        text = "\n".join("\t".join(line.text for line in row.lines) for row in draft.rows)
    elif draft.role == "listing":
        text = "\n".join(" " * round(2 * row.indent) + row.text for row in draft.rows)
    elif draft.role in ("authors", "formula"):
        text, styles = "\n".join(row.text for row in draft.rows), b"\0".join(row.styles for row in draft.rows)
    else:
        text, styles = joiner.join(draft.rows)
    return Block(
        id=name,
        role=draft.role,
        level=draft.level,
        text=text,
        spans=spans_of(text, styles),
        regions=draft.places(pages),
    )
