"""Score references and citations on computing papers, against references.json, which is model-labelled.

    python benchmarks/references.py PAPERS

The labels hold none of the papers' text. An entry has a point in its first line and one in its last, as [page, x, y],
and a hash of each field that it prints. A page has the first point of an entry for each time that it cites one.
"""

import hashlib
import json
import sys
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import print_table

import paperparts
from paperparts import Block, Document, Reference

LABELS = Path(__file__).with_suffix(".json")
_LINE = 12  # points


def hashed(value: object) -> str:
    """Of its letters and digits, without their case and accents."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", str(value or "")).casefold()))
    return hashlib.sha256(letters.encode()).hexdigest()[:8]


def fields_of(reference: Reference) -> dict[str, object]:
    return {
        "first family name": reference.authors[0].family if reference.authors else None,
        "year": reference.year,
        "title": reference.title,
        "venue": reference.venue,
        "volume": reference.volume,
        "first page": (reference.pages or "").partition("-")[0],
    }


def entry_starting_at(document: Document, page: int, x: float, y: float) -> Block | None:
    for block in document.blocks:
        box = block.regions[0].box
        is_there = block.regions[0].page == page and box.x0 < x < box.x1 and 0 < y - box.y0 < _LINE
        if is_there and block.role == "reference":
            return block
    return None


def cited_on(document: Document, page: int) -> Iterator[str]:
    """A citation that runs over a page counts where it ends."""
    for block in document.blocks:
        for span in block.spans:
            if span.style == "citation" and block.regions[bisect_right(block.breaks, span.end - 1)].page == page:
                yield from span.targets
        for cell in block.cells or ():
            if cell.page == page:
                yield from (target for span in cell.spans if span.style == "citation" for target in span.targets)


def main(papers: Path) -> None:
    right, wanted = Counter[str](), Counter[str]()
    for name, labels in json.loads(LABELS.read_text()).items():
        document = paperparts.parse(papers / f"{name}.pdf")
        references = {each.id: each for each in document.references}
        for entry in labels["entries"]:
            block, (page, _, y) = entry_starting_at(document, *entry["first"]), entry["last"]
            last = block.regions[-1] if block else None
            wanted.update(["entries", *entry["fields"]])
            right["entries"] += bool(last and last.page == page and 0 < last.box.y1 - y < _LINE)
            found = fields_of(references[block.id]) if block else {}
            right.update(field for field, value in entry["fields"].items() if hashed(found.get(field)) == value)
        for page, points in labels["citations"].items():
            entries = (entry_starting_at(document, *point) for point in points)
            true, found = Counter(entry and entry.id for entry in entries), Counter(cited_on(document, int(page)))
            wanted.update({"citations: recall": true.total(), "citations: precision": found.total()})
            right.update(dict.fromkeys(("citations: recall", "citations: precision"), (true & found).total()))
    for counts in (right, wanted):
        counts["all fields"] = sum(counts[field] for field in fields_of(Reference(id="")))
    rows = ([name, right[name], wanted[name], right[name] / wanted[name]] for name in sorted(wanted))
    print_table(["Measure", "Right", "Of", "Share"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
