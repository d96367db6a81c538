"""Words in a picture, by PP-OCR. Its models come inside the rapidocr package."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from paperparts.core.geometry import Box
from paperparts.core.onnx import turn_telemetry_off

_SAME_WORD = 0.15  # the share of a box that known words must cover
_ENLARGED_TO, _AS_IT_IS = 736, 384  # pixels that the detector makes of a short side, at least


class Reading(NamedTuple):
    text: str
    box: Box  # pixels
    confidence: float


def read_words(picture: Image.Image, known: list[Box]) -> list[Reading]:
    """All but the words at `known` boxes."""
    found = _engine(_ENLARGED_TO)(np.asarray(picture)[:, :, ::-1], return_word_box=True)
    words = [
        _reading(text, corners, score)
        for line in (found.word_results if found.txts else ())
        for text, score, corners in line
    ]
    return [
        word for word in words if word.text.strip() and sum(map(word.box.overlap, known)) < _SAME_WORD * word.box.area
    ]


def read_lines(picture: Image.Image) -> list[Reading]:
    """A quicker reading, which neither enlarges the picture nor turns lines over."""
    found = _engine(_AS_IT_IS)(np.asarray(picture)[:, :, ::-1], use_cls=False)
    return list(map(_reading, found.txts, found.boxes, found.scores)) if found.txts else []


def model_path(task: str) -> Path:
    return next(Path(str(distribution("rapidocr").locate_file("rapidocr/models"))).glob(f"*_{task}_*.onnx"))


def _reading(text: str, corners: Any, score: float) -> Reading:
    return Reading(
        text, Box(*np.min(corners, axis=0).tolist(), *np.max(corners, axis=0).tolist()), round(float(score), 3)
    )


@cache
def _engine(short_side: int) -> Any:
    turn_telemetry_off()
    import cv2
    import rapidocr

    cv2.setNumThreads(1)
    # Named paths keep it from downloading anything.
    paths = {f"{task}.model_path": str(model_path(task.lower())) for task in ("Det", "Cls", "Rec")}
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return rapidocr.RapidOCR(
        params={**paths, **threads, "Det.limit_side_len": short_side, "Global.log_level": "critical"}
    )
