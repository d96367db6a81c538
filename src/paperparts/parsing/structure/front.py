"""Find the title, the authors' names and the abstract."""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from paperparts.core.document import Block
from paperparts.core.page import Line, Style
from paperparts.core.writing import HANGUL, UNSPACED
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.structure.footnotes import without_marks
from paperparts.parsing.structure.headings import set_heading_levels

_TITLE_SIZE = 0.6  # of the largest heading on its page
_FRONT_PAGES = 3  # a cover sheet or two may come first
ABSTRACT = re.compile(
    r"(?i)[\[【]?(?:(?P<abstract>a ?b ?s ?t ?r ?a ?c ?t\b|аннотация\b|摘 ?要|תקציר|ملخص)|"
    r"(summary|resum[eo]n?|résumé|zusammenfassung|анотація|概要|要旨|요 ?약|초 ?록|الملخص|چکیده)\b)[\]】]?[\s.:：—–-]*"
)
_ABSTRACT_PART = re.compile(
    r"(?i)(background|objectives?|aims?|purpose|methods?|design|results|findings|conclusions?)\b"
)
_KEYWORDS = re.compile(
    r"(?i)(key ?words?|index terms|subjects?|ccs concepts|pacs|msc|citation|editor|copyright|received)\b|©|"
    r"[\[【]?(ключев|palabras|palavras|mots.cl|关键词|關鍵詞|キーワード|주제어|키워드|מילות מפתח|الكلمات)"
)
_SHORTEST_ABSTRACT = 200  # characters, for one that is not headed
_NOT_A_NAME = re.compile(
    r"(?i)[@\d]|\b(universi|institut|department|dept|school|college|laborator|labs?\b|cent(er|re)\b|faculty|division|hospital|"
    r"academy|research|inc\b|ltd|corporation|group\b|scien|engineer|technolog|member|fellow|ieee|editor|correspond|e-?mail)"
)
_PARTICLES = frozenset("van von der den de del della di da dos du la le el al bin ter ten y".split())
_NAME_SEPARATORS = re.compile(r"[,;·•|&*∗†‡§¶⋆♠♣♦♢♡♥✉，、；،\ufffc\ufffd]|\b(?:and|AND)\b| {2}")
_UNSPACED_NAME = range(2, 7)  # characters
_WIDE_GAP = 0.75  # ems


class FrontMatter(NamedTuple):
    title: str | None
    authors: list[str]
    abstract: str | None


def front_matter(drafts: list[DraftBlock], blocks: list[Block]) -> FrontMatter:
    authors = author_block(drafts)
    return FrontMatter(
        next((without_marks(block, "picture") for block in blocks if block.role == "title"), None),
        author_names(authors) if authors else [],
        abstract_text([without_marks(block) for block in blocks if block.role == "abstract"]),
    )


def with_roles(drafts: list[DraftBlock]) -> list[DraftBlock]:
    if drafts and drafts[0].page == 0:
        _mark_front_matter(drafts)
    set_heading_levels(drafts)
    return drafts


def _mark_front_matter(drafts: list[DraftBlock]) -> None:
    """Give the roles "title" and "abstract" to the drafts that have them."""
    front = [
        draft for draft in drafts if draft.page < _FRONT_PAGES and draft.role in ("heading", "authors", "paragraph")
    ]
    authors = author_block(drafts)
    first_page = authors.page if authors else front[0].page if front else 0
    if headings := [draft for draft in front if draft.role == "heading" and draft.page == first_page]:
        # A journal's name may be set larger, but the title is the one right above the authors.
        largest = max(draft.rows[0].size for draft in headings)
        large = [draft for draft in headings if draft.rows[0].size > _TITLE_SIZE * largest]
        above = [
            draft
            for draft in large
            if authors and draft.box.y1 < authors.box.y0 + 3 and draft.box.gaps(authors.box)[0] < 0
        ]
        wordy = [draft for draft in above if " " in draft.opening]
        title = (
            max(wordy, key=lambda draft: draft.box.y1)
            if wordy
            else max(large, key=lambda draft: round(draft.rows[0].size))
        )
        title.role = "title"
    for draft in _abstract(front):
        draft.role = "abstract"


def author_block(drafts: list[DraftBlock]) -> DraftBlock | None:
    blocks = [draft for draft in drafts if draft.role == "authors" and draft.page < _FRONT_PAGES]
    return min(blocks, key=lambda draft: (draft.page, -round(draft.rows[0].size), draft.box.y0), default=None)


def abstract_text(paragraphs: list[str]) -> str | None:
    text = "\n\n".join(paragraphs)
    heading = ABSTRACT.match(text)
    return (text[heading.end() :] if heading else text) or None


def author_names(block: DraftBlock) -> list[str]:
    """Names are in the type of the block's first line; addresses seldom are."""
    lines = sorted(
        (line for row in block.rows for line in row.lines), key=lambda line: (round(line.baseline / 3), line.box.x0)
    )
    lines = [line for line in lines if len(line.text) > 2] or lines
    first = lines[0]
    text, previous = "", first
    for line in lines:
        if abs(line.size - first.size) > 0.3 or (line.font != first.font and line.styles[0] != first.styles[0]):
            continue
        parted = _parted(line)
        if text and _NOT_A_NAME.search(parted) and not line.styles[0] & Style.BOLD and parted.count(",") <= 3:
            break  # the addresses have the names' type, so what follows could be a town
        wraps = "," in previous.text and 3 < line.baseline - previous.baseline < 2 * line.size
        text += (" " if wraps else ",") + parted
        previous = line
    names = (" ".join(part.split()) for part in _NAME_SEPARATORS.split(text))
    return list(dict.fromkeys(name for name in names if _is_name(name)))


def _parted(line: Line) -> str:
    """The line with commas in place of its affiliation marks and wide gaps."""
    tiny = (line.glyphs[:, 5] > 0) & (line.glyphs[:, 5] < 0.66 * line.size)  # smaller than small capitals
    marks = (is_tiny or style & Style.SUPERSCRIPT for is_tiny, style in zip(tiny.tolist(), line.styles, strict=True))
    text = "".join("," if mark else letter for letter, mark in zip(line.text, marks, strict=True))
    gaps = [0, *(line.word_boxes[1:, 0] - line.word_boxes[:-1, 2]).tolist()]
    words = (
        ("," if gap > _WIDE_GAP * line.size else "") + word for gap, word in zip(gaps, text.split(" "), strict=True)
    )
    return re.sub(r"(?<=[a-z])\d+", ",", " ".join(words))


def _is_name(text: str) -> bool:
    words = text.split()
    if UNSPACED.match(text) or HANGUL.match(text):
        return len("".join(words)) in _UNSPACED_NAME and text.replace(" ", "").isalpha()
    capitalised = all(_is_capitalised(word) or word.partition("-")[0] in _PARTICLES for word in words)
    return 2 <= len(words) <= 5 and capitalised and not _NOT_A_NAME.search(text)


def _is_capitalised(word: str) -> bool:
    """As every word is in a script that has no capitals."""
    first = word.lstrip("(")[:1]
    return first.isalpha() and not first.islower()


def _abstract(front: list[DraftBlock]) -> list[DraftBlock]:
    start = next((index for index, draft in enumerate(front) if _is_abstract_heading(draft)), None)
    if start is None:
        return _unheaded_abstract(front)
    found: list[DraftBlock] = []
    structured = False
    for draft in front[start + (front[start].role == "heading") :]:
        is_part = (
            draft.role == "heading"
            and _ABSTRACT_PART.match(draft.opening)
            and draft.rows[0].size < front[start].rows[0].size
        )
        structured |= bool(is_part) and not found
        if is_part and structured:
            continue
        if draft.role != "paragraph" or _KEYWORDS.match(draft.opening) or (found and not _is_alike(draft, found[0])):
            break
        found.append(draft)
    return found


def _unheaded_abstract(front: list[DraftBlock]) -> list[DraftBlock]:
    """The first long paragraph between the title and the first heading."""
    after_title = dropwhile(lambda draft: draft.role != "title", front)
    for draft in takewhile(lambda draft: draft.role != "heading", after_title):
        is_long = sum(len(row.text) for row in draft.rows) > _SHORTEST_ABSTRACT
        if draft.role == "paragraph" and is_long and not _KEYWORDS.match(draft.opening):
            return [draft]
    return []


def _is_abstract_heading(draft: DraftBlock) -> bool:
    match = ABSTRACT.match(draft.opening)
    return match is not None and (draft.role == "paragraph" or match.end() == len(draft.opening))


def _is_alike(draft: DraftBlock, first: DraftBlock) -> bool:
    same_size = abs(draft.rows[-1].size - first.rows[-1].size) < 0.3
    return same_size and (len(draft.rows) == 1 or abs(draft.box.width - first.box.width) < 0.15 * first.box.width)
