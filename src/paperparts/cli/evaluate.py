import sys
from pathlib import Path

import msgspec
from cyclopts import App
from rich.console import Console
from rich.markup import escape
from rich.table import Column, Table

from paperparts.cli.console import progress_bars
from paperparts.core.files import write_whole
from paperparts.evaluation.layout import FLOAT_IOU, evaluate_layout

app = App(name="evaluate")


@app.command
def layout(labels: Path, /, *, model: Path | None = None, out: Path | None = None, workers: int | None = None) -> None:
    """Score the layout of labelled PDF pages.

    Example: `paperparts evaluate layout synthetic/test.json --out scores.json`

    Args:
        labels: A COCO file whose images name a `pdf` and a `page`.
        model: Weights from `train lines`, in place of the shipped ones.
        out: A file for the scores as JSON.
        workers: Processes. By default, one for each core.
    """
    with progress_bars() as bar:
        scores = evaluate_layout(labels, model=model, workers=workers, progress=bar("Parsing"))
    table = Table("Class", *(Column(name, justify="right") for name in ("Boxes", "AP@[.5:.95]", "AP50")))
    for name, score in scores.classes.items():
        table.add_row(escape(name), str(score.boxes), f"{score.ap:.3f}", f"{score.ap50:.3f}")
    table.add_section()
    table.add_row(f"Mean, {scores.pages} pages", "", f"{scores.map:.3f}", f"{scores.map50:.3f}")
    Console().print(table)
    floats = scores.floats
    print(f"Figures and tables with their captions, at IoU {FLOAT_IOU}: {floats.right} of {floats.labelled}")
    print(f"precision {floats.precision:.3f}, recall {floats.recall:.3f}, F1 {floats.f1:.3f}")
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(out, msgspec.json.format(msgspec.json.encode(scores)) + b"\n")
    if scores.failed:
        sys.exit("\n".join(f"counted as missed: {path}: {reason}" for path, reason in scores.failed.items()))
