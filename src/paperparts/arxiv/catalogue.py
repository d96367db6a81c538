"""The papers that a run has found so far. It is on disk, since listing may take hours and name millions."""

import hashlib
import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from paperparts.core.arxiv import ArxivId
from paperparts.core.errors import SetupError
from paperparts.core.sidecar import Sidecar

_LIFETIME = 7 * 86400  # seconds without a change; after that, newer versions are worth asking for
_PREFIX = ".listing-"


class Catalogue:
    def __init__(self, out: Path, request: object) -> None:
        for other in out.glob(f"{_PREFIX}*"):
            if time.time() - other.stat().st_mtime > _LIFETIME:
                other.unlink()
        self._path = out / f"{_PREFIX}{hashlib.sha256(msgspec.json.encode(request)).hexdigest()[:12]}.sqlite"
        self._database = sqlite3.connect(self._path)
        self._database.executescript(
            "CREATE TABLE IF NOT EXISTS papers (id TEXT PRIMARY KEY, metadata BLOB);"
            "CREATE TABLE IF NOT EXISTS cursors (source TEXT PRIMARY KEY, token TEXT);"
        )

    def add(self, papers: Iterable[Sidecar], source: str = "", token: str = "") -> None:
        """All at once, with the token at which `source` goes on."""
        rows = ((id_of(paper).paper, msgspec.json.encode(paper)) for paper in papers)
        try:
            with self._database:
                self._database.executemany("INSERT OR REPLACE INTO papers VALUES (?, ?)", rows)
                self._database.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (source, token))
        except sqlite3.OperationalError as error:
            raise SetupError(f"cannot write {self._path}: {error}") from error

    def token(self, source: str) -> str | None:
        """None before the source's first page, and empty after its last."""
        row = self._database.execute("SELECT token FROM cursors WHERE source = ?", [source]).fetchone()
        return row[0] if row else None

    def get(self, paper: str) -> Sidecar | None:
        row = self._database.execute("SELECT metadata FROM papers WHERE id = ?", [paper]).fetchone()
        return msgspec.json.decode(row[0], type=Sidecar) if row else None

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM papers").fetchone()[0])

    def __iter__(self) -> Iterator[Sidecar]:
        rows = self._database.execute("SELECT metadata FROM papers ORDER BY id")
        return (msgspec.json.decode(metadata, type=Sidecar) for (metadata,) in rows)

    def close(self) -> None:
        self._database.close()

    def discard(self) -> None:
        self.close()
        self._path.unlink()


def id_of(paper: Sidecar) -> ArxivId:
    found = ArxivId.parse(paper.arxiv_id or "")
    assert found, "records are checked as they are read"
    return found
