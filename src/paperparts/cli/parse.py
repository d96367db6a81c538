import sys
from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.corpus.outputs import DEFAULT_DPI, DEFAULT_OUTPUTS
from paperparts.corpus.parse_many import DEFAULT_TIME_LIMIT, parse_many

_SHOWN = 20  # problems; status.jsonl has them all


def parse(
    inputs: list[Path],
    /,
    *,
    out: Path,
    to: str = ",".join(DEFAULT_OUTPUTS),
    dpi: int = DEFAULT_DPI,
    workers: int | None = None,
    model: Path | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> None:
    """Turn PDFs into layout, Markdown and figures.

    Example: `paperparts parse papers/ --out parsed/`

    Args:
        inputs: PDF files, or folders to search for them.
        out: Gets a folder for each paper, and status.jsonl.
        to: What to write, parted by commas.
        dpi: Of the figure images.
        workers: Processes. By default, one for each core.
        model: Weights from `train lines`, in place of the shipped ones.
        time_limit: Seconds for one paper.
    """
    with progress_bars() as bar:
        statuses = parse_many(
            inputs,
            out,
            to=to,
            dpi=dpi,
            model=model,
            workers=workers,
            time_limit=time_limit,
            progress=bar("Parsing"),
        )
    failed = [status for status in statuses if status.status == "failed"]
    for status in failed[:_SHOWN]:
        print(f"failed: {status.input!r}: {status.reason}", file=sys.stderr)
    pages, warned = (
        sum(status.pages for status in statuses),
        sum(bool(status.warnings) for status in statuses),
    )
    print(
        f"Parsed {len(statuses) - len(failed)} of {len(statuses)} inputs, {pages} pages; {warned} with warnings. See {out / 'status.jsonl'}"
    )
    if failed:
        sys.exit(1)
