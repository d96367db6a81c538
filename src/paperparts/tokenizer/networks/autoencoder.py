"""An encoder, a quantiser and a decoder as one network."""

from typing import NamedTuple

from torch import Tensor, nn

from paperparts.tokenizer.architecture import Small, Vqgan
from paperparts.tokenizer.networks import small, vqgan
from paperparts.tokenizer.networks.quantisers import Codebook, Lattice, Quantised


class Reconstruction(NamedTuple):
    pixels: Tensor  # not clamped
    tokens: Tensor
    quantiser_loss: Tensor


class Autoencoder(nn.Module):
    """A small network must be told which codes each cell holds. A VQGAN has one in each, and is told nothing."""

    encoder: small.Encoder | vqgan.Encoder
    decoder: small.Decoder | vqgan.Decoder
    quantize: Lattice | Codebook

    def __init__(self, shape: Small | Vqgan) -> None:
        super().__init__()
        self.shape = shape
        if isinstance(shape, Small):
            self.encoder, self.decoder = small.Encoder(shape), small.Decoder(shape)
            self.quantize = Lattice(shape.levels, shape.digits)
            self.factor, self.codes, width = shape.factor, shape.levels - 1, shape.width
            encoded, decoded = self.codes * shape.digits, self.codes * (shape.digits + 1)
        else:
            self.encoder, self.decoder = vqgan.Encoder(shape), vqgan.Decoder(shape)
            self.quantize = Codebook(shape.vocabulary, shape.code_width, shape.commitment_weight, shape.codebook_weight)
            self.factor, self.codes, width = 2 ** (len(shape.widths) - 1), 1, shape.latent_width
            encoded = decoded = shape.code_width
        self.vocabulary = self.quantize.vocabulary
        self.quant_conv = nn.Conv2d(width, encoded, 1)
        self.post_quant_conv = nn.Conv2d(decoded, width, 1)

    def forward(self, pixels: Tensor, *held: Tensor) -> Reconstruction:
        values, tokens, loss = self._quantised(pixels, *held)
        return Reconstruction(self.decoder(self.post_quant_conv(values)), tokens, loss)

    def encode(self, pixels: Tensor, *held: Tensor) -> Tensor:
        """Tokens of (batch, codes, height / factor, width / factor)."""
        return self._quantised(pixels, *held).tokens

    def decode(self, tokens: Tensor) -> Tensor:
        pixels: Tensor = self.decoder(self.post_quant_conv(self.quantize.lookup(tokens)))
        return pixels

    def _quantised(self, pixels: Tensor, *held: Tensor) -> Quantised:
        quantised: Quantised = self.quantize(self.quant_conv(self.encoder(pixels, *held)), *held)
        return quantised
