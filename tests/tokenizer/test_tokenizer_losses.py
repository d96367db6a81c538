import hashlib
import io
import zipfile
from dataclasses import replace

import pytest
import torch
from fake_arxiv import FakeArxiv
from networks import diagram

from paperparts.core.errors import SetupError
from paperparts.core.onnx import turn_telemetry_off
from paperparts.reading.ocr import model_path
from paperparts.tokenizer.losses.craft import CraftTaps, craft
from paperparts.tokenizer.losses.distance import FeatureDistance
from paperparts.tokenizer.losses.lpips import lpips
from paperparts.tokenizer.losses.ppocr import PpocrTaps
from paperparts.tokenizer.pixels import to_tensor
from paperparts.weights.downloads import Download

REAL = to_tensor(diagram((96, 48)))[None]
BLURRED = torch.nn.functional.avg_pool2d(REAL, 3, 1, 1)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_lpips_equals_that_packages(loss_weights):
    import lpips as reference

    ours, theirs = lpips(loss_weights["vgg"]), reference.LPIPS(net="vgg", pnet_rand=True, verbose=False)
    theirs.net.load_state_dict(dict(zip(theirs.net.state_dict(), ours.taps.state_dict().values(), strict=True)))
    assert (
        ours(REAL, BLURRED).item() == pytest.approx(theirs(REAL, BLURRED).item(), rel=1e-4)
        and ours(REAL, BLURRED) > 0.01
    )


def test_crafts_two_sets_of_taps(loss_weights):
    released, printed = (
        craft(loss_weights["craft"], as_in_the_paper=each).taps(torch.randn(1, 3, 64, 64)) for each in (False, True)
    )
    assert [tuple(each.shape[1:3]) for each in released] == [(128, 32), (256, 16), (512, 8), (512, 4), (1024, 4)]
    assert [bool(each.min() < 0) for each in released] == [False, False, False, True, True]
    assert [tuple(each.shape[1:3]) for each in printed] == [(256, 4), (128, 8), (64, 16), (32, 32)]
    assert sum(each.numel() for each in CraftTaps(False).basenet.parameters()) == 18_131_520


def test_the_distance_is_the_papers_equation_and_has_a_gradient_at_zero():
    class Twice(torch.nn.Module):
        def forward(self, pixels):
            return [pixels, pixels]

    real = torch.tensor([[3.0, 1.0], [0.0, 0.0]]).view(1, 2, 1, 2)
    made = torch.tensor([[0.0, 0.0], [5.0, 0.0]]).view(1, 2, 1, 2).requires_grad_()
    distance = FeatureDistance(Twice())(real, made)
    distance.backward()
    assert distance.item() == 2 * (2 + 1) / 2 and made.grad.isfinite().all()


@pytest.mark.parametrize("task", ["det", "rec"])
def test_ppocr_in_torch_equals_onnxruntime(task):
    turn_telemetry_off()
    import onnx
    import onnxruntime

    taps, model = PpocrTaps(task), onnx.load(model_path(task))
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in taps.names)
    pixels = to_tensor(diagram((96, 64 if task == "det" else 48)))[None]
    expected = onnxruntime.InferenceSession(model.SerializeToString()).run(
        taps.names, {"x": pixels.flip(1).contiguous().numpy()}
    )
    for ours, theirs in zip(taps(pixels), expected, strict=True):
        torch.testing.assert_close(ours, torch.from_numpy(theirs), atol=1e-3, rtol=1e-3)


def test_weights_come_once_and_only_with_their_checksum(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr("net.pth", b"weights")
    with FakeArxiv() as server:
        url = f"http://127.0.0.1:{server.server_port}/net.zip"
        right = Download("craft", url, "net.pth", hashlib.sha256(b"weights").hexdigest())
        with pytest.raises(SetupError, match=r"cannot download.*give its path as `craft`"):
            right.fetched()
        server.scripted["net.zip"] = [(200, {}, archive.getvalue())] * 2
        with pytest.raises(SetupError, match="checksum"):
            replace(right, sha256="0" * 64).fetched()
        assert right.fetched().read_bytes() == right.fetched().read_bytes() == b"weights" and len(server.requests) == 3
        server.shutdown()
    with pytest.raises(SetupError, match="checksum"):
        craft(right.fetched())
