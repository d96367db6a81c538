"""Words in a picture, by PP-OCR. Its models come inside the rapidocr package."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from paperparts.core.errors import SetupError
from paperparts.core.geometry import Box
from paperparts.core.onnx import turn_telemetry_off

# rapidocr downloads other models into the same folder.
_MODELS = {
    "det": "PP-OCRv6_det_small.onnx",
    "rec": "PP-OCRv6_rec_small.onnx",
    "cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
}
_TESTED_RELEASE = "3.10.1"
_SAME_WORD = 0.15  # the share of a box that known words must cover
# rapidocr would enlarge a picture to a short side of 736 and pad each label to 320 pixels, which takes three times as
# long and reads figures no better.
_AS_IT_IS = ("Det.limit_side_len", 384)
_UNPADDED = (("Rec.rec_img_shape", (3, 48, 48)), ("Rec.rec_batch_num", 1))


class Reading(NamedTuple):
    text: str
    box: Box  # pixels
    confidence: float


def read_words(picture: Image.Image, known: list[Box]) -> list[Reading]:
    """All but the words at `known` boxes."""
    found = engine(_AS_IT_IS, *_UNPADDED)(np.asarray(picture)[:, :, ::-1], return_word_box=True)
    if not found.txts:
        return []
    words = [_reading(text, corners, score) for line in found.word_results for text, score, corners in line]
    return [
        word for word in words if word.text.strip() and sum(map(word.box.overlap, known)) < _SAME_WORD * word.box.area
    ]


def read_lines(picture: Image.Image) -> list[Reading]:
    """Whole lines, none of them turned over. Tokenizers are scored by this reading."""
    found = engine(_AS_IT_IS)(np.asarray(picture)[:, :, ::-1], use_cls=False)
    return list(map(_reading, found.txts, found.boxes, found.scores)) if found.txts else []


def model_path(task: str) -> Path:
    path = Path(str(distribution("rapidocr").locate_file("rapidocr/models"))) / _MODELS[task]
    if not path.is_file():
        raise SetupError(f"this release of rapidocr lacks the model {path.name}; install rapidocr {_TESTED_RELEASE}")
    return path


def _reading(text: str, corners: Any, score: float) -> Reading:
    return Reading(
        text, Box(*np.min(corners, axis=0).tolist(), *np.max(corners, axis=0).tolist()), round(float(score), 3)
    )


@cache
def engine(*settings: tuple[str, object]) -> Any:
    """rapidocr on one thread, with its own defaults but for these."""
    turn_telemetry_off()
    import cv2
    import rapidocr

    cv2.setNumThreads(1)
    # Named paths keep it from downloading anything.
    paths = {f"{task}.model_path": str(model_path(task.lower())) for task in ("Det", "Cls", "Rec")}
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return rapidocr.RapidOCR(params={**paths, **threads, **dict(settings), "Global.log_level": "critical"})
