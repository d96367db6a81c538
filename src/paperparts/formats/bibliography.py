"""A paper and the works that it cites, as the entries that BibTeX and CSL both need."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from paperparts.core.document import Document
from paperparts.core.record import Name, Reference

# The types of CSL, in which "article" is a preprint.
WorkType = Literal["article-journal", "paper-conference", "chapter", "book", "thesis", "report", "article", "document"]

WORD_JOINER = "\u2060"  # shows nothing, and parts signs that would be markup together

_PREPRINT = re.compile(r"(?i)r[xχ]iv\b|\bpreprint|^corr\b")
_JOURNAL = re.compile(r"(?i)\b(?:journal|j|trans(?:actions)?|acad(?:emy)?|natl|royal|r\.? soc)\b")
_CONFERENCE = re.compile(
    r"(?i:\b(?:proc(?:eedings)?|conf(?:erence)?|symp(?:osium)?|workshops?|congress|meeting|neural information)\b)|"
    r"\b(?:AAAI|ACL|AISTATS|COLING|CVPR|ECCV|EMNLP|ICASSP|ICCV|ICLR|ICML|IJCAI|KDD|NAACL|NeurIPS|NIPS|SIGIR)\b"
)
_THESIS = re.compile(r"(?i)\b(?:ph\.? ?d\.?|master'?’?s|doctoral|m\.?sc?\.?) (?:thesis|dissertation)")
_REPORT = re.compile(r"(?i)\btech(?:nical|\.) rep")
_ARTICLES = ("a", "an", "the", "on")
_KEY_PART = 20  # letters


@dataclass(frozen=True)
class Work:
    key: str  # unique, and safe in any tool: "he2016deep"
    type: WorkType
    fields: Reference
    note: str | None  # the printed entry, where no title and no venue was found in it


def works_of(document: Document) -> list[Work]:
    """The paper itself comes first."""
    references = {each.id: each for each in document.references}
    entries = [(_own_reference(document), document.source.name)]
    for block in document.blocks:
        if block.role == "reference":
            entries.append((references.get(block.id, Reference(id=block.id)), block.text))
    works, taken = [], Counter[str]()
    for reference, printed in entries:
        key = _key(reference)
        taken[key] += 1
        if taken[key] > 1:
            key += f"-{taken[key]}"
        note = None if reference.title or reference.venue else printed
        works.append(Work(key, _type(reference, printed), reference, note))
    return works


def web_address(url: str | None) -> str | None:
    """One that is safe to follow, and has no sign that TeX or HTML would act on."""
    if url and url.startswith("www."):
        url = f"https://{url}"
    return quoted(url) if url and url.lower().startswith(("http://", "https://", "ftp://")) else None


def quoted(identifier: str) -> str:
    return quote(identifier, safe="/:?#[]@!&'()*+,;=%", errors="replace")


def _own_reference(document: Document) -> Reference:
    facts = document.metadata
    people = [Name(given=person.given, family=person.family) for person in facts.people]
    return Reference(
        id="",
        authors=people or [Name(family=name) for name in document.authors],
        title=document.title,
        venue=facts.venue,
        year=facts.year,
        volume=facts.volume,
        issue=facts.issue,
        pages=facts.pages,
        doi=facts.doi,
        arxiv_id=document.source.arxiv_id,
    )


def _type(reference: Reference, printed: str) -> WorkType:
    venue = reference.venue or ""
    if _PREPRINT.search(venue) or (reference.arxiv_id and not venue):
        return "article"
    if _THESIS.search(printed):
        return "thesis"
    if _REPORT.search(printed):
        return "report"
    if not venue:
        return "book" if reference.publisher else "document"
    if _CONFERENCE.search(venue) and not _JOURNAL.search(venue):
        return "paper-conference"
    return "chapter" if reference.publisher and not reference.issue else "article-journal"


def _key(reference: Reference) -> str:
    family = "".join(_ascii_words(reference.authors[0].family)) if reference.authors else ""
    word = next((word for word in _ascii_words(reference.title or "") if word not in _ARTICLES), "")
    return f"{family[:_KEY_PART] or 'ref'}{reference.year or ''}{word[:_KEY_PART]}"


def _ascii_words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode())
