from dataclasses import replace
from pathlib import Path

from cyclopts import App

from paperparts.cli.console import progress_bars
from paperparts.training.lines.settings import load_settings

app = App(name="train")


@app.command
def lines(
    *,
    out: Path,
    preset: str = "default",
    data: list[Path] | None = None,
    seed: int | None = None,
    steps: int | None = None,
    workers: int | None = None,
) -> None:
    """Train the line model. Run it again to go on after a stop.

    Example: `paperparts train lines --out run/`

    Args:
        out: Gets lines.onnx, a checkpoint and a log.
        preset: "default", which gave the shipped weights; "quick"; or a TOML file of settings.
        data: A COCO file to train on, in place of newly generated papers; may be repeated.
        seed: In place of the preset's.
        steps: In place of the preset's.
        workers: Processes that generate and read the papers. By default, one for each core.
    """
    from paperparts.training.lines.train import train_lines  # torch takes seconds to load, and may be missing

    settings = load_settings(preset)
    settings = replace(
        settings,
        data=tuple(map(str, data)) if data else settings.data,
        seed=settings.seed if seed is None else seed,
        steps=settings.steps if steps is None else steps,
    )
    with progress_bars() as bar:
        weights = train_lines(out, settings, workers=workers, stage=bar)
    print(f"Wrote {weights}. Use it with: paperparts parse --model {weights}")
