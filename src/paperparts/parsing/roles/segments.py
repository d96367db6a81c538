"""Cut text wherever its role might change. The model decides which of the cuts stay."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from paperparts.core.document import Role
from paperparts.core.geometry import Box
from paperparts.core.markers import BULLET, NOTE_SYMBOLS
from paperparts.core.page import Style
from paperparts.parsing.drafts import DraftBlock, Row

LAYOUT_ROLES: tuple[Role, ...] = ("heading", "authors", "paragraph", "list_item", "footnote")  # that it may change
EMPHASIS = Style.BOLD | Style.ITALIC | Style.COLOURED
SECTION_NUMBER = re.compile(r"(?:Appendix )?(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.?\s")

_OTHER_SIZE = 0.06  # share of a font's size
_SAME_SIZE = 0.15  # share, within one block; a row of small capitals is smaller
_ROOM = 1.0  # ems beyond the next row's first word, which show that a row was ended on purpose
_LONGEST_LEAD, _LEAD_ROWS = 32, 4  # words, and the rows that they may take
_LABEL = re.compile(rf"[A-Z][\w -]{{2,28}}:|[©{NOTE_SYMBOLS}]")
_THEOREM = re.compile(
    r"(?i)proof\b|(theorem|lemma|proposition|corollary|definition|remark|assumption|example|claim|conjecture|fact|"
    r"case|observation|problem|hypothesis) ?([A-Z]?\.?\d|[.:(])"
)
_LEAD_ENDS = (".", ":", "?", "—", "–")


@dataclass(eq=False)
class Segment:
    draft: DraftBlock
    rows: list[Row]
    is_lead: bool = False  # the words in another type that a paragraph starts with
    cut_row: Row | None = None  # of what follows a lead: the whole row in which that ends

    @property
    def box(self) -> Box:
        return self.rows[0].box if len(self.rows) == 1 else Box.around(row.box for row in self.rows)


def segments_of(drafts: list[DraftBlock]) -> list[Segment]:
    return [segment for draft in drafts if draft.role in LAYOUT_ROLES and draft.rows for segment in _cut(draft)]


def _cut(draft: DraftBlock) -> Iterator[Segment]:
    rows, by_row = draft.rows, draft.role in ("heading", "authors")
    starts = [at for at, pair in enumerate(pairwise(rows), 1) if by_row or _may_part(*pair)]
    for start, end in pairwise([0, *starts, len(rows)]):
        yield from _with_lead_apart(draft, rows[start:end])


def _may_part(above: Row, row: Row) -> bool:
    last, first = above.lines[-1], row.lines[0]
    room = above.column.x1 - last.box.x1
    if room > _ROOM * first.size and room > first.word_boxes[0, 2] - first.box.x0 + _ROOM * first.size:
        return True
    if abs(last.size - first.size) > _OTHER_SIZE * first.size and abs(above.size - row.size) > _OTHER_SIZE * row.size:
        return True
    style = first.styles[0]
    if last.text[-1].islower() and first.text[0].islower() and not style & Style.SUPERSCRIPT:
        return False
    is_emphasised = style & ~last.styles[-1] & EMPHASIS and not style & Style.MATH and not last.text[-1].islower()
    return bool(is_emphasised or style & Style.SUPERSCRIPT or _LABEL.match(first.text) or BULLET.match(first.text))


def _with_lead_apart(draft: DraftBlock, rows: list[Row]) -> list[Segment]:
    length = _lead_length(rows[:_LEAD_ROWS]) if draft.role != "authors" else 0
    for at, row in enumerate(rows):
        count = sum(len(line.word_boxes) for line in row.lines)
        if 0 < length < count:
            lead, rest = row.cut_before(length)
            return [Segment(draft, [*rows[:at], lead], True), Segment(draft, [rest, *rows[at + 1 :]], cut_row=row)]
        if length == count and at + 1 < len(rows):
            return [Segment(draft, rows[: at + 1], True), Segment(draft, rows[at + 1 :])]
        if (length := length - count) <= 0:
            break
    return [Segment(draft, rows)]


def _lead_length(rows: list[Row]) -> int:
    """In words; 0 if the text has no lead. Within one, the name of a species or a symbol may be in plain type."""
    number = SECTION_NUMBER.match(opening := rows[0].text)
    skipped = number[0].count(" ") if number else 0
    styles = rows[0].styles
    emphasis = styles[min(number.end() if number else 0, len(styles) - 1)] & EMPHASIS
    if not (emphasis or number or opening[:3].isupper()) or _THEOREM.match(opening):
        return 0
    words = " ".join(row.text for row in rows).split(" ")[: _LONGEST_LEAD + 1]
    styles = b"\0".join(row.styles for row in rows)
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    kind = next((each for each in (Style.BOLD, Style.COLOURED, Style.ITALIC) if emphasis & each), 0)
    marked = [
        bool(styles[start + (len(word) - 1) // 2] & kind) if kind else word.isupper()
        for word, start in zip(words, starts, strict=False)
    ]
    marked[:skipped] = [True] * skipped
    run = marked.index(False) if False in marked else len(words)
    for count in range(skipped + 1, len(words)):
        if not words[count - 1].endswith(_LEAD_ENDS) or words[count][0].islower() or _is_initial(words[count - 1]):
            continue
        if count >= run and (
            (number and not kind) or (marked[count - 1] + marked[count - 2] and _mostly(marked[:count]))
        ):
            return count
        if count > run and number:
            return count
        if count > run:
            break
    return run if skipped < run < len(words) and (kind or words[run - 1].endswith(_LEAD_ENDS) or run > 1) else 0


def _is_initial(word: str) -> bool:
    return len(word) == 2 and word[0].isupper() and word[1] == "."


def _mostly(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def are_alike(before: Segment, segment: Segment) -> bool:
    return abs(before.rows[-1].size / segment.rows[0].size - 1) < _SAME_SIZE
