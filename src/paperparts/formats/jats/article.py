"""The front matter of a JATS article, of which what the XML lacks is empty, and the kinds of its links."""

import re
from copy import copy
from typing import NamedTuple
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from paperparts.core.record import Metadata, Person
from paperparts.formats.jats.text import HREF, plain_text

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_LINK_KINDS = {"ref": "bibr", "fig": "fig", "table-wrap": "table", "disp-formula": "disp-formula", "fn": "fn"}
_OWNER_OF_EMAIL = re.compile(r"[;,]? ?\((?:[A-Z][.-]{1,2}){2,5}\)")
_NOT_OF_AN_ADDRESS = ("label", "email", "institution-id", "xref", "ext-link", "uri")


class AbstractPart(NamedTuple):
    label: str  # empty unless it starts a section of a structured abstract
    paragraph: Element


def metadata_of(article: Element) -> Metadata:
    """`licence` is an address."""
    meta = article_meta(article)
    places = [aff for aff in meta.iter("aff") if address_of(aff)]
    people = [_person(contrib, places) for contrib in _authors(meta)]
    used = sorted({number for person in people for number in person.affiliations}) or range(len(places))
    renumbered = {number: place for place, number in enumerate(used)}
    first, last = (plain_text(meta.find(tag)) for tag in ("fpage", "lpage"))
    year = re.search(r"\d{4}", meta.findtext("pub-date/year", ""))
    return Metadata(
        doi=plain_text(meta.find("article-id[@pub-id-type='doi']")) or None,
        year=int(year[0]) if year else None,
        venue=plain_text(article.find("front/journal-meta//journal-title")) or None,
        volume=plain_text(meta.find("volume")) or None,
        issue=plain_text(meta.find("issue")) or None,
        pages="-".join(filter(None, (first, last))) or plain_text(meta.find("elocation-id")) or None,
        language=article.get(_LANGUAGE, "en")[:2].lower(),
        licence=_licence(meta),
        keywords=list(filter(None, map(plain_text, meta.findall("kwd-group[1]/kwd")))),
        affiliations=[address_of(places[number]) for number in used],
        people=[
            replace(each, affiliations=[renumbered[n] for n in each.affiliations]) for each in people if each.family
        ],
    )


def article_meta(article: Element) -> Element:
    meta = article.find("front/article-meta")
    return Element("article-meta") if meta is None else meta


def type_cross_references(article: Element) -> None:
    """Give each <xref> the `ref-type` of what it points at. Some publishers leave it out, or have their own."""
    kinds = {element.get("id"): _LINK_KINDS[element.tag] for element in article.iter() if element.tag in _LINK_KINDS}
    for xref in article.iter("xref"):
        if kind := kinds.get(xref.get("rid", "").partition(" ")[0]):
            xref.set("ref-type", kind)


def abstract_parts(abstract: Element) -> list[AbstractPart]:
    parts = []
    for child in abstract:
        label = plain_text(child.find("title")).rstrip(":. ") if child.tag == "sec" else ""
        for paragraph in child.iter("p"):
            if plain_text(paragraph) and paragraph.find(".//p") is None:
                parts.append(AbstractPart(label, paragraph))
                label = ""
    return parts


def address_of(aff: Element) -> str:
    """Where its parts have no punctuation between them, they get commas."""
    children = [child for child in aff if child.tag not in _NOT_OF_AN_ADDRESS]
    address = Element("aff")
    address.text = aff.text
    for child in aff:
        is_mark = child.tag == "sup" and not plain_text(address)
        kept = copy(child) if child in children and not is_mark else Element("span")
        kept.tail = child.tail if (child.tail or "").strip() or kept.tag in ("italic", "sup", "sub") else ", "
        address.append(kept)
    return re.sub(r" ?,[ ,]*", ", ", _OWNER_OF_EMAIL.sub("", plain_text(address))).strip(" ,;.")


def _authors(meta: Element) -> list[Element]:
    groups = [group for group in meta.findall("contrib-group") if group.get("content-type") != "editor"]
    everyone = [contrib for group in groups for contrib in group.findall("contrib")]
    return [contrib for contrib in everyone if contrib.get("contrib-type", "author") == "author"]


def _person(contrib: Element, places: list[Element]) -> Person:
    named = {rid for xref in contrib.findall("xref") for rid in xref.get("rid", "").split()}
    own = contrib.findall("aff")
    orcid = re.search(r"(\d{4}-){3}\d{3}[\dX]", contrib.findtext("contrib-id[@contrib-id-type='orcid']", ""))
    is_person = contrib.find("collab") is None
    return Person(
        given=plain_text(contrib.find(".//given-names")) or None if is_person else None,
        family=plain_text(contrib.find(".//surname")) if is_person else contrib.findtext("collab", "").strip(),
        affiliations=[number for number, aff in enumerate(places) if aff.get("id") in named or aff in own],
        email=plain_text(contrib.find(".//email")) or None,
        orcid=orcid[0] if orcid else None,
    )


def _licence(meta: Element) -> str | None:
    for licence in meta.findall("permissions/license"):
        for element in licence.iter():
            if address := re.search(r"https?://[^\s)]*[^\s).,]", f"{element.get(HREF, '')} {element.text or ''}"):
                return address[0]
    return None
