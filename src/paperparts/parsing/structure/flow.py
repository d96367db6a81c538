"""Join the text that runs on across columns and pages, and then cut the lists, whose items may do so too."""

import re

from paperparts.core.page import Pages, Style
from paperparts.parsing.drafts import DraftBlock, Row
from paperparts.parsing.layout.lines.cues import is_references_heading
from paperparts.parsing.references.lists import with_entries
from paperparts.parsing.structure.items import split_items

_ASIDES = "figure table caption footnote furniture listing title authors affiliation keywords notice".split()
_PROSE_PAIRS = (("paragraph", "paragraph"), ("list_item", "paragraph"), ("abstract", "abstract"))
_FARTHEST = 25  # drafts between the parts of a paragraph
_INDENTED = 0.2  # the share of indented paragraphs, from which a flush row starts none
_OTHER_SIZE = 0.06  # share
_NARROW = 0.8  # of a column's width; a single row always fills its own box
# In ems.
_INDENT = 0.6
_FULL, _RAGGED = 1, 8  # how far short of its column a full row ends, in justified and in ragged text
_ROW_GAP = 0.7
_SENTENCE_END = re.compile(r"[.?!:□∎■。！？：．؟][)\]”’\"）」]?[\d,–]*$")


def as_whole_blocks(drafts: list[DraftBlock], pages: Pages) -> list[DraftBlock]:
    drafts = with_entries(_join_broken(drafts, pages), is_references_heading)
    return [part for draft in drafts for part in (split_items(draft) if draft.role == "list_item" else [draft])]


def _join_broken(drafts: list[DraftBlock], pages: Pages) -> list[DraftBlock]:
    """What interrupts a paragraph, such as a float or a footnote, then follows the whole paragraph."""
    paragraphs = [draft for draft in drafts if draft.role == "paragraph" and len(draft.rows) > 2]
    indents = sum(draft.rows[0].indent > _INDENT for draft in paragraphs) > _INDENTED * len(paragraphs)
    owned = {part.caption for draft in drafts for part in (draft, *draft.more)}
    kept: list[DraftBlock] = []
    running: list[DraftBlock] = []  # those of them that are no asides
    for draft in drafts:
        if kept and kept[-1].page != draft.page and draft.page - 1 not in pages:
            running = []  # the user has left out the page between them
        last = running[-1] if running and running[-1].rows else None
        is_open = last and last.role == "paragraph" and last.rows[-1].text[-1].islower()
        if draft.role == "caption" and draft not in owned and is_open:
            draft.role = "paragraph"  # "... as shown in" and, overleaf, "Figure 3. The ..."
        if last and draft.rows:
            start = last if _goes_on(last, draft, kept[-1] is not last, indents) else _left_open(draft, running)
            if start:
                start.rows += draft.rows
                running += [start] * (start is not last)
                continue
        kept.append(draft)
        if draft.role not in _ASIDES and not draft.is_stray:
            running.append(draft)
    return kept


def _left_open(draft: DraftBlock, running: list[DraftBlock]) -> DraftBlock | None:
    """The paragraph that a column's first words go on, past a box, notes or a running head taken for prose."""
    start = draft.rows[0]
    for before in reversed(running[-_FARTHEST:]):
        if before.role == "formula" or not before.rows:
            return None
        end = before.rows[-1]
        starts_column = start.page == end.page + 1 or (start.page == end.page and start.box.x0 > end.column.x1)
        if starts_column and _breaks_off(before) and _goes_on(before, draft, True, False):
            return before
        if not start.text[:2].islower() and (before.role == "heading" or _have_one_size(start, end)):
            return None  # a capital may well start a paragraph
    return None


def _goes_on(before: DraftBlock, after: DraftBlock, interrupted: bool, indents: bool) -> bool:
    end, start = before.rows[-1], after.rows[0]
    moved = interrupted or start.page != end.page or start.box.y0 < end.box.y0 or start.box.gaps(end.column)[0] > 0
    if not _have_one_size(start, end):
        return False
    if after.role in ("list_item", "reference"):
        return moved and after.role == before.role
    if (before.role, after.role) not in _PROSE_PAIRS:
        return False
    unfinished = _SENTENCE_END.search(end.text) is None
    if not moved:
        is_next_row = start.box.y0 - end.box.y1 < _ROW_GAP * start.size and start.indent < _INDENT
        runs_on = unfinished and start.text[0].islower() and before.role == after.role and len(before.rows) > 1
        return is_next_row and (runs_on or _breaks_off(before))
    if start.text[0].islower():
        return unfinished or end.shortfall < _FULL
    starts_bold = start.starts_with(Style.BOLD) and not end.is_mostly(Style.BOLD)
    if start.indent > _INDENT or end.text.endswith(":") or starts_bold:
        return False
    if unfinished:
        return end.shortfall < _RAGGED and (len(before.rows) > 2 or end.column.width > _NARROW * start.column.width)
    is_full = end.column.width > _NARROW * start.column.width and end.shortfall < _FULL / 2
    return is_full and indents and before.role == "paragraph" and len(after.rows) > 1 and len(before.rows) > 1


def _breaks_off(draft: DraftBlock) -> bool:
    """In mid-sentence, at the end of a full row."""
    end = draft.rows[-1]
    return len(draft.rows) > 1 and end.shortfall < _FULL and _SENTENCE_END.search(end.text) is None


def _have_one_size(first: Row, second: Row) -> bool:
    return abs(first.size / second.size - 1) <= _OTHER_SIZE
