"""Where and when a paper was published, and under which licence."""

import re
from itertools import groupby

from msgspec.structs import replace

from paperparts.core.arxiv import ID_PATTERN
from paperparts.core.document import Block, Source
from paperparts.core.licences import licence_name, printed_licence
from paperparts.core.page import PaperContent
from paperparts.core.record import Metadata

_NOTICE_PAGES = 2
_ARXIV_STAMP = re.compile(f"arXiv:((?i:{ID_PATTERN}))(?(version)|(?!))")  # unlike a citation, it always has a version


def read_publication(source: Source, content: PaperContent, blocks: list[Block]) -> tuple[Source, Metadata]:
    """The source, with what the paper adds to it; and the metadata, without people, affiliations and keywords."""
    lines = content.pages[0].lines if 0 in content.pages else []
    stamps = (_ARXIV_STAMP.match(line.text) for line in lines if not line.horizontal)
    arxiv_id = source.arxiv_id or next((stamp[1] for stamp in stamps if stamp), None)
    licence = _licence(source, blocks, content.page_count)
    return replace(source, arxiv_id=arxiv_id, licence=licence), Metadata(licence=licence)


def _licence(source: Source, blocks: list[Block], pages: int) -> str | None:
    """A notice on the first pages or the last counts for more than arXiv's own licence, which every paper has."""
    if source.licence and licence_name(source.licence) != "arxiv":
        return source.licence
    near_ends = (block for block in blocks if not _NOTICE_PAGES <= block.regions[0].page < pages - _NOTICE_PAGES)
    passages = []
    for role, run in groupby(near_ends, key=lambda block: block.role):
        if role == "furniture":  # it comes line by line
            passages.append(" ".join(block.text for block in run))
        elif role in ("paragraph", "abstract", "footnote", "notice", "affiliation", "keywords"):
            passages += [block.text for block in run]
    return printed_licence(passages) or source.licence
