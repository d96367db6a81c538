"""The whole detector, and its file."""

from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor, nn
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.rpn import AnchorGenerator, RegionProposalNetwork, RPNHead

from paperparts.core.errors import SetupError
from paperparts.parsing.layout.mdt.architecture import Detector
from paperparts.parsing.layout.mdt.backbones import Pyramid
from paperparts.parsing.layout.mdt.cascade import Cascade
from paperparts.parsing.layout.mdt.pages import Boxes, PageInput
from paperparts.weights.files import load_strictly, read_header, write_tensors
from paperparts.weights.pickles import read_tensors

_FEATURES = ("text", "text_encoder", "position")


class _Header(msgspec.Struct):
    detector: Detector
    classes: list[str]
    backbone: dict[str, Any]


class _ProposalHead(nn.Module):
    """Its outputs are float32, since boxes take their type."""

    def __init__(self, width: int, anchors: int) -> None:
        super().__init__()
        self.layers = RPNHead(width, anchors)

    def forward(self, maps: list[Tensor]) -> list[list[Tensor]]:
        return [[level.float() for level in output] for output in self.layers(maps)]


class Mdt(nn.Module):
    def __init__(self, shape: Detector, classes: list[str], backbone: dict[str, Any] | None = None) -> None:
        """Without the config of a `backbone`, it starts from that backbone's pretrained weights."""
        super().__init__()
        self.shape, self.classes = shape, classes
        self.pyramid = Pyramid(shape.backbone, shape.pyramid_width, backbone)
        counts = {"training": shape.training_proposals, "testing": shape.proposals}
        self.proposer = RegionProposalNetwork(
            AnchorGenerator([(size,) for size in shape.anchor_sizes], [shape.anchor_ratios] * len(shape.anchor_sizes)),
            _ProposalHead(shape.pyramid_width, len(shape.anchor_ratios)),
            fg_iou_thresh=0.7,
            bg_iou_thresh=0.3,
            batch_size_per_image=256,
            positive_fraction=0.5,
            pre_nms_top_n=counts,
            post_nms_top_n=counts,
            nms_thresh=0.7,
        )
        self.cascade = Cascade(shape, len(classes))

    def forward(self, pixels: Tensor, pages: list[PageInput], truths: list[Boxes]) -> dict[str, Tensor]:
        """The losses."""
        maps, proposals, losses = self._propose(
            pixels, pages, [{"boxes": each.boxes[each.classes > 0]} for each in truths]
        )
        own = {"objectness": losses["loss_objectness"], "proposals": losses["loss_rpn_box_reg"]}
        return own | self.cascade.losses(maps, proposals, pages, truths)

    @torch.no_grad()
    def detect(self, pixels: Tensor, pages: list[PageInput]) -> list[Boxes]:
        maps, proposals, _ = self._propose(pixels, pages, None)
        return self.cascade.detect(maps, proposals, pages)

    def _propose(
        self, pixels: Tensor, pages: list[PageInput], targets: list[dict[str, Tensor]] | None
    ) -> tuple[list[Tensor], list[Tensor], dict[str, Tensor]]:
        maps = self.pyramid(pixels)
        proposals, losses = self.proposer(
            ImageList(pixels, [page.size for page in pages]), dict(enumerate(maps)), targets
        )
        return maps, proposals, losses


def write_detector(path: Path, network: Mdt) -> None:
    header = _Header(network.shape, network.classes, network.pyramid.body.config)
    write_tensors(path, network.state_dict(), header, version=2)  # see names.py


def read_detector(path: Path) -> Mdt:
    header, tensors = _read(path)
    network = Mdt(header.detector, header.classes, header.backbone)
    load_strictly(network, tensors, path.name)
    return network.eval()


def start_from(path: Path, network: Mdt) -> None:
    """Another variant's weights will do: new features start with no say. With other classes, those start anew."""
    (header, tensors), own = _read(path), network.state_dict()
    same_features = all(getattr(header.detector, name) == getattr(network.shape, name) for name in _FEATURES)
    for key in own.keys() & tensors.keys():
        if ".classes." in key and header.classes != network.classes:
            tensors[key] = own[key]
        elif key.endswith((".classes.weight", ".shifts.weight")) and not same_features:
            visual = tensors[key][:, : header.detector.head_width]
            tensors[key] = nn.functional.pad(visual, (0, own[key].shape[1] - network.shape.head_width))
    load_strictly(network, tensors, path.name)


def _read(path: Path) -> tuple[_Header, dict[str, Tensor]]:
    tensors, what = read_tensors(path), "a detector that `train mdt` wrote"
    if not (header := read_header(path, _Header, what)):
        raise SetupError(f"{path} is not {what}")
    return header, tensors
