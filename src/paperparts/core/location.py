"""Where a parsed paper's input is. Only a hidden file in its folder says so, and by a relative path, so that outputs
can be shared, and moved together with their inputs."""

import os
from contextlib import suppress
from pathlib import Path

from paperparts.core.files import write_whole

LOCATION_FILE = ".source"


def read_location(folder: Path) -> Path | None:
    with suppress(OSError):
        return Path(os.path.realpath(folder.resolve() / os.fsdecode((folder / LOCATION_FILE).read_bytes())))
    return None


def location_in(folder: Path, source: Path) -> bytes:
    """What the file holds."""
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        source = Path(os.path.relpath(source.resolve(), folder.resolve()))
    return os.fsencode(source.as_posix())


def write_location(folder: Path, source: Path) -> None:
    if read_location(folder) != source.resolve():
        write_whole(folder / LOCATION_FILE, location_in(folder, source))


def are_near(first: Path, second: Path) -> bool:
    """Whether the way from one to the other tells nothing of the machine: it passes neither its root nor its homes."""
    shared = next((parent for parent in first.resolve().parents if second.resolve().is_relative_to(parent)), None)
    return shared is not None and shared != shared.parent and shared not in Path.home().parents
