"""The references of a JATS article: their fields, and their printed form where the publisher gives it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from paperparts.core.arxiv import ID_PATTERN
from paperparts.core.record import Name, Reference
from paperparts.formats.jats.text import plain_text

_CITATIONS = ("element-citation", "mixed-citation", "nlm-citation", "citation")
_NAMES = ("name", "string-name", "collab")
_TITLES = ("article-title", "chapter-title", "data-title", "part-title")
_BOOKS = ("book", "thesis", "report")
_FIELDS = {
    "surname": "family", "given-names": "given", "collab": "organisation", "source": "venue", "conf-name": "venue",
    "publisher-name": "publisher", "year": "year", "volume": "volume", "issue": "issue", "fpage": "pages",
    "lpage": "pages", "page-range": "pages", "elocation-id": "pages", **dict.fromkeys(_TITLES, "title"),
}  # fmt: skip
_HREF = "{http://www.w3.org/1999/xlink}href"
_DOI = re.compile(r"10\.\d{4,9}/\S*[^\s.,;]")
_ARXIV = re.compile(rf"arxiv(?:\.org/(?:abs|pdf)/|: ?)({ID_PATTERN})", re.IGNORECASE)
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")


class PrintedPart(NamedTuple):
    text: str
    # "family", "given", "organisation", "title", "venue", "publisher", "year", "volume", "issue", "pages", or None
    field: str | None = None


def reference_of(ref: Element) -> Reference:
    """With the id of the <ref>. A book's own title is `title`, and its editors stand in for authors that it lacks."""
    citation = _citation(ref)
    title, source = _text(citation, *_TITLES), _text(citation, "source", "conf-name")
    if _is_book(citation):
        title, source = source, None
    first, last = _text(citation, "fpage", "page-range", "elocation-id"), _text(citation, "lpage")
    addresses = [link.get(_HREF) or plain_text(link) for link in citation.iter() if link.tag in ("ext-link", "uri")]
    everything = " ".join([*addresses, *citation.itertext()])
    doi, arxiv = _DOI.search(everything), _ARXIV.search(everything)
    year = _YEAR.search(_text(citation, "year") or "")
    return Reference(
        id=ref.get("id", ""),
        label=plain_text(ref.find("label")).strip("[]().") or None,
        authors=[_name(person) for person in _authors(citation)],
        title=title.removesuffix(".") if title else None,
        venue=source,
        publisher=_text(citation, "publisher-name"),
        year=int(year[0]) if year else None,
        volume=_text(citation, "volume"),
        issue=_text(citation, "issue"),
        pages=re.sub("[‐–—]", "-", f"{first}-{last}" if last and last != first else first) if first else None,
        doi=doi[0] if doi else None,
        arxiv_id=arxiv[1] if arxiv else None,
        url=next((each for each in addresses if each.startswith("http") and not _DOI.search(each)), None),
    )


def printed_parts(ref: Element) -> list[PrintedPart] | None:
    """The entry as it is printed, without its label; None where the XML leaves the punctuation to a style sheet.

    An entry whose fields are not marked is one part.
    """
    citation = ref.find(".//mixed-citation")
    if citation is None:
        return None
    authors = {element for person in _authors(citation) for element in person.iter()}
    parts: list[PrintedPart] = []
    for text, field in _parts(citation, authors, _is_book(citation)):
        text = re.sub(r"\s+", " ", text)
        text = text.lstrip() if not parts or parts[-1].text.endswith(" ") else text
        if parts and field is None and parts[-1].field is None:
            text = parts.pop().text + text
        if text:
            parts.append(PrintedPart(text, field))
    if not parts or any(one.text[-1].isalnum() and other.text[0].isalnum() for one, other in pairwise(parts)):
        return None
    if any(one.field and other.field for one, other in pairwise(parts)):
        return None
    last = parts.pop()
    return parts + [last._replace(text=last.text.rstrip())] * bool(last.text.strip())


def _citation(ref: Element) -> Element:
    """Of two forms, the one whose fields are marked."""
    return next((found for tag in _CITATIONS if (found := ref.find(f".//{tag}")) is not None), ref)


def _text(citation: Element, *tags: str) -> str | None:
    return next((text for tag in tags if (text := plain_text(citation.find(f".//{tag}")))), None)


def _is_book(citation: Element) -> bool:
    is_published = citation.get("publication-type") in _BOOKS or citation.find("publisher-name") is not None
    return is_published and _text(citation, *_TITLES) is None


def _authors(citation: Element) -> list[Element]:
    groups = citation.findall("person-group")
    own = [citation, *(group for group in groups if group.get("person-group-type", "author") == "author")]
    found = ([person for group in each for person in group if person.tag in _NAMES] for each in (own, groups[:1]))
    return next(filter(None, found), [])


def _name(person: Element) -> Name:
    return Name(given=_text(person, "given-names"), family=_text(person, "surname") or plain_text(person))


def _parts(citation: Element, authors: set[Element], is_book: bool) -> Iterator[tuple[str, str | None]]:
    waiting: list[Element | str] = [citation]  # a stack, since the XML may nest without end
    while waiting:
        element = waiting.pop()
        if isinstance(element, str):
            yield element, None
        elif field := _FIELDS.get(element.tag):
            is_editor = field in ("family", "given", "organisation") and element not in authors
            yield plain_text(element), None if is_editor else "title" if is_book and field == "venue" else field
        elif element.tag == "etal":
            yield f" {plain_text(element) or 'et al.'}", None
        elif element.tag == "name":  # it may hold no text, so the space within it is implied
            waiting += [each for child in reversed(element) for each in (child, " ")][:-1]
        elif element.tag in ("pub-id", "object-id") and element.get("pub-id-type") != "doi":
            continue  # the archive adds these
        else:
            yield element.text or "", None
            waiting += [each for child in reversed(element) for each in (child.tail or "", child)]
