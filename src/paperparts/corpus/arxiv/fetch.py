"""Find the papers that are asked for, and download those that a folder lacks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from paperparts.core.arxiv import ArxivId, Metadata
from paperparts.core.errors import InputError
from paperparts.core.files import write_whole
from paperparts.corpus.arxiv import oai
from paperparts.corpus.arxiv.download import bucket_address, download, export_address, pdf_path, write_metadata
from paperparts.corpus.arxiv.http import Client, MissingError, Servers, UnavailableError
from paperparts.corpus.arxiv.ids import read_ids
from paperparts.corpus.arxiv.listing import Listing, id_of
from paperparts.corpus.arxiv.records import Record
from paperparts.corpus.arxiv.selection import PRESETS, Selection
from paperparts.corpus.arxiv.snapshot import read_snapshot
from paperparts.runs.folders import claim_folder
from paperparts.runs.jobs import Progress, no_progress

FAILED_FILE = "fetch-failed.txt"
DEFAULT_CONNECTIONS = 8
Source = Literal["both", "bucket", "export"]
_UNITS = (("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


@dataclass
class Fetched:
    downloaded: int = 0
    present: int = 0  # from an earlier run
    unwanted: int = 0  # given by id, but outside the selection
    failed: dict[str, str] = field(default_factory=dict)  # the reason, by id


@dataclass(frozen=True)
class _Run:
    servers: Servers
    arxiv: Client  # for both of arXiv's own hosts, whose limit is one
    listing: Listing
    stage: Callable[[str], Progress]
    say: Callable[[str], None]
    result: Fetched
    out: Path
    staging: Path

    def announce(self, requests: int, what: str) -> None:
        seconds = requests * self.servers.interval
        unit, length = next((unit, length) for unit, length in _UNITS if seconds >= 2 * length or length == 1)
        limit = f"arXiv allows one request in {self.servers.interval:g} seconds"
        self.say(f"{what} takes {seconds / length:.0f} {unit} or more: {limit}.")


def fetch(
    ids: Iterable[Path | str] | Path | str,
    out: Path | str,
    selection: Selection | str | None = None,
    *,
    snapshot: Path | str | None = None,
    limit: int | None = None,
    source: Source = "both",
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
        closing(Listing(out, (named, wanted, limit, servers.oai))) as listing,
    ):
        run = _Run(servers, arxiv, listing, stage, say, Fetched(), out, staging)
        if snapshot:
            _list_from_snapshot(run, Path(snapshot), named, wanted, limit)
        if named:
            _look_up(run, named)
        elif not snapshot:
            _list_from_arxiv(run, wanted, limit)
        papers = _papers_named(run, named, wanted) if named else iter(listing)
        missing = []
        for paper in islice(filter(wanted.holds, papers), limit):
            if pdf_path(out, id_of(paper)).exists():
                write_metadata(paper, out, staging)
                run.result.present += 1
            else:
                missing.append(id_of(paper))
        if source != "export":
            missing = _download(run, missing, cloud, partial(bucket_address, servers.bucket), connections, "the bucket")
        if source != "bucket" and missing:
            run.announce(len(missing), f"Downloading {len(missing):,} papers from arXiv itself")
            _download(run, missing, arxiv, partial(export_address, servers.export), 1, "arXiv")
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


def _list_from_snapshot(run: _Run, path: Path, named: list[ArxivId], wanted: Selection, limit: int | None) -> None:
    names, edition = {each.paper for each in named}, f"snapshot {path.stat().st_size} {path.stat().st_mtime_ns}"

    def is_candidate(record: Record) -> bool:
        return record.id in names if named else wanted.has_category(record.categories.split())

    if run.listing.token(edition) is None:
        papers = read_snapshot(path, is_candidate, run.stage("Reading the snapshot"))
        run.listing.add(papers if named else islice(filter(wanted.holds, papers), limit), edition)


def _look_up(run: _Run, named: list[ArxivId]) -> None:
    """Those that are not listed yet, or are asked for in a later version than the listed one."""
    unknown = [
        each
        for each in named
        if not (known := run.listing.get(each.paper)) or (each.version or 0) > (id_of(known).version or 0)
    ]
    if not unknown:
        return
    run.announce(len(unknown), f"Looking up {len(unknown):,} papers")
    progress = run.stage("Looking up")
    for done, each in enumerate(unknown, 1):
        try:
            run.listing.add([oai.look_up(run.arxiv, run.servers.oai, each.paper)])
        except (MissingError, UnavailableError) as error:
            run.result.failed[str(each)] = str(error)
        progress(done, len(unknown))


def _list_from_arxiv(run: _Run, wanted: Selection, limit: int | None) -> None:
    pace = f"a page of papers every {run.servers.interval:g} seconds"
    run.say(f"arXiv lists {pace}, and does not say how many there are. Its snapshot is quicker.")
    progress = run.stage("Listing")
    for name in wanted.oai_sets():
        if (token := run.listing.token(f"set {name}")) != "" and not (limit and len(run.listing) >= limit):
            for papers, following in oai.list_set(run.arxiv, run.servers.oai, name, wanted.since, token or ""):
                run.listing.add(filter(wanted.holds, papers), f"set {name}", following)
                progress(len(run.listing), None)
                if limit and len(run.listing) >= limit:
                    break
    progress(len(run.listing), len(run.listing))


def _papers_named(run: _Run, named: list[ArxivId], wanted: Selection) -> Iterator[Metadata]:
    seen = set()
    for each in named:
        if str(each) not in run.result.failed and (paper := run.listing.get(each.paper)):
            if (each.version or 0) > (id_of(paper).version or 0):
                run.result.failed[str(each)] = f"the latest version is {paper.arxiv_id}"
            elif (exact := each if each.version else id_of(paper)) not in seen:
                seen.add(exact)
                run.result.unwanted += not wanted.holds(paper := _in_version(paper, exact))
                yield paper


def _in_version(paper: Metadata, version: ArxivId) -> Metadata:
    """arXiv gives the latest version's licence alone, and an earlier one may have had another."""
    return paper if version == id_of(paper) else replace(paper, arxiv_id=str(version), licence=None)


def _download(
    run: _Run, ids: list[ArxivId], client: Client, address: Callable[[ArxivId], str], threads: int, name: str
) -> list[ArxivId]:
    """Returns those that failed."""
    progress, failed = run.stage(f"From {name}") if ids else no_progress, []
    papers = (_in_version(known, each) for each in ids if (known := run.listing.get(each.paper)))
    with closing(download(papers, client, address, threads, run.out, run.staging)) as outcomes:
        for done, (paper, reason) in enumerate(outcomes, 1):
            if reason:
                failed.append(paper)
                run.result.failed[str(paper)] = reason
            else:
                run.result.failed.pop(str(paper), None)
                run.result.downloaded += 1
            progress(done, len(ids))
    return sorted(failed)


def _finish(run: _Run) -> None:
    """The list of failures is itself a list of ids. The listing stays while there are any, for the next attempt."""
    lines = "".join(f"{name}  # {' '.join(reason.split())}\n" for name, reason in sorted(run.result.failed.items()))
    if lines:
        write_whole(run.out / FAILED_FILE, lines.encode())
    else:
        (run.out / FAILED_FILE).unlink(missing_ok=True)
        run.listing.discard()
