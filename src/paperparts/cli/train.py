from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from cyclopts import App

from paperparts.cli.console import progress_bars
from paperparts.training.glyphs import settings as glyph_settings
from paperparts.training.lines import settings as line_settings
from paperparts.training.mdt import settings as mdt_settings
from paperparts.training.settings import load_settings
from paperparts.training.tokenizer import settings as tokenizer_settings

Settings = TypeVar(
    "Settings", line_settings.LineSettings, mdt_settings.MdtSettings, tokenizer_settings.TokenizerSettings
)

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
        preset: "default" or "scans", which gave the shipped weights; "quick"; or a TOML file of settings.
        data: A COCO file to train on, in place of newly generated papers; may be repeated.
        seed: In place of the preset's.
        steps: In place of the preset's.
        workers: Processes that generate and read the papers. By default, one for each core.
    """
    from paperparts.training.lines.train import train_lines  # torch takes seconds to load, and may be missing

    settings = _changed(load_settings(preset, line_settings.PRESETS), data, seed=seed, steps=steps)
    with progress_bars() as bar:
        weights = train_lines(out, settings, workers=workers, stage=bar)
    print(f"Wrote {weights}. Use it with: paperparts parse --model {weights}")


@app.command
def glyphs(*, out: Path, preset: str = "default", workers: int | None = None) -> None:
    """Train the model that knows characters by their shape, on TeX Live's fonts. Run it again to go on after a stop.

    Example: `paperparts train glyphs --out run/`

    Args:
        out: Gets glyphs.onnx, a checkpoint and a log.
        preset: "default", which gave the shipped weights; "quick"; or a TOML file of settings.
        workers: Processes that draw the fonts. By default, one for each core.
    """
    from paperparts.training.glyphs.train import train_glyphs

    with progress_bars() as bar:
        weights = train_glyphs(out, load_settings(preset, glyph_settings.PRESETS), workers=workers, stage=bar)
    print(f"Wrote {weights}.")


@app.command
def words(articles: Path, /, *, out: Path) -> None:
    """Make the list of English words by which line-end hyphens are judged.

    Example: `paperparts train words articles.tar.xz --out words.txt.gz`

    Args:
        articles: A tar file or a folder of articles in JATS XML.
        out: The file to write.
    """
    from paperparts.training.words import make_word_list

    print(f"Wrote {make_word_list(articles, out)} entries to {out}.")


@app.command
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
    from paperparts.training.mdt.train import train_mdt

    settings = load_settings(preset, mdt_settings.PRESETS, mdt_settings.PATHS)
    settings = _changed(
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


@app.command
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
    from paperparts.training.tokenizer.train import train_tokenizer

    settings = load_settings(preset, tokenizer_settings.PRESETS, tokenizer_settings.PATHS)
    settings = _changed(settings, data, start_from=start_from, seed=seed, steps=steps)
    with progress_bars() as bar:
        weights = train_tokenizer(out, settings, workers=workers, stage=bar)
    print(f"Wrote {weights}. Use it with: paperparts encode --model {weights}")


def _changed(settings: Settings, data: list[Path] | None, **given: object) -> Settings:
    given["data"] = tuple(map(str, data)) if data else None
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    return replace(settings, **changes)
