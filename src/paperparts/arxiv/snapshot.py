"""Kaggle's snapshot of arXiv's metadata: several gigabytes, with a JSON object on each line."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import msgspec

from paperparts.arxiv.records import ArxivRecord
from paperparts.core.errors import InputError
from paperparts.core.sidecar import Sidecar
from paperparts.runs.jobs import Progress

_DECODER = msgspec.json.Decoder(ArxivRecord)
_LONGEST_LINE = 10_000_000  # characters; thousands of authors take a fiftieth of it
_REPORT_EVERY = 10_000  # lines


def read_snapshot(path: Path, wanted: Callable[[ArxivRecord], bool], progress: Progress) -> Iterator[Sidecar]:
    """The file may still be in the ZIP archive that Kaggle serves."""
    number = 0
    file: IO[bytes]
    try:
        with ExitStack() as stack:
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                file = archive.open(max(archive.infolist(), key=lambda member: member.file_size))
            else:
                file = path.open("rb")
            text = stack.enter_context(io.TextIOWrapper(file, encoding="utf-8-sig"))
            for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
                if not line.isspace() and wanted(record := _DECODER.decode(line)):
                    yield record.metadata()
                if number % _REPORT_EVERY == 0:
                    progress(number, None)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; give the snapshot as Kaggle serves it") from error
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{path}, line {number}: {error}. Each line must be one record of arXiv's snapshot") from error
    except zipfile.BadZipFile as error:
        raise InputError(f"{path} is damaged; download it again") from error
    if not number:
        raise InputError(f"{path} is empty")
    progress(number, number)
