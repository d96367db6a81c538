"""Images of any size to tokens, and back."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from paperparts.core.errors import InputError, SetupError, needing_extra

with needing_extra("models"):
    import safetensors  # noqa: F401
    import torch
    from torch import Tensor

from paperparts.reading.images import MAX_PIXELS, on_white, read_picture
from paperparts.tokenizer.architecture import Dvae, Small
from paperparts.tokenizer.networks.autoencoder import Autoencoder
from paperparts.tokenizer.networks.dalle import DiscreteVae
from paperparts.tokenizer.pixels import to_picture, to_tensor
from paperparts.tokenizer.tiles import Tile, tiles_of
from paperparts.tokenizer.tokens import Tokens
from paperparts.tokenizer.weight_files import Weights, read_weights
from paperparts.weights.files import load_strictly

Picture = Image.Image | Path | str

RECONSTRUCTION_KEY = "paperparts_reconstruction"  # in a decoded image's metadata
_SMALL_TILE, _LARGE_TILE, _LARGE_MARGIN = 1024, 512, 96  # pixels
_BATCH_PIXELS = {"cuda": 4_000_000, "cpu": 300_000}  # on a CPU, more only overflows the cache


class Tokenizer:
    def __init__(self, weights: Weights, device: torch.device) -> None:
        shape = weights.shape
        self._network = DiscreteVae(shape) if isinstance(shape, Dvae) else Autoencoder(shape)
        load_strictly(self._network, weights.tensors, weights.name)
        self._network.to(device).eval()
        self.name, self.digest, self.device = weights.name, weights.digest(), device
        self.factor, self.codes, self.vocabulary = self._network.factor, self._network.codes, self._network.vocabulary
        # A small network sees half a cell further with each block, so with this margin its tiles agree exactly.
        # The others hear from their whole tile, and blending hides where two disagree.
        self._side, self._margin = (
            (_SMALL_TILE // self.factor, max(shape.encoder_blocks, shape.decoder_blocks) + 2)
            if isinstance(shape, Small)
            else (_LARGE_TILE // self.factor, math.ceil(_LARGE_MARGIN / self.factor))
        )

    @property
    def bits_per_pixel(self) -> float:
        return self.codes * math.log2(self.vocabulary) / self.factor**2

    def encode(self, image: Picture) -> Tokens:
        return self.encode_batch([image])[0]

    def decode(self, tokens: Tokens) -> Image.Image:
        return self.decode_batch([tokens])[0]

    def encode_batch(self, images: Sequence[Picture]) -> list[Tokens]:
        """Neighbours of equal size go through the network together."""
        pictures = list(map(_as_rgb, images))
        grids = [np.zeros(self._grid_shape(*picture.size), np.int64) for picture in pictures]
        work = [
            (picture, grid, tile) for picture, grid in zip(pictures, grids, strict=True) for tile in self._tiles(grid)
        ]
        results = self._run(self._network.encode, (self._pixels_of(picture, tile) for picture, _, tile in work), 1)
        for (_, grid, tile), result in zip(work, results, strict=True):
            grid[:, tile.rows.own, tile.columns.own] = tile.own_part(result.numpy())
        return [
            Tokens(grid, *picture.size, self.name, self.digest) for picture, grid in zip(pictures, grids, strict=True)
        ]

    def decode_batch(self, batch: Sequence[Tokens]) -> list[Image.Image]:
        for tokens in batch:
            self._check(tokens)
        canvases = [Image.new("RGB", (tokens.width, tokens.height)) for tokens in batch]
        work = [
            (canvas, tokens.grid, tile)
            for canvas, tokens in zip(canvases, batch, strict=True)
            for tile in self._tiles(tokens.grid)
        ]
        parts = (torch.tensor(grid[:, tile.rows.seen, tile.columns.seen], dtype=torch.long) for _, grid, tile in work)
        for (canvas, _, tile), pixels in zip(work, self._run(self._network.decode, parts, self.factor**2), strict=True):
            tile.blend_into(canvas, to_picture(pixels), self.factor, self._margin)
        for canvas in canvases:
            canvas.info[RECONSTRUCTION_KEY] = f"{self.name} {self.digest}"
        return canvases

    def _grid_shape(self, width: int, height: int) -> tuple[int, int, int]:
        if not (width > 0 and 0 < width * height <= MAX_PIXELS):
            raise InputError(f"an image must have from 1 to {MAX_PIXELS:,} pixels")
        return self.codes, math.ceil(height / self.factor), math.ceil(width / self.factor)

    def _tiles(self, grid: np.ndarray) -> list[Tile]:
        return tiles_of(grid.shape[1], grid.shape[2], self._side, self._margin)

    def _pixels_of(self, picture: Image.Image, tile: Tile) -> Tensor:
        """The last row and column are repeated to fill their cells."""
        (top, bottom), (left, right) = ((seen.start * self.factor, seen.stop * self.factor) for seen, _ in tile)
        pixels = np.asarray(picture.crop((left, top, min(right, picture.width), min(bottom, picture.height))))
        padding = ((0, bottom - top - pixels.shape[0]), (0, right - left - pixels.shape[1]), (0, 0))
        return to_tensor(np.pad(pixels, padding, mode="edge"))

    def _run(self, function: Callable[[Tensor], Tensor], parts: Iterable[Tensor], pixels_each: int) -> Iterator[Tensor]:
        """In full precision, so that tokens depend as little as they can on the machine."""
        for shape, alike in groupby(parts, Tensor.size):
            room = max(_BATCH_PIXELS.get(self.device.type, 0) // (shape[1] * shape[2] * pixels_each), 1)
            while batch := list(islice(alike, room)):
                with torch.inference_mode(), torch.autocast(self.device.type, enabled=False):
                    results = function(torch.stack(batch).to(self.device)).cpu()
                yield from results

    def _check(self, tokens: Tokens) -> None:
        if tokens.digest != self.digest:
            raise InputError(
                f"these tokens are of the model {tokens.model!r} ({tokens.digest[:12]}), "
                f"and mean nothing to {self.name!r} ({self.digest[:12]}); give the model that made them"
            )
        if tokens.grid.shape != (shape := self._grid_shape(tokens.width, tokens.height)):
            raise InputError(
                f"an image of {tokens.width} by {tokens.height} needs {shape} tokens, not {tokens.grid.shape}"
            )
        if not 0 <= tokens.grid.min() <= tokens.grid.max() < self.vocabulary:
            raise InputError(f"tokens must be from 0 to {self.vocabulary - 1}")


def load_tokenizer(model: Path | str = "default", device: str | None = None) -> Tokenizer:
    """`model` is "default", "compact" or a path. By default it runs on CUDA where there is that."""
    return Tokenizer(read_weights(model), device_named(device))


def device_named(name: str | None) -> torch.device:
    try:
        return torch.empty(0, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError) as error:  # the second, from a build without CUDA
        raise SetupError(f"cannot use the device '{name}': {str(error).splitlines()[0]}") from error


def _as_rgb(image: Picture) -> Image.Image:
    return on_white(ImageOps.exif_transpose(image)) if isinstance(image, Image.Image) else read_picture(Path(image))
