"""PDFs from the bucket or from arXiv itself, each with its metadata beside it."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path

import httpx
import msgspec

from paperparts.arxiv.catalogue import id_of
from paperparts.arxiv.http import Client, MissingError, UnavailableError
from paperparts.core.arxiv import ArxivId
from paperparts.core.files import write_whole
from paperparts.core.sidecar import Sidecar, sidecar_path
from paperparts.reading.pdf import check_whole


def bucket_address(bucket: str, paper: ArxivId) -> str:
    archive, _, number = paper.paper.rpartition("/")
    return f"{bucket.rstrip('/')}/{archive or 'arxiv'}/pdf/{paper.month}/{number}v{paper.version}.pdf"


def export_address(export: str, paper: ArxivId) -> str:
    return f"{export.rstrip('/')}/{paper}"


def pdf_path(out: Path, paper: ArxivId) -> Path:
    return out / f"{paper.stem}.pdf"


def write_metadata(paper: Sidecar, out: Path, staging: Path) -> None:
    """One that is there already stays, since a person may have added to it."""
    if not (path := sidecar_path(pdf_path(out, id_of(paper)))).exists():
        write_whole(path, msgspec.json.encode(paper) + b"\n", staging)


def download(
    papers: Iterable[Sidecar], client: Client, address: Callable[[ArxivId], str], threads: int, out: Path, staging: Path
) -> Generator[tuple[ArxivId, str | None], None, None]:
    """Each paper as it ends, with the reason if it failed."""

    def fetch_one(paper: Sidecar) -> tuple[ArxivId, str | None]:
        try:
            data = client.get(httpx.URL(address(id_of(paper))), _checked)
        except (MissingError, UnavailableError) as error:
            return id_of(paper), str(error)
        write_metadata(paper, out, staging)  # first, so that no PDF is ever without its licence
        write_whole(pdf_path(out, id_of(paper)), data, staging)
        return id_of(paper), None

    waiting, running = iter(papers), set[Future[tuple[ArxivId, str | None]]]()
    with ThreadPoolExecutor(threads) as pool:
        try:
            while running := running | {
                pool.submit(fetch_one, each) for each in islice(waiting, threads - len(running))
            }:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        except BaseException:
            client.stop()
            raise


def _checked(data: bytes) -> bytes:
    check_whole(data)
    return data
