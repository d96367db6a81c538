"""All that the table model is told of a table: its words, and the lines that are drawn among them."""

from typing import NamedTuple

import numpy as np

from paperparts.core.arrays import Floats, Ints, Mask


class TableContent(NamedTuple):
    texts: list[str]  # of the words, which are in no special order
    boxes: Floats  # (words, 4)
    baselines: Floats  # a turned word has one through the middle of its line
    sizes: Floats
    styles: Ints  # the Style of each word's first character
    are_turned: Mask
    rules: Floats  # (rules, 4)
    shades: Floats  # (shades, 4): tinted rows and cells

    @property
    def em(self) -> float:
        return float(np.sort(self.sizes)[len(self.sizes) // 2])

    def take(self, words: Ints) -> "TableContent":
        """Some of its words, with all that is drawn."""
        return self._replace(
            texts=[self.texts[word] for word in words.tolist()],
            boxes=self.boxes[words],
            baselines=self.baselines[words],
            sizes=self.sizes[words],
            styles=self.styles[words],
            are_turned=self.are_turned[words],
        )
