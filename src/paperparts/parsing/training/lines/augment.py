"""Make pdflatex's tidy English output read like the PDFs of other makers, and in other scripts."""

import random

from msgspec.structs import replace

from paperparts.core.geometry import as_boxes
from paperparts.core.labels import Label
from paperparts.core.page import PICTURE, Graphic, GraphicKind, Line, PageContent, Style
from paperparts.formats.coco import Truth
from paperparts.parsing.training.lines.writing import SCRIPTS, in_script

# The chance that a paper's font names do not give a style away.
_HIDDEN_STYLES = {Style.BOLD: 0.12, Style.ITALIC: 0.12, Style.MATH: 0.3, Style.MONOSPACE: 0.3, Style.COLOURED: 0.3}
# Chances per paper.
_NAMELESS_FONTS, _OTHER_SCRIPT, _PICTURED_FORMULAS = 0.05, 0.16, 0.07
_LATIN_REFERENCES = 0.5  # in a paper of another script
_OUTLINED_TEXT = 0.15  # chance per figure that its labels are drawn as paths
# The chance per line that a wide space cuts it, and that per line with the end of a sentence.
_BROKEN_LINE, _BROKEN_AT_SENTENCE = 0.004, 0.03


def augment(pages: list[PageContent], truths: dict[int, list[Truth]], dice: random.Random) -> list[PageContent]:
    script = dice.choice(SCRIPTS) if dice.random() < _OTHER_SCRIPT else None
    latin = (Label.FORMULA, *(Label.CITATION,) * (dice.random() < _LATIN_REFERENCES))
    hidden: int = sum(style for style, chance in _HIDDEN_STYLES.items() if dice.random() < chance)
    if script and script.width > 1:  # its fonts have no slant, and few names that tell their weight
        hidden |= Style.ITALIC | Style.BOLD * (dice.random() < 0.6)
    restyled = bytes(style & ~hidden for style in range(256))
    nameless, jitter = dice.random() < _NAMELESS_FONTS, dice.choice((0, 0, 0.1, 0.3))
    pictured = dice.choice(list(GraphicKind)[:2]) if dice.random() < _PICTURED_FORMULAS else None
    augmented = []
    for number, page in enumerate(pages):
        own = truths.get(number, [])
        outlined = [truth.box for truth in own if truth.label == Label.FIGURE and dice.random() < _OUTLINED_TEXT]
        formulas = [truth.box for truth in own if truth.label == Label.FORMULA and pictured is not None]
        untranslated = [truth.box for truth in own if truth.label in latin]
        lines, graphics = [], list(page.graphics)
        for line in page.lines:
            box = page.to_displayed(line.box)
            if any(map(box.overlap, outlined)):
                graphics += _as_paths(line, page)
                continue
            if pictured is not None and any(map(box.overlap, formulas)) and not line.text.strip("()").isdigit():
                graphics += _as_pictures(line, pictured, whole=number % 2 == 0)
                continue
            line = line if pictured is None else _with_inline_pictures(line)
            line = in_script(line, script, dice) if script and not any(map(box.overlap, untranslated)) else line
            line = replace(
                line,
                styles=line.styles.translate(restyled),
                font="" if nameless else line.font,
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


def _as_pictures(line: Line, kind: GraphicKind, whole: bool) -> list[Graphic]:
    """A line of a display formula as one picture, or as one for each of its signs."""
    if whole:
        return [Graphic(line.box, kind, 1 if kind == GraphicKind.IMAGE else len(line.text), 0, 0, 1)]
    boxes = as_boxes(line.word_boxes)
    return [Graphic(box, kind, len(word), 0, 0, 0.8) for word, box in zip(line.text.split(" "), boxes, strict=True)]


def _with_inline_pictures(line: Line) -> Line:
    words, styles, start = [], [], 0
    for word in line.text.split(" "):
        style, start = line.styles[start : start + len(word)], start + len(word) + 1
        is_formula = any(each & Style.MATH for each in style)
        words.append(PICTURE if is_formula else word)
        styles.append(b"\0" if is_formula else style)
    return replace(line, text=" ".join(words), styles=b"\0".join(styles))


def _broken(line: Line, dice: random.Random) -> list[Line]:
    words = line.text.split(" ")
    cuts = [
        place
        for place, word in enumerate(words[:-1], 1)
        if dice.random() < (_BROKEN_AT_SENTENCE if word.endswith(".") else _BROKEN_LINE / len(words))
    ]
    return line.cut_before(cuts) if cuts and line.horizontal else [line]
