"""The model that says which words and signs of a row of prose are mathematics."""

from functools import cache
from pathlib import Path
from typing import Any, Protocol

from paperparts.core.arrays import Floats, Ints
from paperparts.core.errors import SetupError
from paperparts.core.files import read_whole
from paperparts.core.lazy import cached_property
from paperparts.core.onnx import session_of
from paperparts.parsing.formulas.atoms import FEATURE_VERSION

_WEIGHTS = Path(__file__).parent / "formulas.onnx"


class FormulaModel(Protocol):
    def odds(self, features: Ints) -> Floats:
        """For the `features` of Atoms, the log odds that each atom is in a formula."""


class SpanModel:
    """Runs a file that `train formulas` wrote. It is read when a row first needs it."""

    def __init__(self, weights: Path | str = _WEIGHTS) -> None:
        self._weights = Path(weights)

    @cached_property
    def _session(self) -> Any:
        session = session_of(read_whole(self._weights), keep_memory=True)
        if session.get_modelmeta().custom_metadata_map.get("paperparts_formula_features") != FEATURE_VERSION:
            raise SetupError(f"{self._weights} is not a model of formulas for this version; train it again")
        return session

    def odds(self, features: Ints) -> Floats:
        odds: Floats = self._session.run(None, {"features": features})[0]
        return odds


@cache
def load_formula_model() -> FormulaModel:
    return SpanModel()
