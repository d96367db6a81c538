"""Passages for retrieval: each within one section, and traceable to its pages."""

import re
from collections.abc import Iterator

from msgspec import Struct

from paperparts.core.document import Block, Document, Place
from paperparts.core.errors import InputError

_SHORTEST_LIMIT = 50


class Chunk(Struct, frozen=True):
    text: str
    sections: list[str]  # the headings above it, from the top level down
    blocks: list[str]  # ids
    regions: list[Place]


def chunks(document: Document, *, max_characters: int = 1500, references: bool = False) -> list[Chunk]:
    """Whole blocks where they fit; a longer one is cut after a sentence, a table row or a word.

    A figure or table shares a chunk with its caption, and with nothing else. Page furniture is left out.
    """
    if max_characters < _SHORTEST_LIMIT:
        raise InputError(f"max_characters must be {_SHORTEST_LIMIT} or more")
    found: list[Chunk] = []
    headings: list[Block] = []
    previous = None
    for block in document.blocks:
        if block.role == "heading":
            headings = [*(above for above in headings if (above.level or 1) < (block.level or 1)), block]
            previous = None
        elif block.role != "furniture" and (references or block.role != "reference"):
            stands_apart = block.role in ("figure", "table") or (
                previous in ("figure", "table", "caption") and block.role != "caption"
            )
            for piece in _pieces(_text(block), max_characters):
                if previous and not stands_apart and len(found[-1].text) + len(piece) + 2 <= max_characters:
                    last = found.pop()
                    text = "\n\n".join(filter(None, (last.text, piece)))
                    found.append(Chunk(text, last.sections, [*last.blocks, block.id], last.regions + block.regions))
                else:
                    found.append(Chunk(piece, [heading.text for heading in headings], [block.id], block.regions))
                previous, stands_apart = block.role, True
    return [chunk for chunk in found if chunk.text]


def _text(block: Block) -> str:
    text = block.text
    for span in reversed(block.spans):
        if span.latex:
            text = f"{text[: span.start]}${span.latex}${text[span.end :]}"
    return text


def _pieces(text: str, limit: int) -> Iterator[str]:
    while len(text) > limit:
        ends = (
            re.match(rf"(?s).{{{limit // 3},}}{end}", text[: limit + 1]) for end in (r"(?:[.?!](?= )|(?=\n))", r"(?= )")
        )
        cut = next((match.end() for match in ends if match), limit)
        yield text[:cut]
        text = text[cut:].lstrip()
    yield text
