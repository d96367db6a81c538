"""Run the line model's ONNX weights over a paper."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from paperparts.core.errors import SetupError
from paperparts.core.geometry import Box
from paperparts.core.labels import Label
from paperparts.core.lazy import cached_property
from paperparts.core.onnx import session_of
from paperparts.core.page import Detection, PageContent
from paperparts.parsing.layout.lines.features import FEATURE_VERSION, graphs_of
from paperparts.parsing.layout.lines.grouping import find_detections
from paperparts.parsing.layout.lines.proposals import LISTING, NO_BOX
from paperparts.reading.paper import OpenPaper

SHIPPED_WEIGHTS, SHIPPED_FOR_SCANS = (Path(__file__).parent / name for name in ("lines.onnx", "scans.onnx"))
_FULL_PAGE_FIGURE_AREA = 0.03  # share of the page


class _Network:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self.weights = path.read_bytes()
        except OSError as error:
            raise SetupError(
                f"cannot read the model {path}: {error.strerror}; give the file that `train` wrote"
            ) from error

    @cached_property
    def session(self) -> Any:
        try:
            session = session_of(self.weights)
        except Exception as error:  # onnxruntime's errors have no other common base
            raise SetupError(
                f"{self._path} is not an ONNX model; give the weights that `train lines` or `train mdt` wrote"
            ) from error
        if session.get_modelmeta().custom_metadata_map.get("paperparts_features") != FEATURE_VERSION:
            raise SetupError(
                f"{self._path} is not a line model for this version of paperparts; give one that `train lines` wrote"
            )
        return session

    @cached_property
    def classes(self) -> list[str]:
        return list(json.loads(self.session.get_modelmeta().custom_metadata_map["paperparts_classes"]))


class LineModel:
    def __init__(self, path: Path) -> None:
        """The shipped weights have a twin for scans. Any others serve for all pages."""
        self._network = _Network(path)
        self._for_scans = _Network(SHIPPED_FOR_SCANS) if path == SHIPPED_WEIGHTS.resolve() else self._network
        self.sha256 = hashlib.sha256(self._network.weights + self._for_scans.weights).hexdigest()
        self.labels = [name for name in self._network.classes if name not in (NO_BOX, LISTING)]

    def find(self, paper: OpenPaper, pages: list[PageContent]) -> list[list[Detection]]:
        found: list[list[Detection]] = []
        for page, graph in zip(pages, graphs_of(pages, paper.page_count), strict=True):
            if graph is None:
                found.append(_full_page_figures(page) if Label.FIGURE in self.labels else [])
                continue
            network = self._for_scans if page.is_scan else self._network
            inputs = {"features": graph.features, "neighbours": graph.neighbours.astype(np.int64)}
            found.append(find_detections(page, graph, network.classes, *network.session.run(None, inputs)))
        return found


def _full_page_figures(page: PageContent) -> list[Detection]:
    """What is drawn on a page with no text is a figure."""
    if not page.graphics:
        return []
    box = Box.around(graphic.box for graphic in page.graphics)
    is_large = box.area > _FULL_PAGE_FIGURE_AREA * page.width * page.height
    return [Detection(Label.FIGURE.value, box, 0.5, [], page.graphics)] if is_large else []
