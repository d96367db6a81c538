from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.parsing.training.glyphs import settings as glyph_settings
from paperparts.training.settings import load_settings


def glyphs(*, out: Path, preset: str = "default", workers: int | None = None) -> None:
    """Train the model that knows characters by their shape, on TeX Live's fonts. Run it again to go on after a stop.

    Example: `paperparts train glyphs --out run/`

    Args:
        out: Gets glyphs.onnx, a checkpoint and a log.
        preset: "default", which gave the shipped weights; "quick"; or a TOML file of settings.
        workers: Processes that draw the fonts. By default, one for each core.
    """
    from paperparts.parsing.training.glyphs.train import train_glyphs

    with progress_bars() as bar:
        weights = train_glyphs(out, load_settings(preset, glyph_settings.PRESETS), workers=workers, stage=bar)
    print(f"Wrote {weights}.")
