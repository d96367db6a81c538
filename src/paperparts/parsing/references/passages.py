"""Text in which citations are looked for."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from operator import itemgetter
from typing import TypeVar

from msgspec.structs import replace

from paperparts.core.document import Block, Cell, Span
from paperparts.core.lazy import cached_property

Holder = TypeVar("Holder", Block, Cell)

FORMULAS = ("math", "picture")  # styles; a formula in doubt is a picture
_IN_PARENTHESES = re.compile(r"\((\d{1,2})\)(?= \S|[A-Z])")
_BEFORE_AN_ITEM = re.compile(r"(?:^|[:;,.] | and | or )$")


@dataclass
class CitingText:
    """A block or a table's cell."""

    text: str
    spans: list[Span]
    links: list[tuple[int, int, str]] = field(default_factory=list)  # the PDF's own: start, end and entry, in order
    is_cell: bool = False

    def linked(self, start: int, end: int) -> list[str]:
        """The entries to which the PDF links these characters."""
        first = last = bisect_right(self.links, start, key=itemgetter(1))
        while last < len(self.links) and self.links[last][0] < end:
            last += 1
        return [entry for _, _, entry in self.links[first:last]]

    def is_math(self, at: int) -> bool:
        return at >= 0 and self._math[at] > 0

    @cached_property
    def enumerators(self) -> set[int]:
        return enumerators(self.text)

    @cached_property
    def notes(self) -> set[int]:
        """Where each mark of a footnote starts."""
        return {span.start for span in self.spans if span.style == "note"}

    @cached_property
    def _math(self) -> bytearray:
        return covered_by(self.spans, FORMULAS, len(self.text))


def with_spans(holder: Holder, spans: list[Span]) -> Holder:
    """Outer spans come before inner ones."""
    if not spans:
        return holder
    return replace(holder, spans=sorted(spans + holder.spans, key=lambda span: (span.start, -span.end)))


def covered_by(spans: list[Span], styles: tuple[str, ...], length: int) -> bytearray:
    """1 for each character that is in a span of these styles."""
    covered = bytearray(length + 1)
    for span in spans:
        if span.style in styles:
            covered[span.start : span.end] = b"\1" * (span.end - span.start)
    return covered


def enumerators(text: str) -> set[int]:
    """Where the numbers of a list within a sentence start: "two aims: (1) to ..., and (2) to ..."."""
    runs: list[list[int]] = [[]]
    for found in _IN_PARENTHESES.finditer(text):
        if found[1] == "1":
            runs.append([found.start()])
        elif runs[-1] and int(found[1]) == len(runs[-1]) + 1:
            runs[-1].append(found.start())
    lists = (
        run for run in runs if len(run) > 1 and any(_BEFORE_AN_ITEM.search(text[max(at - 5, 0) : at]) for at in run)
    )
    opened = {run[0] for run in runs if run and text.endswith(": ", 0, run[0])}  # it may go on in other paragraphs
    return {0}.union(opened, *lists)
