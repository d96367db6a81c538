"""Make pdflatex's tidy output read like the PDFs of other makers."""

import random

from msgspec.structs import replace

from paperparts.core.labels import Label
from paperparts.core.page import Graphic, GraphicKind, Line, PageContent, Style
from paperparts.formats.coco import Truth

# The chance that a paper's font names do not give a style away.
_HIDDEN_STYLES = {Style.BOLD: 0.12, Style.ITALIC: 0.12, Style.MATH: 0.3, Style.MONOSPACE: 0.3, Style.COLOURED: 0.3}
_NAMELESS_FONTS = 0.05  # chance per paper
_OUTLINED_TEXT = 0.15  # chance per figure that its labels are drawn as paths
# The chance per line that a wide space cuts it, and that per line with the end of a sentence.
_BROKEN_LINE, _BROKEN_AT_SENTENCE = 0.004, 0.03


def augment(pages: list[PageContent], truths: dict[int, list[Truth]], dice: random.Random) -> list[PageContent]:
    hidden = sum(style for style, chance in _HIDDEN_STYLES.items() if dice.random() < chance)
    restyled = bytes(style & ~hidden for style in range(256))
    nameless, jitter = dice.random() < _NAMELESS_FONTS, dice.choice((0, 0, 0.1, 0.3))
    augmented = []
    for number, page in enumerate(pages):
        outlined = [t.box for t in truths.get(number, ()) if t.label == Label.FIGURE and dice.random() < _OUTLINED_TEXT]
        lines, graphics = [], list(page.graphics)
        for line in page.lines:
            if any(box.overlap(page.to_displayed(line.box)) for box in outlined):
                graphics += _as_paths(line, page)
                continue
            font = "" if nameless else line.font
            line = replace(
                line,
                styles=line.styles.translate(restyled),
                font=font,
                baseline=line.baseline + dice.uniform(-jitter, jitter),
            )
            lines += _broken(line, dice)
        augmented.append(replace(page, lines=lines, graphics=graphics) if lines else page)
    return augmented


def _as_paths(line: Line, page: PageContent) -> list[Graphic]:
    if any(
        g.kind == GraphicKind.DRAWING and g.box.grown(3).overlap(line.box) and g.coverage > 0.3 for g in page.graphics
    ):
        return []  # it would have merged with that drawing
    return [Graphic(line.box, GraphicKind.DRAWING, len(line.text), 0, 0, 0.6)]


def _broken(line: Line, dice: random.Random) -> list[Line]:
    words = line.text.split(" ")
    cuts = [
        place
        for place, word in enumerate(words[:-1], 1)
        if dice.random() < (_BROKEN_AT_SENTENCE if word.endswith(".") else _BROKEN_LINE / len(words))
    ]
    return line.cut_before(cuts) if cuts and line.horizontal else [line]
