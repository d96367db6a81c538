"""A table's cells, over all its pages."""

from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from msgspec.structs import replace

from paperparts.core.document import Cell
from paperparts.core.geometry import Box, as_boxes
from paperparts.core.page import Line, PageContent, Pages, Style
from paperparts.parsing.drafts import DraftBlock, rows_of
from paperparts.parsing.tables.columns import Extent, columns_under, cut_at_gutters, find_columns, fragments_of
from paperparts.parsing.tables.merged import is_ruled_across, span_rows, widen_group_headings, without_rows_between
from paperparts.parsing.tables.rows import Slot, TextRow, group_rows
from paperparts.parsing.text.joiner import Joiner

_MOST_HEADER_ROWS = 4
_SCRAP_REACH = 0.9  # ems
_SHORTEST_RULE = 12  # points


def table_cells(table: DraftBlock, pages: Pages, joiner: Joiner) -> list[Cell]:
    """Rows that repeat the header, as on a later page, are left out."""
    cells: list[Cell] = []
    header: list[list[str]] = []
    for part in (table, *table.more):
        own = _cells_of(part, pages[part.page], joiner) if part.rows else []
        shift = max((cell.row + cell.row_span for cell in cells), default=0)
        for _, run in groupby(own, key=attrgetter("row")):
            row = list(run)
            texts, is_header = [cell.text for cell in row], row[0].is_header and part is table
            if not is_header and texts in header:
                shift -= 1
                continue
            header += [texts] * is_header
            cells += [replace(cell, row=cell.row + shift, is_header=is_header) for cell in row]
    return cells


def _cells_of(part: DraftBlock, page: PageContent, joiner: Joiner) -> list[Cell]:
    rules = [rule for rule in as_boxes(page.rules) if rule.grown(1).overlap(part.box.grown(2))]
    verticals = [rule for rule in rules if rule.height > rule.width]
    horizontals = [rule for rule in rules if rule.width > max(rule.height, _SHORTEST_RULE)]
    lines = [fragment for row in part.rows for line in row.lines for fragment in fragments_of(line, verticals)]
    lines, scraps = _without_scraps(lines)
    texts = [row.lines for row in rows_of(lines, part.page, part.box, tolerance=0.35)]
    # Headings of groups of columns would blur the gutters.
    columns = find_columns(texts[_group_rows(texts) :])
    texts = [[each for line in row for each in cut_at_gutters(line, columns)] for row in texts]
    groups = _group_rows(texts)

    rows = [_text_row(row, above, columns, horizontals) for above, row in pairwise([[], *texts])]
    for scrap in scraps:
        slots = (
            slot
            for row in rows
            if abs(row.baseline - scrap.baseline) < 4 * max(row.size, scrap.size)
            for slot in row.slots
        )
        min(slots, key=lambda slot: sum(max(gap, 0) for gap in slot.box.gaps(scrap.box))).lines.append(scrap)
    rows, between = without_rows_between(rows)
    first_rule = next((place for place, row in enumerate(rows) if place and is_ruled_across(row, columns)), 0)
    head = rows[: first_rule if groups < first_rule <= _MOST_HEADER_ROWS else groups + 1]
    for row, below in pairwise(rows[: groups + 1]):
        widen_group_headings(row, below.rules, verticals, columns)
    rows = group_rows(rows, columns)
    span_rows(rows, between, columns)
    return [
        Cell(
            row=number,
            column=slot.first,
            row_span=slot.rows,
            column_span=slot.last - slot.first + 1,
            is_header=row in head and len(rows) > 1,
            text=text,
            spans=spans,
            page=part.page,
            box=page.to_displayed(slot.box),
        )
        for number, row in enumerate(rows)
        for slot in row.slots
        for text, spans, _ in [joiner.join(rows_of(slot.lines, part.page, slot.box))]
    ]


def _group_rows(texts: list[list[Line]]) -> int:
    """How many rows at the top have fewer cells than the next."""
    count = next((place for place, (row, below) in enumerate(pairwise(texts)) if len(row) >= len(below)), 0)
    return count if count < _MOST_HEADER_ROWS else 0


def _without_scraps(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Limits, fractions and tall brackets lie off the rows. They join their cells once those are known."""
    size = median(line.size for line in lines)
    odd = {
        id(line): line
        for line in lines
        if line.size < 0.8 * size or (line.styles[0] & Style.MATH and not any(map(str.isalnum, line.text)))
    }
    baselines = {round(line.baseline, 1) for line in lines if id(line) not in odd}
    scraps = {
        key: line
        for key, line in odd.items()
        if 0.1 * size < min((abs(y - line.baseline) for y in baselines), default=0) < _SCRAP_REACH * size
    }
    return [line for line in lines if id(line) not in scraps], list(scraps.values())


def _text_row(lines: list[Line], above: list[Line], columns: list[Extent], horizontals: list[Box]) -> TextRow:
    slots: list[Slot] = []
    for line in lines:
        first, last = columns_under(line.box.x0, line.box.x1, columns)
        if slots and first <= slots[-1].last:
            slots[-1].last = max(last, slots[-1].last)
            slots[-1].lines.append(line)
        else:
            slots.append(Slot(first, last, [line]))
    main = max(lines, key=lambda line: (line.horizontal, line.size))
    top = max((line.baseline for line in above), default=main.baseline)
    rules = [
        rule for rule in horizontals if top < rule.y0 < main.baseline - 0.6 * main.size and not _underlines(rule, above)
    ]
    return TextRow(main.baseline, main.size, slots, rules)


def _underlines(rule: Box, lines: list[Line]) -> bool:
    return any(
        rule.y0 - line.baseline < 0.25 * line.size and line.box.x0 - 1 < rule.x0 and rule.x1 < line.box.x1 + 1
        for line in lines
    )
