"""document.md: GitHub-flavoured Markdown, with links, footnotes, and mathematics between dollar signs."""

import re
from itertools import groupby
from operator import attrgetter
from urllib.parse import quote

from paperparts.core.document import Block, Cell, Document, Figure, grid_of
from paperparts.core.markers import BULLET
from paperparts.core.raised import levelled
from paperparts.formats.front_matter import front_matter
from paperparts.formats.markdown_inline import inline_html, inline_markdown, needs_code_form, safe_latex
from paperparts.formats.markdown_links import Labels, anchor, labels_of

_BLOCK_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#>+=-]))", re.MULTILINE)
_NUMBER = re.compile(r"(\d{1,3})[.)]\s")
_LINE_START = re.compile(r"^(?=[>+=-]|\d+[.)])", re.MULTILINE)  # of a formula; it would start a list or a quotation
_NEST = "    "
_ANCHOR_ENDS = {"reference": "", **dict.fromkeys(("figure", "table", "formula", "listing"), "\n\n")}


def to_markdown(document: Document) -> str:
    figures = {figure.id: figure for figure in document.figures}
    labels = labels_of(document)
    unread = [warning for warning in document.warnings if warning.code == "no_text"]
    parts, depth = [], 0
    for block in document.blocks:
        while unread and (unread[0].page or 0) <= block.regions[0].page:
            parts.append(f"> *{unread.pop(0).message.capitalize()}.*")
        if block.role != "furniture":
            # Indented with no item above it, an item would be code.
            depth = min(block.level or 1, depth + 1) if block.role == "list_item" else 0
            parts.append(_NEST * max(depth - 1, 0) + block_markdown(block, figures.get(block.id), labels))
    parts += [f"> *{warning.message.capitalize()}.*" for warning in unread]
    return front_matter(document) + "\n\n".join(filter(None, parts)) + "\n"


def block_markdown(block: Block, figure: Figure | None, labels: Labels) -> str:
    """With an anchor, if a link leads to it."""
    markdown = _content(block, figure, labels)
    if block.id not in labels or block.role not in _ANCHOR_ENDS:
        return markdown
    return anchor(block.id) + _ANCHOR_ENDS[block.role] + markdown


def _content(block: Block, figure: Figure | None, labels: Labels) -> str:
    image = _image(block.id, figure.image if figure else block.image)
    match block.role:
        case "title" | "heading":
            words = inline_markdown(
                block.text, [span for span in block.spans if span.style not in ("bold", "italic")], labels
            )
            return "#" * min(1 + (block.level or 0), 6) + " " + re.sub(r"#$", r"\\#", words)
        case "figure":
            return image or f"<!-- {block.id} -->"
        case "table":
            named = image or f"<!-- {block.id} -->"
            return f"{markdown_table(block.cells, labels)}\n\n{named.removeprefix('!')}" if block.cells else named
        case "formula" if block.spans:
            latex = _LINE_START.sub("{}", safe_latex(block.spans[0].latex or ""))
            return f"```math\n{latex}\n```" if needs_code_form(latex) else f"$$\n{latex}\n$$"
        case "formula" | "listing":
            return image or _fenced(block.text)
        case "list_item":
            number, bullet = _NUMBER.match(block.text), BULLET.match(block.text)
            marker = number or bullet
            return (f"{number[1]}. " if number else "- ") + _paragraph(block, labels, marker.end() if marker else 0)
        case "footnote" if block.id in labels:
            mark = re.match(rf"{re.escape(block.number or '')}\.? ?", levelled(block.text))
            return f"[^{labels[block.id]}]: " + _paragraph(block, labels, mark.end() if mark else 0)
        case "footnote":
            return "> " + _paragraph(block, labels)
        case _:
            return _paragraph(block, labels).replace("\n", "\\\n")


def _image(name: str, path: str | None) -> str:
    return f"![{name}]({quote(path)})" if path else ""


def _paragraph(block: Block, labels: Labels, start: int = 0) -> str:
    return _BLOCK_MARKER.sub(r"\1\\", inline_markdown(block.text, block.spans, labels, start))


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}" if text else ""


def markdown_table(cells: list[Cell], labels: Labels | None = None) -> str:
    """Pipes cannot merge cells, so a table with merged cells is HTML."""
    if any(cell.row_span > 1 or cell.column_span > 1 for cell in cells):
        return html_table(cells, labels)
    width = max(cell.column for cell in cells) + 1
    rows = []
    for _, row in groupby(cells, key=attrgetter("row")):
        texts = {cell.column: _cell_markdown(cell, labels or {}) for cell in row}
        rows.append("| " + " | ".join(texts.get(column, "") for column in range(width)) + " |")
    return "\n".join([rows[0], "|" + " --- |" * width, *rows[1:]])


def _cell_markdown(cell: Cell, labels: Labels) -> str:
    """The marks of its notes stay as they are printed, since one block may hold several notes."""
    return inline_markdown(cell.text, [span for span in cell.spans if span.style != "note"], labels)


def html_table(cells: list[Cell], labels: Labels | None = None) -> str:
    def element(cell: Cell | None, row: int, column: int) -> str:
        if cell is None or (cell.row, cell.column) != (row, column):
            return "" if cell else "<td></td>"
        tag = "th" if cell.is_header else "td"
        spans = "".join(
            f' {name}="{span}"'
            for name, span in (("rowspan", cell.row_span), ("colspan", cell.column_span))
            if span > 1
        )
        return f"<{tag}{spans}>{inline_html(cell.text, cell.spans, labels or {})}</{tag}>"

    rows = (
        "<tr>" + "".join(element(cell, number, column) for column, cell in enumerate(row)) + "</tr>"
        for number, row in enumerate(grid_of(cells))
    )
    return "\n".join(["<table>", *rows, "</table>"])
