import sys
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import App, Parameter
from rich.console import Console
from rich.markup import escape
from rich.table import Column, Table

from paperparts.cli.console import progress_bars, report_failures
from paperparts.core.errors import InputError
from paperparts.core.files import write_whole
from paperparts.parsing.evaluation.content.evaluate import MEASURES, evaluate_content
from paperparts.parsing.evaluation.layout import FLOAT_IOU, evaluate_layout
from paperparts.tokenizer.evaluation.settings import DEFAULT_MODELS, ScoreSettings
from paperparts.tokenizer.training.settings import PATHS, PRESETS
from paperparts.training.settings import load_settings

app = App(name="evaluate")
_DEFAULTS = ScoreSettings()


@app.command
def layout(labels: Path, /, *, model: Path | None = None, out: Path | None = None, workers: int | None = None) -> None:
    """Score the layout of labelled PDF pages.

    Example: `paperparts evaluate layout synthetic/test.json --out scores.json`

    Args:
        labels: A COCO file whose images name a `pdf` and a `page`.
        model: Weights from `train lines` or `train mdt`, in place of the shipped ones.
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
    _finish(scores, scores.failed, out)


@app.command
def content(
    articles: Path,
    /,
    *,
    model: Path | None = None,
    parsed: Path | None = None,
    misses: str | None = None,
    out: Path | None = None,
    workers: int | None = None,
) -> None:
    """Score text, tables, metadata and references against publishers' XML.

    Example: `paperparts evaluate content articles/ --out scores.json`

    Args:
        articles: A folder with each paper as NAME.pdf, and its JATS as NAME.xml.
        model: Weights from `train lines` or `train mdt`, in place of the shipped ones.
        parsed: A folder that `parse` wrote, to score in place of parsing again.
        misses: A measure, such as "table cells". Lists the papers that fall short in it, the worst first.
        out: A file for the scores as JSON, paper by paper.
        workers: Processes. By default, one for each core.
    """
    if misses is not None and misses not in MEASURES:
        raise InputError(f"no measure '{misses}': choose from {', '.join(MEASURES)}")
    with progress_bars() as bar:
        scores = evaluate_content(articles, model=model, parsed=parsed, workers=workers, progress=bar("Scoring"))
    table = Table("Measure", Column("Papers", justify="right"), Column("Mean", justify="right"))
    for name, measure in scores.measures.items():
        table.add_row(name, str(len(measure.papers)), f"{measure.mean:.3f}")
    Console().print(table)
    if misses in scores.measures:
        for name, score in sorted(scores.measures[misses].papers.items(), key=lambda paper: paper[1].value):
            if score.value < 1:
                print(f"{score.value:.2f} {name!r}: {score.detail!r}")
    _finish(scores, scores.failed, out)


def _finish(scores: msgspec.Struct, failed: dict[str, str], out: Path | None) -> None:
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(out, msgspec.json.format(msgspec.json.encode(scores)) + b"\n")
    if failed:
        sys.exit("\n".join(f"counted as missed: {path}: {reason}" for path, reason in failed.items()))


@app.command
def tokenizer(
    figures: Path,
    /,
    *,
    out: Path,
    model: list[str] | None = None,
    grid: str | None = None,
    settings: Annotated[ScoreSettings, Parameter(name="*", negative=(), consume_multiple=True)] = _DEFAULTS,
) -> None:
    """Score tokenizers beside ordinary codecs. Run it again to go on after a stop, or to add a model.

    Example: `paperparts evaluate tokenizer figures/ --out scores/`

    Args:
        figures: A figure dataset, whose test split is scored, or a folder of images.
        out: Gets scores.json and sheet.html.
        model: A tokenizer, or a codec such as webp:5; may be repeated. By default, the shipped ones and three codecs.
        grid: A preset or TOML file to train first, with each of the paper's six pairs of w_ocr and w_vgg.
    """
    from paperparts.tokenizer.evaluation.evaluate import evaluate_tokenizer  # torch takes seconds to load

    models: list[Path | str] = [*(model or (() if grid else DEFAULT_MODELS))]
    with progress_bars() as bar:
        if grid:
            from paperparts.tokenizer.training.grid import train_grid

            models += train_grid(figures, out, load_settings(grid, PRESETS, PATHS), settings, bar)
        result = evaluate_tokenizer(figures, out, models, settings, progress=bar("Scoring"))
    table = Table(
        f"{result.figures} figures", *(Column(escape(name), justify="right", overflow="fold") for name in result.scores)
    )
    for measure in next(iter(result.scores.values())):
        name = f"{measure}, of {result.counted[measure]}" if measure in result.counted else measure
        table.add_row(name, *(f"{scores[measure]:.3f}" for scores in result.scores.values()))
    Console().print(table)
    print(f"See {out / 'sheet.html'}")
    report_failures(result.left_out)
