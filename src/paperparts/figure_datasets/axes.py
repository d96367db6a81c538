"""Whether a figure has the axis of a plot: evenly spaced numbers in a row or a column, whose values step evenly too."""

import re
from itertools import pairwise

from paperparts.figure_datasets.storage.rows import FigureWord

_NUMBER = re.compile(r"(-?\d{1,12}(?:\.\d{1,12})?(?:e[-+]?\d\d?)?)[%kKM]?")
_TICKS = 3
_MAX_NUMBERS = 400  # a figure with more is a plot or a table, and needs no search


def axis_ticks(words: list[FigureWord]) -> list[str] | None:
    """The first few labels of an axis."""
    numbers = [(word, float(found[1])) for word in words if (found := _NUMBER.fullmatch(_plain(word.text)))]
    if len(numbers) > _MAX_NUMBERS:
        return [word.text for word, _ in numbers[:_TICKS]]
    for along in (0, 1):
        numbers.sort(key=lambda number: _middle(number[0], along))
        for index, (first, _) in enumerate(numbers):
            ticks = [each for each in numbers[index:] if _in_line(first, each[0], along)][:_TICKS]
            if len(ticks) == _TICKS and _are_ticks(ticks, along):
                return [word.text for word, _ in ticks]
    return None


def _plain(text: str) -> str:
    return text.replace("−", "-").replace("–", "-").replace(",", "")


def _middle(word: FigureWord, along: int) -> float:
    return (word.box[along] + word.box[along + 2]) / 2


def _in_line(first: FigureWord, other: FigureWord, along: int) -> bool:
    return first.box.gaps(other.box)[1 - along] < 0


def _are_ticks(ticks: list[tuple[FigureWord, float]], along: int) -> bool:
    """Diagrams count their parts 1, 2, 3, so those are not taken for an axis."""
    near, far = (_middle(b, along) - _middle(a, along) for (a, _), (b, _) in pairwise(ticks))
    low, middle, high = sorted(value for _, value in ticks)
    if middle != ticks[1][1] or not low < middle < high or abs(near - far) > 0.15 * max(near, far):
        return False
    is_linear = abs(high - 2 * middle + low) < 1e-6 * (high - low)
    return (is_linear and (middle - low != 1 or low < 0)) or (low > 0 and abs(low * high / middle**2 - 1) < 1e-6)
