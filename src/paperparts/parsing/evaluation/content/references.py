"""The measures of the reference list."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from paperparts.core.document import Block, Document
from paperparts.core.record import Reference
from paperparts.parsing.evaluation.content.comparing import Score, best_matches, f1, letters, words
from paperparts.parsing.evaluation.content.xml_text import text_of

_FEWEST_ENTRIES = 3
_FEWEST_FIELDS = 10
_SAME_ENTRY = 0.7  # F1 of words
# Identifiers and links are often on one side only.
_LINKS_IN_XML = {"label", "pub-id", "ext-link", "uri"}
_LINKS_IN_PRINT = re.compile(r"https?:\S+|doi:?\s*10\S+|\[(CrossRef|PubMed)\]")


def matched_entries(article: Element, document: Document) -> dict[int, Block]:
    """The block that was found for each <ref>, by its place in the list."""
    refs, blocks = list(article.iter("ref")), _entries(document)
    if len(refs) < _FEWEST_ENTRIES:
        return {}
    matches = best_matches(
        [Counter(words(text_of(_citation(ref), _LINKS_IN_XML))) for ref in refs],
        [Counter(words(_LINKS_IN_PRINT.sub("", block.text))) for block in blocks],
        _SAME_ENTRY,
    )
    return {place: blocks[match.index] for place, match in matches.items()}


def reference_scores(article: Element, document: Document, entries: dict[int, Block]) -> dict[str, Score | None]:
    refs, found = list(article.iter("ref")), len(_entries(document))
    if len(refs) < _FEWEST_ENTRIES:
        return {}
    detail = f"{len(entries)} of {len(refs)}, among {found} found"
    return {
        "reference entries": Score(f1(len(entries), len(refs), found), detail),
        "reference fields": _fields(refs, entries, {each.id: each for each in document.references}),
    }


def _entries(document: Document) -> list[Block]:
    return [block for block in document.blocks if block.role == "reference"]


def _citation(ref: Element) -> Element:
    """A <ref> may hold its entry twice, with and without punctuation."""
    for tag in ("mixed-citation", "element-citation"):
        if (citation := ref.find(f".//{tag}")) is not None:
            return citation
    return ref


def _fields(refs: list[Element], entries: dict[int, Block], references: dict[str, Reference]) -> Score | None:
    count, wrong = 0, []
    for place, block in sorted(entries.items()):
        printed = letters(block.text)
        found = _found_fields(references[block.id]) if block.id in references else {}
        for name, wanted in _wanted_fields(refs[place]).items():
            if wanted and wanted in printed:
                count += 1
                if wanted != letters(found.get(name)):
                    wrong.append(f"{name} {found.get(name)!r} in entry {place + 1}")
    return Score(1 - len(wrong) / count, "; ".join(wrong[:4])) if count >= _FEWEST_FIELDS else None


def _wanted_fields(ref: Element) -> dict[str, str]:
    def field(tag: str) -> str:
        return letters(text_of(ref.find(f".//{tag}")))

    has_title = ref.find(".//article-title") is not None  # without one, <source> may be a book or a journal
    return {
        "surname": field("surname"),
        "year": field("year")[:4],
        "title": field("article-title"),
        "venue": field("source") if has_title else "",
        "volume": field("volume"),
        "first page": field("fpage"),
    }


def _found_fields(reference: Reference) -> dict[str, str | None]:
    return {
        "surname": reference.authors[0].family if reference.authors else None,
        "year": str(reference.year or ""),
        "title": reference.title,
        "venue": reference.venue,
        "volume": reference.volume,
        "first page": re.split(r"\W", reference.pages or "")[0],
    }
