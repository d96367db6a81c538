"""Give a paper's tables their cells."""

import numpy as np

from paperparts.core.page import Pages
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.tables.cells import Part, cells_of
from paperparts.parsing.tables.models import TableModel
from paperparts.parsing.tables.printed import PrintedTable
from paperparts.parsing.text.joiner import Joiner


def with_cells(drafts: list[DraftBlock], pages: Pages, joiner: Joiner, model: TableModel) -> list[DraftBlock]:
    """Tables that share a box and have no caption are parted. Notes within a box become a footnote after it."""
    result: list[DraftBlock] = []
    notes: dict[DraftBlock, list[DraftBlock]] = {}  # by the caption that they wait for
    places = {draft: place for place, draft in enumerate(drafts)}
    for draft in drafts:
        if draft.role != "table":
            result += [draft, *notes.pop(draft, [])]
            continue
        for table, parts in _tables(draft, pages, model):
            table.cells = cells_of(parts, joiner)
            table.confidence = round(min((part.found.confidence for part in parts), default=0.0), 3)
            own = [printed.draft("footnote", found.notes) for printed, found in parts if len(found.notes)]
            if table.caption and places.get(table.caption, 0) > places[draft]:
                notes[table.caption] = own
                result.append(table)
            else:
                result += [table, *own]
    return result


def _tables(draft: DraftBlock, pages: Pages, model: TableModel) -> list[tuple[DraftBlock, list[Part]]]:
    """Each with its parts. One that is a picture has none."""
    boxes = [PrintedTable(each, pages[each.page]) for each in (draft, *draft.more) if each.rows]
    parts = [Part(each, found) for each in boxes if each.content.texts for found in model.tables(each.content)]
    if len(parts) < 2 or draft.caption or draft.more:
        return [(draft, parts)]
    return [
        (part.printed.draft("table", np.concatenate([cell.words for cell in part.found.cells])), [part])
        for part in parts
    ]
