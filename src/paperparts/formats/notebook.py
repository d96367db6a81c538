"""What a notebook shows of a document: its front matter, outline, figures, references and warnings."""

from html import escape
from urllib.parse import quote

from paperparts.core.document import Document
from paperparts.core.record import Metadata


def summary_html(document: Document) -> str:
    headings = [block for block in document.blocks if block.role == "heading"]
    lists = {
        "headings": ["\u2003" * ((block.level or 1) - 1) + block.text for block in headings],
        "figures and tables": [
            f"p. {each.page + 1}: {each.caption.text if each.caption else each.id}" for each in document.figures
        ],
        "affiliations": document.metadata.affiliations,
        "references": [block.text for block in document.blocks if block.role == "reference"],
        "warnings": [each.message for each in document.warnings],
    }
    return (
        f"<h3>{escape(document.title or document.source.name)}</h3>"
        f"<p><i>{escape(', '.join(document.authors))}</i> ({len(document.pages)} pages)</p>"
        f"<p>{_source_line(document.metadata)}</p>"
        f"<p>{escape(document.abstract or '')}</p>"
        f"<p><i>{escape('; '.join(document.metadata.keywords))}</i></p>"
    ) + "".join(_folded(name, texts) for name, texts in lists.items() if texts)


def _source_line(facts: Metadata) -> str:
    volume = (facts.volume or "") + (f"({facts.issue})" if facts.issue else "")
    parts = [escape(str(part)) for part in (facts.venue, facts.year, volume, facts.pages) if part]
    if facts.doi:
        parts.append(f'<a href="https://doi.org/{escape(quote(facts.doi))}">doi:{escape(facts.doi)}</a>')
    return ", ".join(parts)


def _folded(name: str, texts: list[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return f"<details><summary>{len(texts)} {name}</summary><ul>{items}</ul></details>"
