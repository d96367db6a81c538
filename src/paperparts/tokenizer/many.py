"""Encode and decode many files: images, folders of them, or a whole figure dataset."""

import hashlib
import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from PIL.PngImagePlugin import PngInfo

from paperparts.core.errors import InputError
from paperparts.core.files import on_disk, printable, read_whole, shortened, write_whole
from paperparts.figure_datasets.storage.any_format import format_of, read_dataset
from paperparts.reading.images import SUFFIXES, files_in, read_picture
from paperparts.reading.ocr import read_lines
from paperparts.reading.page_files import RECONSTRUCTION_KEY, is_reconstruction
from paperparts.runs.jobs import NO_ROOM, Progress, no_progress
from paperparts.tokenizer.codec import load_tokenizer
from paperparts.tokenizer.readback import Change, changes
from paperparts.tokenizer.split_tokens import SplitTokens
from paperparts.tokenizer.tokens import Tokens
from paperparts.tokenizer.weight_files import SHIPPED

Inputs = Iterable[Path | str] | Path | str

_LONGEST_NAME = 255  # bytes
_WARNING = "A reconstruction from tokens, not an original: its words, digits and colours may differ."


@dataclass
class Converted:
    written: dict[str, Path] = field(default_factory=dict)  # all three are by input
    failed: dict[str, str] = field(default_factory=dict)
    changes: dict[str, list[Change]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Input:
    name: str  # in messages
    stem: Path  # of its output, inside the output folder
    origin: str  # a hash of where it is
    source: Path | bytes


def encode_many(
    inputs: Inputs,
    out: Path | str,
    *,
    model: Path | str = "default",
    verify: bool = False,
    device: str | None = None,
    progress: Progress = no_progress,
) -> Converted:
    """Write STEM.npz for each image, unless it is there already. `verify` lists the words that do not come back."""
    tokenizer, result, paths = load_tokenizer(model, device), Converted(), _paths(inputs)
    splits = SplitTokens(Path(out))

    def encode(image: _Input) -> Path:
        data = image.source if isinstance(image.source, bytes) else read_whole(image.source)
        sha256 = hashlib.sha256(data).hexdigest()
        splits.claim(image.stem, image.origin, sha256)
        path, tokens = _token_path(Path(out), image, sha256, tokenizer.digest)
        if not tokens or tokens.image_sha256 != sha256:
            tokens = replace(tokenizer.encode(read_picture(data)), image_sha256=sha256, origin=image.origin)
            tokens.save(path)
        if verify:
            result.changes[image.name] = changes(read_lines(read_picture(data)), read_lines(tokenizer.decode(tokens)))
        return path

    _convert(_found(paths, SUFFIXES, result), encode, result, progress)
    for given in filter(_is_dataset, paths):
        splits.set_aside_unclaimed(partial(_origin, given))
    return result


def decode_many(
    inputs: Inputs,
    out: Path | str,
    *,
    model: Path | str | None = None,
    device: str | None = None,
    progress: Progress = no_progress,
) -> Converted:
    """Write STEM.png for each token file. Tokens of a shipped model need no `model`."""
    load, result = cache(partial(load_tokenizer, device=device)), Converted()
    load(model or "default")  # one error now, not one for every file

    def decode(file: _Input) -> Path:
        assert isinstance(file.source, Path)
        tokens, path = Tokens.load(file.source), _named(Path(out), file, ".png")
        if path.exists() and not is_reconstruction(path):
            raise InputError(f"{path} is not a reconstruction, so it is left as it is; choose another folder")
        picture = load(model or (tokens.model if tokens.model in SHIPPED else "default")).decode(tokens)
        notes = PngInfo()
        notes.add_text("Comment", _WARNING)
        notes.add_text(RECONSTRUCTION_KEY, picture.info[RECONSTRUCTION_KEY])
        picture.save(png := io.BytesIO(), "PNG", pnginfo=notes, compress_level=1)
        # A PNG of that name with other bytes is another result, or has been edited.
        path = next(each for each in _names(Path(out), file, ".png", png.getvalue()) if _is_free(each, png.getvalue()))
        write_whole(path, png.getvalue())
        return path

    return _convert(_found(_paths(inputs), (".npz",), result), decode, result, progress)


def _convert(
    inputs: Iterable[_Input], function: Callable[[_Input], Path], result: Converted, progress: Progress
) -> Converted:
    done = 0
    for done, each in enumerate(inputs, 1):
        try:
            result.written[each.name] = function(each)
        except InputError as error:
            result.failed[each.name] = str(error)
        except OSError as error:
            if error.errno in NO_ROOM:
                raise
            result.failed[each.name] = f"cannot write its file: {error.strerror}"
        progress(done, None)
    progress(done, done)
    return result


def _found(paths: list[Path], suffixes: tuple[str, ...], result: Converted) -> Iterator[_Input]:
    """A folder's own folders, and a dataset's splits, become folders of the output."""
    for given in paths:
        if suffixes == SUFFIXES and _is_dataset(given):
            for sample in read_dataset(given):
                stem = Path(str(sample.split), sample.row.id.replace("/", "_").replace("\\", "_") + ".png")
                yield _Input(
                    f"{printable(given)}: {sample.row.id}",
                    stem.with_suffix(""),
                    _origin(given, sample.row.id),
                    sample.image,
                )
        elif not given.is_dir():
            yield _Input(printable(given), Path(given.stem), _origin(given), given)
        elif files := files_in(given, suffixes):
            files = [path for path in files if not is_reconstruction(path)] or files
            yield from (
                _Input(printable(path), path.relative_to(given).with_suffix(""), _origin(path), path) for path in files
            )
        else:
            result.failed[printable(given)] = f"the folder holds no {', '.join(suffixes)} files"


def _paths(inputs: Inputs) -> list[Path]:
    return list(dict.fromkeys(map(Path, [inputs] if isinstance(inputs, Path | str) else inputs)))


def _is_dataset(path: Path) -> bool:
    return path.is_dir() and format_of(path) is not None


def _origin(path: Path, part: str = "") -> str:
    return hashlib.sha256((printable(os.path.realpath(path)) + part).encode()).hexdigest()[:8]


def _named(out: Path, each: _Input, ending: str) -> Path:
    stem = each.stem.name
    if len(os.fsencode(stem + ending)) > _LONGEST_NAME:
        stem = on_disk(shortened(printable(stem), _LONGEST_NAME - len(ending)))
    (folder := out / each.stem.parent).mkdir(parents=True, exist_ok=True)
    return folder / (stem + ending)


def _names(out: Path, each: _Input, suffix: str, identity: bytes) -> Iterator[Path]:
    """STEM, and then STEM with one hash of `identity` after another."""
    yield _named(out, each, suffix)
    while True:
        identity = hashlib.sha256(identity).digest()
        yield _named(out, each, f"-{identity.hex()[:8]}{suffix}")


def _is_free(path: Path, data: bytes) -> bool:
    return not path.exists() or path.read_bytes() == data


def _token_path(out: Path, image: _Input, sha256: str, digest: str) -> tuple[Path, Tokens | None]:
    """With the tokens that it holds. A file of another image or another model, or no token file at all, stays."""
    for path in _names(out, image, ".npz", (sha256 + digest).encode()):
        if not path.exists():
            break
        with suppress(InputError):
            tokens = Tokens.load(path)
            if tokens.digest == digest and (tokens.origin == image.origin or tokens.image_sha256 == sha256):
                return path, tokens
    return path, None
