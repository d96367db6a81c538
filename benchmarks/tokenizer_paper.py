"""The paper's model: its speed beside the shipped ones, and that it trains: tokenizer_paper.py CRAFT"""

import json
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import lpips as reference
import numpy as np
import torch
from harness import PAPERPARTS, measure, print_table

import paperparts
from paperparts.tokenizer.evaluation.pixels import psnr
from paperparts.tokenizer.losses.lpips import lpips
from paperparts.tokenizer.pixels import to_tensor
from paperparts.tokenizer.training import crops as drawing
from paperparts.tokenizer.training.settings import PRESETS

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from networks import diagram

SIDE, STEPS, GAN_START = 32, 450, 400


def main(craft: str, scratch: Path) -> None:
    torch.set_num_threads(1)
    real, made = (to_tensor(diagram(text_size=size))[None] for size in (18, 17))
    ours, theirs = lpips(), reference.LPIPS(net="vgg", pnet_rand=True, verbose=False)
    theirs.net.load_state_dict(dict(zip(theirs.net.state_dict(), ours.taps.state_dict().values(), strict=True)))
    print("LPIPS, ours and the package's:", ours(real, made).item(), theirs(real, made).item())

    crops = [diagram().crop((x, y, x + SIDE, y + SIDE)) for x in (28, 218) for y in (24, 164)]
    (scratch / "crops").mkdir()
    for number, crop in enumerate(crops):
        crop.save(scratch / f"crops/{number}.png")
    small = {"batch": 4, "crop": SIDE, "short_side": (SIDE, SIDE), "steps": STEPS, "gan_start": GAN_START}
    small["constant_rate"], drawing.as_in_the_paper = False, lambda image, dice: image  # so the four stay four
    weights = paperparts.train_tokenizer(
        scratch / "run", replace(PRESETS["paper"], data=(str(scratch / "crops"),), craft=craft, **small)
    )
    print(*map(json.loads, (scratch / "run/log.jsonl").read_text().splitlines()), sep="\n")
    models = {
        name: paperparts.load_tokenizer(model)
        for name, model in (("paper", weights), ("default",) * 2, ("compact",) * 2)
    }
    mean = np.mean(crops, axis=0).round().astype(np.uint8)
    decoded = models["paper"].decode_batch(models["paper"].encode_batch(crops))
    print(f"PSNR of the four crops: {np.mean(list(map(psnr, crops, decoded))):.1f}")
    print(f"and of their mean: {np.mean([psnr(each, mean) for each in crops]):.1f}\n")

    def seconds(model, picture) -> float:
        start = time.process_time()
        model.decode(model.encode(picture))
        return time.process_time() - start

    picture = diagram().resize((576, 384))
    times = {
        name: min(seconds(model, picture) for _ in range(2 if name == "paper" else 5)) for name, model in models.items()
    }
    print_table(
        ["Model", "CPU-seconds", "Times as fast"],
        [[name, each, round(times["paper"] / each)] for name, each in times.items()],
    )

    rows = []
    for name, count, size in (
        ("1 figure", 1, (576, 384)),
        ("100 figures", 100, (576, 384)),
        ("6,000 by 4,000", 1, (6000, 4000)),
    ):
        (folder := scratch / name).mkdir()
        for number in range(count):
            diagram(text_size=10 + number / 10).resize(size).save(folder / f"{number}.png", compress_level=1)
        costs = [measure([*PAPERPARTS, command, folder, "--out", folder / command]) for command in ("encode", "decode")]
        rows.append([name, *(cost.cpu_seconds for cost in costs)])
    print_table(["CPU-seconds", "`encode`", "`decode`"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
