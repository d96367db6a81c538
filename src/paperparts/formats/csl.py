"""references.csl.json: CSL-JSON, which pandoc and Zotero read."""

import re

import msgspec

from paperparts.core.document import Document
from paperparts.core.record import Name
from paperparts.formats.bibliography import WORD_JOINER, Work, web_address, works_of

_TAG = re.compile(r"<(?=/?[a-zA-Z])")  # CSL reads some of HTML's in any field, and has no way to escape them


def to_csl(document: Document) -> str:
    paper, *cited = map(_item, works_of(document))
    facts = document.metadata
    paper |= _texts({"abstract": document.abstract, "keyword": ", ".join(facts.keywords), "language": facts.language})
    return msgspec.json.format(msgspec.json.encode([paper, *cited])).decode() + "\n"


def _item(work: Work) -> dict[str, object]:
    fields = work.fields
    item: dict[str, object] = {"id": work.key, "type": work.type}
    if fields.authors:
        item["author"] = list(map(_name, fields.authors))
    if fields.year:
        item["issued"] = {"date-parts": [[fields.year]]}
    on_arxiv = f"https://arxiv.org/abs/{fields.arxiv_id}" if fields.arxiv_id else None
    return item | _texts(
        {
            "title": fields.title or work.note,  # few styles print a note
            "container-title": fields.venue,
            "publisher": fields.publisher,
            "volume": fields.volume,
            "issue": fields.issue,
            "page": fields.pages,
            "DOI": fields.doi,
            "URL": web_address(fields.url) or web_address(on_arxiv),
        }
    )


def _name(name: Name) -> dict[str, object]:
    return _texts({"family": name.family, "given": name.given} if name.given else {"literal": name.family})


def _texts(fields: dict[str, str | None]) -> dict[str, object]:
    """Those that have a value."""
    return {name: _TAG.sub(f"<{WORD_JOINER}", text) for name, text in fields.items() if text}
