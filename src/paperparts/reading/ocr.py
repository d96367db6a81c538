"""Words in a picture, by PP-OCR. Its models come inside the rapidocr package."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from paperparts.core.geometry import Box
from paperparts.core.onnx import turn_telemetry_off


def read_words(picture: Image.Image) -> list[tuple[str, Box]]:
    """Boxes are in pixels."""
    found = _engine()(np.asarray(picture.convert("RGB"))[:, :, ::-1], return_word_box=True)
    words = [word for line in (found.word_results if found.txts else ()) for word in line]
    return [
        (text, Box(*np.min(corners, axis=0).tolist(), *np.max(corners, axis=0).tolist()))
        for text, _, corners in words
        if text.strip()
    ]


@cache
def _engine() -> Any:
    turn_telemetry_off()
    import cv2
    import rapidocr

    cv2.setNumThreads(1)
    models = Path(rapidocr.__file__).parent / "models"
    # Named paths keep it from downloading anything.
    paths = {f"{task}.model_path": str(next(models.glob(f"*_{task.lower()}_*.onnx"))) for task in ("Det", "Cls", "Rec")}
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return rapidocr.RapidOCR(params={**paths, **threads, "Global.log_level": "critical"})
