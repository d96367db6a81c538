"""Make drafts of a paper's detections, and join the text that runs on across columns and pages."""

import re

from paperparts.core.document import Role
from paperparts.core.labels import Label
from paperparts.core.order import reading_order
from paperparts.core.page import MISSED_SCORE, Detection, PageContent, Pages, Style
from paperparts.parsing.drafts import DraftBlock, Row, rows_of
from paperparts.parsing.layout.lines.cues import is_references_heading
from paperparts.parsing.layout.stage import Layout
from paperparts.parsing.references.lists import with_entries
from paperparts.parsing.structure.continuations import join_continuations
from paperparts.parsing.structure.items import split_items

_ROLES: dict[str, Role] = {
    Label.TITLE: "heading",
    Label.AUTHOR: "authors",
    Label.LIST: "list_item",
    Label.FIGURE: "figure",
    Label.TABLE: "table",
    Label.CAPTION: "caption",
    Label.FORMULA: "formula",
    Label.FOOTNOTE: "footnote",
    Label.CITATION: "reference",
}
_ASIDES = ("figure", "table", "caption", "footnote", "furniture", "listing")
_INDENT = 0.6  # ems
_SENTENCE_END = re.compile(r"[.?!:□∎■。！？：．؟][)\]”’\"）」]?[\d,–]*$")


def draft_blocks(pages: Pages, layout: Layout) -> list[DraftBlock]:
    """`layout` is in reading order."""
    drafts = [draft for number, page in pages.items() for draft in _draft_page(page, layout[number])]
    # Floats come first: a caption that is left without one is prose, and may go on a paragraph.
    drafts = join_continuations(drafts, pages)
    drafts = _join_broken(drafts, pages)
    # Lists are cut last, since an item may run over a page.
    drafts = with_entries(drafts, is_references_heading)
    return [part for draft in drafts for part in (split_items(draft) if draft.role == "list_item" else [draft])]


def _draft_page(page: PageContent, detections: list[Detection]) -> list[DraftBlock]:
    number = page.number

    def draft(detection: Detection) -> DraftBlock:
        role = "listing" if detection.is_listing else _ROLES.get(detection.label, "paragraph")
        if role != "authors":
            is_stray = detection.score == MISSED_SCORE and len(detection.lines) == 1
            return DraftBlock(
                role, rows_of(detection.lines, number, detection.box), number, detection.box, is_stray=is_stray
            )
        # Authors may stand side by side, each above an address.
        lines = [detection.lines[index] for index in reading_order([line.box for line in detection.lines])]
        return DraftBlock(role, [Row([line], line.box, number, detection.box) for line in lines], number, detection.box)

    drafts = []
    for detection in detections:
        drafts.append(draft(detection))
        if detection.caption:
            drafts[-1].caption = draft(detection.caption)
            drafts.append(drafts[-1].caption)
    used = {id(line) for detection in detections for part in detection.with_caption for line in part.lines}
    furniture = [line for line in page.lines if id(line) not in used] + page.watermarks
    return drafts + [DraftBlock("furniture", rows_of([line], number, line.box), number, line.box) for line in furniture]


def _join_broken(drafts: list[DraftBlock], pages: Pages) -> list[DraftBlock]:
    """What interrupts a paragraph, such as a float or a footnote, then follows the whole paragraph."""
    paragraphs = [draft for draft in drafts if draft.role == "paragraph" and len(draft.rows) > 2]
    indents = sum(draft.rows[0].indent > _INDENT for draft in paragraphs) > 0.2 * len(paragraphs)
    kept: list[DraftBlock] = []
    last: DraftBlock | None = None
    owned = {part.caption for draft in drafts for part in (draft, *draft.more)}
    for draft in drafts:
        if kept and kept[-1].page != draft.page and draft.page - 1 not in pages:
            last = None  # the user has left out the page between them
        is_open = last and last.role == "paragraph" and last.rows and last.rows[-1].text[-1].islower()
        if draft.role == "caption" and draft not in owned and is_open:
            draft.role = "paragraph"  # "... as shown in" and, overleaf, "Figure 3. The ..."
        if last and last.rows and draft.rows and _goes_on(last, draft, kept[-1] is not last, indents):
            last.rows += draft.rows
            continue
        kept.append(draft)
        last = last if draft.role in _ASIDES or draft.is_stray else draft
    return kept


def _goes_on(before: DraftBlock, after: DraftBlock, interrupted: bool, indents: bool) -> bool:
    end, start = before.rows[-1], after.rows[0]
    moved = interrupted or start.page != end.page or start.box.y0 < end.box.y0 or start.box.gaps(end.column)[0] > 0
    if not moved or abs(start.size / end.size - 1) > 0.06:
        return False
    unfinished = _SENTENCE_END.search(end.text) is None
    if after.role != "paragraph":
        return after.role == before.role and after.role in ("list_item", "reference")
    if before.role not in ("paragraph", "list_item"):
        return False
    if start.text[0].islower():
        return unfinished or end.shortfall < 1
    if (
        start.indent > _INDENT
        or end.text.endswith(":")
        or (start.starts_with(Style.BOLD) and not end.is_mostly(Style.BOLD))
    ):
        return False
    is_full = end.column.width > 0.8 * start.column.width and end.shortfall < (8 if unfinished else 0.5)
    return is_full and (
        unfinished or (indents and before.role == "paragraph" and len(after.rows) > 1 and len(before.rows) > 1)
    )
