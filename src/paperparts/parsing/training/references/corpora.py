"""Real entries whose fields are marked: by their publisher in JATS, or by people in GROBID's TEI files."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from paperparts.core.errors import InputError
from paperparts.formats.jats.files import article_files
from paperparts.formats.jats.references import printed_parts
from paperparts.parsing.training.references.entries import EntryPart

_LONGEST = 600  # characters
_NAME = ("family", "given", "organisation")
# By element and its kind. The corpus draws some lines in more than one way, and then either is right.
_TEI = {
    ("title", "a"): ("title",),
    ("title", "j"): ("venue",),
    ("title", "s"): ("other", "venue"),
    ("biblScope", "vol"): ("volume",),
    ("biblScope", "volume"): ("volume",),
    ("biblScope", "issue"): ("issue",),
    ("biblScope", "pp"): ("pages",),
    ("biblScope", "page"): ("pages",),
    ("publisher", None): ("publisher",),
    ("orgName", None): ("publisher", "organisation", "other"),
    ("orgName", "collaboration"): ("organisation", "other"),
    ("pubPlace", None): ("other", "venue"),
}


def jats_entries(article: Element) -> Iterator[list[EntryPart]]:
    """Of journal articles. Publishers mark the other kinds in part, and an unmarked field would be a wrong label."""
    for ref in article.iter("ref"):
        parts = printed_parts(ref) or []
        is_marked = {part.field for part in parts} >= {"family", "given", "title", "venue", "year", "volume", "pages"}
        if is_marked and sum(len(part.text) for part in parts) < _LONGEST:
            fields = [part.field for part in parts]
            within_pages = range(fields.index("pages"), len(fields) - fields[::-1].index("pages"))
            tags = ["pages" if place in within_pages else field or "other" for place, field in enumerate(fields)]
            yield [each for part, tag in zip(parts, tags, strict=True) for each in _labelled(part.text, (tag,))]


def _labelled(text: str, tags: tuple[str, ...]) -> Iterator[EntryPart]:
    """Of a date, only the year is one."""
    if tags[0] == "year":
        yield from (
            EntryPart(piece, tags if at % 2 else ("other",)) for at, piece in enumerate(re.split(r"(\d{4})", text))
        )
    else:
        yield EntryPart(text, tags)


def tei_entries(folder: Path) -> Iterator[list[EntryPart]]:
    for name, xml in article_files(folder):
        try:
            root = ElementTree.fromstring(xml)
        except ElementTree.ParseError as error:
            raise InputError(f"{name} is not well-formed XML: {error}") from error
        for entry in root.iterfind(".//{*}bibl"):
            parts = _with_single_spaces(_tei_parts(entry))
            if 0 < sum(len(part.text) for part in parts) < _LONGEST:
                yield parts


def _tei_parts(entry: Element) -> Iterator[EntryPart]:
    has_title = entry.find("{*}title[@level='a']") is not None
    has_authors, has_one_date = entry.find("{*}author") is not None, len(entry.findall("{*}date")) == 1
    yield EntryPart(entry.text or "")
    for field in entry:
        tag, text = field.tag.rpartition("}")[2], "".join(field.itertext())
        kind = field.get("level") or field.get("unit") or field.get("type")
        if tag == "author" or (tag == "editor" and not has_authors):  # the parts of a name are not marked
            words = re.findall(r"\w+|\W+", text)
            yield from (EntryPart(word, _NAME if word[0].isupper() else (*_NAME, "other")) for word in words)
        elif tag == "date":
            yield from _labelled(text, ("year",) if has_one_date else ("year", "other"))
        elif (tag, kind) == ("title", "m"):
            yield EntryPart(text, ("venue",) if has_title else ("title", "venue"))
        else:
            yield EntryPart(text, _TEI.get((tag, kind), ("other",)))
        yield EntryPart(field.tail or "")


def _with_single_spaces(parts: Iterator[EntryPart]) -> list[EntryPart]:
    kept: list[EntryPart] = []
    for part in parts:
        text = re.sub(r"\s+", " ", part.text)
        if text := text.lstrip() if not kept or kept[-1].text.endswith(" ") else text:
            kept.append(part._replace(text=text))
    if kept:
        kept[-1] = kept[-1]._replace(text=kept[-1].text.rstrip())
    return kept
