"""Find the papers that are asked for, in a snapshot or from arXiv."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from paperparts.arxiv import oai
from paperparts.arxiv.catalogue import id_of
from paperparts.arxiv.http import MissingError, UnavailableError
from paperparts.arxiv.records import ArxivRecord
from paperparts.arxiv.run import Run
from paperparts.arxiv.selection import Selection
from paperparts.arxiv.snapshot import read_snapshot
from paperparts.core.arxiv import ArxivId
from paperparts.core.sidecar import Sidecar

_log = logging.getLogger(__name__)


def list_from_snapshot(run: Run, path: Path, named: list[ArxivId], wanted: Selection, limit: int | None) -> None:
    names, edition = {each.paper for each in named}, f"snapshot {path.stat().st_size} {path.stat().st_mtime_ns}"

    def is_candidate(record: ArxivRecord) -> bool:
        return record.id in names if named else wanted.has_category(record.categories.split())

    if run.catalogue.token(edition) is None:
        _log.info("Reading the snapshot %s", path)
        papers = read_snapshot(path, is_candidate, run.stage("Reading the snapshot"))
        run.catalogue.add(papers if named else islice(filter(wanted.holds, papers), limit), edition)


def look_up(run: Run, named: list[ArxivId]) -> None:
    """Those that are not listed yet, or are asked for in a later version than the listed one."""
    unknown = [
        each
        for each in named
        if not (known := run.catalogue.get(each.paper)) or (each.version or 0) > (id_of(known).version or 0)
    ]
    if not unknown:
        return
    run.announce(len(unknown), f"Looking up {len(unknown):,} papers")
    progress = run.stage("Looking up")
    for done, each in enumerate(unknown, 1):
        try:
            run.catalogue.add([oai.look_up(run.arxiv, run.servers.oai, each.paper)])
        except (MissingError, UnavailableError) as error:
            run.result.failed[str(each)] = str(error)
        progress(done, len(unknown))


def excuse_withdrawn(run: Run, failed: list[ArxivId]) -> None:
    """A snapshot does not say which versions are withdrawn, so arXiv is asked of those that could not be had."""
    for each in failed:
        with suppress(MissingError, UnavailableError):
            if each.version in oai.look_up(run.arxiv, run.servers.oai, each.paper).withdrawn:
                del run.result.failed[str(each)]
                run.result.withdrawn += 1


def list_from_arxiv(run: Run, wanted: Selection, limit: int | None) -> None:
    pace = f"a page of papers every {run.servers.interval:g} seconds"
    run.say(f"arXiv lists {pace}, and does not say how many there are. Its snapshot is quicker.")
    progress = run.stage("Listing")
    for name in wanted.oai_sets():
        if (token := run.catalogue.token(f"set {name}")) != "" and not (limit and len(run.catalogue) >= limit):
            _log.info("Listing arXiv's set '%s'", name)
            for papers, following in oai.list_set(run.arxiv, run.servers.oai, name, wanted.since, token or ""):
                run.catalogue.add(filter(wanted.holds, papers), f"set {name}", following)
                progress(len(run.catalogue), None)
                if limit and len(run.catalogue) >= limit:
                    break
    progress(len(run.catalogue), len(run.catalogue))


def papers_named(run: Run, named: list[ArxivId], wanted: Selection) -> Iterator[Sidecar]:
    seen = set()
    for each in named:
        if str(each) not in run.result.failed and (paper := run.catalogue.get(each.paper)):
            if (each.version or 0) > (id_of(paper).version or 0):
                run.result.failed[str(each)] = f"the latest version is {paper.arxiv_id}"
            elif (exact := each if each.version else id_of(paper)) not in seen:
                seen.add(exact)
                run.result.unwanted += not wanted.holds(paper := in_version(paper, exact))
                yield paper


def in_version(paper: Sidecar, version: ArxivId) -> Sidecar:
    """arXiv gives the latest version's licence alone, and an earlier one may have had another."""
    return paper if version == id_of(paper) else replace(paper, arxiv_id=str(version), licence=None)
