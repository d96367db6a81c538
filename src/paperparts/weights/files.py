"""Our own weight files: safetensors, with a JSON header that says how to build the network."""

from pathlib import Path
from typing import TypeVar

import msgspec
import safetensors
import safetensors.torch
from torch import Tensor, nn

from paperparts.core.errors import SetupError
from paperparts.core.files import write_whole

Header = TypeVar("Header", bound=msgspec.Struct)

_FORMAT_VERSION = 2  # the newest that is read
_KEY = "paperparts"


class _Versioned(msgspec.Struct):
    format_version: int


def write_tensors(path: Path, tensors: dict[str, Tensor], header: msgspec.Struct, version: int = 1) -> None:
    text = msgspec.json.encode({"format_version": version} | msgspec.to_builtins(header)).decode()
    write_whole(path, safetensors.torch.save({key: each.contiguous() for key, each in tensors.items()}, {_KEY: text}))


def read_header(path: Path, kind: type[Header], what: str) -> Header | None:
    """None for a file that paperparts did not write. `what` names the kind of model that is expected."""
    if path.suffix.lower() != ".safetensors":
        return None
    with safetensors.safe_open(path, "pt") as file:
        if not (text := (file.metadata() or {}).get(_KEY)):
            return None
    try:
        if (version := msgspec.json.decode(text, type=_Versioned).format_version) > _FORMAT_VERSION:
            raise SetupError(f"{path} has format version {version}; upgrade paperparts to read it")
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise SetupError(f"{path} is not {what}: {error}") from error


def load_strictly(network: nn.Module, tensors: dict[str, Tensor], name: str, prefix: str = "") -> None:
    try:
        network.load_state_dict(under(prefix, tensors))
    except RuntimeError as error:
        details = " ".join(str(error).split())[:400]
        raise SetupError(f"the weights in {name} do not fit the network: {details}") from error


def under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {key.removeprefix(prefix): tensor for key, tensor in tensors.items() if key.startswith(prefix)}
