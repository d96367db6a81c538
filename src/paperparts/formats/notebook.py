"""What a notebook shows of a document: the front matter, the outline, the figures and the warnings."""

from html import escape

from paperparts.core.document import Document


def summary_html(document: Document) -> str:
    headings = [block for block in document.blocks if block.role == "heading"]
    lists = {
        "headings": ["\u2003" * ((block.level or 1) - 1) + block.text for block in headings],
        "figures and tables": [
            f"p. {each.page + 1}: {each.caption.text if each.caption else each.id}" for each in document.figures
        ],
        "warnings": [each.message for each in document.warnings],
    }
    return (
        f"<h3>{escape(document.title or document.source.name)}</h3>"
        f"<p><i>{escape(', '.join(document.authors))}</i> ({len(document.pages)} pages)</p>"
        f"<p>{escape(document.abstract or '')}</p>"
    ) + "".join(_folded(name, texts) for name, texts in lists.items())


def _folded(name: str, texts: list[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return f"<details><summary>{len(texts)} {name}</summary><ul>{items}</ul></details>"
