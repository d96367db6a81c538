"""The OCR loss with PP-OCR, whose ONNX files rapidocr installs. Their backbones run here in torch, for the gradient."""

from collections.abc import Callable
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from paperparts.core.errors import SetupError, needing_extra
from paperparts.reading.ocr import model_path
from paperparts.tokenizer.losses.distance import FeatureDistance

with needing_extra("models"):
    import onnx


def _same(maps: Tensor, options: dict[str, Any]) -> Tensor:
    """SAME_UPPER, which these graphs have only with a stride of 1."""
    if options.get("auto_pad") != b"SAME_UPPER":
        return maps
    rows, columns = (side - 1 for side in options["kernel_shape"])
    return functional.pad(maps, (columns // 2, columns - columns // 2, rows // 2, rows - rows // 2))


def _conv(options: dict[str, Any], maps: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    padding = options.get("pads", [0, 0])[:2]
    return functional.conv2d(
        _same(maps, options), weight, bias, options["strides"], padding, options["dilations"], options["group"]
    )


_OPERATORS: dict[str, Callable[..., Tensor]] = {
    "Add": lambda _, a, b: a + b,
    "Concat": lambda options, *maps: torch.cat(maps, options["axis"]),
    "Conv": _conv,
    "Div": lambda _, a, b: a / b,
    "Erf": lambda _, maps: maps.erf(),
    "HardSigmoid": lambda options, maps: (options["alpha"] * maps + options["beta"]).clamp(0, 1),
    "Identity": lambda _, maps: maps,
    "MaxPool": lambda options, maps: functional.max_pool2d(
        _same(maps, options), options["kernel_shape"], options["strides"]
    ),
    "Mul": lambda _, a, b: a * b,
    "ReduceMean": lambda options, maps: maps.mean(options["axes"], keepdim=True),
    "Relu": lambda _, maps: maps.relu(),
}


class PpocrTaps(nn.Module):
    """The stem's output, and the maps just before each later step down in resolution."""

    def __init__(self, task: Literal["det", "rec"]) -> None:
        super().__init__()
        graph = onnx.load(model_path(task)).graph
        nodes = [
            (node, {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}) for node in graph.node
        ]
        strided = [
            index
            for index, (node, options) in enumerate(nodes)
            if node.op_type == "Conv" and max(options["strides"]) > 1
        ]
        self._nodes, self._input = nodes[: strided[-1]], graph.input[0].name
        self.names = [nodes[index][0].input[0] for index in strided[1:]]
        if unknown := {node.op_type for node, _ in self._nodes} - _OPERATORS.keys():
            raise SetupError(f"this rapidocr's model has operators that the OCR loss lacks: {', '.join(unknown)}")
        used = {name for node, _ in self._nodes for name in node.input}
        constants = {
            each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer if each.name in used
        }
        self._constant_names, self.constants = list(constants), nn.ParameterList(constants.values())

    def forward(self, pixels: Tensor) -> list[Tensor]:
        values = dict(zip(self._constant_names, self.constants, strict=True)) | {
            self._input: pixels.flip(1).float()
        }  # BGR
        with torch.autocast(pixels.device.type, enabled=False):  # its gradients in bf16 point elsewhere
            for node, options in self._nodes:
                values[node.output[0]] = _OPERATORS[node.op_type](options, *(values[name] for name in node.input))
        return [values[name] for name in self.names]


def ppocr(task: Literal["det", "rec"]) -> FeatureDistance:
    return FeatureDistance(PpocrTaps(task))
