"""Download the papers that are asked for, and that a folder lacks."""

import logging
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal

from paperparts.arxiv.catalogue import Catalogue, id_of
from paperparts.arxiv.download import bucket_address, download, export_address, pdf_path, write_metadata
from paperparts.arxiv.finding import (
    excuse_withdrawn,
    in_version,
    list_from_arxiv,
    list_from_snapshot,
    look_up,
    papers_named,
)
from paperparts.arxiv.http import Client, Servers
from paperparts.arxiv.ids import read_ids
from paperparts.arxiv.run import Fetched, Run
from paperparts.arxiv.selection import PRESETS, Selection
from paperparts.core.arxiv import ArxivId
from paperparts.core.errors import InputError
from paperparts.runs.folders import claim_folder
from paperparts.runs.jobs import Progress, no_progress
from paperparts.runs.ledger import replace_loose_files, spared_message

_log = logging.getLogger(__name__)

FAILED_FILE = "fetch-failed.txt"
DEFAULT_CONNECTIONS = 8
MAX_FROM_EXPORT = 1000  # papers in one run; arXiv asks that its own hosts not be used for the corpus
_TOO_MANY = (
    f"one run takes at most {MAX_FROM_EXPORT:,} papers from arXiv itself. For more, use its bucket (--source both), "
    "or its bulk files on Amazon S3: https://info.arxiv.org/help/bulk_data.html"
)
PdfHost = Literal["both", "bucket", "export"]


def fetch(
    ids: Iterable[Path | str] | Path | str,
    out: Path | str,
    selection: Selection | str | None = None,
    *,
    snapshot: Path | str | None = None,
    limit: int | None = None,
    source: PdfHost = "both",
    connections: int = DEFAULT_CONNECTIONS,
    servers: Servers | None = None,
    stage: Callable[[str], Progress] = lambda name: no_progress,
    say: Callable[[str], None] = lambda message: None,
) -> Fetched:
    """Download the papers with these ids; or, without any, all of a selection, which may be a preset's name."""
    named, out, servers = read_ids([ids] if isinstance(ids, Path | str) else ids), Path(out), servers or Servers()
    wanted = _checked(selection, named, limit, connections, source)
    with (
        claim_folder(out) as staging,
        closing(Client(servers.interval, 1)) as arxiv,
        closing(Client(0, connections)) as cloud,
        closing(Catalogue(out, (named, wanted, limit, servers.oai))) as catalogue,
    ):
        run = Run(servers, arxiv, catalogue, stage, say, Fetched(), out, staging)
        if snapshot:
            list_from_snapshot(run, Path(snapshot), named, wanted, limit)
        if named:
            look_up(run, named)
        elif not snapshot:
            list_from_arxiv(run, wanted, limit)
        papers = papers_named(run, named, wanted) if named else iter(catalogue)
        missing = []
        for paper in islice(filter(wanted.holds, papers), limit):
            if pdf_path(out, id_of(paper)).exists():
                write_metadata(paper, out, staging)
                run.result.present += 1
            elif id_of(paper).version in paper.withdrawn:
                run.result.withdrawn += 1
            else:
                missing.append(id_of(paper))
        _log.info("%d papers are in %s already, and %d are to be downloaded", run.result.present, out, len(missing))
        if source != "export":
            missing = _download(run, missing, cloud, partial(bucket_address, servers.bucket), connections, "the bucket")
        if source != "bucket" and missing:
            run.result.failed |= dict.fromkeys(map(str, missing[MAX_FROM_EXPORT:]), _TOO_MANY)
            missing = missing[:MAX_FROM_EXPORT]
            run.announce(len(missing), f"Downloading {len(missing):,} papers from arXiv itself")
            missing = _download(run, missing, arxiv, partial(export_address, servers.export), 1, "arXiv")
            if snapshot:
                excuse_withdrawn(run, missing)
        _finish(run)
    return run.result


def _checked(
    selection: Selection | str | None, named: list[ArxivId], limit: int | None, connections: int, source: str
) -> Selection:
    if isinstance(selection, str) and selection not in PRESETS:
        raise InputError(f"no preset '{selection}': choose from {', '.join(PRESETS)}")
    wanted = PRESETS[selection] if isinstance(selection, str) else selection or Selection()
    if not named and not (wanted.categories or wanted.since or wanted.until):
        raise InputError("say which papers to fetch: give ids, a file of ids, categories, dates or a preset")
    if connections < 1 or (limit is not None and limit < 1):
        raise InputError("the limit and the number of connections must be 1 or more")
    if source not in ("both", "bucket", "export"):
        raise InputError("the source must be both, bucket or export")
    return wanted


def _download(
    run: Run, ids: list[ArxivId], client: Client, address: Callable[[ArxivId], str], threads: int, name: str
) -> list[ArxivId]:
    """Returns those that failed."""
    progress, failed = run.stage(f"From {name}") if ids else no_progress, []
    papers = (in_version(known, each) for each in ids if (known := run.catalogue.get(each.paper)))
    with closing(download(papers, client, address, threads, run.out, run.staging)) as outcomes:
        for done, (paper, reason) in enumerate(outcomes, 1):
            if reason:
                _log.info("Cannot get %s from %s: %s", paper, name, reason)
                failed.append(paper)
                run.result.failed[str(paper)] = reason
            else:
                run.result.failed.pop(str(paper), None)
                run.result.downloaded += 1
                _log.debug("Got %s from %s", paper, name)
            progress(done, len(ids))
    return sorted(failed)


def _finish(run: Run) -> None:
    """The list of failures is itself a list of ids. The catalogue stays while there are any, for the next attempt."""
    lines = "".join(f"{name}  # {' '.join(reason.split())}\n" for name, reason in sorted(run.result.failed.items()))
    written = []
    if lines:
        (run.staging / FAILED_FILE).write_text(lines, encoding="utf-8")
        written.append(FAILED_FILE)
    else:
        run.catalogue.discard()
    for name, ours in replace_loose_files(run.staging, run.out, written).items():
        run.say(spared_message(name, ours))
