"""onnxruntime reports telemetry unless it is told not to before it is imported."""

import os


def turn_telemetry_off() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
