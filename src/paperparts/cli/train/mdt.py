from pathlib import Path

from paperparts.cli.console import progress_bars
from paperparts.parsing.training.mdt import settings as mdt_settings
from paperparts.training.settings import load_settings, overridden


def mdt(
    *,
    out: Path,
    preset: str = "paper",
    variant: mdt_settings.Variant | None = None,
    data: list[Path] | None = None,
    images: str | None = None,
    start_from: str | None = None,
    seed: int | None = None,
    steps: int | None = None,
    workers: int | None = None,
) -> None:
    """Train MDT, the detector that looks at a page's pixels. Run it again to go on after a stop.

    Example: `paperparts train mdt --preset small --data synthetic/train.json --out run/`

    Args:
        out: Gets mdt.safetensors, a checkpoint, a log and tensorboard/.
        preset: "paper", which needs a GPU; "small"; or a TOML file of settings.
        variant: With neither text nor page position, with text, with position, or with both.
        data: A COCO file to train on; may be repeated.
        images: The folder of its images, if they are not beside it.
        start_from: The mdt.safetensors of an earlier run, of any variant and any classes.
        seed: In place of the preset's.
        steps: In place of the preset's.
        workers: Processes that read the pages' words. By default, one for each core.
    """
    from paperparts.parsing.training.mdt.train import train_mdt

    settings = load_settings(preset, mdt_settings.PRESETS, mdt_settings.PATHS)
    settings = overridden(
        settings.as_variant(variant) if variant else settings,
        data,
        images=images,
        start_from=start_from,
        seed=seed,
        steps=steps,
    )
    with progress_bars() as bar:
        weights = train_mdt(out, settings, workers=workers, stage=bar)
    print(f"Wrote {weights}. Use it with: paperparts parse --model {weights}")
