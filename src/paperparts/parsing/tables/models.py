"""What the parser asks of a reader of tables."""

from typing import Protocol

from paperparts.core.document import Cell
from paperparts.core.page import Pages
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.tables.cells import table_cells
from paperparts.parsing.text.joiner import Joiner


class TableModel(Protocol):
    def cells(self, table: DraftBlock, pages: Pages, joiner: Joiner) -> list[Cell]: ...


class TableRules:
    cells = staticmethod(table_cells)


def load_table_model() -> TableModel:
    return TableRules()
