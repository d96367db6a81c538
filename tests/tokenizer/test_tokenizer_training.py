import json
import os
import socket
import subprocess
import sys
import weakref
from dataclasses import replace

import msgspec
import pytest
import torch
from commands import run
from networks import TINY_SMALL, TINY_VQGAN, diagram

import paperparts
from paperparts import ScoreSettings, TokenizerSettings, train_tokenizer
from paperparts.core.errors import InputError
from paperparts.runs.jobs import no_progress
from paperparts.tokenizer.architecture import Small
from paperparts.tokenizer.networks.autoencoder import Autoencoder
from paperparts.tokenizer.pixels import to_tensor
from paperparts.tokenizer.training.crops import CropBatch
from paperparts.tokenizer.training.grid import train_grid
from paperparts.tokenizer.training.objective import Objective
from paperparts.tokenizer.training.pictures import TrainingImages
from paperparts.tokenizer.training.settings import PATHS, PRESETS
from paperparts.tokenizer.weight_files import read_weights
from paperparts.training import loop
from paperparts.training.settings import load_settings

# Trains into each folder that it is given, and stops after the step that follows its name, as a kill would.
SCRIPT = """
import sys
from pathlib import Path
import paperparts
from paperparts.core.files import read_json
from paperparts.training import loop

def stop_at(step, share=loop.Schedule.rate_share):
    loop.Schedule.rate_share = lambda self, now: sys.exit(0) if now == step else share(self, now)

if __name__ == "__main__":
    loop._SAVE_SECONDS = 0
    for out, step in zip(sys.argv[1::2], sys.argv[2::2]):
        stop_at(int(step))
        paperparts.train_tokenizer(out, read_json(Path("settings.json"), paperparts.TokenizerSettings), workers=1)
"""


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    folder = tmp_path_factory.mktemp("images")
    for size in (12, 16, 20):
        diagram(text_size=size).save(folder / f"{size}.png")
    return folder


@pytest.fixture
def gan(images):
    small = {"steps": 6, "batch": 4, "crop": 32, "short_side": (128, 128), "gan_start": 3, "w_vgg": 0, "w_ocr": 0}
    return replace(PRESETS["paper"], data=(str(images),), network=TINY_VQGAN, **small)


def log_of(out):
    return [json.loads(line) for line in (out / "log.jsonl").read_text().splitlines()]


def test_with_every_loss_a_resumed_run_equals_an_unbroken_one(gan, loss_weights, tmp_path, monkeypatch):
    def stopping_at(step):
        def progress(done, total):
            if (done, total) == (step, gan.steps):
                raise KeyboardInterrupt

        return lambda name: progress

    monkeypatch.setattr(loop, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(loop, "_LOG_EVERY", 1)
    settings = replace(gan, w_vgg=0.2, w_ocr=1, accumulation=2, **loss_weights)
    whole = train_tokenizer(tmp_path / "whole", settings)
    for step in (2, 4):
        with pytest.raises(KeyboardInterrupt):
            train_tokenizer(tmp_path / "resumed", settings, stage=stopping_at(step))
    assert train_tokenizer(tmp_path / "resumed", settings).read_bytes() == whole.read_bytes()
    log = log_of(tmp_path / "resumed")
    assert log == log_of(tmp_path / "whole") and ["discriminator" in line for line in log] == [False] * 3 + [True] * 3
    assert all(log[-1][name] for name in ("pixels", "lpips", "ocr", "gan", "quantiser", "codes used"))

    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    tags = EventAccumulator(str(tmp_path / "whole/tensorboard")).Reload().Tags()
    assert tags["images"] == ["originals above reconstructions"] and "codes used" in tags["scalars"]


def test_two_processes_resume_too(gan, tmp_path):
    (tmp_path / "train.py").write_text(SCRIPT)
    (tmp_path / "settings.json").write_bytes(msgspec.json.encode(gan))

    def launch(*runs):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
        shared = os.environ | group | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"}
        command = [sys.executable, "train.py", *runs]
        ranks = [subprocess.Popen(command, cwd=tmp_path, env=shared | {"RANK": n, "LOCAL_RANK": n}) for n in "01"]
        assert [rank.wait(300) for rank in ranks] == [0, 0]

    launch("whole", "-1", "resumed", "2")  # in one launch, since most of the time goes on importing torch
    assert not (tmp_path / "resumed/tokenizer.safetensors").exists()
    launch("resumed", "-1")
    assert read_weights(tmp_path / "resumed").digest() == read_weights(tmp_path / "whole").digest()


def test_loss_networks_stay_frozen_and_the_adaptive_weight_balances(gan, loss_weights):
    network = Autoencoder(TINY_VQGAN).train()
    objective = Objective(network, replace(gan, w_vgg=0.2, w_ocr=1, **loss_weights), torch.device("cpu"))
    before = {key: tensor.clone() for key, tensor in objective.ocr.taps.state_dict().items()}
    pixels = to_tensor(diagram((64, 64)))[None]
    losses = objective.of_tokenizer(
        network, CropBatch(pixels, torch.zeros(1, 1, 64, 64), torch.zeros(1, 4), torch.ones(1)), step=3
    )
    pulls = [
        torch.autograd.grad(loss, network.decoder.conv_out.weight, retain_graph=True)[0].norm().item()
        for loss in (losses["pixels"] + losses["lpips"] + losses["ocr"], losses["gan"])
    ]
    assert pulls[1] == pytest.approx(0.75 * pulls[0], rel=0.01)
    sum(losses.values()).backward()
    frozen = (objective.ocr.taps, objective.lpips.taps, objective.discriminator)
    assert all(each.grad is None for module in frozen for each in module.parameters())
    assert all(torch.equal(tensor, before[key]) for key, tensor in objective.ocr.taps.state_dict().items())


@pytest.mark.parametrize("ocr", ["ppocr", "ppocr-words"])
def test_a_small_network_learns(images, tmp_path, monkeypatch, ocr):
    monkeypatch.setattr(loop, "_LOG_EVERY", 1)
    settings = TokenizerSettings(
        data=(str(images),), network=TINY_SMALL, steps=60, batch=8, crop=32, w_ocr=0.01, ocr=ocr
    )
    train_tokenizer(tmp_path, settings)
    log = log_of(tmp_path)
    assert (
        sum(line["pixels"] for line in log[-10:]) < sum(line["pixels"] for line in log[:10]) / 2 and log[-1]["ocr"] > 0
    )


def test_fine_tuning_from_a_settings_file(images, tmp_path):
    torch.save({"state_dict": Autoencoder(TINY_VQGAN).state_dict()}, tmp_path / "last.ckpt")
    network = "\n".join(f"{key} = {json.dumps(value)}" for key, value in msgspec.structs.asdict(TINY_VQGAN).items())
    lines = (
        'preset = "paper"\nstart_from = "last.ckpt"\nw_vgg = 0\nw_ocr = 0\nbatch = 1\ncrop = 32\nlearning_rate = 1e-9'
    )
    (tmp_path / "run.toml").write_text(f"{lines}\n[network]\n{network}", encoding="utf-8-sig")
    result = run(
        "train",
        "tokenizer",
        "--preset",
        tmp_path / "run.toml",
        "--data",
        images,
        "--steps",
        1,
        "--out",
        tmp_path / "run",
    )
    assert result.returncode == 0, result.stderr
    torch.testing.assert_close(read_weights(tmp_path / "run").tensors, read_weights(tmp_path / "last.ckpt").tensors)


def test_bad_settings_and_pictures_are_named(gan, images, tmp_path):
    (path := tmp_path / "run.toml").write_text('start_from = "default"\n[network]\nrate = 3')
    assert load_settings(str(path), PRESETS, PATHS) == TokenizerSettings(start_from="default", network=Small(rate=3))
    path.write_text("[network]\nrates = 3")
    with pytest.raises(InputError, match="unknown field `rates`"):
        load_settings(str(path), PRESETS, PATHS)
    (tmp_path / "cut.png").write_bytes((images / "12.png").read_bytes()[:200])
    for change, cause in [
        ({"data": ()}, "--data"),
        ({"crop": 34}, "multiple of 4"),
        ({"accumulation": 3}, "multiple of 3"),
        ({"data": (str(tmp_path),)}, r"cut\.png"),
    ]:
        with pytest.raises(InputError, match=cause):
            train_tokenizer(tmp_path / "run", replace(gan, **change))


def test_scores_and_the_sheet(images, loss_weights, tmp_path):
    from torchvision.models import inception_v3

    network = inception_v3(init_weights=False)
    for weight in (each for each in network.parameters() if each.ndim == 4):
        torch.nn.init.kaiming_normal_(weight)
    torch.save(network.state_dict(), tmp_path / "inception.pth")
    settings = ScoreSettings(short_side=192, limit=2, inception=tmp_path / "inception.pth", **loss_weights)
    result = paperparts.evaluate_tokenizer(images, tmp_path, ["default", "jpeg:1", "jpeg:100"], settings)
    ours, poor, fine = result.scores.values()
    assert (result.figures, result.counted["Words"], result.counted["Numbers"], fine["Words"]) == (2, 12, 6, 1)
    assert ours["Bits per pixel"] == pytest.approx(0.44, abs=0.02)
    assert all(fine[name] < poor[name] for name in ("LPIPS", "OCR-SIM", "FID (other Inception weights)"))
    assert all(fine[name] > poor[name] for name in ("PSNR", "SSIM", "Bits per pixel"))
    assert json.loads((tmp_path / "scores.json").read_text())["scores"] == result.scores
    assert (tmp_path / "sheet.html").read_text().count("<img") == 2 * 4


def test_the_papers_grid(gan, images, loss_weights, tmp_path):
    with pytest.raises(InputError, match="no train split"):
        train_grid(images, tmp_path, replace(gan, data=()), ScoreSettings())
    runs = train_grid(images, tmp_path, replace(gan, steps=1, batch=1), ScoreSettings(**loss_weights))
    assert [("ocr" in log_of(run)[0], "lpips" in log_of(run)[0]) for run in runs] == [(False, True), (True, False)] + [
        (True, True)
    ] * 4
    assert len({read_weights(run).digest() for run in runs}) == 6


def test_a_runs_pictures_are_freed_with_it(images, tmp_path):
    pictures = TrainingImages(tmp_path, (str(images),), 64, 1, no_progress)
    kept = weakref.ref(pictures.load(0).image)
    assert kept() is not None
    del pictures
    assert kept() is None
