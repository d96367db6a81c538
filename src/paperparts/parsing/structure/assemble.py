"""Build a Document from the pages of a paper and the detections found on them."""

import re
from itertools import groupby

from msgspec.structs import replace

from paperparts.core.arxiv import ID_PATTERN
from paperparts.core.document import Block, Document, Page, Region, Source
from paperparts.core.licences import licence_name, printed_licence
from paperparts.core.page import Detection, PageContent, Unit
from paperparts.parsing.structure.blocks import finish
from paperparts.parsing.structure.continuations import join_continuations
from paperparts.parsing.structure.figures import figure_records, float_ids
from paperparts.parsing.structure.flow import draft_page, join_broken
from paperparts.parsing.structure.footnotes import link_footnotes, without_marks
from paperparts.parsing.structure.front import abstract_text, author_block, author_names, mark_front_matter
from paperparts.parsing.structure.headings import set_heading_levels
from paperparts.parsing.structure.items import split_items
from paperparts.parsing.structure.mentions import find_mentions
from paperparts.parsing.structure.notices import find_notices
from paperparts.parsing.structure.order import ordered
from paperparts.parsing.text.joiner import Joiner

_NOTICE_PAGES = 2
_ARXIV_STAMP = re.compile(f"arXiv:((?i:{ID_PATTERN}))(?(version)|(?!))")  # unlike a citation, it always has a version


def assemble(
    source: Source, unit: Unit, labels: list[str], pages: list[PageContent], detections: list[list[Detection]]
) -> Document:
    units = [ordered(page, on_page) for page, on_page in zip(pages, detections, strict=True)]
    drafts = [draft for number, page in enumerate(pages) for draft in draft_page(number, page, units[number])]
    drafts = [item for draft in join_broken(join_continuations(drafts, pages)) for item in split_items(draft)]
    mark_front_matter(drafts)
    set_heading_levels(drafts)

    joiner, ids = Joiner(pages), float_ids(drafts)
    blocks = link_footnotes(
        [finish(ids.get(draft, f"block-{place}"), draft, joiner, pages) for place, draft in enumerate(drafts)]
    )
    mentions = find_mentions(blocks)
    figures = figure_records(dict(zip(drafts, blocks, strict=True)), pages, mentions)
    authors = author_block(drafts)
    stamps = (_ARXIV_STAMP.match(line.text) for line in pages[0].lines if not line.horizontal)
    arxiv_id = source.arxiv_id or next((stamp[1] for stamp in stamps if stamp), None)
    return Document(
        source=replace(source, arxiv_id=arxiv_id, licence=_licence(source, blocks, len(pages))),
        title=next((without_marks(block, "picture") for block in blocks if block.role == "title"), None),
        authors=author_names(authors) if authors else [],
        abstract=abstract_text([without_marks(block) for block in blocks if block.role == "abstract"]),
        labels=labels,
        pages=[
            _page(page, unit, [detection for each in on_page for detection in each if detection])
            for page, on_page in zip(pages, units, strict=True)
        ],
        blocks=blocks,
        figures=figures,
        warnings=find_notices(pages, blocks, figures, mentions),
    )


def _licence(source: Source, blocks: list[Block], pages: int) -> str | None:
    """A notice on the first pages or the last counts for more than arXiv's own licence, which every paper has."""
    if source.licence and licence_name(source.licence) != "arxiv":
        return source.licence
    near_ends = (block for block in blocks if not _NOTICE_PAGES <= block.regions[0].page < pages - _NOTICE_PAGES)
    passages = []
    for role, run in groupby(near_ends, key=lambda block: block.role):
        if role == "furniture":  # it comes line by line
            passages.append(" ".join(block.text for block in run))
        elif role in ("paragraph", "abstract", "footnote"):
            passages += [block.text for block in run]
    return printed_licence(passages) or source.licence


def _page(page: PageContent, unit: Unit, detections: list[Detection]) -> Page:
    width, height = page.displayed_size
    regions = [
        Region(detection.label, page.to_displayed(detection.box), round(detection.score, 3)) for detection in detections
    ]
    return Page(round(width, 2), round(height, 2), unit, page.text_source, regions, page.quarter_turns, page.skew)
