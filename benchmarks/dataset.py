"""How well the filters choose diagrams, and what a corpus of the paper's size would cost: dataset.py DATA"""

import sys
import tempfile
from pathlib import Path

from harness import DIAGRAMS, PAPERPARTS, measure, papers_labelled, print_table

import paperparts

PAPERS = 183_427  # in Paper2Fig100k's selection
RUNS = {"default": [], "`--no-ocr`": ["--no-ocr"], "`--filters paper`": ["--filters", "paper", "--no-ocr"]}


def main(data: Path, part: str, scratch: Path) -> None:
    parsed, rows = scratch / "parsed", []
    parsing = measure([*PAPERPARTS, "parse", *papers_labelled(data, part), "--out", parsed, "--workers", "1"])
    documents = {path.parent.name: paperparts.load(path) for path in parsed.glob("*/document.json")}
    hours = PAPERS / len(documents) / 3600
    for name, options in RUNS.items():
        cost = measure([*PAPERPARTS, "dataset", parsed, "--out", scratch / name, "--workers", "1", *options])
        kept = {(each.row.title, each.row.page, each.row.number) for each in paperparts.read_dataset(scratch / name)}
        judged = [
            (DIAGRAMS[part][paper][figure.id], (document.title, figure.page, figure.number) in kept)
            for paper, document in documents.items()
            for figure in document.figures
            if figure.id in DIAGRAMS[part].get(paper, ())
        ]
        (diagrams, chosen), right = map(sum, zip(*judged, strict=True)), sum(map(all, judged))
        rows.append([name, len(judged), diagrams, chosen, right / chosen, right / diagrams, cost.cpu_seconds * hours])
    print(f"{part}: {len(documents)} papers, {sum(len(each.pages) for each in documents.values())} pages")
    print(f"Parsing {PAPERS:,} such papers: {parsing.cpu_seconds * hours:.1f} core-hours\n")
    print_table(["Filters", "Figures", "Diagrams", "Kept", "Precision", "Recall", "Core-hours"], rows)


if __name__ == "__main__":
    for each in ("train", "scoring"):
        with tempfile.TemporaryDirectory() as folder:
            main(Path(sys.argv[1]), each, Path(folder))
