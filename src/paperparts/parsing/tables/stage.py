"""Give a paper's tables their cells."""

from paperparts.core.page import Pages
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.tables.models import TableModel
from paperparts.parsing.text.joiner import Joiner


def with_cells(drafts: list[DraftBlock], pages: Pages, joiner: Joiner, model: TableModel) -> list[DraftBlock]:
    for draft in drafts:
        if draft.role == "table":
            draft.cells = model.cells(draft, pages, joiner)
    return drafts
