"""Run a trained detector over a paper."""

import hashlib
from pathlib import Path

from PIL import ImageOps

from paperparts.core.errors import needing_extra

with needing_extra("models"):
    import torch

    from paperparts.parsing.layout.mdt.network import read_detector
    from paperparts.weights.devices import device_named

from paperparts.core.document import Region
from paperparts.core.geometry import as_boxes
from paperparts.core.labels import Label
from paperparts.core.page import Detection, PageContent
from paperparts.parsing.layout.mdt.detections import detections_of
from paperparts.parsing.layout.mdt.pages import PageInput, position_of, scale_for, stacked
from paperparts.reading.images import upright
from paperparts.reading.paper import OpenPaper


class MdtModel:
    def __init__(self, path: Path) -> None:
        self._device = device_named(None)
        self._network = read_detector(path).to(self._device)
        self.labels = list(dict.fromkeys([*self._network.classes, Label.TEXT.value]))
        self.sha256 = hashlib.sha256(path.read_bytes()).hexdigest()

    def find(self, paper: OpenPaper, pages: list[PageContent]) -> list[list[Detection]]:
        return [detections_of(page, self.regions(paper, page.number, page)) for page in pages]

    def regions(self, paper: OpenPaper, number: int, page: PageContent) -> list[Region]:
        """The detector's own boxes, on the page as it is turned upright."""
        scale = scale_for((page.width, page.height), self._network.shape.short_side, self._network.shape.long_side)
        image = upright(paper.enlarged(number, scale / page.zoom), page.quarter_turns, page.skew)
        image = ImageOps.mirror(image) if page.is_mirrored else image
        words, boxes = page.words()
        word_boxes = torch.from_numpy(boxes * scale).float().to(self._device)
        seen = PageInput((image.height, image.width), position_of(number, paper.page_count), words, word_boxes)
        (found,) = self._network.detect(stacked([image]).to(self._device), [seen])
        assert found.scores is not None
        columns = found.classes.tolist(), as_boxes(found.boxes.cpu().double().numpy() / scale), found.scores.tolist()
        return [Region(self.labels[kind - 1], box, score) for kind, box, score in zip(*columns, strict=True)]
