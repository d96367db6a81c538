"""Finish a draft into a Block: its text, with whatever its role adds."""

from itertools import accumulate

from paperparts.core.document import Block, Cell, Span, grid_of
from paperparts.core.page import PageContent
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.formulas.display import display_latex
from paperparts.parsing.structure.items import with_one_leader
from paperparts.parsing.tables.cells import table_cells
from paperparts.parsing.text.joiner import Joiner


def finish(name: str, draft: DraftBlock, joiner: Joiner, pages: list[PageContent]) -> Block:
    text, spans, cells, number, breaks = "", list[Span](), None, None, []
    page = pages[draft.page]
    match draft.role:
        case "figure":
            pass  # its words are in its record, and stay out of the prose
        case "table":
            cells = table_cells(draft, pages, joiner)
            text = _table_text(cells)
        case "listing":
            text = "\n".join(" " * round(2 * row.indent) + row.plain for row in draft.rows)
        case "furniture":
            text = " ".join(row.plain for row in draft.rows)
        case "formula":
            text = "\n".join(row.plain for row in draft.rows)
            latex, numbers = display_latex([line for row in draft.rows for line in row.lines], draft.box, page.rules)
            is_known = latex and not (page.is_scan or page.is_mirrored)  # the others get a picture
            spans, number = [Span(0, len(text), "math", latex)] if is_known else [], ", ".join(numbers) or None
        case "list_item" if draft.is_contents_entry:
            text = with_one_leader(joiner.join(draft.rows).text)
        case _:
            text, spans, row_starts = joiner.join(draft.rows, "\n" if draft.role == "authors" else None)
            breaks = [row_starts[row] for row in accumulate(map(len, draft.columns()[:-1]))]
    return Block(
        id=name,
        role=draft.role,
        level=draft.level,
        text=text,
        spans=spans,
        cells=cells,
        number=number,
        regions=draft.places(pages),
        breaks=breaks,
    )


def _table_text(cells: list[Cell]) -> str:
    """With a tab before each column but the first, so that a value keeps its column where a cell is empty."""
    return "\n".join(
        "\t".join(cell.text if cell and (cell.row, cell.column) == (number, at) else "" for at, cell in enumerate(row))
        for number, row in enumerate(grid_of(cells))
    )
