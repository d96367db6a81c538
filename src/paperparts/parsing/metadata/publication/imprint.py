"""The imprint: the passages in which a paper speaks of its own publication, apart from those that speak of others."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from paperparts.core.document import Block
from paperparts.core.page import PaperContent

GAP = " | "  # between the parts of a running head

_HEAD_PAGES = 4  # left and right pages differ, and a cover may come first
_END_PAGES = 2  # on which "Cite this article as" may stand
_LONGEST_PASSAGE = 1000  # characters
_LONGEST_LINE = 120  # characters of a paragraph that is no prose
_LONGEST_LABEL = 40  # characters, such as "Please cite this article as"
_MOST_PASSAGES = 150
_TITLE_END = 24  # letters, by which a title is known again
_NOT_IMPRINT = ("furniture", "title", "reference", "figure", "table", "caption", "formula", "listing")
_SMALL_PRINT = ("footnote", "notice", "authors", "affiliation")
_HOW_TO_CITE = re.compile(
    r"(?i)(?:^|\n)\W*(?:(?:recommended|suggested|full) )?citation\b|\b(?:cite (?:this|as)|(?:how )?to cite|"
    r"reference format|for citation|c[oó]mo citar|citar como|pour citer|zitation|zitierweise)\b"
)
_NOTICE = re.compile(r"(?i)\W*(?:©|copyright\b|received\b|published\b|doi\b|article history|https?://(?:dx\.)?doi)")
_ANOTHER_VERSION = re.compile(r"(?i)\b(?:(?:earlier|preliminary|short\w*|conference) version|correction to|erratum to)")
_OF_ANOTHER_WORK = re.compile(r"(?i)[“\"@]|\b(?:see|cf|et al|version|submitted|review of|reference)\b")
# Stamps of a download, and what a template prints until the publisher fills it in.
_NOT_OF_THE_PAPER = re.compile(r"(?i)downloaded|licensed use|accessed|latex (?:class|style)|arXiv:\S+v\d+ +\[")

Kind = Literal["head", "how_to_cite", "note"]  # a running head or foot; advice on citing; other small print


@dataclass(frozen=True)
class ImprintText:
    kind: Kind
    text: str
    page: int

    @property
    def is_terse(self) -> bool:
        """One line, without a footnote's mark or any sign of citing another work."""
        has_mark = not self.text[0].isalpha() and self.text[0] != "©"
        return len(self.text) <= _LONGEST_LINE and not has_mark and not _OF_ANOTHER_WORK.search(self.text)


@dataclass(frozen=True)
class Imprint:
    passages: list[ImprintText]
    links: list[str]  # the addresses on the title page
    title: str
    authors: str


def after_title(text: str, title: str) -> str | None:
    """What follows the title, if the text has it."""
    ending = squeezed(title)[-_TITLE_END:]
    start = squeezed(text).rfind(ending)
    if start < 0 or len(ending) < _TITLE_END / 2:
        return None
    places = [place for place, character in enumerate(text) for _ in squeezed(character)]
    return text[places[start + len(ending) - 1] + 1 :]


def squeezed(text: str) -> str:
    """Its letters and digits in lower case and without accents, which no line break changes."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text.casefold())))


def read_imprint(content: PaperContent, blocks: list[Block]) -> Imprint:
    title_block = next((block for block in blocks if block.role == "title"), None)
    title, title_pages = "", {0}
    if title_block and title_block.regions[0].page < _HEAD_PAGES:
        title, title_pages = title_block.text[:_LONGEST_PASSAGE], {0, title_block.regions[0].page}
    text_blocks = [block for block in blocks if block.role not in _NOT_IMPRINT]
    passages = _running_heads(blocks)
    for block in text_blocks:
        if block.regions[0].page in title_pages:
            passages += _on_title_page(block, title)
    later_pages = {max(title_pages) + 1, *range(content.page_count - _END_PAGES, content.page_count)} - title_pages
    passages += _later_advice([block for block in text_blocks if block.regions[0].page in later_pages])
    kept = [
        ImprintText(each.kind, _tidied(each.text), each.page)
        for each in passages[:_MOST_PASSAGES]
        if each.text.strip() and not _NOT_OF_THE_PAPER.search(each.text, 0, _LONGEST_LINE)
    ]
    links = [link for number, page in content.pages.items() if number in title_pages for link in page.links]
    authors = " ".join(block.text for block in blocks if block.role == "authors")[:_LONGEST_PASSAGE]
    return Imprint(kept, [link.address for link in links[:_MOST_PASSAGES] if link.address], title, authors)


def _tidied(text: str) -> str:
    text = " ".join(text[:_LONGEST_PASSAGE].split())
    return text.replace(" I ", GAP) if text.count(" I ") > 1 else text  # a capital I may serve as a bar


def _on_title_page(block: Block, title: str) -> list[ImprintText]:
    text, page = block.text[:_LONGEST_PASSAGE], block.regions[0].page
    is_prose = block.role not in _SMALL_PRINT and len(text) > _LONGEST_LINE
    if advice := _HOW_TO_CITE.search(text, 0, _LONGEST_LABEL if is_prose else len(text)):
        return [
            ImprintText("how_to_cite", text[advice.start() :], page),
            ImprintText("note", text[: advice.start()], page),
        ]
    if is_prose and not _NOTICE.match(text):
        return []
    cites_itself = block.role in _SMALL_PRINT and after_title(text, title) and not _ANOTHER_VERSION.search(text)
    if cites_itself:
        return [ImprintText("how_to_cite", text, page)]
    # A source line may stand among the authors, whose block keeps its lines.
    return [ImprintText("note", part, page) for part in text.split("\n") if any(map(str.isdigit, part))]


def _later_advice(blocks: list[Block]) -> list[ImprintText]:
    """With the line above it, where that is a DOI."""
    passages = []
    for place, block in enumerate(blocks):
        if _HOW_TO_CITE.search(block.text, 0, _LONGEST_LABEL):
            passages.append(ImprintText("how_to_cite", block.text, block.regions[0].page))
            if place and blocks[place - 1].text.lower().startswith("doi"):
                passages.append(ImprintText("note", blocks[place - 1].text, block.regions[0].page))
    return passages


def _running_heads(blocks: list[Block]) -> list[ImprintText]:
    """Each row of furniture, from the top of each page."""
    furniture = [block for block in blocks if block.role == "furniture" and block.regions[0].page < _HEAD_PAGES]
    rows: list[list[Block]] = []
    for block in sorted(furniture, key=lambda block: (block.regions[0].page, block.regions[0].box.y1)):
        if rows and _share_a_row(rows[-1][-1], block):
            rows[-1].append(block)
        else:
            rows.append([block])
    for row in rows:
        row.sort(key=lambda block: block.regions[0].box.x0)
    return [ImprintText("head", GAP.join(block.text for block in row), row[0].regions[0].page) for row in rows]


def _share_a_row(one: Block, other: Block) -> bool:
    a, b = one.regions[0], other.regions[0]
    return a.page == b.page and -a.box.gaps(b.box)[1] > max(a.box.height, b.box.height) / 2
