"""The measures of tables and captions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple
from xml.etree.ElementTree import Element

from paperparts.core.document import Cell, Document
from paperparts.formats.jats.tables import source_cells
from paperparts.parsing.evaluation.content.comparing import Score, best_matches, normalised, word_pairs, words
from paperparts.parsing.evaluation.content.xml_text import TEX, text_of

_RIGHT_TABLE = 0.95  # F1 of adjacency relations
_SAME_TABLE = 0.01
_SAME_CAPTION = 0.8  # F1 of word pairs
_FEWEST_WORDS = 6  # of a caption
_SIGNS = ".-<>=±≤≥+%"  # that change what a cell says
_LABEL = re.compile(r"^\W*\w+\.?\s*\w+")  # "Fig. 2", which the XML keeps apart

Relation = tuple[str, str, str]  # "right" or "down", and the texts of two cells


class GridCell(NamedTuple):
    row: int
    column: int
    row_span: int
    column_span: int
    text: str


def adjacency_relations(cells: Iterable[Cell | GridCell]) -> Counter[Relation]:
    """As in the ICDAR 2013 table competition: each cell with the next to its right and below it, past empty ones."""
    texts: list[str] = []
    owners: dict[tuple[int, int], int] = {}  # by row and column, an index into `texts`
    for cell in cells:
        if text := "".join(each for each in normalised(cell.text).casefold() if each.isalnum() or each in _SIGNS):
            for row in range(cell.row, cell.row + cell.row_span):
                for column in range(cell.column, cell.column + cell.column_span):
                    owners[row, column] = len(texts)
            texts.append(text)
    runs = defaultdict(list)
    for (row, column), owner in sorted(owners.items()):
        runs["right", row].append(owner)
        runs["down", column].append(owner)
    neighbours = {(way, one, other) for (way, _), run in runs.items() for one, other in pairwise(run) if one != other}
    return Counter((way, texts[one], texts[other]) for way, one, other in neighbours)


def float_scores(article: Element, document: Document) -> dict[str, Score | None]:
    tables = [wrap for wrap in article.iter("table-wrap") if wrap.find("label") is not None]
    return _table_scores(tables, document) | {"captions": _captions([*article.iter("fig"), *tables], document)}


def _table_scores(tables: list[Element], document: Document) -> dict[str, Score | None]:
    wanted = [relations for table in tables if (relations := adjacency_relations(_cells(table)))]
    if not wanted:
        return {}
    found = [adjacency_relations(block.cells) for block in document.blocks if block.cells]
    matches = best_matches(wanted, found, _SAME_TABLE)
    values = [matches[place].f1 if place in matches else 0.0 for place in range(len(wanted))]
    detail = " ".join(f"{value:.2f}" for value in values)
    return {
        "table cells": Score(fmean(values), detail),
        "tables right": Score(fmean(value >= _RIGHT_TABLE for value in values), detail),
    }


def _cells(table: Element) -> list[GridCell]:
    return [
        GridCell(cell.row, cell.column, cell.row_span, cell.column_span, text_of(cell.element, TEX))
        for cell in source_cells(table)
    ]


def _captions(floats: list[Element], document: Document) -> Score | None:
    # `specific-use` marks those that are online only.
    texts = [text_of(each.find("caption")) for each in floats if not each.get("specific-use")]
    wanted = [word_pairs(text) for text in texts if len(words(text)) >= _FEWEST_WORDS]
    if not wanted:
        return None
    found = [word_pairs(_LABEL.sub("", each.caption.text)) for each in document.figures if each.caption]
    right = len(best_matches(wanted, found, _SAME_CAPTION))
    return Score(right / len(wanted), f"{right} of {len(wanted)}")
