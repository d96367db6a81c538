"""A table before it is set: what its cells say and where they stand. Here they come from JATS articles."""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from paperparts.core.errors import InputError
from paperparts.core.page import Style
from paperparts.formats.jats.files import article_files, parse_article
from paperparts.formats.jats.tables import source_cells

CellParagraph = list[tuple[str, int]]  # words, each with its Style

_STYLES = {"bold": Style.BOLD, "italic": Style.ITALIC, "sup": Style.SUPERSCRIPT, "inline-formula": Style.MATH}
_BREAKS = ("break", "p", "list-item", "hr", "disp-formula")
_UNPRINTED = ("tex-math", "alt-text", "fn", "annotation")
_INDENT = re.compile("[ \n]*[\xa0\u2002-\u200a\u3000]")
_MOST_WORDS = 90  # in a cell; more teach nothing new
_MOST_COLUMNS = 24


class Entry(NamedTuple):
    """A cell with text."""

    row: int
    column: int
    paragraphs: list[CellParagraph]
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False
    is_indented: bool = False
    align: str = ""  # as the source asks: "left", "center", "right", or a character to align at
    is_note: bool = False

    @property
    def end_row(self) -> int:
        return self.row + self.row_span

    @property
    def end_column(self) -> int:
        return self.column + self.column_span


Manuscript = list[Entry]


def paragraphs_of(*texts: str, style: int = 0) -> list[CellParagraph]:
    return [[(word, style) for word in text.split()] for text in texts if text.strip()]


def read_manuscripts(source: Path) -> list[list[Manuscript]]:
    """The tables of each article that has some."""
    articles = []
    for name, xml in article_files(source):
        if b"<table" in xml:
            tables = [compacted(_entries(table)) for table in parse_article(name, xml).iter("table")]
            articles.append([table for table in tables if _is_usable(table)])
    if not any(articles):
        raise InputError(f"{source} holds no JATS article with a table")
    return [tables for tables in articles if tables]


def compacted(entries: Iterable[Entry]) -> Manuscript:
    """Without the rows and columns in which no cell starts, since nothing on a page would show them."""
    entries = sorted(entries, key=lambda entry: entry[:2])
    rows = _ranks({entry.row for entry in entries}, max((entry.end_row for entry in entries), default=0))
    columns = _ranks({entry.column for entry in entries}, max((entry.end_column for entry in entries), default=0))
    return [
        entry._replace(
            row=rows[entry.row],
            column=columns[entry.column],
            row_span=rows[entry.end_row] - rows[entry.row],
            column_span=columns[entry.end_column] - columns[entry.column],
        )
        for entry in entries
    ]


def excerpt(table: Manuscript, most_rows: int, most_words: int, dice: random.Random) -> Manuscript:
    """Its header and a run of its rows, now and then without some columns or, as on a later page, the header."""
    head = [entry for entry in table if entry.is_header] if dice.random() < 0.95 else []
    body = [list(row) for _, row in groupby((each for each in table if not each.is_header), lambda each: each.row)]
    start = dice.randrange(max(len(body) - most_rows, 0) + 1) if dice.random() < 0.6 else 0
    while start and body[start][0].column:  # not within a group of rows
        start -= 1
    entries, words = list(head), 0
    for row in body[start : start + most_rows]:
        entries += row
        if (words := words + sum(len(words) for entry in row for words in entry.paragraphs)) > most_words:
            break
    width = max(entry.end_column for entry in table)
    if width > 3 and dice.random() < 0.3:
        dropped = set(dice.sample(range(1, width), dice.randint(1, width // 2)))
        entries = [entry for entry in entries if entry.column not in dropped or entry.column_span > 1]
    return compacted(entries) if entries else table


def _ranks(kept: set[int], count: int) -> list[int]:
    ranks = [0]
    for place in range(count):
        ranks.append(ranks[-1] + (place in kept))
    return ranks


def _is_usable(table: Manuscript) -> bool:
    return len(table) > 3 and table[-1].row > 0 and max(entry.end_column for entry in table) <= _MOST_COLUMNS


def _entries(table: Element) -> Iterator[Entry]:
    for row, column, row_span, column_span, is_header, element in source_cells(table):
        if paragraphs := _paragraphs(element):
            align = element.get("align", "")
            align = element.get("char", ".")[:1] if align == "char" else align.replace("justify", "left")
            is_indented = bool(_INDENT.match("".join(element.itertext()))) or "padding-left" in element.get("style", "")
            yield Entry(row, column, paragraphs, row_span, column_span, is_header, is_indented, align)


def _paragraphs(cell: Element) -> list[CellParagraph]:
    pieces = list(_pieces(cell, 0))
    text, styles = "".join(text for text, _ in pieces), [style for text, style in pieces for _ in text]
    paragraphs: list[CellParagraph] = [[]]
    for word in list(re.finditer(r"\0|[^\s\0]+", text))[:_MOST_WORDS]:
        if word[0] == "\0":
            paragraphs.append([])
        else:
            paragraphs[-1].append((word[0], styles[word.start()]))
    return [words for words in paragraphs if words]


def _pieces(element: Element, style: int) -> Iterator[tuple[str, int]]:
    """Its text in runs of one style, with a NUL where a line must end."""
    style |= _STYLES.get(element.tag, 0)
    if element.tag in _BREAKS:
        yield "\0• " if element.tag == "list-item" else "\0", style
    yield element.text or "", style
    for child in element:
        is_items_text = element.tag == "list-item" and child.tag == "p"
        if child.tag.rpartition("}")[2] not in _UNPRINTED:
            yield from list(_pieces(child, style))[is_items_text:]
        yield child.tail or "", style
