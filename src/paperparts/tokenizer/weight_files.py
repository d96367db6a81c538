"""Tokenizer weights: our own files, and the published ones of taming, OCR-VQGAN and DALL-E."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from paperparts.core.errors import SetupError
from paperparts.core.files import write_whole
from paperparts.tokenizer.architecture import Architecture, Dvae, Small, Vqgan
from paperparts.tokenizer.networks.autoencoder import Autoencoder
from paperparts.tokenizer.pickles import read_tensors

SHIPPED = {name: Path(__file__).parent / "weights" / f"{name}.safetensors" for name in ("default", "compact")}
_FORMAT_VERSION = 1


class _Header(msgspec.Struct):
    format_version: int
    network: msgspec.Raw


@dataclass(frozen=True)
class Weights:
    name: str
    shape: Architecture
    tensors: dict[str, Tensor]
    discriminator: dict[str, Tensor] = field(default_factory=dict)

    def digest(self) -> str:
        """The same for the same numbers, whatever file they are in."""
        digest = hashlib.sha256()
        for key, tensor in sorted(self.tensors.items()):
            digest.update(key.encode())
            digest.update(tensor.float().contiguous().numpy().data)
        return digest.hexdigest()


def write_weights(path: Path, network: Autoencoder) -> None:
    """A small network is stored in half precision, which is finer than the bf16 that it was trained in."""
    kind = torch.float16 if isinstance(network.shape, Small) else torch.float32
    tensors = {key: tensor.to(kind).contiguous() for key, tensor in network.state_dict().items()}
    header = msgspec.json.encode({"format_version": _FORMAT_VERSION, "network": network.shape}).decode()
    write_whole(path, safetensors.torch.save(tensors, {"paperparts": header}))


def read_weights(model: Path | str) -> Weights:
    """A shipped model's name, a file, a training run's folder, or a folder with DALL-E's two files."""
    path, name = SHIPPED.get(model, Path(model)) if isinstance(model, str) else model, Path(model).name
    if (path / "encoder.pkl").is_file():
        return _dalle(path)
    if path.is_dir():
        path = path / "tokenizer.safetensors"
    if not path.is_file():
        raise SetupError(f"no model at {path}: give a file of weights, or one of {', '.join(SHIPPED)}")
    tensors = read_tensors(path)
    if path.suffix.lower() != ".safetensors":
        return _taming(name, tensors)
    with safetensors.safe_open(path, "pt") as file:
        if not (text := (file.metadata() or {}).get("paperparts")):
            return _taming(name, tensors)
    try:
        if (header := msgspec.json.decode(text, type=_Header)).format_version > _FORMAT_VERSION:
            raise SetupError(f"{path} has format version {header.format_version}; upgrade paperparts to read it")
        return Weights(name, msgspec.json.decode(header.network, type=Small | Vqgan), tensors)
    except msgspec.DecodeError as error:
        raise SetupError(f"{path} is damaged: {error}") from error


def load_strictly(network: nn.Module, tensors: dict[str, Tensor], name: str, prefix: str = "") -> None:
    try:
        network.load_state_dict(under(prefix, tensors))
    except RuntimeError as error:
        raise SetupError(
            f"the weights in {name} do not fit the network: {' '.join(str(error).split())[:400]}"
        ) from error


def under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {key.removeprefix(prefix): tensor for key, tensor in tensors.items() if key.startswith(prefix)}


def _taming(name: str, tensors: dict[str, Tensor]) -> Weights:
    """The tensors tell the network's shape, so its YAML file is not needed."""

    def numbers(pattern: str) -> list[int]:
        return sorted({int(found[1]) for key in tensors if (found := re.match(pattern, key))})

    try:
        vocabulary, code_width = tensors["quantize.embedding.weight"].shape
        shape = Vqgan(
            widths=tuple(
                len(tensors[f"encoder.down.{level}.block.0.conv1.weight"]) for level in numbers(r"encoder\.down\.(\d+)")
            ),
            blocks=len(numbers(r"encoder\.down\.0\.block\.(\d+)")),
            attention_levels=tuple(numbers(r"encoder\.down\.(\d+)\.attn")),
            latent_width=len(tensors["encoder.conv_out.weight"]),
            code_width=code_width,
            vocabulary=vocabulary,
        )
    except KeyError as error:
        raise SetupError(f"{name} is not a tokenizer of paperparts, taming or OCR-VQGAN: it lacks {error}") from error
    own = {key: tensor for key, tensor in tensors.items() if not key.startswith("loss.")}
    return Weights(name, shape, own, under("loss.discriminator.", tensors))


def _dalle(folder: Path) -> Weights:
    tensors = {
        f"{half}.{key.removeprefix('blocks.')}": tensor
        for half in ("encoder", "decoder")
        for key, tensor in read_tensors(folder / f"{half}.pkl").items()
    }
    if not {"encoder.input.w", "decoder.input.w"} <= tensors.keys():
        raise SetupError(f"{folder} does not hold DALL-E's encoder.pkl and decoder.pkl")
    return Weights(folder.name, Dvae(len(tensors["encoder.input.w"]), *tensors["decoder.input.w"].shape[:2]), tensors)
