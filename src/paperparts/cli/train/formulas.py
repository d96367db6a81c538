from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.parsing.training.formulas import settings as formula_settings
from paperparts.training.settings import load_settings, overridden


def formulas(*data: Path, out: Path, preset: str = "default", workers: int | None = None) -> None:
    """Train the model that finds inline formulas, on real sentences that it typesets. Run it again to go on.

    Example: `paperparts train formulas articles/ sources/ --out run/`

    Args:
        data: Folders or tar files of JATS articles, and folders with .tex files.
        out: Gets formulas.onnx, the examples, a checkpoint and a log.
        preset: "default", which gave the shipped weights; "quick"; or a TOML file of settings.
        workers: Processes that typeset the sentences. By default, one for each core.
    """
    from paperparts.parsing.training.formulas.train import train_formulas

    settings = overridden(load_settings(preset, formula_settings.PRESETS), list(data))
    with progress_bars() as bar:
        weights = train_formulas(out, settings, workers=workers, stage=bar)
    print(f"Wrote {weights}.")
