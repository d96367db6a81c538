"""Read a paper's references, and link its text to them."""

from paperparts.core.document import Block
from paperparts.core.page import Pages
from paperparts.core.record import Reference
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.references.models import ReferenceModel


def link_references(
    blocks: list[Block], drafts: list[DraftBlock], pages: Pages, model: ReferenceModel
) -> tuple[list[Block], list[Reference]]:
    """`drafts` has the lines of each block."""
    return blocks, model.read([block for block in blocks if block.role == "reference"])
