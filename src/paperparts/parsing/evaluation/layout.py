"""Score predicted layout: COCO mAP by class, and figures and tables together with their captions."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from faster_coco_eval import COCO, COCOeval_faster
from msgspec import Struct

from paperparts.core.document import Document, Region
from paperparts.core.errors import InputError
from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, IGNORE, Label
from paperparts.formats.coco import Truth, as_bbox, read_labelled_papers
from paperparts.parsing.layout.models import load_model
from paperparts.parsing.parser import parse
from paperparts.runs.jobs import Failure, Progress, no_progress
from paperparts.runs.pool import run_jobs

FLOAT_IOU = 0.8
_IGNORED_SHARE = 0.5  # of a prediction's area


class CaptionedFloat(Struct, frozen=True):
    label: str
    box: Box
    caption: Box | None


@dataclass(frozen=True)
class Prediction:
    """For one page."""

    regions: list[Region]
    floats: list[CaptionedFloat]


class ClassScore(Struct, frozen=True):
    boxes: int
    ap: float
    ap50: float


class FloatScore(Struct, frozen=True):
    labelled: int
    predicted: int
    right: int
    precision: float
    recall: float
    f1: float


class LayoutScores(Struct, frozen=True):
    pages: int
    map: float
    map50: float
    classes: dict[str, ClassScore]  # only those with labelled boxes
    floats: FloatScore
    failed: dict[str, str] = {}  # papers that could not be parsed, and so count as all missed


def evaluate_layout(
    labels: Path | str, *, model: Path | str | None = None, workers: int | None = None, progress: Progress = no_progress
) -> LayoutScores:
    """Parse the PDFs that a COCO file names, and score the pages that it lists."""
    papers = read_labelled_papers(Path(labels)).papers
    load_model(model)
    pages: dict[Path, list[tuple[list[Truth], Prediction]]] = {}
    failed = {}
    for path, outcome in run_jobs(partial(parse, model=model), papers, workers):
        if isinstance(outcome, Failure):
            failed[str(path)] = outcome.reason
        pages[path] = [
            (truths, Prediction([], []) if isinstance(outcome, Failure) else prediction_of(outcome, page))
            for page, truths in papers[path].items()
        ]
        progress(len(pages), len(papers))
    return score_pages([page for path in papers for page in pages[path]], failed)


def prediction_of(document: Document, page: int) -> Prediction:
    if not 0 <= page < len(document.pages):
        raise InputError(f"{document.source.name} has no page {page + 1}; in the labels, `page` counts from 0")
    floats = []
    for figure in document.figures:
        captions = figure.caption.places if figure.caption else []
        caption = next((place.box for place in captions if place.page == page), None)
        floats += [
            CaptionedFloat(figure.kind.title(), place.box, caption) for place in figure.places if place.page == page
        ]
    return Prediction(document.pages[page].regions, floats)


def score_pages(pages: list[tuple[list[Truth], Prediction]], failed: dict[str, str] | None = None) -> LayoutScores:
    classes = _class_scores(pages)
    if not classes:
        raise InputError("there is no labelled box to score against; give a COCO file with annotations")
    means = np.mean([(score.ap, score.ap50) for score in classes.values()], axis=0).round(4).tolist()
    return LayoutScores(len(pages), means[0], means[1], classes, _float_score(pages), failed or {})


def _is_ignored(box: Box, truths: Iterable[Truth]) -> bool:
    return sum(box.overlap(truth.box) for truth in truths if truth.label == IGNORE) > _IGNORED_SHARE * box.area


def _class_scores(pages: list[tuple[list[Truth], Prediction]]) -> dict[str, ClassScore]:
    labelled = [
        (image, truth) for image, (truths, _) in enumerate(pages, 1) for truth in truths if truth.label != IGNORE
    ]
    present = {truth.label for _, truth in labelled}
    names = [str(label) for label in Label if label in present] + sorted(present - set(Label))
    predicted = [
        (image, region)
        for image, (truths, prediction) in enumerate(pages, 1)
        for region in prediction.regions
        if region.label in present and not _is_ignored(region.box, truths)
    ]
    if not names:
        return {}

    def dataset(boxes: Iterable[tuple[int, Truth | Region]]) -> COCO:
        annotations = [
            {
                "id": number,
                "image_id": image,
                "category_id": names.index(each.label) + 1,
                "bbox": list(as_bbox(each.box)),
            }
            | {"area": each.box.area, "iscrowd": 0, "score": each.score if isinstance(each, Region) else 1.0}
            for number, (image, each) in enumerate(boxes, 1)  # an id of 0 would never match
        ]
        images = [{"id": image} for image in range(1, len(pages) + 1)]
        categories = [{"id": number, "name": name} for number, name in enumerate(names, 1)]
        return COCO({"images": images, "annotations": annotations, "categories": categories})

    evaluation = COCOeval_faster(dataset(labelled), dataset(predicted), "bbox", print_function=lambda *_: None)
    evaluation.evaluate()
    evaluation.accumulate()
    precision = evaluation.eval["precision"][:, :, :, 0, -1]  # (IoU thresholds, recall levels, classes)
    return {
        name: ClassScore(
            boxes=sum(truth.label == name for _, truth in labelled),
            ap=round(float(precision[:, :, index].mean()), 4),
            ap50=round(float(precision[0, :, index].mean()), 4),
        )
        for index, name in enumerate(names)
    }


def _float_score(pages: list[tuple[list[Truth], Prediction]]) -> FloatScore:
    labelled = predicted = right = 0
    for truths, prediction in pages:
        captions = {truth.caption_of: truth.box for truth in reversed(truths)}
        wanted = [
            CaptionedFloat(truth.label, truth.box, captions.get(truth.id)) for truth in truths if truth.label in FLOATS
        ]
        labelled += len(wanted)
        for found in prediction.floats:
            if match := next((truth for truth in wanted if _is_match(found, truth)), None):
                wanted.remove(match)
            right += match is not None
            predicted += match is not None or not _is_ignored(found.box, truths)
    ratios = right / max(predicted, 1), right / max(labelled, 1), 2 * right / max(predicted + labelled, 1)
    precision, recall, f1 = (round(ratio, 4) for ratio in ratios)
    return FloatScore(labelled, predicted, right, precision, recall, f1)


def _is_match(found: CaptionedFloat, truth: CaptionedFloat) -> bool:
    same_caption = (
        found.caption.iou(truth.caption) >= FLOAT_IOU
        if found.caption and truth.caption
        else found.caption == truth.caption
    )
    return found.label == truth.label and found.box.iou(truth.box) >= FLOAT_IOU and same_caption
