"""The four variants of the small MDT, on synthetic and on real pages: mdt.py DATA SYNTHETIC [VARIANT...]

They go on from one plain detector, for equal steps. The runs are kept in build/mdt, so a stopped one goes on.
"""

import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

from harness import ENVIRONMENTS, print_table

import paperparts
from paperparts.core.document import Region
from paperparts.formats.coco import read_labelled_papers
from paperparts.parsing.evaluation.layout import LayoutScores, Prediction, score_pages
from paperparts.parsing.layout.mdt.detections import areas_of
from paperparts.parsing.layout.mdt.model import MdtModel
from paperparts.parsing.training.mdt.settings import PRESETS
from paperparts.reading.pdf import Pdf

FOLDER = ENVIRONMENTS.parent / "mdt"
OWN_STEPS, SYNTHETIC_PAPERS = 1_800, 50


def trained(synthetic: Path, variant: str) -> Path:
    small = replace(PRESETS["small"], data=(str(synthetic.resolve() / "train.json"),))
    shared = paperparts.train_mdt(FOLDER / "shared", small.as_variant("dit"))
    own = replace(small.as_variant(variant), start_from=str(shared), steps=OWN_STEPS, seed=1, learning_rate=2e-4)
    return paperparts.train_mdt(FOLDER / variant, own, workers=1)


def scores(weights: Path, labels: Path, papers: int | None = None) -> list[LayoutScores]:
    """Of the detector's own boxes, and of those that `parse` makes of them."""
    model, pages = MdtModel(weights), ([], [])
    for path, truths_by_page in islice(read_labelled_papers(labels).papers.items(), papers):
        with Pdf(path) as pdf:
            for number, truths in truths_by_page.items():
                regions = model.regions(pdf, number, page := pdf.content(number))
                for kept, found in zip(pages, (regions, areas_of(page, regions)), strict=True):
                    shown = [Region(each.label, page.to_displayed(each.box), each.score) for each in found]
                    kept.append((truths, Prediction(shown, [])))
    return list(map(score_pages, pages))


def main(data: Path, synthetic: Path, variants: list[str]) -> None:
    sets = ((synthetic / "test.json", SYNTHETIC_PAPERS), (data / "test/coco.json", None))
    weights = {variant: trained(synthetic, variant) for variant in variants}
    results = {name: [score for each in sets for score in scores(path, *each)] for name, path in weights.items()}
    columns = ["Synthetic, own boxes", "… fitted", "`test`, own boxes", "… fitted"]
    print("Pages:", [each.pages for each in results[variants[0]][::2]])
    print_table(["mAP", *columns], [[name, *(each.map for each in row)] for name, row in results.items()])
    for name, row in results.items():
        print_table([name, *columns], [[label, *(each.classes[label].ap for each in row)] for label in row[0].classes])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["dit", "mdt-t", "mdt-p", "mdt"])
