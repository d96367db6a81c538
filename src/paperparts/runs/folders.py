"""An output folder that one run has to itself, and that gets files only when they are whole."""

import logging
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from paperparts.core.errors import InputError
from paperparts.core.files import on_disk

_log = logging.getLogger(__name__)

STAGING = ".partial-"
SET_ASIDE = ".replaced"  # holds outputs that are out of date, but may be wanted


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
            _log.info("Removing %s, which a stopped run left", killed)
            shutil.rmtree(killed, ignore_errors=True)
        (staging := out.absolute() / f"{STAGING}{uuid.uuid4().hex[:12]}").mkdir()
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def move_file(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def is_inside(name: str) -> bool:
    """Names come from records in files, so one might lead outside its folder."""
    return not Path(name).anchor and ".." not in Path(name).parts


def remove_files(folder: Path, names: Iterable[str]) -> None:
    """With the folders that this leaves empty."""
    for name in (Path(on_disk(name)) for name in names if is_inside(name)):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in name.parents[:-1]:
                (folder / parent).rmdir()
