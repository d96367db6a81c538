"""Run the table model's ONNX weights."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.core.errors import InputError
from paperparts.core.lazy import cached_property
from paperparts.core.onnx import session_of
from paperparts.parsing.tables.features import VERSION, slot_features
from paperparts.parsing.tables.slots import TextLines

VERSION_KEY, CALIBRATION_KEY = "paperparts_table_features", "paperparts_table_calibration"


class SlotChances(NamedTuple):
    """What the model believes of a table's slots."""

    joins_left: Floats  # (lines, columns): the slot is in one cell with that to its left, if a column starts here
    joins_above: Floats  # the same for the slot above, if a row starts here
    starts_row: Floats  # (lines,)
    is_header: Floats
    is_note: Floats
    starts_lower_table: Floats
    starts_column: Floats  # (columns,)
    starts_right_table: Floats


class SlotWeights:
    """They are loaded when the first table is met."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def chances(self, lines: TextLines, cuts: Floats) -> SlotChances:
        logits = self._session.run(None, {"features": slot_features(lines, cuts)[:, None]})
        slots, by_line, by_cut = (0.5 + 0.5 * np.tanh(each / 2) for each in logits)
        return SlotChances(slots[:, 0, :, 0], slots[:, 0, :, 1], *by_line[:, 0].T, *by_cut[0].T)

    @cached_property
    def calibration(self) -> list[float]:
        """The slope and the intercept that take the logarithm of a table's doubt to the logit of its being right."""
        return list(json.loads(self._session.get_modelmeta().custom_metadata_map[CALIBRATION_KEY]))

    @cached_property
    def _session(self) -> Any:
        try:
            session = session_of(self._path.read_bytes())
        except Exception as error:  # onnxruntime's have no base of their own
            raise InputError(f"cannot load the table model {self._path}: {error}") from error
        if session.get_modelmeta().custom_metadata_map.get(VERSION_KEY) != VERSION:
            raise InputError(f"{self._path} is not a table model of this version; `paperparts train tables` makes one")
        return session
