"""onnxruntime, which reports telemetry unless it is told not to before it is imported."""

import os
from typing import Any


def turn_telemetry_off() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def session_of(weights: bytes, keep_memory: bool = False) -> Any:
    """With `keep_memory` it is quicker, and holds on to what its largest input needed."""
    turn_telemetry_off()
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # papers run side by side instead
    options.enable_cpu_mem_arena, options.log_severity_level = keep_memory, 4
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
