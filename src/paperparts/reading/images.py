"""Image files of any mode, as the RGB picture that a viewer shows on white."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from paperparts.core.errors import InputError
from paperparts.core.files import walk

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".gif")
MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "TIFF", "BMP", "GIF")  # not EPS, which Pillow would hand to Ghostscript


def read_picture(source: Path | bytes, frame: int | None = None) -> Image.Image:
    with _opened(source) as image:
        if frame is None and _frames(image) > 1:
            raise InputError("the image has several frames; save each one as a file")
        if frame:
            image.seek(frame)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        return on_white(ImageOps.exif_transpose(image))


def count_frames(source: Path | bytes) -> int:
    with _opened(source) as image:
        return _frames(image)


def _frames(image: Image.Image) -> int:
    return 1 if image.format == "MPO" else getattr(image, "n_frames", 1)  # MPO is a photo with its preview


@contextmanager
def _opened(source: Path | bytes) -> Iterator[Image.Image]:
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(io.BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS) as image,
        ):
            yield image
    except Image.DecompressionBombError as error:
        raise InputError(f"the image has over {MAX_PIXELS:,} pixels; scale it down") from error
    except UnidentifiedImageError as error:
        raise InputError(f"the file is not an image in one of these formats: {', '.join(_FORMATS)}") from error
    except (OSError, SyntaxError, ValueError, TypeError, EOFError) as error:  # Pillow's decoders raise them all
        raise InputError(f"cannot read the image: {getattr(error, 'strerror', None) or error}") from error


def on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":  # `convert` would clip these to white
        levels = np.asarray(image, np.float32)
        white = 65535 if image.mode.startswith("I;16") or levels.max() > 255 else 255 if levels.max() > 1 else 1
        levels = np.where(levels == image.info.get("transparency"), white, levels)
        image = Image.fromarray((levels * 255 / white).clip(0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def with_short_side(picture: Image.Image, length: int) -> Image.Image:
    scale = length / min(picture.size)
    return picture.resize((round(picture.width * scale), round(picture.height * scale)), Image.Resampling.LANCZOS)


def upright(picture: Image.Image, quarter_turns: int, skew: float) -> Image.Image:
    """Both are clockwise. The corners that a skew uncovers get the colour of the paper."""
    picture = picture.rotate(-90 * quarter_turns, expand=True) if quarter_turns else picture
    if not skew:
        return picture
    return picture.rotate(-skew, Image.Resampling.BICUBIC, fillcolor=tuple(ImageStat.Stat(picture).median))


def files_in(folder: Path, suffixes: tuple[str, ...] = SUFFIXES) -> list[Path]:
    """At any depth, but for hidden ones."""
    found = []
    for parent, children, files in walk(folder):
        children[:] = [child for child in children if child[0] != "."]
        found += [parent / name for name in files if name[0] != "." and name.lower().endswith(suffixes)]
    return sorted(filter(Path.is_file, found))


def to_png(picture: Image.Image, dpi: int | None = None) -> bytes:
    picture.save(buffer := io.BytesIO(), "PNG", compress_level=1, dpi=dpi and (dpi, dpi), icc_profile=None)
    return buffer.getvalue()
