"""The shipped tokenizers beside codecs and Stable Diffusion's autoencoder: tokenizer.py DATA CRAFT [MODEL...]

CRAFT is the path of craft_mlt_25k.pth. The row of `sd-vae` needs `pip install diffusers`.
Results are kept in build/tokenizer, so a stopped run goes on.
"""

import shutil
import sys
from functools import cache
from pathlib import Path

import torch
from harness import DIAGRAMS, ENVIRONMENTS, papers_labelled, print_table
from PIL import Image

import paperparts
from paperparts.tokenizer.evaluation.candidates import Candidate
from paperparts.tokenizer.pixels import to_picture, to_tensor
from paperparts.weights.downloads import from_hub

FOLDER = ENVIRONMENTS.parent / "tokenizer"
FIGURES, MAX_ASPECT = 150, 3.5  # a wider figure has large letters at this size, and would flatter every row
MODELS = ("default", "compact", "webp:5", "avif:20", "jpeg:90", "sd-vae")


def figures(data: Path) -> Path:
    """Captioned figures of the scoring sets, in the order of their names; the diagrams are in a folder within."""
    if not (folder := FOLDER / "figures").exists():
        paperparts.parse_many(papers_labelled(data, "scoring"), FOLDER / "parsed", dpi=300, workers=1)
        chosen = [
            (paper, figure)
            for paper, labels in sorted(DIAGRAMS["scoring"].items())
            for figure in paperparts.load(FOLDER / "parsed" / paper).figures
            if figure.id in labels
            and figure.caption
            and 1 / MAX_ASPECT <= figure.box.width / figure.box.height <= MAX_ASPECT
        ]
        (folder / "diagrams").mkdir(parents=True)
        for paper, figure in chosen[:FIGURES]:
            kind = "diagrams" if DIAGRAMS["scoring"][paper][figure.id] else ""
            shutil.copy(FOLDER / "parsed" / paper / figure.image, folder / kind / f"{paper}-{figure.id}.png")
    return folder


@cache
def autoencoder():
    from diffusers import AutoencoderKL

    return AutoencoderKL.from_pretrained("stabilityai/sd-vae-ft-mse").to(
        torch.bfloat16, memory_format=torch.channels_last
    )


def stable_diffusion(picture: Image.Image) -> tuple[Image.Image, float]:
    """It has no tokens; its latents are counted at 16 bits each."""
    padded = torch.nn.functional.pad(
        to_tensor(picture)[None], (0, -picture.width % 8, 0, -picture.height % 8), "replicate"
    )
    latents = autoencoder().encode(padded.bfloat16()).latent_dist.mode()
    made = to_picture(autoencoder().decode(latents).sample[0].float())
    return made.crop((0, 0, *picture.size)), 16 * latents.numel()


def scored(folder: Path, models: list[str], craft: Path, **options):
    named = [Candidate(name, name, stable_diffusion) if name == "sd-vae" else name for name in models]
    settings = paperparts.ScoreSettings(tesseract=True, craft=craft, **options)
    with torch.autocast("cpu"):  # for LPIPS and OCR-SIM alone, in a third of the time
        return paperparts.evaluate_tokenizer(folder, FOLDER, named, settings)


def main(data: Path, craft: Path, models: list[str]) -> None:
    inception = from_hub("timm/inception_v3.tv_in1k", "inception")
    for folder, options in (
        (figures(data) / "diagrams", {"skip": ("fid",)}),
        (figures(data), {"inception": inception}),
    ):
        result = scored(folder, models, craft, **options)
        print(f"{result.figures} {folder.name}: {result.counted}\n")
        print_table(
            ["Model", *result.scores[models[0]]], [[name, *row.values()] for name, row in result.scores.items()]
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or list(MODELS))
