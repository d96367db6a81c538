"""The parsed papers of a folder: what each is called, and which are older versions of another."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from paperparts.core.arxiv import ArxivId
from paperparts.core.document import Source
from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_json
from paperparts.core.splits import Split
from paperparts.reading.images import files_in

_LONGEST_NAME = 100


class _Head(Struct):
    source: Source


@dataclass(frozen=True)
class ParsedPaper:
    folder: Path
    name: str  # unique in the dataset, and safe in a file name
    arxiv: ArxivId | None = None
    identity: str = ""  # the same for all its versions and copies
    newer: str | None = None  # the name of a later version

    def split(self, seed: int, test_share: float) -> Split:
        """By a hash, so that adding papers moves none of the others."""
        draw = int.from_bytes(hashlib.sha256(f"{seed} {self.identity}".encode()).digest()[:8]) / 2**64
        return "test" if draw < test_share else "train"


def find_papers(parsed: Path) -> list[ParsedPaper]:
    files = [path for path in files_in(parsed, (".json",)) if path.name == "document.json"]
    if not files:
        raise InputError(f"{parsed} holds no parsed papers; run `paperparts parse` with json among its outputs")
    found = [(file.parent, *_identify(file)) for file in files]
    latest: dict[str, ArxivId] = {}
    for _, arxiv, identity in found:
        if arxiv and (arxiv.version or 0) >= (latest.get(identity, arxiv).version or 0):
            latest[identity] = arxiv
    papers, taken = [], Counter[str]()
    for folder, arxiv, identity in found:
        name = arxiv.stem if arxiv else _safe(printable(folder.resolve().name))
        taken[name.lower()] += 1
        name += f"+{taken[name.lower()]}" * (taken[name.lower()] > 1)
        newer = str(latest[identity]) if arxiv and arxiv != latest[identity] else None
        papers.append(ParsedPaper(folder, name, arxiv, identity, newer))
    return papers


def _identify(file: Path) -> tuple[ArxivId | None, str]:
    try:
        source = read_json(file, _Head).source
    except InputError:  # its worker meets the same error, and that is reported
        return None, ""
    arxiv = ArxivId.parse(source.arxiv_id or Path(source.name).stem)
    if arxiv and not source.arxiv_id and not arxiv.version:  # without "v2", a name may be any other number
        arxiv = None
    return arxiv, arxiv.paper if arxiv else source.sha256


def _safe(name: str) -> str:
    safe = re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("._-")[:_LONGEST_NAME]
    return safe if safe == name else f"{safe or 'paper'}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
