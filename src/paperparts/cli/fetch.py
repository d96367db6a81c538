import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from paperparts.arxiv.fetch import DEFAULT_CONNECTIONS, FAILED_FILE, PdfHost
from paperparts.arxiv.fetch import fetch as fetch_papers
from paperparts.arxiv.http import Servers
from paperparts.arxiv.selection import PRESETS, Selection
from paperparts.cli.console import progress_bars, report_failures

_EVERYTHING, _ARXIV = Selection(), Servers()


def fetch(
    *ids: str,
    out: Path,
    preset: Literal["paper2fig"] | None = None,
    selection: Annotated[Selection, Parameter(name="*", consume_multiple=True)] = _EVERYTHING,
    snapshot: Path | None = None,
    limit: int | None = None,
    source: PdfHost = "both",
    connections: int = DEFAULT_CONNECTIONS,
    servers: Servers = _ARXIV,
) -> None:
    """
    Args:
        ids: Ids, addresses on arXiv, or files that list them.
        out: Gets ID.pdf and ID.arxiv.json for each paper.
        preset: The categories and dates of Paper2Fig100k. Other options replace its values.
        snapshot: Kaggle's arxiv-metadata-oai-snapshot.json or its ZIP, read in place of asking arXiv.
        limit: The most papers to take.
        source: arXiv's bucket on Google Cloud, export.arxiv.org, or the first and then the second.
        connections: To the bucket, at one time.
    """
    if preset:
        selection = replace(PRESETS[preset], **{name: value for name, value in asdict(selection).items() if value})
    with progress_bars() as bar:
        result = fetch_papers(
            ids,
            out,
            selection,
            snapshot=snapshot,
            limit=limit,
            source=source,
            connections=connections,
            servers=servers,
            stage=bar,
            say=lambda message: print(message, file=sys.stderr),
        )
    print(f"Downloaded {result.downloaded} papers to {out}; {result.present} were there already.")
    if result.unwanted:
        print(f"{result.unwanted} of the ids are outside the categories, dates or licences, and were left out.")
    if result.withdrawn:
        print(f"{result.withdrawn} are withdrawn, and have no PDF.")
    if result.failed:
        print(f"{len(result.failed)} failed; see {out / FAILED_FILE}")
    report_failures(result.failed)
