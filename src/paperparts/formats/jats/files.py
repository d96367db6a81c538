"""Articles in a folder or a tar file."""

import re
import tarfile
from collections.abc import Iterator
from html import escape
from html.entities import html5
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from paperparts.core.errors import InputError

_SUFFIXES = (".xml", ".nxml")
_ENTITY = re.compile(rb"&(\w+;)")


def article_files(source: Path) -> Iterator[tuple[str, bytes]]:
    """The name of each, without its suffix, and its bytes."""
    if source.is_dir():
        paths = sorted(path for path in source.rglob("*") if _is_article(path.name) and path.is_file())
        yield from ((path.stem, path.read_bytes()) for path in paths)
        return
    try:
        with tarfile.open(source) as archive:
            for member in archive:
                path = PurePosixPath(member.name)
                if _is_article(path.name) and (file := archive.extractfile(member)):
                    yield path.stem, file.read()
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(f"cannot read {source} as a tar file or a folder: {error}") from error


def parse_article(name: str, xml: bytes) -> Element:
    """The <article>, without the reviews and replies that are filed with it."""
    try:
        root = ElementTree.fromstring(_ENTITY.sub(_spelled_out, xml))
    except ElementTree.ParseError as error:
        raise InputError(f"{name} is not well-formed XML: {error}") from error
    article = next(root.iter("article"), None)
    if article is None:
        raise InputError(f"{name} is not JATS: it has no <article>")
    for other in article.findall("sub-article") + article.findall("response"):
        article.remove(other)
    return article


def _is_article(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) and not name.startswith(".")


def _spelled_out(entity: re.Match[bytes]) -> bytes:
    """The DTD that defines it is not read, but has the same names as HTML."""
    return escape(html5.get(entity[1].decode(), "")).encode("ascii", "xmlcharrefreplace")
