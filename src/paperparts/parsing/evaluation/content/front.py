"""The measures of the front matter. Each gives None where the article has nothing to find."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from paperparts.core.document import Document
from paperparts.parsing.evaluation.content.comparing import (
    Score,
    best_matches,
    f1,
    letters,
    overlap_f1,
    word_pairs,
    words,
)
from paperparts.parsing.evaluation.content.xml_text import SET_APART, text_of

WHOLE = 0.93  # F1 of word pairs from which a block is a whole paragraph or abstract
_SAME_AFFILIATION = 0.8  # F1 of words
_LONGEST_TEASER = 30  # words; the XML files those as abstracts too
_NOT_OF_THE_ABSTRACT = re.compile(r"(?i)supplementary|keywords")
_NOT_OF_THE_ADDRESS = {"label", "sup", "institution-id", "email"}


def front_scores(article: Element, document: Document) -> dict[str, Score | None]:
    meta = article.find("front/article-meta")
    if meta is None:
        return {}
    printed = letters(" ".join(block.text for block in document.blocks))
    return {
        "title": _title(meta, document.title),
        "authors": _authors(meta, document.authors),
        "abstract": _abstract(meta, document.abstract or ""),
        "doi": _doi(meta, document.metadata.doi, printed),
        "year": _year(meta, document.metadata.year),
        "keywords": _keywords(meta, document.metadata.keywords, printed),
        "affiliations": _affiliations(meta, document.metadata.affiliations),
    }


def _title(meta: Element, found: str | None) -> Score:
    title = letters(text_of(meta.find("title-group/article-title"), SET_APART | {"xref"}))
    subtitle = letters(text_of(meta.find("title-group/subtitle"), SET_APART | {"xref"}))
    return Score(letters(found) in (title, title + subtitle), str(found))


def _authors(meta: Element, found: list[str]) -> Score | None:
    surnames = [
        letters(text_of(person.find(".//surname")))
        for group in meta.findall("contrib-group")
        if group.get("content-type") != "editor"
        for person in group.findall("contrib")
        if person.get("contrib-type", "author") == "author" and person.find("collab") is None
    ]
    if not surnames:
        return None
    is_right = len(surnames) == len(found) and all(
        surname in letters(name) for surname, name in zip(surnames, found, strict=True)
    )
    return Score(is_right, "; ".join(found))


def _abstract(meta: Element, found: str) -> Score | None:
    """Any of the article's abstracts will do."""
    texts = [text for text in map(_abstract_text, meta.findall("abstract")) if len(words(text)) > _LONGEST_TEASER]
    if not texts:
        return None
    best = max(overlap_f1(word_pairs(text.partition("Keywords:")[0]), word_pairs(found)) for text in texts)
    return Score(best >= WHOLE, f"F1 {best:.2f}: {found[:80]}")


def _abstract_text(abstract: Element) -> str:
    kept = Element(abstract.tag)
    kept.text = abstract.text
    kept.extend(
        part for part in abstract if part.tag != "sec" or not _NOT_OF_THE_ABSTRACT.search(text_of(part.find("title")))
    )
    return text_of(kept)


def _doi(meta: Element, found: str | None, printed: str) -> Score | None:
    doi = meta.findtext("article-id[@pub-id-type='doi']", "").strip()
    if not doi or letters(doi) not in printed:
        return None
    return Score(doi.lower() == (found or "").lower(), f"{found}, for {doi}")


def _year(meta: Element, found: int | None) -> Score:
    """Online and in print, an article may have two."""
    years = {year.text or "" for year in meta.findall("pub-date/year")}
    return Score(str(found) in years, f"{found}, for {' or '.join(sorted(years))}")


def _keywords(meta: Element, found: list[str], printed: str) -> Score | None:
    keywords = [letters(text_of(keyword)) for keyword in meta.findall("kwd-group[1]/kwd")]
    if not keywords or "".join(keywords) not in printed:
        return None
    return Score(overlap_f1(Counter(keywords), Counter(map(letters, found))), "; ".join(found))


def _affiliations(meta: Element, found: list[str]) -> Score | None:
    wanted = [Counter(words(text_of(each, _NOT_OF_THE_ADDRESS))) for each in meta.iter("aff")]
    if not wanted:
        return None
    right = len(best_matches(wanted, [Counter(words(each)) for each in found], _SAME_AFFILIATION))
    return Score(f1(right, len(wanted), len(found)), f"{right} of {len(wanted)}, among {len(found)} found")
