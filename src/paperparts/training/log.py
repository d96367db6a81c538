"""A run's record: log.jsonl, and the same with pictures for TensorBoard."""

import json
from contextlib import suppress
from pathlib import Path

from paperparts.core.errors import needing_extra
from paperparts.core.files import write_whole

with needing_extra("models"):
    from torch import Tensor
    from torch.utils.tensorboard import SummaryWriter


class Log:
    def __init__(self, out: Path, step: int) -> None:
        """What a stopped run logged after `step` is dropped, since those steps will be done again."""
        path, kept = out / "log.jsonl", []
        path.touch()
        for line in path.read_bytes().splitlines(keepends=True):
            with suppress(json.JSONDecodeError):  # a killed run may have left half a line
                kept += [line] * (json.loads(line)["step"] <= step)
        write_whole(path, b"".join(kept))
        self._lines = path.open("a", buffering=1)
        self._board = SummaryWriter(out / "tensorboard", purge_step=step + 1)

    def numbers(self, step: int, values: dict[str, float]) -> None:
        print(json.dumps({"step": step} | {name: round(value, 6) for name, value in values.items()}), file=self._lines)
        for name, value in values.items():
            self._board.add_scalar(name, value, step)

    def picture(self, step: int, name: str, pixels: Tensor) -> None:
        """`pixels` is (3, height, width), from 0 to 1."""
        self._board.add_image(name, pixels, step)

    def close(self) -> None:
        self._lines.close()
        self._board.close()
