"""Make drafts of a paper's detections."""

from itertools import pairwise

from msgspec.structs import replace

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, ROLE_OF_LABEL, Label
from paperparts.core.order import reading_order
from paperparts.core.page import MISSED_SCORE, Detection, Line, PageContent, Pages, Style
from paperparts.parsing.drafts import DraftBlock, Row, rows_of
from paperparts.parsing.layout.stage import Layout
from paperparts.parsing.structure.continuations import join_continuations

_GRID_GAP = 0.6  # ems between two authors who stand side by side
_MARK_GAP = 2.4  # ems before a mark, where an icon may stand
_MARK_SIZE, _MARK_LENGTH = 0.85, 8  # share of its row's size; characters
_RAISED = bytes(style | Style.SUPERSCRIPT for style in range(256))


def draft_blocks(pages: Pages, layout: Layout) -> list[DraftBlock]:
    """`layout` is in reading order. A float has its parts on later pages; a caption without one has become prose."""
    drafts = [draft for number, page in pages.items() for draft in _draft_page(page, layout[number])]
    return join_continuations(drafts, pages)


def _draft_page(page: PageContent, detections: list[Detection]) -> list[DraftBlock]:
    drafts = []
    for detection in detections:
        if not detection.lines and detection.label not in (*FLOATS, Label.FORMULA):
            continue
        drafts.append(_draft(detection, page.number))
        if detection.caption:
            drafts[-1].caption = caption = _draft(detection.caption, page.number)
            drafts.append(caption)
    used = {id(line) for detection in detections for part in detection.with_caption for line in part.lines}
    for line in [line for line in page.lines if id(line) not in used] + page.watermarks:
        drafts.append(DraftBlock("furniture", rows_of([line], page.number, line.box), page.number, line.box))
    return drafts


def _draft(detection: Detection, page: int) -> DraftBlock:
    role = "listing" if detection.is_listing else ROLE_OF_LABEL.get(detection.label, "paragraph")
    rows = rows_of(detection.lines, page, detection.box)
    if role == "authors":  # they may stand side by side, each above an address
        rows = [part for row in rows for part in _side_by_side(row)]
        rows = [rows[index] for index in reading_order([row.box for row in rows])]
    is_stray = detection.score == MISSED_SCORE and len(detection.lines) == 1
    return DraftBlock(role, rows, page, detection.box, is_stray=is_stray)


def _side_by_side(row: Row) -> list[Row]:
    """A mark that stands apart, after an icon or before an indented address, stays with its row."""
    marks = [len(line.text) <= _MARK_LENGTH and line.size < _MARK_SIZE * row.size for line in row.lines]
    lines = [_raised(line) if is_mark else line for line, is_mark in zip(row.lines, marks, strict=True)]
    starts = [
        at
        for at, (left, right) in enumerate(pairwise(lines), 1)
        if right.box.x0 - left.box.x1 > _GRID_GAP * row.size
        and not (at == 1 and len(left.text) <= 2)
        and not (marks[at] and right.box.x0 - left.box.x1 < _MARK_GAP * row.size)
    ]
    parts = (lines[start:end] for start, end in pairwise([0, *starts, len(lines)]))
    return [Row(part, Box.around(line.box for line in part), row.page, row.column) for part in parts]


def _raised(line: Line) -> Line:
    return replace(line, styles=line.styles.translate(_RAISED))
