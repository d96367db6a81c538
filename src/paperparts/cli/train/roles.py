from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.parsing.training.roles.settings import PRESETS
from paperparts.training.settings import load_settings, overridden


def roles(
    *,
    out: Path,
    data: list[Path] | None = None,
    preset: str = "default",
    seed: int | None = None,
    steps: int | None = None,
    workers: int | None = None,
) -> None:
    """Train the model that tells titles, names, abstracts and headings apart. Run it again to go on after a stop.

    Example: `paperparts train roles --data synthetic/ --out run/`

    Args:
        out: Gets roles.onnx, a checkpoint and a log.
        data: A folder that `synth` wrote; may be repeated.
        preset: "default", which gave the shipped weights; "quick"; or a TOML file of settings.
        seed: In place of the preset's.
        steps: In place of the preset's.
        workers: Processes that read the papers. By default, one for each core.
    """
    from paperparts.parsing.training.roles.train import train_roles  # torch takes seconds to load, and may be missing

    settings = overridden(load_settings(preset, PRESETS), data, seed=seed, steps=steps)
    with progress_bars() as bar:
        weights = train_roles(out, settings, workers=workers, stage=bar)
    print(f"Wrote {weights}.")
