"""Passages for retrieval: each within one section, and traceable to its pages."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, zip_longest
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from paperparts.core.document import Block, Document, PageBox, Source, Span, grid_of
from paperparts.core.errors import InputError
from paperparts.formats.plain import cell_text, plain_characters, plain_text

ChunkKind = Literal["text", "front_matter", "abstract", "figure", "table", "listing", "references"]

_KINDS: dict[str, ChunkKind] = {
    **dict.fromkeys(("title", "authors", "affiliation", "keywords", "notice"), "front_matter"),
    "abstract": "abstract",
    "figure": "figure",
    "caption": "figure",
    "table": "table",
    "listing": "listing",
    "reference": "references",
}
_SHORTEST_LIMIT = 50
_ENDS = (r"(?:[.?!](?= )|[。？！]|(?=\n))", r"(?= )")  # of a sentence or a line; of a word


class Chunk(Struct, frozen=True):
    text: str
    sections: list[str]  # the headings above it, from the top level down
    blocks: list[str]  # ids
    regions: list[PageBox]
    kind: ChunkKind = "text"
    references: list[str] = []  # ids of those that it cites
    source: Source | None = None  # the paper's file
    title: str | None = None  # the paper's


def chunks(document: Document, *, max_characters: int = 1500, references: bool = False) -> list[Chunk]:
    """Whole blocks where they fit; a longer one is cut after a sentence, a table row or a word.

    A chunk has one kind of content, and a figure or table shares one only with its caption. Page furniture is left out.
    """
    if max_characters < _SHORTEST_LIMIT:
        raise InputError(f"max_characters must be {_SHORTEST_LIMIT} or more")
    captioned = {figure.id for figure in document.figures if figure.caption}
    found: list[Chunk] = []
    headings: list[Block] = []
    previous = None
    for block, following in zip_longest(document.blocks, document.blocks[1:]):
        sections = [heading.text for heading in headings]
        if block.role == "heading":
            headings = [*(above for above in headings if (above.level or 1) < (block.level or 1)), block]
            previous = None
        elif block.cells:
            caption = following if block.id in captioned and following and following.role == "caption" else None
            found += _table_chunks(block, caption, sections, max_characters)
            previous = block.role
        elif block.role == "caption" and previous == "table" and block.id in found[-1].blocks:
            if not found[-1].text.endswith(plain_text(block.text, block.spans)):  # it has only its start
                found += [
                    Chunk(piece, sections, [block.id], block.regions, "table", cited)
                    for piece, cited in _passages(block, max_characters)
                ]
        elif block.role != "furniture" and (references or block.role != "reference"):
            is_its_caption = block.role == "caption" and previous in ("figure", "table")
            kind = found[-1].kind if is_its_caption else _KINDS.get(block.role, "text")
            stands_apart = not is_its_caption and (
                kind in ("figure", "table") or bool(found and found[-1].kind != kind)
            )
            for piece, cited in _passages(block, max_characters):
                if previous and not stands_apart and len(found[-1].text) + len(piece) + 2 <= max_characters:
                    last = found.pop()
                    text = "\n\n".join(filter(None, (last.text, piece)))
                    names, regions = [*last.blocks, block.id], last.regions + block.regions
                    found.append(Chunk(text, last.sections, names, regions, kind, last.references + cited))
                else:
                    found.append(Chunk(piece, sections, [block.id], block.regions, kind, cited))
                previous, stands_apart = block.role, True
    return [
        replace(chunk, references=list(dict.fromkeys(chunk.references)), source=document.source, title=document.title)
        for chunk in found
        if chunk.text
    ]


def _table_chunks(table: Block, caption: Block | None, sections: list[str], limit: int) -> Iterator[Chunk]:
    """Each has the header above its rows and the caption, or its start, below them."""
    grid = grid_of(table.cells or [])
    rows = ["\t".join(cell_text(cell, column) for column, cell in enumerate(row)) for row in grid]
    cited = [[name for cell in row if cell for name in _cited(cell.spans)] for row in grid]
    head = sum(any(cell and cell.is_header and cell.row == number for cell in row) for number, row in enumerate(grid))
    header = "".join(f"{row}\n" for row in rows[:head])
    if len(header) > limit / 2 or head == len(rows):
        header, head = "", 0
    foot = f"\n\n{plain_text(caption.text, caption.spans)}" if caption else ""
    if len("\n".join(rows) + foot) > limit:
        foot = next(_pieces(foot, max(limit - len(header) - max(map(len, rows)), limit // 4, 0) * 2 // 3))
    blocks, room = [table, caption] if caption else [table], limit - len(header) - len(foot)
    bodies: list[tuple[str, list[str]]] = []
    for row, own in zip(rows[head:], cited[head:], strict=True):
        for piece in _pieces(row, room):
            if bodies and len(bodies[-1][0]) + 1 + len(piece) <= room:
                bodies[-1] = f"{bodies[-1][0]}\n{piece}", bodies[-1][1] + own
            else:
                bodies.append((piece, own))
    above, below = [name for row in cited[:head] for name in row], _cited(caption.spans) if caption else []
    for body, own in bodies:
        regions = [place for block in blocks for place in block.regions]
        yield Chunk(
            header + body + foot, sections, [block.id for block in blocks], regions, "table", above + own + below
        )


def _cited(spans: list[Span]) -> list[str]:
    return [target for span in spans if span.style == "citation" for target in span.targets]


def _passages(block: Block, limit: int) -> Iterator[tuple[str, list[str]]]:
    """Its pieces, each with the references that it cites."""
    characters = plain_characters(block.text, block.spans)
    text = "".join(characters)
    if len(text) <= limit:
        yield text, _cited(block.spans)
        return
    places, end = list(accumulate(map(len, characters), initial=0)), 0
    citations = sorted((span for span in block.spans if span.style == "citation"), key=attrgetter("start"))
    for piece in _pieces(text, limit):
        start = text.index(piece, end)
        end = start + len(piece)
        first = bisect_right(citations, start, key=lambda span: places[span.end])
        yield piece, _cited(citations[first : bisect_left(citations, end, key=lambda span: places[span.start])])


def _pieces(text: str, limit: int) -> Iterator[str]:
    while len(text) > limit:
        ends = (re.match(rf"(?s).{{{limit // 3},}}{end}", text[: limit + 1]) for end in _ENDS)
        cut = next((match.end() for match in ends if match and match.end() <= limit), limit)
        yield text[:cut]
        text = text[cut:].lstrip(" \n")
    yield text
