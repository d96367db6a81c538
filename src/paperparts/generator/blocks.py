"""The true blocks of a compiled paper: the text of its source, at the places where it was drawn."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from paperparts.core.document import Block, Cell, PageBox, Span, Word, table_text
from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.core.page import Style
from paperparts.core.raised import with_scripts
from paperparts.generator.content import TabularCell
from paperparts.generator.labels import Drawn, Labelled, columns_of
from paperparts.generator.parts import LISTING, PaperPart, Phrase, Readback, Tagged
from paperparts.generator.text import in_capitals, letters
from paperparts.reading.accents import compose_text
from paperparts.reading.marks import MarkedObject

_SCRIPTS = {"superscript": Style.SUPERSCRIPT, "note": Style.SUPERSCRIPT, "subscript": Style.SUBSCRIPT}
_SCRIPT_SIZE = 0.88  # of the largest type in a block; a mark that the class adds is smaller
_FURNITURE_GAP = 2.0  # ems, at most, between the words of one block


def true_blocks(drawn: list[Drawn], labels: list[Labelled]) -> list[Block]:
    """In drawing order, which is TeX's reading order; but a caption follows its float."""
    groups: dict[str, list[Drawn]] = defaultdict(list)
    last, furniture = None, 0
    for each in drawn:
        if each.part and (each.object.text or each.part.label in FLOATS):
            groups[each.part.id].append(each)
        elif each.object.text:
            furniture += not (last and _are_near(last, each))
            groups[f"furniture-{furniture}"].append(last := each)
    captions = {part.id: part.caption_of.id for each in drawn if (part := each.part) and part.caption_of}
    places = {name: float(place) for place, name in enumerate(groups)}
    places |= {caption: places[owner] + 0.5 for caption, owner in captions.items()}
    order = sorted(groups, key=places.__getitem__)
    return [_block(name, groups[name], labels, set(groups)) for name in order]


def _are_near(first: Drawn, second: Drawn) -> bool:
    gap = max(first.object.box.gaps(second.object.box))
    return first.page == second.page and gap < _FURNITURE_GAP * second.object.size


def _block(name: str, drawn: list[Drawn], labels: list[Labelled], ids: set[str]) -> Block:
    part, texts = drawn[0].part, [each for each in drawn if each.object.text]
    if part is None:
        return Block(id=name, role="furniture", text=_printed(texts), regions=_regions(texts), words=_words(texts))
    block = Block(id=name, role=part.role, level=part.level, text="", regions=[], words=_words(texts))
    if part.label in (*FLOATS, LISTING, Label.FORMULA):
        tags = {each.part.tag for each in drawn if each.part}
        block = replace(block, regions=[PageBox(each.page, each.box) for each in labels if each.part in tags])
    else:
        block = replace(block, regions=_regions(texts))
    match part.role:
        case "figure":
            return block
        case "table":
            cells = _cells(texts, ids)
            return replace(block, cells=cells, text=table_text(cells))
        case "formula":
            text = _printed(each for each in texts if not isinstance(each.source, Readback))
            numbers = re.findall(r"[\w.]+", _printed(each for each in texts if isinstance(each.source, Readback)))
            spans = [Span(0, len(text), "math", latex=part.latex)]
            return replace(block, text=text, spans=spans, number=", ".join(numbers) or None)
    text, spans = _text(texts, ids, line_by_line=part.role == "listing")
    breaks = _breaks(text, texts) if len(block.regions) > 1 else []
    return replace(block, text=text, spans=spans, breaks=breaks, number=_mark(part, texts))


def _printed(drawn: Iterable[Drawn]) -> str:
    return compose_text("".join(each.object.text for each in drawn).strip())


def _mark(part: PaperPart, drawn: list[Drawn]) -> str | None:
    """Of a footnote: what is printed before its text."""
    mark = next(groupby(drawn, attrgetter("source")))
    return _printed(mark[1]).strip("().") if part.role == "footnote" and mark[0] is part else None


def _words(drawn: Sequence[Drawn]) -> list[Word]:
    """As they are printed: one that is hyphenated at the end of a line is two."""
    words: list[tuple[str, Box, int]] = []
    for each in drawn:
        pieces = each.object.text.removeprefix(" ").split(" ")
        own = [(text, box, each.page) for text, box in zip(pieces, each.object.word_boxes, strict=False)]
        if words and not each.object.text.startswith(" "):
            text, box, page = words.pop()
            own[0] = text + own[0][0], Box.around([box, own[0][1]]), page
        words += own
    return [
        Word(text if text.isascii() else compose_text(text), box.rounded(), "pdf", page) for text, box, page in words
    ]


def _columns(drawn: Sequence[Drawn]) -> list[tuple[int, list[MarkedObject]]]:
    """With the page of each."""
    pages = groupby(drawn, attrgetter("page"))
    return [(page, column) for page, own in pages for column in columns_of([each.object for each in own])]


def _regions(drawn: Sequence[Drawn]) -> list[PageBox]:
    return [PageBox(page, Box.around(each.box for each in column).rounded()) for page, column in _columns(drawn)]


def _breaks(text: str, drawn: Sequence[Drawn]) -> list[int]:
    """Letters are the same in the text as on the page, so counting them finds where each column starts."""
    counts = {character: len(letters(character)) for character in set(text)}
    places = [place for place, character in enumerate(text) for _ in range(counts[character])]
    breaks, count = [], 0
    for _, column in _columns(drawn)[:-1]:
        count += len(letters("".join(each.text for each in column)))
        place = places[count] if count < len(places) else len(text)
        word_start = text.rfind(" ", 0, place) + 1
        is_hyphenated = column[-1].text.endswith(("-", "–", "/"))
        breaks.append(place if is_hyphenated else word_start)
    return breaks


def _cells(drawn: Sequence[Drawn], ids: set[str]) -> list[Cell]:
    groups: dict[TabularCell, list[Drawn]] = defaultdict(list)
    for each in drawn:
        if (phrase := _phrase(each.source)) and phrase.cell:
            groups[phrase.cell].append(each)
    cells = []
    for cell, own in groups.items():
        text, spans = _text(own, ids)
        cells.append(
            Cell(
                row=cell.row,
                column=cell.column,
                row_span=cell.row_span,
                column_span=cell.column_span,
                is_header=cell.is_header,
                text=text,
                spans=spans,
                page=own[0].page,
                box=Box.around(each.object.box for each in own).rounded(),
            )
        )
    return sorted(cells, key=attrgetter("row", "column"))


def _phrase(source: Tagged | None) -> Phrase | None:
    return source if isinstance(source, Phrase) else source.phrase if isinstance(source, Readback) else None


def _text(drawn: Sequence[Drawn], ids: set[str], line_by_line: bool = False) -> tuple[str, list[Span]]:
    """Its phrases as the source has them, and between them what the class added."""
    writer, largest, baseline = _Writer(ids), max(each.object.size for each in drawn), drawn[0].object.baseline
    for phrase, group in groupby(drawn, lambda each: _phrase(each.source)):
        own = list(group)
        if phrase and line_by_line and own[0].object.baseline > baseline + largest / 2:
            writer.add("\n")
        if phrase:
            writer.add_phrase(phrase, own)
            baseline = own[-1].object.baseline
            continue
        for each in own:
            if line_by_line and each.object.baseline > baseline + largest / 2:
                writer.add("\n")
            is_mark = each.object.size < _SCRIPT_SIZE * largest and not line_by_line
            writer.add(" " * each.object.text.startswith(" "))
            writer.add(compose_text(each.object.text.strip()), [Span(0, 0, "superscript")] * is_mark)
            baseline = each.object.baseline
    return writer.finished()


@dataclass
class _Writer:
    ids: set[str]  # of the blocks that were set; an excerpt lacks some that its text names
    text: str = ""
    spans: list[Span] = field(default_factory=list)

    def add_phrase(self, phrase: Phrase, drawn: Sequence[Drawn]) -> None:
        is_in_capitals = _printed(each for each in drawn if each.source is phrase).isupper()
        self.add(" " * drawn[0].object.text.startswith(" "))
        for fragment in phrase.fragments:
            if fragment.tag:
                text = _printed(each for each in drawn if each.source and each.source.tag == fragment.tag)
            else:
                text = in_capitals(fragment.text) if is_in_capitals else fragment.text
            self.add(text, fragment.spans)

    def add(self, text: str, spans: Iterable[Span] = ()) -> None:
        if not self.text or self.text[-1].isspace():
            text = text.lstrip(" ")
        start, self.text = len(self.text), self.text + text
        for span in spans:
            targets = [target for target in span.targets if target in self.ids]
            if not text or (span.targets and not targets):
                continue
            grown = replace(span, start=start, end=len(self.text), targets=targets)
            for place in reversed(range(max(len(self.spans) - 2, 0), len(self.spans))):
                before = self.spans[place]
                if before.end == start and not span.latex and replace(before, start=start, end=grown.end) == grown:
                    self.spans[place] = replace(before, end=grown.end)
                    break
            else:
                self.spans.append(grown)

    def finished(self) -> tuple[str, list[Span]]:
        text = self.text.rstrip()
        spans = [replace(span, end=min(span.end, len(text))) for span in self.spans if span.start < len(text)]
        styles = bytearray(len(text))
        for span in spans:
            if script := _SCRIPTS.get(span.style):
                styles[span.start : span.end] = [script] * (span.end - span.start)
        return with_scripts(text, styles), spans
