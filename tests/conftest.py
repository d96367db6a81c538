import hashlib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

import paperparts

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parent.parent / "examples" / "paper.pdf"


@pytest.fixture(scope="session")
def example_document(example):
    return paperparts.parse(example)


@pytest.fixture(scope="session")
def synthetic(tmp_path_factory):
    """Ten papers of a seed that the shipped model never saw."""
    folder = tmp_path_factory.mktemp("synthetic")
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
