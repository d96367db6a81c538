from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.parsing.training.lines import settings as line_settings
from paperparts.training.settings import load_settings, overridden


def lines(
    *,
    out: Path,
    preset: str = "default",
    data: list[Path] | None = None,
    start_from: str | None = None,
    seed: int | None = None,
    steps: int | None = None,
    workers: int | None = None,
) -> None:
    """Train the line model. Run it again to go on after a stop.

    Example: `paperparts train lines --out run/`

    Args:
        out: Gets lines.onnx, a checkpoint and a log.
        preset: "default", "fine-tune" or "scans", which gave the shipped weights; "quick"; or a TOML file of settings.
        data: A COCO file to train on, in place of newly generated papers; may be repeated.
        start_from: The folder of an earlier run, to fine-tune its weights.
        seed: In place of the preset's.
        steps: In place of the preset's.
        workers: Processes that generate and read the papers. By default, one for each core.
    """
    from paperparts.parsing.training.lines.train import train_lines  # torch takes seconds to load, and may be missing

    settings = overridden(
        load_settings(preset, line_settings.PRESETS, line_settings.PATHS),
        data,
        start_from=start_from,
        seed=seed,
        steps=steps,
    )
    with progress_bars() as bar:
        weights = train_lines(out, settings, workers=workers, stage=bar)
    print(f"Wrote {weights}. Use it with: paperparts parse --model {weights}")
