"""An output folder that one run has to itself, and that gets files only when they are whole."""

import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from paperparts.core.errors import InputError

STAGING = ".partial-"


@contextmanager
def claim_folder(out: Path) -> Iterator[Path]:
    """Gives an empty folder on the same disk, for files that are not finished."""
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock", timeout=0).acquire()
    except Timeout as error:
        raise InputError(f"another run is writing to {out}; wait for it, or choose another folder") from error
    with lock:
        for killed in out.glob(f"{STAGING}*"):
            shutil.rmtree(killed, ignore_errors=True)
        (staging := out.absolute() / f"{STAGING}{uuid.uuid4().hex[:12]}").mkdir()
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def move_files(source: Path, target: Path, names: Iterable[str]) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).replace(target / name)


def remove_files(folder: Path, names: Iterable[str]) -> None:
    """With the folders that this leaves empty. The names come from a file, so any that leads outside is passed over."""
    for name in map(Path, names):
        if not name.is_absolute() and ".." not in name.parts:
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                for parent in name.parents[:-1]:
                    (folder / parent).rmdir()
