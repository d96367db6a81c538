"""An encoder, a quantiser and a decoder as one network."""

from typing import NamedTuple

from torch import Tensor, nn

from paperparts.tokenizer.architecture import Small, Vqgan
from paperparts.tokenizer.networks import small, vqgan
from paperparts.tokenizer.networks.quantisers import Codebook, Lattice


class Reconstruction(NamedTuple):
    pixels: Tensor  # not clamped
    tokens: Tensor
    quantiser_loss: Tensor


class Autoencoder(nn.Module):
    encoder: small.Encoder | vqgan.Encoder
    decoder: small.Decoder | vqgan.Decoder
    quantize: Lattice | Codebook

    def __init__(self, shape: Small | Vqgan) -> None:
        super().__init__()
        self.shape = shape
        if isinstance(shape, Small):
            self.encoder, self.decoder = small.Encoder(shape), small.Decoder(shape)
            self.quantize = Lattice(shape.levels, shape.codes)
            self.factor, width = shape.factor, shape.width
        else:
            self.encoder, self.decoder = vqgan.Encoder(shape), vqgan.Decoder(shape)
            self.quantize = Codebook(shape.vocabulary, shape.code_width, shape.commitment_weight, shape.codebook_weight)
            self.factor, width = 2 ** (len(shape.widths) - 1), shape.latent_width
        self.codes, self.vocabulary = self.quantize.codes, self.quantize.vocabulary
        self.quant_conv = nn.Conv2d(width, self.quantize.width, 1)
        self.post_quant_conv = nn.Conv2d(self.quantize.width, width, 1)

    def forward(self, pixels: Tensor) -> Reconstruction:
        values, tokens, loss = self.quantize(self.quant_conv(self.encoder(pixels)))
        return Reconstruction(self.decoder(self.post_quant_conv(values)), tokens, loss)

    def encode(self, pixels: Tensor) -> Tensor:
        """Tokens of (batch, codes, height / factor, width / factor)."""
        tokens: Tensor = self.quantize(self.quant_conv(self.encoder(pixels))).tokens
        return tokens

    def decode(self, tokens: Tensor) -> Tensor:
        pixels: Tensor = self.decoder(self.post_quant_conv(self.quantize.lookup(tokens)))
        return pixels
