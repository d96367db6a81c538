"""Three heads that each refine the boxes of the one before, as in Cascade R-CNN."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.models.detection._utils import BoxCoder
from torchvision.models.detection.faster_rcnn import TwoMLPHead
from torchvision.ops import batched_nms, box_area, box_iou, clip_boxes_to_image, roi_align

from paperparts.parsing.layout.mdt.architecture import Detector
from paperparts.parsing.layout.mdt.backbones import STRIDES
from paperparts.parsing.layout.mdt.pages import IGNORED, Boxes, PageInput
from paperparts.parsing.layout.mdt.text import BoxTexts

_IOUS = (0.5, 0.6, 0.7)  # that a box needs with its label, at each stage
_POOLED = 7  # cells along each side of a box
_LEVEL_SIZE = 224  # pixels; a box of this size is pooled at stride 16
_POSITIVE_SHARE = 0.25
_MIN_SCORE, _SAME_BOX, _MAX_BOXES = 0.05, 0.5, 100


class Stage(nn.Module):
    def __init__(self, shape: Detector, classes: int, number: int, extra_features: int) -> None:
        super().__init__()
        self.coder = BoxCoder(tuple(weight * (number + 1) for weight in (10.0, 10.0, 5.0, 5.0)))
        self.visual = TwoMLPHead(shape.pyramid_width * _POOLED**2, shape.head_width)
        self.classes, self.shifts = (nn.Linear(shape.head_width + extra_features, count) for count in (classes + 1, 4))
        for layer, spread in ((self.classes, 0.01), (self.shifts, 0.001)):
            nn.init.normal_(layer.weight, std=spread)
            nn.init.zeros_(layer.bias)

    def forward(self, pooled: Tensor, extras: list[Tensor]) -> tuple[Tensor, Tensor]:
        features = torch.cat([self.visual(pooled).float(), *extras], dim=1)
        with torch.autocast(features.device.type, enabled=False):  # bf16 is too coarse for an edge of a box
            return self.classes(features), self.shifts(features)


class Cascade(nn.Module):
    def __init__(self, shape: Detector, classes: int) -> None:
        super().__init__()
        self._shape, self.texts = shape, BoxTexts(shape.text_encoder, shape.max_tokens) if shape.text else None
        # Only the last stage's boxes are good enough for their words to mean something.
        text_widths = (0, 0, self.texts.width if self.texts else 0)
        self.stages = nn.ModuleList(
            Stage(shape, classes, n, shape.position + width) for n, width in enumerate(text_widths)
        )

    def losses(
        self, maps: list[Tensor], proposals: list[Tensor], pages: list[PageInput], truths: list[Boxes]
    ) -> dict[str, Tensor]:
        """Boxes are drawn once, and matched again at each stage."""
        drawn = [self._drawn(boxes, truth) for boxes, truth in zip(proposals, truths, strict=True)]
        losses = {}
        for number, (stage, boxes, logits, shifts, _) in enumerate(self._run(maps, drawn, pages)):
            matches = [matched(each, truth, _IOUS[number]) for each, truth in zip(boxes, truths, strict=True)]
            targets = torch.cat([each.boxes for each in matches])
            classes = torch.cat([each.classes for each in matches])
            wanted = stage.coder.encode_single(targets[classes > 0], torch.cat(boxes)[classes > 0])
            count = max(len(classes), 1)
            losses[f"classes {number + 1}"] = (
                functional.cross_entropy(logits, classes, ignore_index=IGNORED, reduction="sum") / count
            )
            losses[f"boxes {number + 1}"] = (shifts[classes > 0] - wanted).abs().sum() / count
        return losses

    def detect(self, maps: list[Tensor], proposals: list[Tensor], pages: list[PageInput]) -> list[Boxes]:
        """The last stage's boxes, with the mean of all stages' scores."""
        _, _, logits, _, refined = zip(*self._run(maps, proposals, pages), strict=True)
        scores = torch.split(torch.stack(logits).softmax(dim=2).mean(dim=0), list(map(len, proposals)))
        return [_best(boxes, each[:, 1:]) for boxes, each in zip(refined[-1], scores, strict=True)]

    def _run(
        self, maps: list[Tensor], boxes: list[Tensor], pages: list[PageInput]
    ) -> Iterator[tuple[Stage, list[Tensor], Tensor, Tensor, list[Tensor]]]:
        """Each stage with the boxes that it got, its logits and shifts, and the boxes that it hands on."""
        counts, maps = list(map(len, boxes)), [each.contiguous() for each in maps]  # or each pooling would copy them
        positions = torch.cat(
            [each.new_full((len(each), 1), page.position) for each, page in zip(boxes, pages, strict=True)]
        )
        for stage in self.stages:
            assert isinstance(stage, Stage)
            extras = [positions] * self._shape.position
            if self.texts and stage is self.stages[-1]:
                extras.append(torch.cat(list(map(self.texts, boxes, pages))))
            pooled = pool(maps, boxes, self._shape.pooling_points)
            logits, shifts = stage(
                torch.lerp(pooled.detach(), pooled, 1 / len(_IOUS)), extras
            )  # a share of its gradient
            moved = stage.coder.decode_single(shifts.detach(), torch.cat(boxes)).split(counts)
            refined = [clip_boxes_to_image(each, page.size) for each, page in zip(moved, pages, strict=True)]
            yield stage, boxes, logits, shifts, refined
            boxes = refined

    def _drawn(self, proposals: Tensor, truth: Boxes) -> Tensor:
        boxes = torch.cat([proposals, truth.boxes[truth.classes > 0]])
        boxes = boxes[torch.randperm(len(boxes), device=boxes.device)]
        classes = matched(boxes, truth, _IOUS[0]).classes
        positives = boxes[classes > 0][: round(self._shape.samples * _POSITIVE_SHARE)]
        return torch.cat([positives, boxes[classes == 0][: self._shape.samples - len(positives)]])


def matched(boxes: Tensor, truth: Boxes, least_iou: float) -> Boxes:
    """The label of each box. The background has class 0, unless most of it lies in an ignored area."""
    known, ignored = truth.classes > 0, truth.boxes[truth.classes == IGNORED]
    corners = torch.maximum(boxes[:, None, :2], ignored[:, :2]), torch.minimum(boxes[:, None, 2:], ignored[:, 2:])
    unmatched = torch.where(2 * (corners[1] - corners[0]).clamp(min=0).prod(2).sum(1) > box_area(boxes), IGNORED, 0)
    if not known.any():
        return Boxes(boxes, unmatched)
    iou, best = box_iou(boxes, truth.boxes[known]).max(dim=1)
    return Boxes(truth.boxes[known][best], torch.where(iou >= least_iou, truth.classes[known][best], unmatched))


def pool(maps: list[Tensor], boxes: list[Tensor], points: int = 0) -> Tensor:
    """Each box from the level that suits its size. torchvision's pooler is half a cell off, too much for a line."""
    rois = torch.cat([functional.pad(each, (1, 0), value=page) for page, each in enumerate(boxes)])
    levels = (2 + torch.log2(box_area(rois[:, 1:]).sqrt() / _LEVEL_SIZE + 1e-8)).floor().clamp(0, len(STRIDES) - 1)
    pooled = maps[0].new_zeros(len(rois), maps[0].shape[1], _POOLED, _POOLED)
    for level, stride in enumerate(STRIDES):
        pooled[levels == level] = roi_align(
            maps[level], rois[levels == level], _POOLED, 1 / stride, points, aligned=True
        )
    return pooled


def _best(boxes: Tensor, scores: Tensor) -> Boxes:
    rows, classes = (scores > _MIN_SCORE).nonzero(as_tuple=True)
    kept = batched_nms(boxes[rows], scores[rows, classes], classes, _SAME_BOX)[:_MAX_BOXES]
    return Boxes(boxes[rows[kept]], classes[kept] + 1, scores[rows[kept], classes[kept]])
