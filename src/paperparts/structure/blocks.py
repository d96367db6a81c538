"""Finish a draft into a Block: its text, with whatever its role adds."""

from itertools import groupby
from operator import attrgetter

from paperparts.core.document import Block, Span
from paperparts.core.page import PageContent
from paperparts.structure.drafts import Draft
from paperparts.structure.maths.display import display_latex
from paperparts.structure.tables.cells import table_cells
from paperparts.structure.text import Joiner


def finish(name: str, draft: Draft, joiner: Joiner, pages: list[PageContent]) -> Block:
    text, spans, cells, number = "", list[Span](), None, None
    match draft.role:
        case "figure":
            pass  # its words are in its record, and stay out of the prose
        case "table":
            cells = table_cells(draft, pages, joiner)
            text = "\n".join("\t".join(cell.text for cell in row) for _, row in groupby(cells, key=attrgetter("row")))
        case "listing":
            text = "\n".join(" " * round(2 * row.indent) + row.text for row in draft.rows)
        case "furniture":
            text = " ".join(row.text for row in draft.rows)
        case "formula":
            text = "\n".join(row.text for row in draft.rows)
            latex, numbers = display_latex(
                [line for row in draft.rows for line in row.lines], draft.box, pages[draft.page].rules
            )
            is_known = latex and not pages[draft.page].is_scan  # OCR does not read mathematics; it gets a picture
            spans, number = [Span(0, len(text), "math", latex)] if is_known else [], ", ".join(numbers) or None
        case _:
            text, spans = joiner.join(draft.rows, "\n" if draft.role == "authors" else None)
    return Block(
        id=name,
        role=draft.role,
        level=draft.level,
        text=text,
        spans=spans,
        cells=cells,
        number=number,
        regions=draft.places(pages),
    )
