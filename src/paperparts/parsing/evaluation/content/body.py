"""The measures of the running text: paragraphs, their order, signs and citations, and headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from xml.etree.ElementTree import Element

from paperparts.core.document import Block, Document
from paperparts.parsing.evaluation.content.comparing import (
    Score,
    best_matches,
    f1,
    letters,
    normalised,
    recall,
    word_pairs,
    words,
)
from paperparts.parsing.evaluation.content.front import WHOLE
from paperparts.parsing.evaluation.content.xml_text import text_of

_FEWEST_WORDS = 20  # of a paragraph
_FEWEST_PARAGRAPHS = 3
_FEWEST_SYMBOLS = _FEWEST_CITATIONS = 5
_SAME_PARAGRAPH = 0.5  # F1 of word pairs
_DEEPEST_HEADING = 2
_LONGEST_HEADING = 300  # characters
_RUNNING_TEXT = ("paragraph", "list_item", "abstract")
_BREAKS_A_PARAGRAPH = {"disp-formula", "inline-formula", "list", "disp-quote"}
# Sections that the XML has in the body, and the page wherever there is room.
_DECLARATION = re.compile(
    r"(?i)acknowl|availab|competing|conflict|contribution|ethic|funding|publisher|statement|supplement|supporting"
)
_SYMBOL = re.compile(r"[=<>≤≥≈~+±×°α-ωΓΔΘΛΣΦΨΩ]|(?<![\w)\]%])-(?=\d)")  # the last is a minus
_SECTION_NUMBER = re.compile(r"^\s*(\d+(\.\d+)*|[IVX]+\.|[A-Z]\.)[.)|\s]*")
_RANGE = re.compile(r"\d\]?\s*-\s*\[?\d")


@dataclass(frozen=True)
class _WholeParagraph:
    element: Element
    block: Block


def body_scores(article: Element, document: Document, entries: dict[int, Block]) -> dict[str, Score | None]:
    """`entries` are the blocks that were found for the references, by their place in the list."""
    body = article.find("body")
    if body is None:
        return {}
    parts = [part for part in body if part.tag != "sec" or not _DECLARATION.search(text_of(part.find("title")))]
    paragraphs = list(filter(_is_plain_prose, _paragraphs(parts)))
    if len(paragraphs) < _FEWEST_PARAGRAPHS:
        return {}
    blocks = [block for block in document.blocks if block.role in _RUNNING_TEXT]
    matches = best_matches(
        [word_pairs(text_of(each)) for each in paragraphs], [word_pairs(each.text) for each in blocks], _SAME_PARAGRAPH
    )
    whole, broken = [], []
    for place, paragraph in enumerate(paragraphs):
        if place in matches and matches[place].f1 >= WHOLE:
            whole.append(_WholeParagraph(paragraph, blocks[matches[place].index]))
        else:
            broken.append(text_of(paragraph).strip()[:50])
    order = [matches[place].index for place in sorted(matches)]
    too_early = [blocks[later].text[:50] for earlier, later in pairwise(order) if later < earlier]
    return {
        "paragraphs": Score(len(whole) / len(paragraphs), "; ".join(broken[:4])),
        "order": Score(not too_early, "; ".join(too_early[:4])),
        "symbols": _symbols(whole),
        "headings": _headings(parts, document),
        "citation links": _citation_links(article, whole, entries),
    }


def _paragraphs(parts: list[Element]) -> Iterator[Element]:
    for part in parts:
        if part.tag == "p":
            yield part
        elif part.tag == "sec":
            yield from _paragraphs(list(part))


def _is_plain_prose(paragraph: Element) -> bool:
    is_broken = any(each.tag in _BREAKS_A_PARAGRAPH for each in paragraph.iter())
    return not is_broken and len(words(text_of(paragraph))) >= _FEWEST_WORDS


def _symbols(whole: list[_WholeParagraph]) -> Score | None:
    def symbols_in(texts: list[str]) -> list[tuple[int, str]]:
        return [(place, symbol) for place, text in enumerate(texts) for symbol in _SYMBOL.findall(normalised(text))]

    wanted = symbols_in([text_of(each.element) for each in whole])
    if len(wanted) < _FEWEST_SYMBOLS:
        return None
    value, missed = recall(wanted, symbols_in([each.block.text for each in whole]))
    return Score(value, " ".join(sorted({symbol for _, symbol in missed})))


def _headings(parts: list[Element], document: Document) -> Score | None:
    wanted = [(level, title) for level, title in _section_titles(parts, 1) if title]
    # Some journals leave out this heading on the page, but have it in the XML.
    if not any(_unnumbered(block.text[:_LONGEST_HEADING]).startswith("introduction") for block in document.blocks):
        wanted = [(level, title) for level, title in wanted if title != "introduction"]
    if not wanted:
        return None
    found = [(block.level or 0, _unnumbered(block.text)) for block in document.blocks if block.role == "heading"]
    value, missed = recall(wanted, found)
    return Score(value, "; ".join(f"level {level} {title}" for level, title in missed[:4]))


def _section_titles(parts: list[Element], level: int) -> Iterator[tuple[int, str]]:
    for part in parts:
        if part.tag == "sec" and level <= _DEEPEST_HEADING:
            yield level, _unnumbered(text_of(part.find("title")))
            yield from _section_titles(list(part), level + 1)


def _unnumbered(heading: str) -> str:
    return letters(_SECTION_NUMBER.sub("", heading))


def _citation_links(article: Element, whole: list[_WholeParagraph], entries: dict[int, Block]) -> Score | None:
    place_of_ref = {ref.get("id"): place for place, ref in enumerate(article.iter("ref"))}
    place_of_block = {block.id: place for place, block in entries.items()}
    wanted = right = wrong = 0
    for each in whole:
        ids = [name for link in each.element.iter("xref") for name in link.get("rid", "").split()]
        cited = {place_of_ref[name] for name in ids if name in place_of_ref}
        targets = [target for span in each.block.spans if span.style == "citation" for target in span.targets]
        linked = {place_of_block.get(target, -1) for target in targets}
        extra = linked - cited
        if cited and _RANGE.search(normalised(text_of(each.element))):  # the XML may link only its ends
            extra -= set(range(min(cited), max(cited)))
        wanted += len(cited)
        right += len(cited & linked)
        wrong += len(extra)
    if wanted < _FEWEST_CITATIONS:
        return None
    return Score(f1(right, wanted, right + wrong), f"{right} of {wanted}, and {wrong} wrong")
