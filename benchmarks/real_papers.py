"""Score every set of real papers, and show which papers got better or worse since a saved run.

    real_papers.py DATA --scorers FOLDER --save before.json
    real_papers.py DATA --scorers FOLDER --since before.json

docs/evaluation.md describes the sets. `formulas`, `icdar2013` and `faults` are scored by the programs in --scorers.
"""

import argparse
import importlib
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from statistics import fmean

from accuracy import docbank_counts, word_f1
from harness import print_table

import paperparts
from paperparts.formats.coco import read_labelled_papers
from paperparts.parsing.evaluation.content.evaluate import evaluate_content
from paperparts.parsing.evaluation.layout import Prediction, prediction_of, score_pages

WHOLE_SET = "all papers"
NOISE = 0.0005  # a smaller change would not show in three decimals

Scores = Iterator[tuple[str, str, float]]  # the measure, the paper or WHOLE_SET, and the value
Results = dict[str, dict[str, float]]  # by "set: measure", and then by paper


def articles(folder: Path, parsed: Path) -> Scores:
    for measure, scores in evaluate_content(folder, parsed=parsed, workers=1).measures.items():
        yield measure, WHOLE_SET, scores.mean
        for paper, score in scores.papers.items():
            yield measure, paper, score.value


def formulas(folder: Path, parsed: Path) -> Scores:
    score = importlib.import_module("score_formulas").score
    for paper, files in whole_and_each(folder):
        for measure, value in score(files, parsed)[0].items():
            yield measure, paper, value


def icdar2013(folder: Path, parsed: Path) -> Scores:
    score = importlib.import_module("score_icdar").score
    for paper, files in whole_and_each(folder):
        yield "F1", paper, score(files, parsed)


def faults(folder: Path, parsed: Path) -> Scores:
    wrong = importlib.import_module("check_faults").check(folder, parsed)
    yield "passed", WHOLE_SET, fmean(not each for each in wrong.values())
    for name, each in wrong.items():
        yield "passed", Path(name).stem, float(not each)


def layout(folder: Path, parsed: Path) -> Scores:
    papers = {
        path.stem: [(truths, predicted(parsed / path.stem, page)) for page, truths in pages.items()]
        for path, pages in read_labelled_papers(folder / "coco.json").papers.items()
    }
    everything = [page for pages in papers.values() for page in pages]
    for paper, pages in {WHOLE_SET: everything, **papers}.items():
        if any(truths for truths, _ in pages):
            scores = score_pages(pages)
            yield "mAP", paper, scores.map
            if scores.floats.labelled:
                yield "figure-and-caption F1", paper, scores.floats.f1


def docbank(folder: Path, parsed: Path) -> Scores:
    papers = docbank_counts(folder, lambda path, page: predicted(parsed / path.stem, page).regions)
    yield "word macro-F1", WHOLE_SET, fmean(word_f1(papers.values()).values())
    for paper, counts in papers.items():
        yield "word macro-F1", paper, fmean(word_f1([counts]).values())


SETS: dict[str, Callable[[Path, Path], Scores]] = {
    "articles": articles,
    "formulas": formulas,
    "icdar2013": icdar2013,
    "faults": faults,
    "test": layout,
    "pdffigures": layout,
    "docbank": docbank,
}
NEED_SCORERS = ("formulas", "icdar2013", "faults")


def whole_and_each(folder: Path) -> Iterator[tuple[str, Path]]:
    """The scorers take a folder, so each paper gets one with links to its own files."""
    yield WHOLE_SET, folder
    for pdf in sorted(folder.glob("*.pdf")):
        with tempfile.TemporaryDirectory() as alone:
            for file in folder.glob(f"{pdf.stem}[.-]*"):
                Path(alone, file.name).symlink_to(file.resolve())
            yield pdf.stem, Path(alone)


def predicted(paper: Path, page: int) -> Prediction:
    document = loaded(paper)
    return prediction_of(document, page) if document else Prediction([], [])


@cache
def loaded(paper: Path) -> paperparts.Document | None:
    return paperparts.load(paper) if (paper / "document.json").exists() else None


def run(data: Path, sets: list[str], out: Path, model: Path | None, workers: int | None) -> Results:
    results: Results = defaultdict(dict)
    for name in sets:
        print(f"Scoring {name}", file=sys.stderr)
        pdfs = sorted((data / name).glob("*.pdf"))
        paperparts.parse_many(pdfs, out / name, to=["json", "md"], model=model, workers=workers)
        for measure, paper, value in SETS[name](data / name, out / name):
            results[f"{name}: {measure}"][paper] = round(value, 4)
    return results


def print_changes(before: Results, now: Results) -> None:
    """The means, and then each paper that changed, the worst of a measure first."""
    means, papers = [], []
    for measure, values in now.items():
        old = before.get(measure, {})
        changes = {paper: values[paper] - old[paper] for paper in sorted(values.keys() & old.keys() - {WHOLE_SET})}
        changed = sorted((paper for paper in changes if abs(changes[paper]) >= NOISE), key=changes.get)
        better = sum(changes[paper] > 0 for paper in changed)
        means.append([measure, old.get(WHOLE_SET, ""), values[WHOLE_SET], better, len(changed) - better])
        papers += [[measure, paper, old[paper], values[paper], f"{changes[paper]:+.3f}"] for paper in changed]
    print_table(["Measure", "Before", "Now", "Papers better", "Papers worse"], means)
    print_table(["Measure", "Paper", "Before", "Now", "Change"], papers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="holds a folder for each set")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--scorers", type=Path, help="holds score_formulas.py, score_icdar.py and check_faults.py")
    parser.add_argument("--save", type=Path, help="a file for this run's scores")
    parser.add_argument("--since", type=Path, help="a file that --save wrote")
    parser.add_argument("--out", type=Path, help="a new folder, in which the parsed papers are kept")
    parser.add_argument("--model", type=Path, help="layout weights, in place of the shipped ones")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    if options.out and options.out.exists():  # its papers would be taken as done
        parser.error(f"{options.out} exists; choose a new folder")
    if options.scorers:
        sys.path.append(str(options.scorers))
        sys.dont_write_bytecode = True
    elif unscored := [name for name in options.sets if name in NEED_SCORERS]:
        print(f"Left out, since there is no --scorers: {', '.join(unscored)}", file=sys.stderr)
        options.sets = [name for name in options.sets if name not in unscored]
    before = json.loads(options.since.read_text()) if options.since else None
    with tempfile.TemporaryDirectory() as scratch:
        now = run(options.data, options.sets, options.out or Path(scratch), options.model, options.workers)
    if options.save:
        options.save.parent.mkdir(parents=True, exist_ok=True)
        options.save.write_text(json.dumps(now, indent=1) + "\n")
    if before is None:
        print_table(["Measure", "Papers", "Score"], [[name, len(v) - 1, v[WHOLE_SET]] for name, v in now.items()])
    else:
        print_changes(before, now)


if __name__ == "__main__":
    main()
