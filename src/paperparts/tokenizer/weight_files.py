"""Tokenizer weights: our own files, and the published ones of taming, OCR-VQGAN and DALL-E."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import torch
from torch import Tensor

from paperparts.core.errors import SetupError
from paperparts.tokenizer.architecture import Architecture, Dvae, Small, Vqgan
from paperparts.tokenizer.networks.autoencoder import Autoencoder
from paperparts.weights.files import read_header, under, write_tensors
from paperparts.weights.pickles import read_tensors

SHIPPED = {name: Path(__file__).parent / "weights" / f"{name}.safetensors" for name in ("default", "compact")}


class _Header(msgspec.Struct):
    network: Small | Vqgan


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
    write_tensors(path, {key: tensor.to(kind) for key, tensor in network.state_dict().items()}, _Header(network.shape))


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
    header = read_header(path, _Header, "a tokenizer")
    return Weights(name, header.network, tensors) if header else _taming(name, tensors)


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
