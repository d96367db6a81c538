"""The tensors in other people's pickles, without running any of their code."""

import pickle
import re
from collections.abc import Iterator
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from paperparts.core.errors import SetupError

# Lightning stores its callbacks and settings beside the weights, and DALL-E stores whole modules.
_STOOD_IN_FOR = re.compile(r"(pytorch_lightning|lightning|omegaconf|taming|main|__main__|dall_e|torch\.nn\.modules)\.")
_MAX_CLASSES = 64


class _Inert:
    """Takes the place of a class that a file names. It only keeps the attributes that it is given."""

    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        self.state = state


def read_tensors(path: Path) -> dict[str, Tensor]:
    """Of a state dict, a Lightning checkpoint or a whole module; or of a safetensors file."""
    if not path.is_file():
        raise SetupError(f"there is no file {path}")
    if path.suffix.lower() == ".safetensors":
        try:
            return safetensors.torch.load_file(path)
        except safetensors.SafetensorError as error:
            raise SetupError(f"{path} is damaged, or is not a safetensors file: {error}") from error
    stand_ins: list[tuple[type, str]] = []
    for _ in range(_MAX_CLASSES):  # torch names one refused class at a time
        try:
            with torch.serialization.safe_globals([*stand_ins]):
                loaded = torch.load(path, map_location="cpu", weights_only=True)
            return dict(_tensors(loaded.get("state_dict", loaded) if isinstance(loaded, dict) else loaded))
        except pickle.UnpicklingError as error:
            if not (refused := re.search(r"GLOBAL ([\w.]+)", str(error))):
                break
            if not _STOOD_IN_FOR.match(refused[1]):
                raise SetupError(f"{path} is refused: loading it would run {refused[1]}") from error
            stand_ins.append((type("Inert", (_Inert,), {}), refused[1]))
        except OSError as error:
            raise SetupError(f"cannot read {path}: {error.strerror}") from error
        except (RuntimeError, EOFError, KeyError, IndexError, ValueError):  # what torch makes of other files
            break
    raise SetupError(f"{path} is damaged, or is not a PyTorch checkpoint that can be loaded safely")


def _tensors(value: object, name: str = "") -> Iterator[tuple[str, Tensor]]:
    if isinstance(value, Tensor):
        yield name, value.detach()
    elif isinstance(value, _Inert):
        yield from _tensors(getattr(value, "state", None), name)
    elif isinstance(value, dict):
        for key, child in value.items():
            is_part_of_name = key not in ("_modules", "_parameters", "_buffers")
            yield from _tensors(child, f"{name}.{key}".lstrip(".") if is_part_of_name else name)
