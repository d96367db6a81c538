"""Run the line model's ONNX weights over a paper."""

import hashlib
import json
from pathlib import Path

import numpy as np

from paperparts.core.errors import SetupError
from paperparts.core.labels import Label
from paperparts.core.onnx import turn_telemetry_off
from paperparts.core.page import Area, PageContent
from paperparts.layout.features import FEATURE_VERSION, tokenize
from paperparts.layout.grouping import find_areas
from paperparts.layout.pictures import plates, without_badges
from paperparts.layout.pieces import LISTING, NO_BOX

SHIPPED_WEIGHTS = Path(__file__).parent / "lines.onnx"


class LineModel:
    def __init__(self, path: Path) -> None:
        turn_telemetry_off()
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # papers run side by side instead
        options.enable_cpu_mem_arena = False  # it would keep the memory of the densest page
        options.log_severity_level = 4
        try:
            weights = path.read_bytes()
        except OSError as error:
            raise SetupError(f"cannot read the model {path}: {error.strerror}") from error
        try:
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no other common base
            raise SetupError(
                f"{path} is not an ONNX model; give the weights that `train lines` or `train mdt` wrote"
            ) from error
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata.get("paperparts_features") != FEATURE_VERSION:
            raise SetupError(f"{path} is not a line model for this version of paperparts")
        self.sha256 = hashlib.sha256(weights).hexdigest()
        self._classes: list[str] = json.loads(metadata["paperparts_classes"])
        self.labels = [name for name in self._classes if name not in (NO_BOX, LISTING)]

    def find(self, pdf: object, pages: list[PageContent]) -> list[list[Area]]:
        """It needs no picture, and so no `pdf`."""
        found: list[list[Area]] = []
        for page, tokens in zip(pages, tokenize(pages), strict=True):
            if tokens is None:
                found.append(plates(page) if Label.FIGURE in self.labels else [])
                continue
            inputs = {"features": tokens.features, "neighbours": tokens.neighbours.astype(np.int64)}
            classes, links = self._session.run(None, inputs)
            found.append(find_areas(page, tokens, self._classes, classes, links))
        return without_badges(found, pages)
