"""Put finished files in place without overwriting or removing a byte that we did not write.

A ledger has the checksums of what we wrote under each name. A file that matches none is the user's: it stays, and ours
goes beside it as NAME.new.SUFFIX.
"""

import hashlib
import logging
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path, PurePosixPath

import msgspec

from paperparts.core.files import on_disk, read_json, write_whole
from paperparts.runs.folders import is_inside, move_file, remove_files

_log = logging.getLogger(__name__)

Ledger = dict[str, list[str]]  # by the path inside the output folder

SPARED = "has changes that are not ours, so it stays"
_LEDGER_FILE = ".written"
_SAME_RUN = 5  # seconds from a record to the last of its files


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def is_ours(out: Path, name: str, ledger: Ledger) -> bool:
    """Also if there is no such file, or one of ours that a power cut left empty."""
    path = out / on_disk(name)
    if not path.is_file():
        return not path.exists()
    return name in ledger and (not path.stat().st_size or checksum_of(path) in ledger[name])


def replace_files(
    staging: Path, out: Path, names: Iterable[str], old: Ledger, record: Callable[[Ledger], None]
) -> tuple[Ledger, dict[str, str]]:
    """Move files from `staging` in place of the `old` ones, in order. `record` must keep a ledger in case of a stop.

    Returns the new ledger, and for each name that holds a file of the user's, the name that ours got.
    """
    theirs = {name: own for name, own in old.items() if is_inside(name) and not is_ours(out, name, old)}
    new, targets = Ledger(), dict[str, str]()
    for name in names:
        checksum = [checksum_of(staging / on_disk(name))]
        targets[name] = next(
            each
            for each in (_beside(name, attempt) for attempt in count())
            if (each in old and each not in theirs) or is_ours(out, each, {each: checksum})
        )
        new[targets[name]] = checksum
    record(old | {name: old.get(name, []) + checksum for name, checksum in new.items()})
    remove_files(out, [name for name in reversed(old) if name not in theirs])
    for name, target in targets.items():
        _log.debug("Writing %s in %s", target, out)
        move_file(staging / on_disk(name), out / on_disk(target))
    return theirs | new, {name: target for name, target in targets.items() if name != target}


def replace_loose_files(
    staging: Path, out: Path, names: list[str], first: Callable[[], Ledger] = dict, ledger_file: str = _LEDGER_FILE
) -> dict[str, str]:
    """The same for files with a ledger of their own, in `ledger_file` under `out`. `first` gives one if it has none."""
    path = out / ledger_file

    def record(ledger: Ledger) -> None:
        write_whole(path, msgspec.json.encode(ledger))

    ledger, spared = replace_files(staging, out, names, _read_ledger(out, path) if path.exists() else first(), record)
    if ledger:
        record(ledger)
    else:
        path.unlink()
    return spared


def ledger_by_age(out: Path, names: Iterable[str], record: Path) -> Ledger:
    """For a record of version 1, which has no checksums: a file is ours unless it has changed since."""
    latest = record.stat().st_mtime + _SAME_RUN
    paths = {name: out / on_disk(name) for name in names if is_inside(name)}
    return {
        name: [checksum_of(path)] if path.is_file() and path.stat().st_mtime <= latest else []
        for name, path in paths.items()
    }


def spared_message(name: str, ours: str) -> str:
    return f"{name} {SPARED}; the new one is {ours}"


def _read_ledger(out: Path, path: Path) -> Ledger:
    stored: Ledger | list[str] = read_json(path, Ledger | list[str])  # type: ignore[arg-type]
    return ledger_by_age(out, stored, path) if isinstance(stored, list) else stored  # version 1 kept only names


def _beside(name: str, attempt: int) -> str:
    path = PurePosixPath(name)
    return str(path.with_suffix(f".new{attempt if attempt > 1 else ''}{path.suffix}")) if attempt else name
