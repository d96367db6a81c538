"""The shape of a tokenizer, as weight files and settings files state it."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]


class Vqgan(Struct, frozen=True, tag="vqgan", tag_field="kind", forbid_unknown_fields=True):
    """The defaults are the paper's."""

    widths: Annotated[tuple[Annotated[int, Meta(ge=32, multiple_of=32)], ...], Meta(min_length=1)] = (
        128,
        128,
        256,
        256,
        512,
    )
    blocks: Count = 2  # on each level of the encoder; the decoder has one more
    attention_levels: tuple[int, ...] = (4,)
    latent_width: Count = 256
    code_width: Count = 256
    vocabulary: Count = 16384
    # taming's weighting, which all published checkpoints have. The VQ-VAE paper has the reverse.
    commitment_weight: float = 1.0
    codebook_weight: float = 0.25


class Small(Struct, frozen=True, tag="small", tag_field="kind", forbid_unknown_fields=True):
    factor: Count = 8  # pixels along each side of a cell
    rate: Annotated[float, Meta(ge=0.5)] = 2.0  # tokens for each cell, on average
    levels: Annotated[int, Meta(ge=2)] = 7  # of a digit; a cell holds from 0 to `levels` - 1 codes
    digits: Annotated[int, Meta(ge=3)] = 5  # of a token
    width: Count = 160
    hidden_width: Count = 256
    encoder_blocks: Count = 4
    decoder_blocks: Count = 8


class Dvae(Struct, frozen=True, tag="dvae", tag_field="kind", forbid_unknown_fields=True):
    """DALL-E's discrete VAE. It runs, but cannot be trained here."""

    width: Count = 256
    latent_width: Count = 128
    vocabulary: Count = 8192


Architecture = Vqgan | Small | Dvae
