"""Blocks in the making, which still know their lines."""

from dataclasses import dataclass, field
from itertools import groupby, pairwise

from msgspec import Struct

from paperparts.core.document import Cell, PageBox, Role
from paperparts.core.geometry import Box
from paperparts.core.page import Line, Pages, Style
from paperparts.core.raised import with_scripts


class Row(Struct, frozen=True):
    """The lines of a detection that share a baseline, from left to right."""

    lines: list[Line]
    box: Box
    page: int
    column: Box  # of the whole detection

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines])

    @property
    def plain(self) -> str:
        """Its text with raised and lowered digits, for use without spans."""
        return with_scripts(self.text, self.styles)

    @property
    def styles(self) -> bytes:
        return b"\0".join([line.styles for line in self.lines])

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @property
    def indent(self) -> float:
        """In ems."""
        return (self.box.x0 - self.column.x0) / self.size

    @property
    def shortfall(self) -> float:
        """In ems."""
        return (self.column.x1 - self.box.x1) / self.size

    def cut_before(self, word: int) -> tuple["Row", "Row"]:
        before, after = list[Line](), list[Line]()
        for line in self.lines:
            count = len(line.word_boxes)
            if 0 < word < count:
                before.append(line.words(0, word))
                after.append(line.words(word, count))
            else:
                (before if word > 0 else after).append(line)
            word -= count
        first, second = (
            Row(lines, Box.around(line.box for line in lines), self.page, self.column) for lines in (before, after)
        )
        return first, second

    def starts_with(self, style: Style) -> bool:
        return bool(self.lines[0].styles[0] & style)

    def is_mostly(self, style: Style) -> bool:
        styles = self.styles
        styled = sum(styles.count(each) for each in set(styles) if each & style.value)
        return 2 * styled > len(styles) - self.text.count(" ")


@dataclass(eq=False)
class DraftBlock:
    role: Role
    rows: list[Row]
    page: int  # where it starts
    box: Box
    level: int | None = None
    caption: "DraftBlock | None" = None
    more: list["DraftBlock"] = field(default_factory=list)  # the parts of a float on later pages
    is_stray: bool = False  # a line that may be furniture
    is_contents_entry: bool = False
    cells: list[Cell] | None = None  # of a table
    confidence: float | None = None  # in a table's cells, or in the role of text
    latex: str | None = None  # of a formula
    number: str | None = None  # of a formula

    @property
    def opening(self) -> str:
        return self.rows[0].text if self.rows else ""

    def cut_before(self, starts: list[int]) -> list["DraftBlock"]:
        """Its parts, with a new one starting at each of these rows."""
        groups = [self.rows[start:end] for start, end in pairwise(sorted({0, *starts, len(self.rows)}))]
        return [DraftBlock(self.role, rows, rows[0].page, rows[0].box) for rows in groups]

    def columns(self) -> list[list[Row]]:
        return [list(rows) for _, rows in groupby(self.rows, key=lambda row: (row.page, row.column))]

    def places(self, pages: Pages) -> list[PageBox]:
        if self.role in ("figure", "table", "formula", "listing"):
            boxes = [(part.page, part.box) for part in (self, *self.more)]
        else:
            boxes = [(rows[0].page, Box.around(row.box for row in rows)) for rows in self.columns()]
        return [PageBox(page, pages[page].to_displayed(box)) for page, box in boxes]


def rows_of(lines: list[Line], page: int, column: Box, tolerance: float = 0.6) -> list[Row]:
    """Baselines within `tolerance` ems are one."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if groups and line.baseline - groups[-1][0].baseline < tolerance * max(line.size, groups[-1][0].size):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        Row(sorted(group, key=lambda line: line.box.x0), Box.around(line.box for line in group), page, column)
        if len(group) > 1
        else Row(group, group[0].box, page, column)
        for group in groups
    ]
