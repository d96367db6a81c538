"""Score tables against publishers' XML, beside pymupdf4llm, and see whether confidence finds the bad ones.

    tables.py ARTICLES [--peer]

ARTICLES holds NAME.pdf and NAME.xml. docs/tables.md has the figures.
"""

import argparse
import json
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from harness import measure, peer_command, print_table

import paperparts
from paperparts.formats.jats.files import parse_article
from paperparts.parsing.evaluation.content.comparing import best_matches
from paperparts.parsing.evaluation.content.floats import _SAME_TABLE, GridCell, _cells, adjacency_relations
from paperparts.parsing.tables.models import load_table_model
from paperparts.parsing.training.tables.checking import RIGHT

BAD = 0.8  # the score under which a table is worth sending elsewhere
BANDS = (0, 0.5, 0.8, 0.95, 1.01)  # of confidence


def true_tables(xml: Path) -> list:
    wraps = parse_article(xml.name, xml.read_bytes()).iter("table-wrap")
    tables = (adjacency_relations(_cells(wrap)) for wrap in wraps if wrap.find("label") is not None)
    return [relations for relations in tables if relations]


def scored(wanted: list, found: list[tuple[list, float]]) -> list[tuple[float, float]]:
    """The score and the confidence of each true table. `found` has the cells and the confidence of each."""
    matches = best_matches(wanted, [adjacency_relations(cells) for cells, _ in found], _SAME_TABLE)
    return [(matches[at].f1, found[matches[at].index][1]) if at in matches else (0, 0) for at in range(len(wanted))]


def peer_tables(pdfs: list[Path]) -> list[list[tuple[list, float]]]:
    """It gives a merged cell's text in its first place, and no spans."""
    with tempfile.TemporaryDirectory() as out:
        python, script, _, *arguments = peer_command("pymupdf4llm", Path(out), pdfs)
        measure([python, Path(script).with_name("tables.py"), *arguments])
        papers = [json.loads(Path(out, f"{pdf.stem}.json").read_text()) for pdf in pdfs]

    def cells(rows: list[list[str | None]]) -> list[GridCell]:
        return [GridCell(y, x, 1, 1, text or "") for y, row in enumerate(rows) for x, text in enumerate(row)]

    return [[(cells(rows), 1) for rows in tables] for tables in papers]


def means(papers: list[list[tuple[float, float]]]) -> list[float]:
    scores = [[score for score, _ in paper] for paper in papers]
    return [fmean(map(fmean, scores)), fmean(fmean(score >= RIGHT for score in paper) for paper in scores)]


def print_confidence(tables: list[tuple[float, float]]) -> None:
    ranked = sorted(tables, key=lambda table: table[1])
    caught, bad = (sum(score < BAD for score, _ in some) for some in (ranked[: len(ranked) // 5], ranked))
    print(f"Of the {bad} tables that score under {BAD}, {caught} are among the least confident fifth.\n")
    bands = {low: [each for each in tables if low <= each[1] < high] for low, high in pairwise(BANDS)}
    rows = [
        [low, len(own), fmean(confidence for _, confidence in own), fmean(score >= RIGHT for score, _ in own)]
        for low, own in bands.items()
        if own
    ]
    print_table(["Confidence from", "Tables", "Mean confidence", "Right"], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("articles", type=Path)
    options.add_argument("--peer", action="store_true", help="also run pymupdf4llm, which takes minutes")
    options.add_argument("--weights", type=Path, help="a table model, in place of the shipped one")
    given = options.parse_args()
    truth = {
        xml.with_suffix(".pdf"): tables for xml in sorted(given.articles.glob("*.xml")) if (tables := true_tables(xml))
    }
    parser = paperparts.Parser(tables=load_table_model(given.weights))
    ours = [
        scored(wanted, [(table.cells, table.confidence) for table in parser.parse(pdf).tables])
        for pdf, wanted in truth.items()
    ]
    rows = [["paperparts", *means(ours)]]
    if given.peer:
        rows.append(["pymupdf4llm", *means(list(map(scored, truth.values(), peer_tables(list(truth)))))])
    print_table([f"{sum(map(len, ours))} tables in {len(ours)} papers", "Table cells", "Tables right"], rows)
    print_confidence([table for paper in ours for table in paper])


if __name__ == "__main__":
    main()
