"""What each loss does for reading, in short fine-tunes: tokenizer_ablation.py DATA CRAFT DATASET...

Each OCR loss has a control of equal steps and one of equal time.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import print_table
from tokenizer import FOLDER, figures, scored

import paperparts

STEPS, FIGURES = 200, 50
# At this weight, an OCR loss pulls about twice as hard on the last layer as the pixel loss does.
VARIANTS = {
    "Pixels": {},
    "Pixels, no weight on text": {"w_text": 0},
    "+ PP-OCR's detector": {"w_ocr": 0.01, "ocr": "ppocr"},
    "+ PP-OCR's recogniser on words": {"w_ocr": 0.01, "ocr": "ppocr-words"},
}
MEASURES = ("OCR-SIM", "Words", "Words (Tesseract)", "PSNR")


def trained(name: str, settings: paperparts.TokenizerSettings) -> tuple[str, float]:
    """The run's folder, and the CPU-seconds of its steps."""
    out, moments = FOLDER / "ablation" / f"{name} {settings.seed}", []
    if not (out / "seconds").exists():
        paperparts.train_tokenizer(
            out, settings, workers=1, stage=lambda _: lambda *_: moments.append(time.process_time())
        )
        (out / "seconds").write_text(str(np.median(np.diff(moments[-settings.steps :])) * settings.steps))
    return str(out), float((out / "seconds").read_text())


def main(data: Path, craft: Path, datasets: tuple[str, ...]) -> None:
    base = paperparts.TokenizerSettings(
        data=datasets, start_from="default", steps=STEPS, learning_rate=1e-4, muon_rate=1e-3
    )
    seeds = [replace(base, seed=seed) for seed in (1, 2)]
    runs = {name: [trained(name, replace(each, **change)) for each in seeds] for name, change in VARIANTS.items()}
    steps = round(STEPS * max(both[0][1] for both in runs.values()) / runs["Pixels"][0][1])
    runs[f"Pixels, {steps} steps"] = [trained("Pixels, longer", replace(each, steps=steps)) for each in seeds]
    models = [folder for both in runs.values() for folder, _ in both]
    result = scored(figures(data), models, craft, limit=FIGURES, skip=("lpips", "fid"))
    print(result.counted)
    rows = [
        [
            name,
            round(both[0][1]),
            *(", ".join(f"{result.scores[run][measure]:.3f}" for run, _ in both) for measure in MEASURES),
        ]
        for name, both in runs.items()
    ]
    print_table(["Loss", "CPU-seconds", *MEASURES], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), tuple(sys.argv[3:]))
