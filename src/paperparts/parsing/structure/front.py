"""The title, the authors, the abstract and the keywords, from the blocks that have those roles."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from paperparts.core.document import Block, Role
from paperparts.core.markers import NOTE_SYMBOLS
from paperparts.core.page import PICTURE, Pages
from paperparts.core.record import Metadata
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.metadata.keywords import read_keywords
from paperparts.parsing.metadata.names import read_names
from paperparts.parsing.metadata.people import read_people
from paperparts.parsing.roles.abstract import ABSTRACT
from paperparts.parsing.structure.footnotes import without_marks


class FrontMatter(NamedTuple):
    title: str | None
    authors: list[str]
    abstract: str | None
    metadata: Metadata


def front_matter(drafts: list[DraftBlock], blocks: list[Block], pages: Pages, publication: Metadata) -> FrontMatter:
    block_of = dict(zip(drafts, blocks, strict=True))
    authors, titles = _on_its_first_page(drafts, "authors"), _on_its_first_page(drafts, "title")
    names = read_names(authors)
    people, affiliations = read_people(names, block_of, pages)
    metadata = replace(publication, people=people, affiliations=affiliations, keywords=read_keywords(block_of))
    title = _title(block_of[max(titles, key=_prominence)]) if titles else None
    return FrontMatter(title, [name.text for name in names], _abstract(blocks), metadata)


def _title(block: Block) -> str:
    """A raised symbol at its end calls a note, even if that was not found, unless it follows one letter: A*."""
    ends_raised = any(span.style == "superscript" and span.end == len(block.text) for span in block.spans)
    text = " ".join(without_marks(block).replace(PICTURE, "").split())
    words = text.rstrip(NOTE_SYMBOLS + " ")
    return words if ends_raised and len(words.rpartition(" ")[2]) > 1 else text


def _on_its_first_page(drafts: list[DraftBlock], role: Role) -> list[DraftBlock]:
    """A cover sheet repeats the title and the names. The model is surest of both on the paper's own first page."""
    surest: dict[tuple[int, Role], float] = defaultdict(float)
    for draft in drafts:
        if draft.role in ("title", "authors"):
            surest[draft.page, draft.role] = max(surest[draft.page, draft.role], draft.confidence or 0)
    own = [draft for draft in drafts if draft.role == role]
    best = max(own, key=lambda each: surest[each.page, "title"] + surest[each.page, "authors"], default=None)
    return [draft for draft in own if best and draft.page == best.page]


def _prominence(title: DraftBlock) -> float:
    """A subtitle and a translation are smaller."""
    return round(title.rows[0].size) * ((title.confidence or 0) > 0.5)


def _abstract(blocks: list[Block]) -> str | None:
    """Up to its translation, if it has one."""
    paragraphs: list[str] = []
    for block in blocks:
        label = ABSTRACT.match(block.text)
        is_heading = label and block.role == "heading" and label.end() == len(block.text)
        is_translation = label and block.role == "abstract" and not block.text.lower().startswith("summary")
        if paragraphs and (is_heading or is_translation):
            break
        if block.role == "abstract":
            text = without_marks(block)
            paragraphs += filter(None, [text[label.end() :] if label and not paragraphs else text])
    return "\n\n".join(paragraphs) or None
