"""document.md: CommonMark in which a paper's text stays text."""

import re
from itertools import groupby
from urllib.parse import quote

from paperparts.core.document import Block, Document, Figure, Span

_SPECIAL = re.compile(r"[\\`*<$|~\[\]]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_PLAIN_BRACKETS = re.compile(r"\\\[([\d,;–\- ]+)\\\](?![(:\[]|\\\[)")  # citations: no link can come of these
_BLOCK_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#>+=-]))", re.MULTILINE)
_BULLET = re.compile(r"[•◦▪■●○‣▷►∙\ufffd]\s?|[·*∗–—−-]\s")
_NUMBER = re.compile(r"(\d{1,3})[.)]\s")
_TAGS = {"superscript": "sup", "subscript": "sub"}
_EMPHASIS = {"bold": "**", "italic": "*"}
_NEST = "    "


def to_markdown(document: Document) -> str:
    figures = {figure.id: figure for figure in document.figures}
    unread = [warning for warning in document.warnings if warning.code == "no_text"]
    parts = []
    for block in document.blocks:
        while unread and (unread[0].page or 0) <= block.regions[0].page:
            parts.append(f"> *{unread.pop(0).message.capitalize()}.*")
        parts.append(_block(block, figures.get(block.id)))
    parts += [f"> *{warning.message.capitalize()}.*" for warning in unread]
    return "\n\n".join(filter(None, parts)) + "\n"


def _block(block: Block, figure: Figure | None) -> str:
    image = f"![{figure.id}]({quote(figure.image)})" if figure and figure.image else ""
    match block.role:
        case "furniture":
            return ""
        case "title" | "heading":
            words = _inline(block.text, [span for span in block.spans if span.style in _TAGS])
            return "#" * min(1 + (block.level or 0), 6) + " " + re.sub(r"#$", r"\\#", words)
        case "figure":
            return image or f"<!-- {block.id} -->"
        case "table" | "listing":
            return "\n\n".join(filter(None, (image, _fenced(block.text))))
        case "list_item":
            number, bullet = _NUMBER.match(block.text), _BULLET.match(block.text)
            marker = number or bullet
            item = _paragraph(block, marker.end() if marker else 0)
            return _NEST * ((block.level or 1) - 1) + (f"{number[1]}. " if number else "- ") + item
        case "footnote":
            return "> " + _paragraph(block)
        case _:
            return _paragraph(block).replace("\n", "\\\n")


def _paragraph(block: Block, start: int = 0) -> str:
    spans = [
        Span(max(span.start - start, 0), span.end - start, span.style)
        for span in block.spans
        if span.end > start
    ]
    return _BLOCK_MARKER.sub(r"\1\\", _inline(block.text[start:], spans))


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}" if text else ""


def _inline(text: str, spans: list[Span]) -> str:
    styles: list[str | None] = [None] * len(text)
    for span in sorted(spans, key=lambda span: (span.style in _TAGS, span.style == "bold")):
        if span.style != "code":
            styles[span.start : span.end] = [span.style] * (span.end - span.start)
    parts, start = [], 0
    for style, run in groupby(styles) if spans else [(None, iter(styles))]:
        end = start + len(list(run))
        parts.append(_styled(text, start, end, style))
        start = end
    return _PLAIN_BRACKETS.sub(r"[\1]", "".join(parts))


def _styled(text: str, start: int, end: int, style: str | None) -> str:
    if style in _TAGS:
        return f"<{_TAGS[style]}>{_escaped(text[start:end])}</{_TAGS[style]}>"
    # Emphasis is safe in every Markdown dialect only around whole words.
    words = re.search(r"(?<!\w)[^\W_][^\n]*[^\W_](?:[.:](?=\s|$))?(?!\w)", text[start:end]) if style else None
    if style is None or words is None:
        return _escaped(text[start:end])
    first, last = start + words.start(), start + words.end()
    after = text[last : last + 1]
    if (
        text[first - 1 : first].isalnum()
        or after.isalnum()
        or (not text[last - 1].isalnum() and after.strip())
    ):
        return _escaped(text[start:end])
    mark = _EMPHASIS[style]
    return _escaped(text[start:first]) + mark + _escaped(text[first:last]) + mark + _escaped(text[last:end])


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
