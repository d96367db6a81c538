"""An image's tokens, and their file: an .npz that NumPy alone can read."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from paperparts.core.arrays import Ints
from paperparts.core.errors import InputError
from paperparts.core.files import writing_whole
from paperparts.reading.images import MAX_PIXELS

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Tokens:
    ids: Ints  # in one row
    width: int  # of the image, in pixels
    height: int
    model: str  # its name
    digest: str  # of its weights
    image_sha256: str = ""  # of the file that `encode` read
    origin: str = ""  # a hash of where that file was

    def save(self, path: Path | str) -> None:
        texts = {name: getattr(self, name) for name in ("model", "digest", "image_sha256", "origin")}
        ids = self.ids.astype(np.promote_types(np.uint16, np.min_scalar_type(self.ids.max())))
        with writing_whole(Path(path)) as file:
            np.savez_compressed(
                file, format_version=FORMAT_VERSION, tokens=ids, width=self.width, height=self.height, **texts
            )

    @classmethod
    def load(cls, path: Path | str) -> "Tokens":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_PIXELS:
                    raise InputError(f"it holds more tokens than an image of {MAX_PIXELS:,} pixels has")
            with np.load(path) as file:
                if (version := int(file["format_version"])) > FORMAT_VERSION:
                    raise InputError(f"it has format version {version}; upgrade paperparts to read it")
                texts = (str(file[name]) for name in ("model", "digest", "image_sha256", "origin"))
                return cls(
                    file["tokens"].astype(np.int64, casting="same_kind"),
                    int(file["width"]),
                    int(file["height"]),
                    *texts,
                )
        except OSError as error:
            raise InputError(f"cannot read the file: {error.strerror}") from error
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, EOFError, MemoryError) as error:
            raise InputError("the file is damaged, or is not one that `paperparts encode` wrote") from error
