"""Encode and decode many files: images, folders of them, or a whole figure dataset."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_whole, writing_whole
from paperparts.corpus.folders import real_path
from paperparts.formats.figures.any_format import format_of, read_dataset
from paperparts.reading.images import SUFFIXES, files_in, read_picture
from paperparts.reading.ocr import read_lines
from paperparts.runs.jobs import Progress, no_progress
from paperparts.tokenizer.codec import RECONSTRUCTION_KEY, load_tokenizer
from paperparts.tokenizer.readback import Change, changes
from paperparts.tokenizer.tokens import Tokens
from paperparts.tokenizer.weight_files import SHIPPED

Inputs = Iterable[Path | str] | Path | str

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
    tokenizer, result = load_tokenizer(model, device), Converted()

    def encode(image: _Input) -> Path:
        data = image.source if isinstance(image.source, bytes) else read_whole(image.source)
        sha256 = hashlib.sha256(data).hexdigest()
        path, tokens = _token_path(Path(out), image, sha256)
        if not tokens or (tokens.image_sha256, tokens.digest) != (sha256, tokenizer.digest):
            tokens = replace(tokenizer.encode(read_picture(data)), image_sha256=sha256, origin=image.origin)
            tokens.save(path)
        if verify:
            result.changes[image.name] = changes(read_lines(read_picture(data)), read_lines(tokenizer.decode(tokens)))
        return path

    return _convert(_found(inputs, SUFFIXES, result), encode, result, progress)


def decode_many(
    inputs: Inputs,
    out: Path | str,
    *,
    model: Path | str | None = None,
    device: str | None = None,
    progress: Progress = no_progress,
) -> Converted:
    """Write STEM.png for each token file. Tokens of a shipped model need no `model`."""
    load, result, taken = cache(partial(load_tokenizer, device=device)), Converted(), set[Path]()
    load(model or "default")  # one error now, not one for every file

    def decode(file: _Input) -> Path:
        assert isinstance(file.source, Path)
        tokens, path = Tokens.load(file.source), _named(Path(out), file, ".png")
        path = _named(Path(out), file, f"-{file.origin}.png") if path in taken else path
        taken.add(path)
        if path.exists() and not _is_reconstruction(path):
            raise InputError(f"{path} is not a reconstruction, so it is left as it is; choose another folder")
        picture = load(model or (tokens.model if tokens.model in SHIPPED else "default")).decode(tokens)
        notes = PngInfo()
        notes.add_text("Comment", _WARNING)
        notes.add_text(RECONSTRUCTION_KEY, picture.info[RECONSTRUCTION_KEY])
        with writing_whole(path) as target:
            picture.save(target, "PNG", pnginfo=notes, compress_level=1)
        return path

    return _convert(_found(inputs, (".npz",), result), decode, result, progress)


def _convert(
    inputs: Iterable[_Input], function: Callable[[_Input], Path], result: Converted, progress: Progress
) -> Converted:
    done = 0
    for done, each in enumerate(inputs, 1):
        try:
            result.written[each.name] = function(each)
        except InputError as error:
            result.failed[each.name] = str(error)
        progress(done, None)
    progress(done, done)
    return result


def _found(inputs: Inputs, suffixes: tuple[str, ...], result: Converted) -> Iterator[_Input]:
    """A folder's own folders, and a dataset's splits, become folders of the output."""

    def origin(path: Path, part: str = "") -> str:
        return hashlib.sha256((real_path(path) + part).encode()).hexdigest()[:8]

    for given in dict.fromkeys(map(Path, [inputs] if isinstance(inputs, Path | str) else inputs)):
        if suffixes == SUFFIXES and given.is_dir() and format_of(given):
            for sample in read_dataset(given):
                stem = Path(str(sample.split), sample.row.id.replace("/", "_").replace("\\", "_") + ".png")
                yield _Input(
                    f"{printable(given)}: {sample.row.id}",
                    stem.with_suffix(""),
                    origin(given, sample.row.id),
                    sample.image,
                )
        elif not given.is_dir():
            yield _Input(printable(given), Path(given.stem), origin(given), given)
        elif files := files_in(given, suffixes):
            yield from (
                _Input(printable(path), path.relative_to(given).with_suffix(""), origin(path), path) for path in files
            )
        else:
            result.failed[printable(given)] = f"the folder holds no {', '.join(suffixes)} files"


def _named(out: Path, each: _Input, ending: str) -> Path:
    path = out / f"{each.stem}{ending}"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _token_path(out: Path, image: _Input, sha256: str) -> tuple[Path, Tokens | None]:
    """With the tokens that it holds. If STEM.npz is another image's, or no token file at all, a hash is added."""
    for ending in (".npz", f"-{image.origin}.npz"):
        if not (path := _named(out, image, ending)).exists():
            break
        try:
            tokens = Tokens.load(path)
        except InputError:
            continue
        if tokens.origin == image.origin or tokens.image_sha256 == sha256:
            return path, tokens
    return path, None


def _is_reconstruction(path: Path) -> bool:
    try:
        with Image.open(path, formats=["PNG"]) as image:
            return RECONSTRUCTION_KEY in image.info
    except (OSError, Image.DecompressionBombError):
        return False
