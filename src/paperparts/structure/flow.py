"""Put a paper's areas in reading order, and join the text that runs on across columns and pages."""

import math
import re
from itertools import groupby

from paperparts.core.document import Role
from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.order import reading_order
from paperparts.core.page import Area, PageContent, Style
from paperparts.structure.captions import is_under_table, pair_captions
from paperparts.structure.drafts import Draft, Row, rows_of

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
_OVERFULL = 0.25  # share of a box
_INDENT = 0.6  # ems
_SENTENCE_END = re.compile(r"[.?!:□∎■][)\]”’\"]?[\d,–]*$")


def ordered(areas: list[Area]) -> list[tuple[Area, Area | None]]:
    """The areas of a page in reading order, each float with its caption. Footnotes come last."""
    pairs = pair_captions(areas)
    units = [
        (area, areas[pairs[index]] if index in pairs else None)
        for index, area in enumerate(areas)
        if index not in pairs.values()
    ]
    tables = [area.box for area in areas if area.label == Label.TABLE]

    closing, gutter = _top_of_closing_references(areas), _gutter(areas)

    def stage(area: Area) -> int:
        under_table = any(is_under_table(area.box, box) for box in tables)
        return 2 if area.label == Label.FOOTNOTE and not under_table else int(area.box.y1 > closing)

    result = []
    for _, run in groupby(sorted(units, key=lambda unit: stage(unit[0])), key=lambda unit: stage(unit[0])):
        group = list(run)
        boxes = [_kept_to_its_column(Box.around(part.box for part in unit if part), gutter) for unit in group]
        result += [group[index] for index in reading_order(boxes)]
    return result


def _gutter(areas: list[Area]) -> tuple[float, float] | None:
    """The commonest gap between two paragraphs that stand side by side."""
    texts = [area.box for area in areas if area.label in (Label.TEXT, Label.CITATION) and len(area.lines) > 2]
    gaps = sorted(
        (left.x1, right.x0) for left in texts for right in texts if left.x1 < right.x0 and left.gaps(right)[1] < 0
    )
    return gaps[len(gaps) // 2] if gaps else None


def _kept_to_its_column(box: Box, gutter: tuple[float, float] | None) -> Box:
    """An overfull line or a wide formula that pokes into the other column must not tie the two together."""
    if gutter and box.x0 < gutter[0] < box.x1 and box.x1 - gutter[0] < _OVERFULL * box.width:
        return box._replace(x1=gutter[0])
    if gutter and box.x0 < gutter[1] < box.x1 and gutter[1] - box.x0 < _OVERFULL * box.width:
        return box._replace(x0=gutter[1])
    return box


def _top_of_closing_references(areas: list[Area]) -> float:
    """Some journals end both columns of the text, and then start the references in both columns below."""
    lists = sorted((area.box for area in areas if area.label == Label.CITATION), key=lambda box: box.x0)
    if len(lists) < 2 or not any(
        area.label == Label.TEXT
        and area.box.y1 < lists[-1].y0
        and area.box.gaps(lists[-1])[0] < 0
        and area.box.x0 > lists[0].x1
        for area in areas
    ):
        return math.inf
    headings = [
        area.box.y0
        for area in areas
        if area.label == Label.TITLE and 0 < lists[0].y0 - area.box.y1 < 40 and area.box.x0 < lists[0].x1
    ]
    return min(*headings, lists[0].y0, lists[-1].y0) + 1


def draft_page(number: int, page: PageContent, units: list[tuple[Area, Area | None]]) -> list[Draft]:
    def draft(area: Area) -> Draft:
        role = "listing" if area.is_listing else _ROLES.get(area.label, "paragraph")
        if role != "authors":
            return Draft(role, rows_of(area.lines, number, area.box), number, area.box)
        # Authors may stand side by side, each above an address.
        lines = [area.lines[index] for index in reading_order([line.box for line in area.lines])]
        return Draft(role, [Row([line], line.box, number, area.box) for line in lines], number, area.box)

    drafts = []
    for area, caption in units:
        drafts.append(draft(area))
        if caption:
            drafts[-1].caption = draft(caption)
            drafts.append(drafts[-1].caption)
    used = {id(line) for unit in units for area in unit if area for line in area.lines}
    furniture = [line for line in page.lines if id(line) not in used]
    return drafts + [Draft("furniture", rows_of([line], number, line.box), number, line.box) for line in furniture]


def join_broken(drafts: list[Draft]) -> list[Draft]:
    """What interrupts a paragraph, such as a float or a footnote, then follows the whole paragraph."""
    paragraphs = [draft for draft in drafts if draft.role == "paragraph" and len(draft.rows) > 2]
    indents = sum(draft.rows[0].indent > _INDENT for draft in paragraphs) > 0.2 * len(paragraphs)
    kept: list[Draft] = []
    last: Draft | None = None
    owned = {part.caption for draft in drafts for part in (draft, *draft.more)}
    for draft in drafts:
        is_open = last and last.role == "paragraph" and last.rows and last.rows[-1].text[-1].islower()
        if draft.role == "caption" and draft not in owned and is_open:
            draft.role = "paragraph"  # "... as shown in" and, overleaf, "Figure 3. The ..."
        if last and last.rows and draft.rows and _goes_on(last, draft, kept[-1] is not last, indents):
            last.rows += draft.rows
            continue
        kept.append(draft)
        last = last if draft.role in _ASIDES else draft
    return kept


def _goes_on(before: Draft, after: Draft, interrupted: bool, indents: bool) -> bool:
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
