"""The shape of a detector, as weight files and settings files state it."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]


class Detector(Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are the paper's."""

    backbone: str = "microsoft/dit-base"  # a BEiT on the hub or in a folder, or "timm/NAME"
    text_encoder: str = "allenai/scibert_scivocab_uncased"  # on the hub or in a folder
    text: bool = True
    position: bool = True
    max_tokens: Count = 128  # of a box's text

    short_side: Count = 800  # of a page, in pixels
    long_side: Count = 1333  # at most
    pyramid_width: Count = 256
    head_width: Count = 1024
    pooling_points: Annotated[int, Meta(ge=0)] = 0  # along each side of a pooled cell; 0 for as many as it covers
    anchor_sizes: tuple[Count, Count, Count, Count, Count] = (32, 64, 128, 256, 512)  # one for each level
    anchor_ratios: Annotated[tuple[Annotated[float, Meta(gt=0)], ...], Meta(min_length=1)] = (
        0.5,
        1,
        2,
    )  # height over width
    training_proposals: Count = 2000
    proposals: Count = 1000
    samples: Count = 512  # boxes that a page is trained on
