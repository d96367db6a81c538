"""A paper's metadata as the YAML with which its Markdown starts."""

import re

import msgspec

from paperparts.core.document import Document
from paperparts.formats.bibliography import WORD_JOINER

# pandoc reads each value as Markdown, and some renderers read the whole as Markdown. At these places a tag, a TeX
# command or character code, a link or attributes would start.
_MARKUP = re.compile(r"(?<=<)(?=[\w/!?])|(?<=\\)(?=\S)|(?<=\^)(?=\^)|(?<=[]`])(?=[({\[])")


def front_matter(document: Document) -> str:
    """With the blank line after it. Fields without a value are left out, and without any it is empty."""
    fields = {"title": document.title, "arxiv_id": document.source.arxiv_id, **msgspec.to_builtins(document.metadata)}
    lines = []
    for name, value in fields.items():
        if value and isinstance(value, list):
            lines += [f"{name}:", *(f"  - {_flow(item)}" for item in value)]
        elif value:
            lines.append(f"{name}: {_flow(value)}")
    return "\n".join(["---", *lines, "---", "", ""]) if lines else ""


def _flow(value: object) -> str:
    """On one line. Text is always quoted, or a volume would be a number and the language "no" false."""
    match value:
        case dict():
            return "{" + ", ".join(f"{name}: {_flow(each)}" for name, each in value.items() if each) + "}"
        case list():
            return "[" + ", ".join(map(_flow, value)) + "]"
        case str():
            return '"' + "".join(map(_escaped, _MARKUP.sub(WORD_JOINER, value))) + '"'
    return str(value)


def _escaped(character: str) -> str:
    if character in '"\\':
        return f"\\{character}"
    if character.isprintable():
        return character
    return f"\\u{ord(character):04x}" if character <= "\uffff" else f"\\U{ord(character):08x}"
