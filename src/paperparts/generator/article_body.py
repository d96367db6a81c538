"""The sections of a JATS article, with their lists, formulas, tables and captions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, dropwhile
from typing import Literal
from xml.etree.ElementTree import Element

from paperparts.formats.jats.mathml import latex_of
from paperparts.formats.jats.tables import source_cells
from paperparts.formats.jats.text import plain_text
from paperparts.generator.article_text import ArticleText
from paperparts.generator.content import (
    Artwork,
    BodyElement,
    Float,
    Formula,
    Heading,
    Items,
    Paragraph,
    Tabular,
    TabularCell,
)
from paperparts.generator.headings import LEVELS
from paperparts.generator.tabular import width_range
from paperparts.generator.text import CrossReference, Styled, Text, letters

NO_ARTWORK = Artwork("")  # JATS only names a figure's file

_KINDS: dict[str, Literal["figure", "table", "formula"]] = {
    "fig": "figure",
    "table-wrap": "table",
    "disp-formula": "formula",
}
_BLOCKS = ("disp-formula", "list", "disp-quote", "def-list")
_OWN_NUMBER = re.compile(r"^(\d+(\.\d+)*\.?|[IVX]+\.|[A-Z]\.|\(?[a-z]\))\s+(?=[A-Z])")
_LONGEST_HEADING = 120  # characters
_MOST_ROWS = 8  # of a display, which cannot break
_DEEPEST = 12  # sections within sections
_MOST_CELLS, _LONGEST_CELL, _LONGEST_CAPTION = 900, 600, 1400  # more would not fit a page; lengths in characters
_NARROW, _WIDE, _SIDEWAYS = 34, 66, 105  # ems of a table that fits a column, a page, and a page when it is turned
_INDENT = re.compile("[\xa0\u2002\u2003]")


def mentionable(article: Element) -> dict[str, CrossReference]:
    """The figures, tables and display formulas by id, numbered in their order."""
    return {
        element.get("id", f"{tag} {number}"): CrossReference(kind, number)
        for tag, kind in _KINDS.items()
        for number, element in enumerate(article.iter(tag), 1)
    }


class BodyReader:
    def __init__(self, article: Element, text: ArticleText) -> None:
        self._text = text
        self._numbers = {each: number for tag in _KINDS for number, each in enumerate(article.iter(tag), 1)}

    def elements(self, holder: Element) -> list[BodyElement]:
        """A figure has NO_ARTWORK. A formula that stands alone joins the paragraph before it, if there is one."""
        elements: list[BodyElement] = []
        for element in self._section(holder, 0):
            if not isinstance(element, Paragraph) or isinstance(element.runs[0], Text):
                elements.append(element)
            elif elements and isinstance(before := elements[-1], Paragraph):
                elements[-1] = replace(before, runs=(*before.runs, *element.runs))
            elif prose := tuple(dropwhile(lambda run: isinstance(run, Formula), element.runs)):
                elements.append(Paragraph(prose))
        return [_with_formulas_stacked(each) if isinstance(each, Paragraph) else each for each in elements]

    def _section(self, section: Element, level: int) -> Iterator[BodyElement]:
        for child in section:
            match child.tag:
                case "title" if level and (title := self._text.of(child)):
                    yield Heading(_without_number(title), min(level, LEVELS))
                case "sec" | "app" if level < _DEEPEST and child.get("sec-type") != "supplementary-material":
                    yield from self._section(child, level + bool(plain_text(child.find("title"))))
                case "p" if level and (title := _as_heading(self._text.of(child))):
                    yield Heading(title, min(level + 1, LEVELS))
                case "p":
                    yield from self._paragraph(child)
                    yield from self.floats(child)
                case "list" | "disp-quote" | "disp-formula":
                    holder = Element("p")
                    holder.append(child)
                    yield from self._paragraph(holder)
                case "table-wrap" if child.find("label") is None and child.find("caption") is None:
                    yield from filter(None, [self._table(child)])
                case "fig" | "fig-group" | "table-wrap" | "table-wrap-group":
                    yield from self.floats(child)

    def floats(self, holder: Element) -> Iterator[Float]:
        for element in holder.iter():
            if element.tag == "fig":
                yield Float("figure", self._numbers[element], *self._caption(element), NO_ARTWORK, (), "narrow")
            elif element.tag == "table-wrap" and (table := self._table(element)):
                least, most = width_range(table)
                shape: Literal["narrow", "wide", "sideways"] = "narrow" if most < _NARROW else "wide"
                notes = self._within_length(list(map(self._text.of, element.findall("table-wrap-foot//p"))))
                number, caption = self._numbers[element], self._caption(element)
                yield Float("table", number, *caption, table, tuple(notes), "sideways" if least > _WIDE else shape)

    def _paragraph(self, paragraph: Element) -> Iterator[Paragraph | Items]:
        runs: list[Text | Formula] = []
        for element in _parted(paragraph):
            if element.tag == "p":
                prose = self._text.of(element, with_notes=True)
                if prose and runs and isinstance(before := runs[-1], Text):  # the formula between them has no LaTeX
                    runs[-1] = Text.of(before, " ", prose)
                elif prose:
                    runs.append(prose)
            elif element.tag == "disp-formula":
                if latex := latex_of(element):
                    runs.append(Formula((latex,), element.find("label") is not None, self._numbers[element]))
            else:
                if runs:
                    yield Paragraph(tuple(runs))
                runs = []
                yield from self._block(element)
        if runs:
            yield Paragraph(tuple(runs))

    def _block(self, element: Element) -> Iterator[Paragraph | Items]:
        if element.tag == "disp-quote":
            if quotation := self._text.of(element):
                yield Paragraph((quotation,), "quotation")
            return
        items = [(self._item(item), tuple(map(self._item, item.findall(".//list-item")))) for item in element]
        if items := [(own, tuple(filter(None, nested))) for own, nested in items if own]:
            yield Items(tuple(items), numbered=element.get("list-type", "bullet") not in ("bullet", "simple"))

    def _item(self, item: Element) -> Text:
        """Without the lists within it."""
        parts = [part for child in item if child.tag not in ("label", "list") for part in _parted(child)]
        return Text.join(" ", filter(None, (self._text.of(part) for part in parts if part.tag == "p")))

    def _caption(self, element: Element) -> tuple[Text, Text]:
        """Its first sentence, and the others."""
        parts = [self._text.of(part) for part in element.findall("caption/*")]
        title, *details = self._within_length([each for part in parts for each in part.sentences()]) or [Text()]
        return title, Text.join(" ", details)

    def _table(self, wrap: Element) -> Tabular | None:
        """None if it has no cells, or could not fit a page."""
        found = source_cells(wrap)
        if len(found) > _MOST_CELLS:
            return None
        cells = tuple(
            TabularCell(
                each.row,
                each.column,
                self._text.of(each.element),
                each.row_span,
                each.column_span,
                each.is_header,
                is_indented=each.column == 0 and _INDENT.match("".join(each.element.itertext())) is not None,
            )
            for each in found
        )
        lengths = [len(cell.text.plain()) for cell in cells]
        fits = any(lengths) and max(lengths) <= _LONGEST_CELL and width_range(Tabular(cells))[0] <= _SIDEWAYS
        return Tabular(cells) if fits else None

    @staticmethod
    def _within_length(texts: list[Text]) -> list[Text]:
        texts = list(filter(None, texts))
        lengths = accumulate(len(text.plain()) for text in texts)
        return [text for text, length in zip(texts, lengths, strict=True) if length <= _LONGEST_CAPTION]


def _parted(paragraph: Element) -> Iterator[Element]:
    """Its display formulas, lists and quotations, and a <p> for each stretch of prose around them."""
    prose = Element("p")
    prose.text = paragraph.text
    for child in paragraph:
        if child.tag in _BLOCKS:
            yield from (prose, child)
            prose = Element("p")
            prose.text = child.tail
        else:
            prose.append(child)
    yield prose


def _with_formulas_stacked(paragraph: Paragraph) -> Paragraph:
    """Formulas with no prose between them are one display."""
    runs: list[Text | Formula] = []
    for run in paragraph.runs:
        if isinstance(run, Formula) and isinstance(above := runs[-1], Formula):
            rows = tuple(f"&{row.removeprefix('&')}" for row in (*above.rows, *run.rows))
            runs[-1] = replace(above, rows=rows[:_MOST_ROWS])
        else:
            runs.append(run)
    return replace(paragraph, runs=tuple(runs))


def _as_heading(text: Text) -> Text:
    """Some publishers' lowest headings are paragraphs of a few emphasised words. Empty if it is none."""
    emphasised = [
        piece.text for piece in text.pieces if isinstance(piece, Styled) and piece.style in ("bold", "italic")
    ]
    is_heading = len(text.plain()) <= _LONGEST_HEADING and letters("".join(emphasised)) == letters(text.plain()) != ""
    return _without_number(Text.of(text.plain())) if is_heading else Text()


def _without_number(title: Text) -> Text:
    """The template gives it its number, and any full stop."""
    pieces = list(title.pieces)
    if isinstance(pieces[0], str):
        pieces[0] = _OWN_NUMBER.sub("", pieces[0])
    if isinstance(pieces[-1], str):
        pieces[-1] = pieces[-1].rstrip(".: ")
    # The level decides on the weight.
    plain = (piece.text if isinstance(piece, Styled) and piece.style == "bold" else piece for piece in pieces)
    return Text.of(*plain) or title
