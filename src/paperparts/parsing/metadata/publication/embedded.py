"""What a PDF's information dictionary and XMP claim. Templates leave stale values there, so the page must agree."""

import re
from dataclasses import dataclass
from html import unescape

from paperparts.core.page import PaperContent

_LONGEST_VALUE = 300  # characters
_VALUE = re.compile(rf"""\s*(?:>([^<]{{1,{_LONGEST_VALUE}}})<|=\s*["']([^"<]{{1,{_LONGEST_VALUE}}}?)["'][\s/>])""")
_DOI_PROPERTIES = ("prism:doi", "crossmark:DOI", "pdfx:doi", "dc:identifier")


@dataclass(frozen=True)
class Embedded:
    identifiers: str  # the texts that may hold its DOI
    venues: list[str]
    volume: str | None
    issue: str | None
    pages: str | None


def read_embedded(content: PaperContent) -> Embedded:
    packets = [packet for packet in content.xmp if "doi" in packet or "prism:" in packet]  # no picture's
    subject = content.information.get("Subject", "")[:_LONGEST_VALUE]

    def value(name: str) -> str | None:
        return next(filter(None, (_property(packet, name) for packet in packets)), None)

    first, last = value("prism:startingPage"), value("prism:endingPage")
    return Embedded(
        identifiers=" | ".join(filter(None, [*map(value, _DOI_PROPERTIES), subject])),
        # Many publishers write "Journal, 17 (2018) 24-46. doi:…" as the subject.
        venues=list(filter(None, [value("prism:publicationName"), re.split(r",? (?=\d|doi|http)", subject)[0]])),
        volume=value("prism:volume"),
        issue=value("prism:number"),
        pages=f"{first}-{last}" if first and last else None,
    )


def _property(packet: str, name: str) -> str | None:
    """RDF allows an element or an attribute. A packet may not be well-formed, so it is searched."""
    start = packet.find(name)
    found = _VALUE.match(packet, start + len(name)) if start >= 0 else None
    return unescape(found[1] or found[2]).strip() if found else None
