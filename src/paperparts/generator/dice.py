"""Seeded random choices, in the words that the generator and its templates use."""

import random
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    def pick(self, *options: T) -> T:
        return self.choice(options)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def between(self, low: float, high: float) -> float:
        """Rounded, so that TeX never meets an exponent."""
        return round(self.uniform(low, high), 2)
