"""Labelled PDFs to training examples, a page each. This module runs in workers, so it imports no torch."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from paperparts.core.arrays import Floats, Ints
from paperparts.core.errors import InputError
from paperparts.core.geometry import areas, as_array, intersections
from paperparts.core.labels import IGNORE, TEXT_ONLY, Label
from paperparts.core.page import GraphicKind, PageContent
from paperparts.formats.coco import Truth
from paperparts.parsing.layout.lines.features import graphs_of
from paperparts.parsing.layout.lines.proposals import LISTING, NO_BOX
from paperparts.parsing.training.lines.augment import augment
from paperparts.parsing.training.lines.settings import LineSettings
from paperparts.reading.inputs import open_paper, read_pages

UNKNOWN = -100  # a class that the loss skips
# The share of a node that must lie in a box. A frame around a figure and its caption falls short; an image
# may have white margins.
_INSIDE = {"line": 0.5, GraphicKind.IMAGE: 0.3, GraphicKind.DRAWING: 0.85, GraphicKind.PANEL: 0.85}


@dataclass(frozen=True)
class Example:
    features: Floats  # (nodes, features)
    neighbours: Ints  # (nodes, sides)
    classes: Ints  # (nodes,)
    instances: Ints  # (nodes,) the box that each is in; -1 for none
    is_front_page: bool


def examples_of(
    classes: list[str], settings: LineSettings, labelled: tuple[Path, dict[int, list[Truth]]]
) -> list[Example]:
    path, truths = labelled
    dice = random.Random(f"{settings.seed} {path.name}")
    with open_paper(path) as paper:
        pages = read_pages(paper)
        if settings.scans and not any(page.is_scan for page in pages):
            from paperparts.parsing.training.lines.degrade import as_scans  # it loads OpenCV

            pages = as_scans(paper, pages, dice)
        else:
            pages = augment(pages, truths, dice)
    pages = [replace(page, number=number) for number, page in enumerate(pages)]
    if max(truths) >= len(pages):
        raise InputError(f"it has no page {max(truths) + 1}; in the labels, `page` counts from 0")
    examples = []
    # A scan often comes as a single page, which shows neither its place nor what runs from page to page.
    alone = (
        [(number, next(graphs_of([replace(page, number=0)], 1))) for number, page in enumerate(pages)]
        if settings.scans
        else []
    )
    instances_on = {number: _instances(pages[number], boxes) for number, boxes in truths.items()}
    for number, graph in [*enumerate(graphs_of(pages, len(pages))), *alone]:
        if graph is not None and number in truths:
            instances = instances_on[number]
            class_of_box = [*(_class_of(truth, classes) for truth in truths[number]), classes.index(NO_BOX)]
            examples.append(
                Example(
                    graph.features.astype(np.float16),
                    graph.neighbours.astype(np.int32),
                    np.array(class_of_box)[instances],
                    instances,
                    is_front_page=any(truth.label == Label.AUTHOR for truth in truths[number]),
                )
            )
    return examples


def _class_of(truth: Truth, classes: list[str]) -> int:
    if truth.label == IGNORE:
        return classes.index(LISTING) if truth.is_listing else UNKNOWN
    return classes.index(truth.label)


def _instances(page: PageContent, truths: list[Truth]) -> Ints:
    boxes = as_array(page.to_displayed(node.box).grown(0.25) for graph in (page.lines, page.graphics) for node in graph)
    needed = np.array([_INSIDE["line"]] * len(page.lines) + [_INSIDE[graphic.kind] for graphic in page.graphics])
    is_line = np.arange(len(boxes)) < len(page.lines)
    instances, best = np.full(len(boxes), -1), np.zeros(len(boxes))
    # Of two boxes that hold a node equally, the smaller wins.
    for index in sorted(range(len(truths)), key=lambda index: -truths[index].box.area):
        share = areas(intersections(boxes, as_array([truths[index].box.grown(1.5)]))) / areas(boxes)
        inside = (share >= np.maximum(needed, best - 1e-6)) & (is_line | (truths[index].label not in TEXT_ONLY))
        instances[inside], best[inside] = index, share[inside]
    return instances
