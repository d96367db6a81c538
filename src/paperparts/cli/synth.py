from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from paperparts.cli.console import progress_bars
from paperparts.generator.dataset import synthesize
from paperparts.generator.settings import SynthSettings

_DEFAULTS = SynthSettings()


def synth(
    *,
    papers: int,
    out: Path,
    settings: Annotated[SynthSettings, Parameter(name="*", consume_multiple=True)] = _DEFAULTS,
    workers: int | None = None,
    ray: str | None = None,
) -> None:
    """
    Args:
        papers: How many the folder is to hold.
        out: Gets pdfs/, truth/, images/, masks/, and COCO and YOLO labels.
        workers: Processes. By default, one for each core.
        ray: The address of a Ray cluster to run on, whose nodes all have TeX Live and see `out`.
    """
    with progress_bars() as bar:
        summary = synthesize(out, papers, settings, workers=workers, ray=ray, progress=bar("Generating"))
    print(f"{summary.papers} papers, {summary.pages} pages, in {out}; {summary.regenerated} regenerated")
    if settings.formulas:
        print(f"{summary.skipped_formulas:6} formulas skipped: they do not compile")
    for flaw, count in summary.flaws.items():
        print(f"{count:6} attempts failed: {flaw}")
