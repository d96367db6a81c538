"""Where and when a paper was published, in which language, and under which licence. Nothing is guessed."""

import re

from msgspec.structs import replace

from paperparts.core.arxiv import ID_PATTERN
from paperparts.core.document import Block, Source
from paperparts.core.page import PaperContent
from paperparts.core.record import Metadata
from paperparts.parsing.metadata.publication.dates import year_of
from paperparts.parsing.metadata.publication.doi import own_doi
from paperparts.parsing.metadata.publication.embedded import read_embedded
from paperparts.parsing.metadata.publication.imprint import read_imprint
from paperparts.parsing.metadata.publication.language import language_of
from paperparts.parsing.metadata.publication.licence import licence_of
from paperparts.parsing.metadata.publication.locators import own_locator, source_lines
from paperparts.parsing.metadata.publication.venue import venue_of

# Unlike a citation, arXiv's stamp in the margin always has a version.
_ARXIV_STAMP = re.compile(f"arXiv:((?i:{ID_PATTERN}))(?(version)|(?!))")


def read_publication(source: Source, content: PaperContent, blocks: list[Block]) -> tuple[Source, Metadata]:
    """The source, with what the paper adds to it; and the metadata, without people, affiliations and keywords."""
    imprint, embedded, stamp = read_imprint(content, blocks), read_embedded(content), _arxiv_stamp(content)
    doi = own_doi(imprint, embedded)
    lines = source_lines(imprint, doi)
    locator = own_locator(lines, embedded)
    licence = licence_of(source, blocks, content.page_count)
    metadata = Metadata(
        doi=doi,
        year=locator.year or year_of(imprint, lines, stamp.string if stamp else ""),
        venue=venue_of(imprint, lines, embedded),
        volume=locator.volume,
        issue=locator.issue,
        pages=locator.pages,
        language=language_of(blocks),
        licence=licence,
    )
    return replace(source, arxiv_id=source.arxiv_id or (stamp[1] if stamp else None), licence=licence), metadata


def _arxiv_stamp(content: PaperContent) -> re.Match[str] | None:
    if 0 not in content.pages:
        return None
    stamps = (_ARXIV_STAMP.match(line.text) for line in content.pages[0].lines if not line.horizontal)
    return next(filter(None, stamps), None)
