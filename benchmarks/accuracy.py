"""Layout scores on real papers, beside the peers: accuracy.py DATA [WEIGHTS...]

DATA holds train/, test/, pdffigures/ and docbank/. With WEIGHTS, those are scored in place of the shipped ones.
"""

import gzip
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from statistics import mean

from harness import PEERS, measure, peer_command, print_table
from shuffle import shuffled_copy

import paperparts
from paperparts.core.document import Region
from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS
from paperparts.formats.coco import read_labelled_papers
from paperparts.parsing.evaluation.layout import CaptionedFloat, LayoutScores, Prediction, prediction_of, score_pages
from paperparts.parsing.layout.pairing import link_cost

LATEX_PAPERS = re.compile(r"acl|pmlr|jmlr|jcon")  # by file name; the rest come from publishers and Word
PEER_LABELS = {
    **dict.fromkeys(("title", "section-header", "heading"), "Title"),
    **dict.fromkeys(("text", "paragraph"), "Text"),
    **dict.fromkeys(("list-item", "list_item"), "List"),
    **dict.fromkeys(("picture", "figure"), "Figure"),
    **dict.fromkeys(("caption", "figure_caption", "table_caption"), "Caption"),
    **dict.fromkeys(("formula", "equation"), "Formula"),
    "table": "Table",
    "footnote": "Footnote",
    "reference": "Citation",
}
DOCBANK_LABELS = {
    **dict.fromkeys(("title", "section"), "Title"),
    **dict.fromkeys(("paragraph", "abstract"), "Text"),
    "author": "Author",
    "list": "List",
    "table": "Table",
    "caption": "Caption",
    "equation": "Formula",
    "footer": "Footnote",
    "reference": "Citation",
}

Predictor = Callable[[Path], list[Prediction]]
Confusion = Counter[tuple[str, str | None]]  # words, by their label and the predicted one


def ours(model: Path | None, path: Path) -> list[Prediction]:
    document = paperparts.parse(path, model=model)
    return [prediction_of(document, page) for page in range(len(document.pages))]


def peer(folder: Path, path: Path) -> list[Prediction]:
    return list(map(_glued, json.loads((folder / f"{path.stem}.json").read_text())))


def _glued(found: list[list]) -> Prediction:
    """No peer ties floats to captions, so they get our help: boxes that share a nearest caption become one."""
    regions = [Region(PEER_LABELS[label], Box(*box), score) for label, box, score, _ in found if label in PEER_LABELS]
    captions = [
        (Box(*box), text or ("Table 1" if label == "table_caption" else "Figure 1"))
        for label, box, _, text in found
        if PEER_LABELS.get(label) == "Caption" or re.match(r"(Fig(ure|\.)?|Table) ?\d+ ?[.:|]", text)
    ]
    groups: dict[tuple, list[Region]] = {}
    for region in (region for region in regions if region.label in FLOATS):
        cost, caption = min(
            ((link_cost(region.label, region.box, *each), each[0]) for each in captions), default=(1e9, None)
        )
        groups.setdefault((region.label, caption) if cost < 1e9 else (region.label, None, region.box), []).append(
            region
        )
    return Prediction(
        regions,
        [CaptionedFloat(key[0], Box.around(each.box for each in group), key[1]) for key, group in groups.items()],
    )


def scores(labels: Path, predict: Predictor, keep: Callable[[str], object] = bool) -> LayoutScores:
    papers = read_labelled_papers(labels).papers
    return score_pages(
        [(truths, predict(path)[page]) for path in papers if keep(path.name) for page, truths in papers[path].items()]
    )


def docbank_counts(folder: Path, regions_of: Callable[[Path, int], list[Region]]) -> dict[str, Confusion]:
    """By paper. A word takes the label of the smallest region that holds its centre."""
    papers = defaultdict(Counter)
    with gzip.open(folder / "words.jsonl.gz", "rt") as file:
        for page in map(json.loads, file):
            regions = sorted(regions_of(folder / page["pdf"], page["page"]), key=lambda region: region.box.area)
            areas = [(region.label, region.box.grown(1)) for region in regions]
            for x0, y0, x1, y1, label, _ in page["words"]:
                if label in DOCBANK_LABELS:
                    x, y = (x0 + x1) / 2, (y0 + y1) / 2
                    found = next((name for name, box in areas if box.x0 <= x <= box.x1 and box.y0 <= y <= box.y1), None)
                    papers[Path(page["pdf"]).stem][DOCBANK_LABELS[label], found] += 1
    return papers


def word_f1(papers: Iterable[Confusion]) -> dict[str, float]:
    """By class. A paper counts for a class only if DocBank gives that class to some word of it."""
    right, labelled, predicted = Counter(), Counter(), Counter()
    for confusion in papers:
        present = {truth for truth, _ in confusion}
        for (truth, found), count in confusion.items():
            labelled[truth] += count
            right[truth] += count * (truth == found)
            predicted[found] += count * (found in present)
    classes = [label for label in dict.fromkeys(DOCBANK_LABELS.values()) if labelled[label]]
    return {label: 2 * right[label] / (labelled[label] + predicted[label]) for label in classes}


def validation_set(data: Path, scratch: Path) -> Path:
    """Our labels for pages of DATA/train, on which models are chosen."""
    labels = json.loads(Path(__file__).with_name("validation.json").read_text())
    for image in labels["images"]:
        image["pdf"] = str(data.resolve() / "train" / image["pdf"])
    (scratch / "validation.json").write_text(json.dumps(labels))
    return scratch / "validation.json"


def main(data: Path, weights: list[Path]) -> None:
    test, figures = data / "test/coco.json", data / "pdffigures/coco.json"
    pdfs = [path for name in ("test", "pdffigures", "docbank") for path in sorted((data / name).glob("*.pdf"))]
    tools: dict[str, Predictor] = {
        f"paperparts {model or ''}".strip(): cache(partial(ours, model)) for model in weights or [None]
    }
    with tempfile.TemporaryDirectory() as scratch:
        shuffled = shuffled_copy(test, Path(scratch))
        in_any_order = [scores(shuffled, predict).map for predict in tools.values()]
        validation = [scores(validation_set(data, Path(scratch)), predict).map for predict in tools.values()]
        if not weights:
            for name in PEERS:
                measure(peer_command(name, Path(scratch, name), pdfs))
                tools[name] = cache(partial(peer, Path(scratch, name)))
        on_test = [scores(test, predict) for predict in tools.values()]
        on_words = [
            word_f1(docbank_counts(data / "docbank", lambda path, page, p=predict: p(path)[page].regions).values())
            for predict in tools.values()
        ]
        rows = {
            "mAP on `test`": [each.map for each in on_test],
            "… objects drawn in shuffled order": in_any_order + [""] * (len(tools) - len(in_any_order)),
            "… LaTeX papers": [scores(test, predict, LATEX_PAPERS.match).map for predict in tools.values()],
            "… publisher and Word papers": [
                scores(test, p, lambda name: not LATEX_PAPERS.match(name)).map for p in tools.values()
            ],
            "Figure-and-caption F1 on `test`": [each.floats.f1 for each in on_test],
            "Figure-and-caption F1 on `pdffigures`": [scores(figures, predict).floats.f1 for predict in tools.values()],
            "mAP on `validation`": validation + [""] * (len(tools) - len(validation)),
            "Word macro-F1 on `docbank`": [mean(each.values()) for each in on_words],
        }
    print_table(["Measure", *tools], [[name, *values] for name, values in rows.items()])
    by_class = [
        [label, score.boxes, *(each.classes[label].ap for each in on_test)]
        for label, score in on_test[0].classes.items()
    ]
    print_table(["AP on `test`", "Boxes", *tools], by_class)
    print_table(
        ["Word F1 on `docbank`", *tools], [[label, *(each[label] for each in on_words)] for label in on_words[0]]
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
