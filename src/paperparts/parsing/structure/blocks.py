"""Finish the drafts into blocks: each with its id, its text and its places on the displayed pages."""

from itertools import accumulate

from paperparts.core.document import Block, Span, table_text
from paperparts.core.page import Pages
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.structure.figures import float_ids
from paperparts.parsing.structure.items import with_one_leader
from paperparts.parsing.text.joiner import Joiner


def finished(drafts: list[DraftBlock], pages: Pages, joiner: Joiner) -> list[Block]:
    ids = float_ids(drafts)
    return [_block(ids.get(draft, f"block-{place}"), draft, pages, joiner) for place, draft in enumerate(drafts)]


def _block(name: str, draft: DraftBlock, pages: Pages, joiner: Joiner) -> Block:
    text, spans, breaks = "", list[Span](), []
    match draft.role:
        case "figure":
            pass  # its words are in its record, and stay out of the prose
        case "table":
            text = table_text(draft.cells or [])
        case "listing":
            text = "\n".join(" " * round(2 * row.indent) + row.plain for row in draft.rows)
        case "furniture":
            text = " ".join(row.plain for row in draft.rows)
        case "formula":
            text = "\n".join(row.plain for row in draft.rows)
            spans = [Span(0, len(text), "math", draft.latex)] if draft.latex else []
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
        cells=draft.cells,
        number=draft.number,
        regions=draft.places(pages),
        breaks=breaks,
        confidence=draft.confidence if draft.role == "table" else None,
    )
