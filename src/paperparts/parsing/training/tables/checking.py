"""Score a table model on tables that it has not seen, and fit its confidence to how often it is right."""

import random
from collections import Counter

import numpy as np

from paperparts.core.arrays import Floats, Mask, split_by_group
from paperparts.parsing.evaluation.content.comparing import overlap_f1
from paperparts.parsing.evaluation.content.floats import GridCell, Relation, adjacency_relations
from paperparts.parsing.tables.grids import FoundCell
from paperparts.parsing.tables.models import TableModel
from paperparts.parsing.training.tables.examples import Compositor
from paperparts.parsing.training.tables.untidiness import SetTable

RIGHT = 0.95  # the score from which a table counts as right
_RIDGE = 0.1  # keeps the fit finite where all tables are right, or none
_NEWTON_STEPS = 25


def checked(model: TableModel, compositor: Compositor, count: int, seed: int) -> tuple[Floats, Floats]:
    """The score and the confidence of each table."""
    dice, results = random.Random(f"check {seed}"), []
    for _ in range(count):
        table = compositor.table(dice)
        largest = max(model.tables(table.content), key=lambda found: len(found.cells))
        true, found = _relations(_true_cells(table)), _relations(largest.cells)
        results.append((overlap_f1(true, found) if true else 1, largest.confidence))
    scores, confidences = np.array(results).T
    return scores, confidences


def fitted_logistic(values: Floats, outcomes: Mask) -> list[float]:
    """The slope and the intercept."""
    inputs, weights = np.stack([values, np.ones(len(values))], axis=1), np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + _RIDGE * np.eye(2)
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chances) - _RIDGE * weights)
    return list(weights.round(4).tolist())


def _relations(cells: list[FoundCell]) -> Counter[Relation]:
    """A cell is known by the numbers of its words."""
    return adjacency_relations(GridCell(*cell[:4], ".".join(map(str, np.sort(cell.words)))) for cell in cells)


def _true_cells(table: SetTable) -> list[FoundCell]:
    return [
        FoundCell(entry.row, entry.column, entry.row_span, entry.column_span, entry.is_header, words)
        for entry, words in zip(table.entries, split_by_group(table.owners), strict=True)
        if not entry.is_note
    ]
