from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.parsing.training.tables import settings as table_settings
from paperparts.training.settings import load_settings


def tables(articles: Path, /, *, out: Path, preset: str = "default") -> None:
    """Train the model that finds a table's cells, on the tables of JATS articles. Run it again to go on after a stop.

    Example: `paperparts train tables articles.tar.xz --out run/`

    Args:
        articles: A folder or a tar file of JATS XML. No PDF is needed.
        out: Gets tables.onnx, its scores on held-out articles, a checkpoint and a log.
        preset: "default", which gave the shipped weights; "quick"; or a TOML file of settings.
    """
    from paperparts.parsing.training.tables.train import train_tables

    with progress_bars() as bar:
        weights = train_tables(articles, out, load_settings(preset, table_settings.PRESETS), stage=bar)
    print(f"Wrote {weights}.")
