import hashlib
import os
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import paperparts

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

IN_PARALLEL = "PYTEST_XDIST_WORKER" in os.environ
if IN_PARALLEL:  # each core has its own pytest, so more threads would only spin
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parent.parent / "examples" / "paper.pdf"


@pytest.fixture(scope="session")
def example_document(example):
    return paperparts.parse(example)


@pytest.fixture(scope="session")
def synthetic(tmp_path_factory):
    """Ten papers of a seed that the shipped model never saw. Parallel tests share them, so change none."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if IN_PARALLEL else base) / "synthetic"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            paperparts.synthesize(folder, 10, paperparts.SynthSettings(seed=9001, dpi=100))
    return folder


@pytest.fixture(scope="session")
def loss_weights(tmp_path_factory):
    """Files of VGG16 and of CRAFT with random weights, whose checksum passes for the real one's."""
    import torch

    from paperparts.tokenizer.losses import craft, lpips

    folder = tmp_path_factory.mktemp("weights")
    torch.manual_seed(0)
    for name, network, prefix in (("vgg", lpips.VggTaps(), ""), ("craft", craft.CraftTaps(False), "module.")):
        for weight in (each for each in network.parameters() if each.ndim == 4):
            torch.nn.init.kaiming_normal_(weight)
        torch.save({prefix + key: tensor for key, tensor in network.state_dict().items()}, folder / f"{name}.pth")
    with pytest.MonkeyPatch.context() as patch:
        checksum = hashlib.sha256((folder / "craft.pth").read_bytes()).hexdigest()
        patch.setattr(craft, "WEIGHTS", replace(craft.WEIGHTS, sha256=checksum))
        yield {"vgg": str(folder / "vgg.pth"), "craft": str(folder / "craft.pth")}
