import json
import subprocess
import sys

import pytest

from paperparts.core.document import Region
from paperparts.core.geometry import Box
from paperparts.formats.coco import Truth
from paperparts.parsing.evaluation.layout import CaptionedFloat, Prediction, score_pages

BODY, CAPTION = Box(0, 0, 100, 100), Box(0, 110, 100, 120)
TRUTHS = [
    Truth(1, "Figure", BODY, None, False),
    Truth(2, "Caption", CAPTION, 1, False),
    Truth(3, "Ignore", Box(200, 0, 300, 100), None, True),
]


def scored(regions=(), floats=()):
    return score_pages([(TRUTHS, Prediction([Region(*region) for region in regions], list(floats)))])


def test_ap_counts_the_iou_thresholds_that_a_box_passes():
    scores = scored([("Figure", Box(0, 0, 100, 72), 1.0), ("Caption", CAPTION, 1.0), ("Table", BODY, 1.0)])
    assert {name: score.ap for name, score in scores.classes.items()} == {"Figure": 0.5, "Caption": 1.0}
    assert (scores.map, scores.map50) == (0.75, 1.0)


def test_nothing_predicted_scores_nothing():
    assert (scored().map, scored().floats.f1) == (0, 0)


@pytest.mark.parametrize(("x", "ap"), [(240, 1.0), (260, 0.5)])
def test_a_prediction_mostly_inside_an_ignored_area_does_not_count(x, ap):
    assert scored([("Figure", Box(x, 0, x + 100, 100), 0.9), ("Figure", BODY, 0.8)]).classes["Figure"].ap == ap


@pytest.mark.parametrize(
    ("found", "f1"),
    [
        ([("Figure", Box(0, 0, 100, 81), CAPTION)], 1),
        ([("Figure", Box(0, 0, 100, 79), CAPTION)], 0),
        ([("Figure", BODY, Box(0, 110, 79, 120))], 0),
        ([("Figure", BODY, None)], 0),
        ([("Table", BODY, CAPTION)], 0),
        ([("Figure", BODY, CAPTION)] * 2, 0.6667),
    ],
)
def test_a_float_needs_its_box_and_its_caption(found, f1):
    assert scored(floats=[CaptionedFloat(*each) for each in found]).floats.f1 == f1


def test_the_shipped_model_reads_unseen_synthetic_papers(synthetic, tmp_path):
    command = ["evaluate", "layout", synthetic / "train.json", "--out", tmp_path / "scores.json"]
    table = subprocess.check_output([sys.executable, "-m", "paperparts", *command], text=True)
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["map"] > 0.9 and scores["floats"]["f1"] > 0.9
    assert f"{scores['map']:.3f}" in table
