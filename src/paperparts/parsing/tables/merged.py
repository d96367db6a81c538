"""Cells that span several columns or rows."""

from paperparts.core.geometry import Box
from paperparts.parsing.tables.columns import Extent
from paperparts.parsing.tables.rows import Slot, TextRow


def _covers(rules: list[Box], column: Extent) -> bool:
    return any(rule.x0 <= (column[0] + column[1]) / 2 <= rule.x1 for rule in rules)


def is_ruled_across(row: TextRow, columns: list[Extent]) -> bool:
    return all(_covers(row.rules, column) for column in columns)


def without_rows_between(rows: list[TextRow]) -> tuple[list[TextRow], list[tuple[Slot, TextRow, TextRow]]]:
    """A cell that spans two rows sits halfway between them, in columns that both leave empty."""
    kept, between = list(rows), []
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        taken = {
            column for other in (above, below) for slot in other.slots for column in range(slot.first, slot.last + 1)
        }
        close = below.baseline - above.baseline < 1.9 * row.size
        if (
            close
            and above in kept
            and len(row.slots) < min(len(above.slots), len(below.slots)) + 1
            and not taken & {slot.first for slot in row.slots}
        ):
            kept.remove(row)
            below.rules += row.rules
            between += [(slot, above, below) for slot in row.slots]
            above.slots = sorted(above.slots + row.slots, key=lambda slot: slot.first)
    return kept, between


def widen_group_headings(row: TextRow, rules: list[Box], verticals: list[Box], columns: list[Extent]) -> None:
    """To the rule under each, the borders beside it, or else as many free columns as it is centred over."""
    middles = [(start + end) / 2 for start, end in columns]
    for place, slot in enumerate(row.slots):
        box = slot.box
        low = row.slots[place - 1].last + 1 if place else 0
        high = row.slots[place + 1].first - 1 if place + 1 < len(row.slots) else len(columns) - 1
        under = [
            rule
            for rule in rules
            if [other for other in row.slots if rule.x0 < sum(other.box[::2]) / 2 < rule.x1] == [slot]
        ]
        borders = [rule.x0 for rule in verticals if rule.y0 < row.baseline - 2 < rule.y1]
        left = max((x for x in borders if x < box.x0), default=None)
        right = min((x for x in borders if x > box.x1), default=None)
        if under and under[0].width < 0.95 * (columns[-1][1] - columns[0][0]):
            left, right = under[0].x0, under[0].x1
        inside = [
            column
            for column in range(low, high + 1)
            if left is not None and right is not None and left < middles[column] < right
        ]
        if inside:
            slot.first, slot.last = inside[0], inside[-1]
            continue
        offsets = {
            (first, last): abs(columns[first][0] + columns[last][1] - box.x0 - box.x1) / 2
            for first in range(low, slot.first + 1)
            for last in range(slot.last, high + 1)
        }
        if offsets:
            best = min(offsets.values())
            slot.first, slot.last = max(
                (span for span in offsets if offsets[span] < best + 0.5 * row.size), key=lambda span: span[1] - span[0]
            )


def span_rows(rows: list[TextRow], between: list[tuple[Slot, TextRow, TextRow]], columns: list[Extent]) -> None:
    """A cell grows over the empty ones around it where the rules between rows stop short of its column."""

    def is_free(number: int, slot: Slot) -> bool:
        return not any(
            other is not slot and other.first <= slot.last and slot.first <= other.last and start + other.rows > number
            for start, row in enumerate(rows[: number + 1])
            for other in row.slots
        )

    def is_open(number: int, slot: Slot) -> bool:
        """The boundary above that row."""
        return bool(rows[number].rules) and not _covers(rows[number].rules, columns[slot.first])

    for slot, above, below in between:
        slot.rows = 2 if above in rows and below in rows else 1
    if all(not row.rules or is_ruled_across(row, columns) for row in rows):
        return
    for number, slot in [(number, slot) for number, row in enumerate(rows) for slot in row.slots]:
        while (
            number + slot.rows < len(rows) and is_open(number + slot.rows, slot) and is_free(number + slot.rows, slot)
        ):
            slot.rows += 1
        while number > 0 and is_open(number, slot) and is_free(number - 1, slot):
            rows[number].slots.remove(slot)
            number, slot.rows = number - 1, slot.rows + 1
            rows[number].slots = sorted([*rows[number].slots, slot], key=lambda each: each.first)
