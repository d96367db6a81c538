from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.tokenizer.training import settings as tokenizer_settings
from paperparts.training.settings import load_settings, overridden


def tokenizer(
    *,
    out: Path,
    preset: str = "default",
    data: list[Path] | None = None,
    start_from: str | None = None,
    seed: int | None = None,
    steps: int | None = None,
    workers: int | None = None,
) -> None:
    """Train a figure tokenizer. Run it again to go on after a stop.

    Example: `paperparts train tokenizer --data figures/ --out run/`

    Args:
        out: Gets tokenizer.safetensors, a checkpoint, a log and tensorboard/.
        preset: "default"; "compact"; "quick"; "paper"; "paper-as-printed"; or a TOML file of settings.
        data: A figure dataset, Paper2Fig100k or any folder of images; may be repeated.
        start_from: Weights to fine-tune: "default", "compact", or a file of paperparts, taming or OCR-VQGAN.
        seed: In place of the preset's.
        steps: In place of the preset's.
        workers: Processes that prepare the pictures. By default, one for each core.
    """
    from paperparts.tokenizer.training.train import train_tokenizer

    settings = load_settings(preset, tokenizer_settings.PRESETS, tokenizer_settings.PATHS)
    settings = overridden(settings, data, start_from=start_from, seed=seed, steps=steps)
    with progress_bars() as bar:
        weights = train_tokenizer(out, settings, workers=workers, stage=bar)
    print(f"Wrote {weights}. Use it with: paperparts encode --model {weights}")
