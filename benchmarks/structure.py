"""The document's structure against the source of generated papers: structure.py [PAPERS [SEED]]"""

import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from harness import print_table

import paperparts
from paperparts.core.document import Document
from paperparts.generator.generate import composer_of, generate_paper
from paperparts.generator.labels import Labelled
from paperparts.generator.material import Material
from paperparts.generator.paper import Float, FloatPair, Formula, Grid, Heading, Paper, Paragraph
from paperparts.generator.text import Cite, Math, Mention, letters
from paperparts.runs.pool import run_jobs

ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def reading_order(labels: list[Labelled], document: Document) -> Iterator[bool]:
    """Each pair of boxes that follow one another in the running text does so in the output."""
    places = [(block.role, place) for block in document.blocks for place in block.regions]
    places = [
        place
        for role, place in places
        if role not in ("figure", "table", "caption", "footnote", "authors", "furniture", "listing")
    ]
    flow = [box for box in labels if box.label in ("Title", "Text", "List", "Formula", "Citation")]
    found = [
        [
            at
            for at, place in enumerate(places)
            if place.page == box.page and place.box.overlap(box.box) > 0.5 * min(place.box.area, box.box.area)
        ]
        for box in flow
    ]
    return (bool(first and second) and second[0] - first[-1] in (0, 1) for first, second in pairwise(found))


def heading_levels(paper: Paper, labels: list[Labelled], document: Document) -> Iterator[bool]:
    """Of the headings that the template sets on a line of their own."""
    remaining = [box for box in labels if box.label == "Title"][1:]
    for heading in (each for each in (*paper.body, *paper.appendix) if isinstance(each, Heading)):
        wanted = letters(heading.text.plain())
        at = next(
            (
                at
                for at, box in enumerate(remaining)
                if letters(box.text).endswith(wanted) and len(letters(box.text)) < len(wanted) + 12
            ),
            None,
        )
        if at is not None and (heading.level == 1 or at == 0):
            box, remaining = remaining[at], remaining[at + 1 :]
            blocks = (
                block for block in document.blocks if block.role == "heading" and block.regions[0].page == box.page
            )
            yield any(block.level == heading.level and block.regions[0].box.iou(box.box) > 0.5 for block in blocks)


def _floats(paper: Paper) -> list[Float]:
    groups = (each.floats if isinstance(each, FloatPair) else [each] for each in (*paper.body, *paper.appendix))
    return [each for group in groups for each in group if isinstance(each, Float)]


def _key(text: str) -> str:
    return letters(text) + re.sub(r"\D", "", text)


def table_cells(paper: Paper, document: Document) -> Iterator[bool]:
    """Each cell has its text in its row and column, and a heading over several columns has its span.

    Cells with citations or mathematics are skipped: their printed text depends on the template.
    """
    cells = {block.id: block.cells for block in document.blocks if block.cells}
    for table in (each for each in _floats(paper) if each.kind == "table" and isinstance(each.body, Grid)):
        own = cells.get(f"table-{table.number}") or cells.get(f"table-{ROMAN[table.number - 1].lower()}", [])
        grid, found = (
            table.body,
            {(cell.row + down, cell.column): cell for cell in own for down in range(cell.row_span)},
        )
        spans = [span for _, span in grid.groups]
        wanted = [(0, sum(spans[:at]), text, span) for at, (text, span) in enumerate(grid.groups)]
        for number, row in enumerate((grid.header, *grid.rows), bool(grid.groups)):
            wanted += [(number, column, text, None) for column, text in enumerate(row)]
        for row, column, text, span in wanted:
            if _key(text.plain()) and not any(isinstance(piece, Cite | Math | Mention) for piece in text.pieces):
                cell = found.get((row, column))
                yield (cell is not None and _key(cell.text) == _key(text.plain()) and span in (None, cell.column_span))


def reference_entries(paper: Paper, document: Document) -> Iterator[bool]:
    """Each entry is one block: it starts with its first author, has its year and source, and no second entry."""
    entries = [block.text for block in document.blocks if block.role == "reference"]
    for reference in paper.references:
        given, family = map(letters, reference.authors[0])
        source = letters(reference.source.plain())
        longest = (
            len(
                letters("".join(map("".join, reference.authors)) + reference.title.plain() + reference.doi.plain())
                + source
            )
            + 26
        )
        yield any(
            letters(entry).startswith((family, given + family, given[0] + family))
            and source in letters(entry)
            and reference.year in entry
            and len(letters(entry)) <= longest
            and len(re.findall(r"(?<![\d./–-])(?:19[7-9]\d|20[0-2]\d)(?![\d–])", entry)) <= 2
            for entry in entries
        )


def mentions(paper: Paper, document: Document) -> Iterator[bool]:
    """Each figure or table that running text mentions lists that text, from its start to its end."""
    listed = {
        (figure.kind, figure.number): [letters(each.text) for each in figure.mentions] for figure in document.figures
    }
    paragraphs = (each for each in (*paper.body, *paper.appendix) if isinstance(each, Paragraph))
    for run in (run for paragraph in paragraphs for run in paragraph.runs if not isinstance(run, Formula)):
        words = [letters(piece) for piece in run.pieces if isinstance(piece, str)]
        for target in {piece for piece in run.pieces if isinstance(piece, Mention)}:
            texts = listed.get((target.kind, str(target.number))) or listed.get(
                (target.kind, ROMAN[target.number - 1]), []
            )
            yield any(words[0][:30] in text and words[-1][-30:] in text for text in texts)


def judge(seed: int, formats: Path, number: int) -> dict[str, list[bool]]:
    settings = paperparts.SynthSettings(seed=seed)
    generated = generate_paper(settings, number, formats, Material())
    paper = composer_of(settings, number, len(generated.flaws), Material()).paper()
    (path := formats / f"{number}.pdf").write_bytes(generated.pdf)
    document = paperparts.parse(path)
    return {
        "Reading order": list(reading_order(generated.labels, document)),
        "Heading levels": list(heading_levels(paper, generated.labels, document)),
        "Table cells": list(table_cells(paper, document)),
        "Reference entries": list(reference_entries(paper, document)),
        "Mentions": list(mentions(paper, document)),
    }


def main(papers: int = 300, seed: int = 779) -> None:
    right, total = Counter(), Counter()
    with tempfile.TemporaryDirectory() as formats:
        for _, results in run_jobs(partial(judge, seed, Path(formats)), range(papers), None):
            right.update({name: sum(each) for name, each in results.items()})
            total.update({name: len(each) for name, each in results.items()})
    print_table(["Measure", "Cases", "Right"], [[name, total[name], right[name] / total[name]] for name in total])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
