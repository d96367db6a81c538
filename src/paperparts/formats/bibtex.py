"""references.bib, for BibTeX and for biblatex."""

import re
import unicodedata

from paperparts.core.document import Document
from paperparts.core.raised import levelled
from paperparts.core.record import Name
from paperparts.formats.bibliography import Work, WorkType, quoted, web_address, works_of
from paperparts.reading.shapes.symbols import symbol_latex

# The entry's type, and its fields for the venue and for the publisher.
_TYPES: dict[WorkType, tuple[str, str, str]] = {
    "article-journal": ("article", "journal", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", "series", "publisher"),
    "thesis": ("phdthesis", "type", "school"),
    "report": ("techreport", "type", "institution"),
    "article": ("misc", "howpublished", "publisher"),
    "document": ("misc", "howpublished", "publisher"),
}
# BibTeX counts braces even after a backslash, and takes a command in braces for one letter.
_COMMANDS = {
    "\\": "textbackslash", "{": "textbraceleft", "}": "textbraceright", "^": "textasciicircum", "~": "textasciitilde",
    "<": "textless", ">": "textgreater", "|": "textbar", "`": "textasciigrave", "°": "textdegree",
    "ß": "ss", "ø": "o", "Ø": "O", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ł": "l", "Ł": "L", "ı": "i",
}  # fmt: skip
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d", "\u0327": "c", "\u0328": "k",
}  # fmt: skip
_SAME = {"‐": "-", "‑": "-", "\ufffc": "", "\ufffd": "?"}
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)")
_LONGEST_NAME = 240  # bytes; a label may hold two, and BibTeX cuts it at 500, even within braces
_SPLITS_A_NAME = re.compile(r"(?i)[],()]|\band\b|^others$|^\W|-$")


def to_bibtex(document: Document) -> str:
    return "\n".join(map(_entry, works_of(document)))


def _entry(work: Work) -> str:
    fields, (kind, venue, publisher) = work.fields, _TYPES[work.type]
    values = {
        "author": " and ".join(filter(None, map(_name, fields.authors))),
        "title": f"{{{_latex(fields.title)}}}" if fields.title else None,  # the braces keep its capitals
        venue: _latex(fields.venue),
        publisher: _latex(fields.publisher),
        "year": fields.year,
        "volume": _latex(fields.volume),
        "number": _latex(fields.issue),
        "pages": _latex(fields.pages).replace("-", "--"),
        "doi": quoted(fields.doi or ""),
        "eprint": quoted(fields.arxiv_id or ""),
        "archiveprefix": "arXiv" if fields.arxiv_id else None,
        "url": web_address(fields.url),
        "note": _latex(work.note),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in values.items() if value)
    return f"@{kind}{{{work.key},\n{lines}}}\n"


def _name(name: Name) -> str:
    """A name without a given one is an organisation's, and stays whole."""
    family, given = _name_part(name.family), _name_part(name.given)
    if not given or not family:
        return f"{{{family or given}}}" if family or given else ""
    parts = ((family, name.family), (given, name.given or ""))
    return ", ".join(f"{{{latex}}}" if _SPLITS_A_NAME.search(text) else latex for latex, text in parts)


def _name_part(text: str | None) -> str:
    text = (text or "")[:_LONGEST_NAME]
    while len(_latex(text).encode()) > _LONGEST_NAME:
        text = text[:-1]
    return _latex(text)


def _latex(text: str | None) -> str:
    """LaTeX that prints it. Scripts other than Latin and Greek stay UTF-8."""
    text = unicodedata.normalize("NFC", " ".join((text or "").split()))
    return _LIGATURE.sub("{}", "".join(map(_character, text)))


def _character(character: str) -> str:
    if character in _COMMANDS:
        return f"{{\\{_COMMANDS[character]}}}"
    if character in "#$%&_":
        return f"\\{character}"
    if character in _SAME or not character.isprintable():
        return _SAME.get(character, "")
    if character.isascii():
        return character
    if (digit := levelled(character)) != character:
        command = "textsubscript" if "SUBSCRIPT" in unicodedata.name(character) else "textsuperscript"
        return f"{{\\{command}{{{_character(digit)}}}}}"
    letter, *accents = tuple(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and accents and all(accent in _ACCENTS for accent in accents):
        for accent in accents:  # as UTF-8, BibTeX would cut the letter in two to make an initial
            letter = f"\\{_ACCENTS[accent]}{{{letter}}}"
        return f"{{{letter}}}"
    is_sign = unicodedata.category(character) == "Sm" or "GREEK" in unicodedata.name(character, "")
    if is_sign and (latex := symbol_latex(character)):
        return f"{{\\ensuremath{{{latex}}}}}"
    return character
