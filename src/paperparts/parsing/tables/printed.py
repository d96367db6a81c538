"""A table as it is printed on one page: its content for the model, and the way back from words to text."""

from itertools import accumulate

import numpy as np

from paperparts.core.arrays import Floats, Ints
from paperparts.core.document import Role
from paperparts.core.geometry import Box, as_array, as_boxes
from paperparts.core.page import Line, PageContent
from paperparts.parsing.drafts import DraftBlock, Row, rows_of
from paperparts.parsing.tables.content import TableContent
from paperparts.parsing.tables.leaders import without_leaders
from paperparts.parsing.tables.slots import X_HEIGHT
from paperparts.parsing.tables.turned import (
    DOWN,
    levelled_page,
    shared_middles,
    slanted_heads,
    table_turns,
    turned_box,
    turned_line,
    turns_to_level,
)

# Distances are in points.
_REACH = 3  # beyond a table's box, of the rules that are its own
_THINNEST_SHADE = 3.5  # a thinner graphic is a rule, which may be made of dots too small to count as rules themselves
_FILLED = 0.8  # the coverage of a shade; a grid of rules has less
_MARGIN = 12  # round the words of one of several tables, within which rules are its own


class PrintedTable:
    """Its `page` is turned so that the table is level. A line that is not level is one word to the model."""

    def __init__(self, part: DraftBlock, page: PageContent) -> None:
        lines = [line for row in part.rows for line in row.lines]
        self.number, self._turns = part.page, table_turns(lines, page)
        self.page = levelled_page(page, lines, self._turns) if self._turns else page
        self.box = turned_box(part.box, self._turns, page)
        lines, typed_rules = without_leaders(self.page.lines if self._turns else lines)

        self._lines = [line for line in lines if line.horizontal]
        others = [(line, turns_to_level(line, self.page)) for line in lines if not line.horizontal]
        # In a table on its side or a mirrored page, the glyphs of such lines lie elsewhere than their boxes.
        slanted = [line for line, turns in others if turns is None and not self._turns and not page.is_mirrored]
        heads, stands, self._runs_down = slanted_heads(slanted, page) if slanted else ([], [], False)
        upright = [line for line, turns in others if turns is not None or not slanted]
        self._runs_down |= any(turns == DOWN for _, turns in others)
        boxes = [line.word_boxes for line in self._lines] + [as_array([line.box for line in upright] + stands)]
        self._lines += upright + heads
        self.content = self._content(np.concatenate(boxes), typed_rules)

    def rows(self, words: Ints) -> list[Row]:
        """The text of these words, in the order in which it is read."""
        runs: list[list[int]] = []  # a line, its first word and its last
        for word in sorted(words.tolist()):
            if runs and runs[-1][::2] == [self._line_of[word], word - 1]:
                runs[-1][2] = word
            else:
                runs.append([self._line_of[word], word, word])
        lines = [self._part_of_line(*run) for run in runs]
        if len(lines) == 1:
            return [Row(lines, lines[0].box, self.number, lines[0].box)]
        box = Box.around(line.box for line in lines)
        others = sorted((line for line in lines if not line.horizontal), key=lambda line: line.box.x0)
        rows = rows_of([line for line in lines if line.horizontal], self.number, box)
        return [Row([line], line.box, self.number, box) for line in others[:: -1 if self._runs_down else 1]] + rows

    def draft(self, role: Role, words: Ints) -> DraftBlock:
        """Some of it as a block of its own, on the page as the other blocks know it."""
        rows = self.rows(words)
        box = Box.around(row.box for row in rows)
        if role == "table":
            reach = box.grown(_MARGIN)
            box = Box.around(
                [box, *(rule for rule in as_boxes(self.content.rules) if Box.around([rule, reach]) == reach)]
            )
        if self._turns:
            back, box = -self._turns, turned_box(box, -self._turns, self.page)
            lines = [[turned_line(line, back, self.page) for line in row.lines] for row in rows]
            rows = [Row(own, Box.around(line.box for line in own), self.number, box) for own in lines]
        return DraftBlock(role, rows, self.number, box)

    def _part_of_line(self, number: int, first: int, last: int) -> Line:
        line, start, end = self._lines[number], self._starts[number], self._starts[number + 1]
        return line if last + 1 - first == end - start else line.words(first - start, last + 1 - start)

    def _content(self, boxes: Floats, typed_rules: Floats) -> TableContent:
        texts, styles, counts = list[str](), list[int](), list[int]()
        for line in self._lines:
            words = line.text.split(" ") if line.horizontal else [line.text]
            texts += words
            styles += [line.styles[at] for at in accumulate((len(word) + 1 for word in words[:-1]), initial=0)]
            counts.append(len(words))
        self._starts = list(accumulate(counts, initial=0))  # the first word of each line
        line_of = np.repeat(np.arange(len(counts)), counts).astype(int)
        self._line_of: list[int] = line_of.tolist()
        by_line = np.reshape([(line.baseline, line.size, not line.horizontal) for line in self._lines], (-1, 3))
        baselines, sizes, are_turned = by_line[line_of].T
        if (others := are_turned > 0).any():
            baselines[others] = shared_middles(boxes[others]) + X_HEIGHT * sizes[others]
        rules, shades = self._drawn()
        rules = np.concatenate([rules, typed_rules])
        return TableContent(texts, boxes, baselines, sizes, np.array(styles), are_turned > 0, rules, shades)

    def _drawn(self) -> tuple[Floats, Floats]:
        box, rules = self.box.grown(_REACH), self.page.rules
        graphics = [graphic for graphic in self.page.graphics if graphic.box.overlap(box)]
        dotted = [
            each.box
            for each in graphics
            if each.box.height < _THINNEST_SHADE < each.box.width and each.objects > 2 and not each.horizontal_rules
        ]
        shades = [each.box for each in graphics if each.coverage > _FILLED and each.box.height > _THINNEST_SHADE]
        own = (rules[:, :2] < box[2:]).all(axis=1) & (rules[:, 2:] > box[:2]).all(axis=1)
        return np.concatenate([rules[own], as_array(dotted)]), as_array(shades)
