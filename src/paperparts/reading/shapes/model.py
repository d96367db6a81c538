"""Run the glyph model's ONNX weights."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask
from paperparts.core.errors import SetupError
from paperparts.core.onnx import session_of
from paperparts.reading.shapes.alphabet import SHAPES, shape_of
from paperparts.reading.shapes.pictures import Extent

_WEIGHTS = Path(__file__).parent / "glyphs.onnx"
_SLACK = 0.04  # ems, beyond the usual extents
_LAST_CODE = 0x2800  # fonts that lie claim no character beyond it
_PLACE_OF_CODE = np.array([SHAPES.find(shape_of(chr(code)) or "\0") for code in range(_LAST_CODE + 1)])


class GlyphModel:
    def __init__(self) -> None:
        self._session = session_of(_WEIGHTS.read_bytes())
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata["paperparts_shapes"] != SHAPES:
            raise SetupError(f"{_WEIGHTS} knows other shapes than this version does; run `make glyphs`")
        self._usual = np.array(json.loads(metadata["paperparts_extents"]))  # (shapes, least and greatest, 3)

    def are_unusual(self, codes: Ints, extents: Floats) -> Mask:
        """Whether each glyph has a size or height that few fonts give to its character. It takes no picture."""
        places = _PLACE_OF_CODE.take(codes, mode="clip")
        least, greatest = self._usual[places, 0] - _SLACK, self._usual[places, 1] + _SLACK
        unusual: Mask = (places > 0) & ((extents < least) | (extents > greatest)).any(axis=1)
        return unusual

    def chances(self, pictures: list[np.ndarray], extents: list[Extent]) -> Floats:
        """(glyphs, shapes)"""
        (logits,) = self._session.run(None, {"pictures": np.array(pictures), "extents": np.array(extents, np.float32)})
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances


@cache
def glyph_model() -> GlyphModel:
    return GlyphModel()
