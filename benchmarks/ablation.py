"""What text and page position are worth to the line model: ablation.py DATA SYNTH_TRAIN_JSON STEPS SEEDS"""

import sys
import tempfile
from pathlib import Path
from statistics import mean

from accuracy import validation_set
from harness import print_table

import paperparts
from paperparts.parsing.training.lines.train import read_examples, train_on
from paperparts.runs.jobs import no_progress

VARIANTS = {
    "Both": (True, True),
    "No text": (False, True),
    "No page position": (True, False),
    "Neither": (False, False),
}


def main(data: Path, synthetic: Path, steps: int, seeds: int) -> None:
    classes, examples = read_examples([synthetic], paperparts.LineSettings(), None, no_progress)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        sets = validation_set(data, Path(scratch)), data / "test/coco.json"
        for name, (text, position) in VARIANTS.items():
            runs = []
            for seed in range(seeds):
                (out := Path(scratch, f"{name} {seed}")).mkdir()
                settings = paperparts.LineSettings(seed=seed, steps=steps, text=text, position=position)
                weights = train_on(classes, examples, settings, out, no_progress)
                runs.append([paperparts.evaluate_layout(labels, model=weights).map for labels in sets])
            rows.append(
                [name, *(f"{mean(each):.3f} ({min(each):.3f} to {max(each):.3f})" for each in zip(*runs, strict=True))]
            )
            print(rows[-1], file=sys.stderr, flush=True)
    print_table(["Features", "mAP on `validation`", "mAP on `test`"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
