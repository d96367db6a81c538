"""What the parser asks of a reader of mathematics."""

from collections.abc import Iterable
from typing import Protocol

from paperparts.core.arrays import Floats
from paperparts.core.geometry import Box
from paperparts.core.page import Line
from paperparts.parsing.formulas.display import display_latex
from paperparts.parsing.formulas.inline import inline_formulas


class FormulaModel(Protocol):
    def display(self, lines: list[Line], box: Box, rules: Floats) -> tuple[str | None, list[str]]:
        """The LaTeX, or None if it is in doubt; and the equation numbers."""

    def inline(self, line: Line, rules: Floats) -> Iterable[tuple[int, int, str]]:
        """Where each formula starts and ends in the line's text, and its LaTeX."""


class FormulaRules:
    display, inline = staticmethod(display_latex), staticmethod(inline_formulas)


def load_formula_model() -> FormulaModel:
    return FormulaRules()
