from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.parsing.training.references import settings as reference_settings
from paperparts.training.settings import load_settings


def references(articles: Path, *, out: Path, labelled: Path | None = None, preset: str = "default") -> None:
    """Train the tagger that finds the fields of a reference. Run it again to go on after a stop.

    Example: `paperparts train references articles.tar.xz --labelled corpus/ --out run/`

    Args:
        articles: A folder or tar file of JATS XML.
        out: Gets references.onnx, its scores on held-out entries, a checkpoint and a log.
        labelled: A folder of TEI files with labelled <bibl> entries, such as GROBID's citation corpus.
        preset: "default", which gave the shipped weights; "quick"; or a TOML file of settings.
    """
    from paperparts.parsing.training.references.train import train_references

    with progress_bars() as bar:
        settings = load_settings(preset, reference_settings.PRESETS)
        weights = train_references(articles, out, settings, labelled=labelled, stage=bar)
    print(f"Wrote {weights}.")
