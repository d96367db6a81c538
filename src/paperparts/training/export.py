"""A trained network as an ONNX file."""

import logging
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from paperparts.core.files import write_whole


def export_onnx(
    network: nn.Module, example: dict[str, Tensor], outputs: list[str], metadata: dict[str, str], path: Path
) -> None:
    """The first axis of every input may have any length."""
    rows = torch.export.Dim("rows")
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists the operators of packages that are absent
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            tuple(example.values()),
            input_names=list(example),
            output_names=outputs,
            dynamic_shapes=({0: rows},) * len(example),
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for item in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del item.metadata_props[:]  # stack traces, with the paths of the machine that trained it
    for key, value in metadata.items():
        model.metadata_props.add(key=key, value=value)
    write_whole(path, model.SerializeToString())
