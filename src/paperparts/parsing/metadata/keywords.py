"""The authors' keywords."""

import re
from itertools import pairwise

from paperparts.core.document import Block
from paperparts.parsing.drafts import DraftBlock, Row

_LABEL = re.compile(
    r"(?i)[\[【]?(?:(?:additional |author )?k ?e ?y[ -]?w ?o ?r ?d ?s?(?: and phrases)?|index terms|key terms|"
    r"ключев\w+ слова|palabras clave|palavras.chave|mots.cl[ée]f?s|schlüsselwörter|关键词|關鍵詞|キーワード|주제어|"
    r"키워드|מילות מפתח|الكلمات المفتاحية)[\]】]?[\s.:：—–|-]*"
)
_OTHER_LABEL = re.compile(r"[^\W\d][\w ]{1,50}[:：] |\b(?:JEL|PACS|MSC|AMS|CCS|ACM|(?:\d{4} )?Mathematics Subject)\b")
# By how surely each parts keywords, and is not part of one.
_SEPARATORS = tuple(map(re.compile, (r"[·⋅∙•|▪\ufffd\ufffc]", r"[;；]", r",(?!\d)|[，、،]", r"\. ", r" [–—/-] |—")))
_FRONT_PAGES = 2
_WIDE_GAP = 0.7  # ems


def read_keywords(blocks: dict[DraftBlock, Block]) -> list[str]:
    """The first list that is labelled as keywords, or else the first that has no other label."""
    pairs = list(blocks.items())
    own = [pair for pair in pairs if pair[1].role == "keywords" or _has_label(*pair)]
    own.sort(key=lambda pair: _LABEL.search(pair[1].text) is None)
    following = dict(zip(blocks, pairs[1:], strict=False))
    for draft, block in own:
        label = _LABEL.search(block.text)
        if label and label.end() == len(block.text) and draft in following:
            (draft, block), label = following[draft], None
        text = block.text[label.end() :] if label else block.text
        if text and (label or not _OTHER_LABEL.match(text)):
            keywords = (each.strip(" .,;:\n") for each in _parted(text, draft.rows))
            return list(filter(None, keywords))
    return []


def _has_label(draft: DraftBlock, block: Block) -> bool:
    """Whatever role it was given."""
    label = (
        _LABEL.match(block.text)
        if draft.page < _FRONT_PAGES and block.role in ("heading", "notice", "paragraph", "footnote")
        else None
    )
    return label is not None and (label.end() == len(block.text) or ":" in label[0])


def _parted(text: str, rows: list[Row]) -> list[str]:
    if other := re.search(r"\b(?:JEL|PACS|MSC|AMS|Abbreviations|(?:\d{4} )?Mathematics Subject)\b[^;,]{0,40}:", text):
        text = text[: other.start()]
    for separator in _SEPARATORS:
        if len(parts := separator.split(text)) > max(1, len(rows) / 2):
            return [re.sub(r"^ ?and ", "", part) for part in parts]
    # Each stands on a row of its own, or after a wide space.
    phrases = [_LABEL.sub("", phrase) for row in rows for phrase in _phrases(row)]
    keywords: list[str] = []
    for phrase in filter(None, phrases):
        if keywords and phrase[0].islower() and (keywords[0][0].isupper() and phrase[:2].islower()):
            keywords[-1] += f" {phrase}"
        else:
            keywords.append(phrase)
    return keywords


def _phrases(row: Row) -> list[str]:
    phrases = []
    for line in row.lines:
        gaps = (after[0] - before[2] for before, after in pairwise(line.word_boxes.tolist()))
        cuts = [at for at, gap in enumerate(gaps, 1) if gap > _WIDE_GAP * line.size]
        phrases += [part.text for part in line.cut_before(cuts)]
    return phrases
