"""Images of any size to tokens, and back."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from paperparts.core.errors import InputError, needing_extra

with needing_extra("models"):
    import safetensors  # noqa: F401
    import torch
    from torch import Tensor

from paperparts.core.arrays import Ints
from paperparts.reading.images import MAX_PIXELS, on_white, read_picture
from paperparts.reading.page_files import RECONSTRUCTION_KEY
from paperparts.tokenizer.architecture import Dvae, Small
from paperparts.tokenizer.networks.autoencoder import Autoencoder
from paperparts.tokenizer.networks.dalle import DiscreteVae
from paperparts.tokenizer.networks.quantisers import NO_CODE
from paperparts.tokenizer.networks.sharing import needs_of, shared_out
from paperparts.tokenizer.pixels import to_picture, to_tensor
from paperparts.tokenizer.sequence import groups_of, length_of, packed, unpacked
from paperparts.tokenizer.tiles import Tile, tiles_of
from paperparts.tokenizer.tokens import Tokens
from paperparts.tokenizer.weight_files import Weights, read_weights
from paperparts.weights.devices import device_named
from paperparts.weights.files import load_strictly

ImageInput = Image.Image | Path | str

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
        self._small = shape if isinstance(shape, Small) else None
        # A small network sees half a cell further with each block, so with this margin its tiles agree exactly.
        # The others hear from their whole tile, and blending hides where two disagree.
        self._side, self._margin = (
            (_SMALL_TILE // self.factor, max(shape.encoder_blocks, shape.decoder_blocks) + 2)
            if isinstance(shape, Small)
            else (_LARGE_TILE // self.factor, math.ceil(_LARGE_MARGIN / self.factor))
        )

    @property
    def bits_per_pixel(self) -> float:
        return (self._small.rate if self._small else 1) * math.log2(self.vocabulary) / self.factor**2

    def encode(self, image: ImageInput) -> Tokens:
        return self.encode_batch([image])[0]

    def decode(self, tokens: Tokens) -> Image.Image:
        return self.decode_batch([tokens])[0]

    def encode_batch(self, images: Sequence[ImageInput]) -> list[Tokens]:
        """Neighbours of equal size go through the network together."""
        pictures = list(map(_as_rgb, images))
        held = [[self._held(self._small, picture)] if self._small else [] for picture in pictures]
        grids = self._in_tiles(self._network.encode, pictures, held, self.codes, np.int64)
        return [self.from_grid(grid, *picture.size) for picture, grid in zip(pictures, grids, strict=True)]

    def decode_batch(self, batch: Sequence[Tokens]) -> list[Image.Image]:
        grids = list(map(self.to_grid, batch))
        canvases = [Image.new("RGB", (tokens.width, tokens.height)) for tokens in batch]
        work = [
            (canvas, grid, tile) for canvas, grid in zip(canvases, grids, strict=True) for tile in self._tiles(grid)
        ]
        parts = ([torch.tensor(grid[:, tile.rows.seen, tile.columns.seen])] for _, grid, tile in work)
        for (canvas, _, tile), pixels in zip(work, self._run(self._network.decode, parts, self.factor**2), strict=True):
            tile.blend_into(canvas, to_picture(pixels), self.factor, self._margin)
        for canvas in canvases:
            canvas.info[RECONSTRUCTION_KEY] = f"{self.name} {self.digest}"
        return canvases

    def to_grid(self, tokens: Tokens) -> Ints:
        """Each code at its place, as (codes, rows, columns). It has -1 where a cell holds fewer codes than it could."""
        self._check(tokens)
        ids, (rows, columns) = tokens.ids.astype(np.int64), self._cells(tokens.width, tokens.height)
        return unpacked(self._small, ids, rows, columns) if self._small else ids.reshape(1, rows, columns)

    def from_grid(self, grid: Ints, width: int, height: int) -> Tokens:
        if grid.shape != (shape := (self.codes, *self._cells(width, height))):
            raise InputError(f"an image of {width} by {height} needs a grid of {shape}, not {grid.shape}")
        ids = packed(self._small, grid) if self._small else grid.ravel()
        if (spare := self.length(width, height) - len(ids)) < 0:
            raise InputError(f"the grid has {-spare} codes too many for its size; set some to {NO_CODE}")
        return Tokens(np.pad(ids, (0, spare)), width, height, self.name, self.digest)

    def length(self, width: int, height: int) -> int:
        """How many tokens any image of this size has."""
        cells = math.prod(self._cells(width, height))
        return length_of(self._small, width * height, cells) if self._small else cells

    def _cells(self, width: int, height: int) -> tuple[int, int]:
        if not (width > 0 and 0 < width * height <= MAX_PIXELS):
            raise InputError(f"an image must have from 1 to {MAX_PIXELS:,} pixels")
        return math.ceil(height / self.factor), math.ceil(width / self.factor)

    def _held(self, shape: Small, picture: Image.Image) -> Tensor:
        """Codes are shared out over the whole picture, whatever its tiles."""
        (needs,) = self._in_tiles(partial(needs_of, factor=self.factor), [picture], [[]], 3, np.float32)
        total = self.length(*picture.size) - groups_of(shape, needs[0].size)
        return shared_out(torch.from_numpy(needs)[None], torch.tensor([total]), self.codes)[0]

    def _in_tiles(
        self,
        function: Callable[..., Tensor],
        pictures: list[Image.Image],
        maps: list[list[Tensor]],
        depth: int,
        kind: type[np.generic],
    ) -> list[np.ndarray]:
        """For each picture, `depth` values in each cell. `function` gets pixels, and the same part of each map."""
        grids = [np.zeros((depth, *self._cells(*picture.size)), kind) for picture in pictures]
        work = [(*each, tile) for each in zip(pictures, maps, grids, strict=True) for tile in self._tiles(each[2])]
        parts = (
            [self._pixels_of(picture, tile), *(each[:, tile.rows.seen, tile.columns.seen] for each in its_maps)]
            for picture, its_maps, _, tile in work
        )
        for (*_, grid, tile), result in zip(work, self._run(function, parts, 1), strict=True):
            grid[:, tile.rows.own, tile.columns.own] = tile.own_part(result.numpy())
        return grids

    def _tiles(self, grid: np.ndarray) -> list[Tile]:
        return tiles_of(grid.shape[1], grid.shape[2], self._side, self._margin)

    def _pixels_of(self, picture: Image.Image, tile: Tile) -> Tensor:
        """The last row and column are repeated to fill their cells."""
        (top, bottom), (left, right) = ((seen.start * self.factor, seen.stop * self.factor) for seen, _ in tile)
        pixels = np.asarray(picture.crop((left, top, min(right, picture.width), min(bottom, picture.height))))
        padding = ((0, bottom - top - pixels.shape[0]), (0, right - left - pixels.shape[1]), (0, 0))
        return to_tensor(np.pad(pixels, padding, mode="edge"))

    def _run(
        self, function: Callable[..., Tensor], parts: Iterable[list[Tensor]], pixels_each: int
    ) -> Iterator[Tensor]:
        """In full precision, so that tokens depend as little as they can on the machine."""
        for shape, alike in groupby(parts, lambda part: part[0].shape):
            room = max(_BATCH_PIXELS.get(self.device.type, 0) // (shape[1] * shape[2] * pixels_each), 1)
            while batch := list(islice(alike, room)):
                with torch.inference_mode(), torch.autocast(self.device.type, enabled=False):
                    results = function(*(torch.stack(each).to(self.device) for each in zip(*batch, strict=True))).cpu()
                yield from results

    def _check(self, tokens: Tokens) -> None:
        if tokens.digest != self.digest:
            raise InputError(
                f"these tokens are of the model {tokens.model!r} ({tokens.digest[:12]}), "
                f"and mean nothing to {self.name!r} ({self.digest[:12]}); give the model that made them"
            )
        if tokens.ids.shape != (length := self.length(tokens.width, tokens.height),):
            raise InputError(
                f"an image of {tokens.width} by {tokens.height} needs a row of {length} tokens, not {tokens.ids.shape}"
            )
        if not 0 <= tokens.ids.min() <= tokens.ids.max() < self.vocabulary:
            raise InputError(f"tokens must be from 0 to {self.vocabulary - 1}")


def load_tokenizer(model: Path | str = "default", device: str | None = None) -> Tokenizer:
    """`model` is "default", "compact" or a path. By default it runs on CUDA where there is that."""
    return Tokenizer(read_weights(model), device_named(device))


def _as_rgb(image: ImageInput) -> Image.Image:
    return on_white(ImageOps.exif_transpose(image)) if isinstance(image, Image.Image) else read_picture(Path(image))
