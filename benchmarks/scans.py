"""Page images beside rapid-layout and rapidocr: scans.py DATA [WEIGHTS...]

Each scored page is a file of its own, so no model knows its place in its paper. What OCR read is kept in
build/page-images, so that other WEIGHTS are scored quickly; delete that folder after a change to the reader.
"""

import pickle
import sys
import time
from pathlib import Path
from statistics import mean

import numpy as np
from accuracy import peer, validation_set
from harness import ENVIRONMENTS, measure, peer_command, print_table
from msgspec.structs import replace
from words import output_words

import paperparts
from paperparts.core.document import Source
from paperparts.core.geometry import Box
from paperparts.formats.coco import read_labelled_papers
from paperparts.parsing.evaluation.layout import Prediction, prediction_of, score_pages
from paperparts.parsing.layout.stage import find_layout
from paperparts.parsing.parser import Parser
from paperparts.reading.inputs import open_paper, read_pages
from paperparts.reading.ocr import engine
from paperparts.reading.pdf import Pdf

FOLDER = ENVIRONMENTS.parent / "page-images"
DPI, TIMED_EVERY = 150, 9
SHARED_CLASSES = ("Title", "Text", "Figure", "Table", "Caption", "Formula", "Citation")  # with rapid-layout
AS_IN_PUBLAYNET = {"Author": "Text", "Caption": "Text", "Footnote": "Text", "Citation": "List"}


def rendered(labels: Path) -> list[tuple[Path, list, Path, int]]:
    """Each page's image and its boxes in pixels, with its PDF and its number."""
    pages = []
    for path, truths_by_page in read_labelled_papers(labels).papers.items():
        for number, truths in truths_by_page.items():
            if not (image := FOLDER / f"{path.stem}-{number}.png").exists():
                with Pdf(path) as pdf:
                    pdf.render(number, DPI).save(image)
            pages.append((image, [replace(t, box=Box(*np.multiply(t.box, DPI / 72))) for t in truths], path, number))
    return pages


def parsed(model: Path | None, image: Path):
    with open_paper(image) as paper:
        if not (kept := FOLDER / f"{image.stem}.pickle").exists():
            kept.write_bytes(pickle.dumps(read_pages(paper)))
        return assembled(Parser(model=model), paper, pickle.loads(kept.read_bytes()))


def assembled(parser: Parser, paper, pages: list):
    content = paper.whole({page.number: page for page in pages})
    return parser.assemble(Source("", "", ""), content, find_layout(paper, pages, parser.layout))


def as_in_publaynet(prediction: Prediction) -> Prediction:
    return Prediction(
        [replace(each, label=AS_IN_PUBLAYNET.get(each.label, each.label)) for each in prediction.regions], []
    )


def words_kept(pages: list) -> float:
    """Words at the end of a line are compared as the PDF's own output joins them."""
    kept = total = 0
    for image, _, path, number in pages:
        wanted = output_words(Parser().parse(path, pages=[number]))
        kept, total = kept + (wanted & output_words(parsed(None, image))).total(), total + wanted.total()
    return kept / total


def cpu_seconds(function, images: list[Path]) -> float:
    function(images[0])
    start = time.process_time()
    for image in images:
        function(image)
    return (time.process_time() - start) / len(images)


def main(data: Path, weights: list[Path]) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    test, validation = rendered(data / "test/coco.json"), rendered(validation_set(data, FOLDER))
    publaynet = [(path, pages[0]) for path, pages in read_labelled_papers(data / "publaynet/coco.json").papers.items()]
    tools = {
        str(model or "paperparts"): lambda image, model=model: prediction_of(parsed(model, image), 0)
        for model in weights or [None]
    }
    if not weights:
        measure(peer_command("rapid-layout", FOLDER / "peer", [page[0] for page in test + validation + publaynet]))
        tools["rapid-layout"] = lambda image: peer(FOLDER / "peer", image)[0]
    rows = []
    for name, predict in tools.items():
        on_test, on_validation = (
            score_pages([(page[1], predict(page[0])) for page in each]) for each in (test, validation)
        )
        mapped = score_pages([(truths, as_in_publaynet(predict(image))) for image, truths in publaynet])
        shared = mean(on_test.classes[label].ap for label in SHARED_CLASSES)
        rows.append([name, on_test.map, shared, on_test.floats.f1, on_validation.map, mapped.map50])
        print(name, {label: score.ap50 for label, score in mapped.classes.items()})
    print_table(
        ["Model", "mAP, `test`", "… shared classes", "Figure-and-caption F1", "mAP, `validation`", "AP50, PubLayNet"],
        rows,
    )
    if not weights:
        images = [page[0] for page in test[::TIMED_EVERY]]
        ours, theirs = cpu_seconds(paperparts.parse, images), cpu_seconds(engine(), images)
        print(f"Words kept: {words_kept(test):.4f}. CPU-seconds a page: {ours:.2f}, and rapidocr's {theirs:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
