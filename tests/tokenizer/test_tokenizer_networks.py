import os

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from networks import TINY_VQGAN, diagram, foreign_class, save_dalle, taming_shapes

import paperparts
from paperparts.core.errors import SetupError
from paperparts.tokenizer.architecture import Dvae, Vqgan
from paperparts.tokenizer.networks.autoencoder import Autoencoder
from paperparts.tokenizer.networks.dalle import DiscreteVae
from paperparts.tokenizer.networks.quantisers import Codebook, Lattice
from paperparts.tokenizer.networks.vqgan import Discriminator
from paperparts.tokenizer.weight_files import read_weights, write_weights


def size_of(network):
    return sum(each.numel() for each in network.parameters())


def test_the_published_sizes():
    with torch.device("meta"):
        paper, dalle, discriminator = Autoencoder(Vqgan()), DiscreteVae(Dvae()), Discriminator()
        assert paper.encoder(torch.empty(1, 3, 384, 384)).shape == (1, 256, 24, 24)
        assert discriminator(torch.empty(1, 3, 384, 384))[0].shape == (1, 1, 94, 94)
    assert (size_of(paper), size_of(discriminator)) == (76_073_859, 663_361)
    assert (size_of(dalle.encoder), size_of(dalle.decoder)) == (53_786_240, 43_829_766)
    assert {key: tuple(tensor.shape) for key, tensor in paper.state_dict().items()} == taming_shapes()
    assert {key.split(".")[1] for key in discriminator.state_dict()} == set("023568")


def test_a_lightning_checkpoint_of_the_papers_model_loads(tmp_path):
    tensors = {key: torch.zeros(()).expand(shape) for key, shape in taming_shapes().items()}
    tensors |= {f"loss.discriminator.{key}": value for key, value in Discriminator().state_dict().items()}
    tensors["loss.perceptual_loss.lin0.model.1.weight"] = torch.zeros(1, 64, 1, 1)
    with pytest.MonkeyPatch.context() as patch:
        callback = foreign_class(patch, "pytorch_lightning.callbacks.model_checkpoint.ModelCheckpoint")
        saved = {"state_dict": tensors, "callbacks": {callback: {"best_model_score": torch.tensor(1.0)}}, "epoch": 3}
        torch.save(saved, tmp_path / "last.ckpt")
    weights = read_weights(tmp_path / "last.ckpt")
    assert weights.shape == Vqgan() and weights.discriminator.keys() == Discriminator().state_dict().keys()
    assert paperparts.load_tokenizer(tmp_path / "last.ckpt").encode(diagram((40, 32))).ids.shape == (2 * 3,)


def test_weights_mean_the_same_in_either_file_and_load_strictly(tmp_path):
    network = Autoencoder(TINY_VQGAN)
    write_weights(tmp_path / "ours.safetensors", network)
    torch.save({"state_dict": network.state_dict()}, tmp_path / "theirs.ckpt")
    tokens = paperparts.load_tokenizer(tmp_path / "ours.safetensors").encode(diagram((50, 30)))
    assert paperparts.load_tokenizer(tmp_path / "theirs.ckpt").decode(tokens).size == (50, 30)
    torch.save(
        {key: value for key, value in network.state_dict().items() if key != "decoder.norm_out.bias"},
        tmp_path / "less.ckpt",
    )
    with pytest.raises(SetupError, match=r"do not fit.*decoder\.norm_out\.bias"):
        paperparts.load_tokenizer(tmp_path / "less.ckpt")


def test_a_checkpoint_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save({"state_dict": {}, "extra": Trap()}, tmp_path / "last.ckpt")
    with pytest.raises(SetupError, match=r"would run posix\.mkdir"):
        paperparts.load_tokenizer(tmp_path / "last.ckpt")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("name", ["a.ckpt", "a.safetensors"])
@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>", b"PK\x03\x04 cut off"])
def test_a_file_that_holds_no_weights(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SetupError, match="is damaged"):
        paperparts.load_tokenizer(tmp_path / name)


def test_dalles_pickled_modules_load_without_their_package(tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        save_dalle(tmp_path, patch)
    tokenizer = paperparts.load_tokenizer(tmp_path)
    tokens = tokenizer.encode(diagram((100, 60)))
    assert (tokenizer.to_grid(tokens).shape, tokenizer.vocabulary, tokenizer.decode(tokens).size) == (
        (1, 8, 13),
        32,
        (100, 60),
    )
    assert len(np.unique(tokens.ids)) > 1


def test_the_codebook_has_tamings_weighting():
    book = Codebook(2, 1, commitment_weight=1, codebook_weight=0.25)
    book.embedding.weight.data = torch.tensor([[0.0], [10.0]])
    vectors = torch.tensor(7.0).view(1, 1, 1, 1).requires_grad_()
    values, tokens, loss = book(vectors)
    loss.backward()
    assert (values.item(), tokens.item(), loss.item()) == (10, 1, 1.25 * 9)
    assert (vectors.grad.item(), book.embedding.weight.grad.flatten().tolist()) == (-6, [0, 1.5])


@given(st.integers(2, 8), st.integers(1, 5), st.integers(1, 3), st.sampled_from([0.3, 1, 100]))
def test_a_lattices_tokens_give_back_its_values(levels, digits, codes, spread):
    lattice, held = Lattice(levels, digits), torch.rand(2, codes, 3, 4, generator=torch.manual_seed(0)) < 0.7
    values, tokens, _ = lattice(spread * torch.randn(2, codes * digits, 3, 4), held)
    assert (tokens[~held] == -1).all() and 0 <= tokens[held].min() <= tokens.max() < lattice.vocabulary
    torch.testing.assert_close(lattice.lookup(tokens), values)
