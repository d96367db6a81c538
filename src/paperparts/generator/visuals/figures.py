"""Whole figures of one or more panels, and logos."""

import string

import numpy as np

from paperparts.generator.content import Artwork
from paperparts.generator.dice import Dice
from paperparts.generator.grammar import Speaker
from paperparts.generator.visuals import panels
from paperparts.generator.visuals.canvas import Canvas, include

_PLOTS = (panels.curves, panels.curves, panels.curves, panels.bars, panels.bars, panels.scatter, panels.heat_map)
_MAKERS = (*_PLOTS, *(panels.flow_chart, panels.photographs) * 3, panels.network, panels.transcript)
_SUBCAPTION_HEIGHT = 16  # points


def make_figure(dice: Dice, speaker: Speaker, wide: bool, raster: bool, files: dict[str, bytes]) -> Artwork:
    columns = dice.pick(1, 1, 2, 2, 3, 3, 4) if wide else dice.pick(1, 1, 1, 2)
    rows = dice.pick(1, 1, 1, 1, 2, 2, 3)
    width = dice.uniform(380, 480) if wide else dice.uniform(200, 250)
    panel_height = min(width / columns * dice.uniform(0.45, 1.0), dice.uniform(130, 300), 440 / rows)
    lettering = dice.pick("none", "corner", "below", "subcaption") if columns * rows > 1 else "none"
    below = _SUBCAPTION_HEIGHT * (lettering in ("below", "subcaption")) * dice.pick(1, 1, 1.7, 2.3)
    above, gap = 12 * (lettering == "corner"), dice.uniform(2, dice.pick(10, 20, 45))
    pitch = panel_height + below + above + gap
    canvas = Canvas(width, rows * pitch - gap, dice.uniform(4, 11.5 if columns == 1 else 8))
    same_maker, capitals = dice.choice(_MAKERS) if dice.chance(0.65) else None, dice.chance(0.6)
    for letter, (row, column) in zip(string.ascii_lowercase, np.ndindex(rows, columns), strict=False):
        x, y = column * (width + gap) / columns, (rows - 1 - row) * pitch
        panel = panels.Panel(canvas, dice, speaker, x, y + below, (width + gap) / columns - gap, panel_height)
        (same_maker or dice.choice(_MAKERS))(panel)
        if lettering == "corner":
            canvas.label(
                (x, y + panel_height + 6), letter.upper() if capitals else f"({letter})", "l", size=10, bold=True
            )
        elif lettering != "none":
            room = panel.width * canvas.text_size / 8.5
            text = f"({letter}) " + (panel.words("caption_title", room - 20) if lettering == "subcaption" else "")
            canvas.label((x + panel.width / 2, y + below - 11), text, size=8.5, serif=True)
            for drop in range(21, int(below) if lettering == "subcaption" else 0, 10):
                words = panel.words("finding", room).lower()
                canvas.label((x + panel.width / 2, y + below - drop), words, size=8.5, serif=True)
    if dice.chance(0.15):
        canvas.height += (rise := dice.uniform(14, 30))
        panels.shared_legend(panels.Panel(canvas, dice, speaker, 0, canvas.height - rise, width, rise))
    return _artwork(dice, canvas, raster, files)


def make_logo(dice: Dice, speaker: Speaker, files: dict[str, bytes]) -> Artwork:
    height = dice.uniform(14, 42)
    name = speaker.say(dice.pick("Stem", "acronym", "place")).plain() if dice.chance(0.7) else ""
    canvas = Canvas(height * (1.15 + 0.42 * len(name)), height, height * 0.6)
    for _ in range(dice.randint(1, 5)):
        colour = (dice.randint(0, 200), dice.randint(0, 160), dice.randint(40, 220))
        radius = dice.uniform(0.2, 0.5) * height
        x, y = (dice.uniform(radius, height - radius) for _ in "xy")
        if dice.chance(0.6):
            canvas.ellipse(x, y, radius, radius, None, colour)
        else:
            canvas.rectangle(x - radius, y - radius, 2 * radius, 2 * radius, None, colour)
    if name:
        canvas.label((height * 1.1, height / 2), name, "l", bold=True)
    return _artwork(dice, canvas, dice.chance(0.45), files)


def _artwork(dice: Dice, canvas: Canvas, raster: bool, files: dict[str, bytes]) -> Artwork:
    size = canvas.width, canvas.height
    family = dice.pick("phv", "phv", "phv", "ptm", "lmss", "lmr")
    return Artwork(include(canvas.image(), size, files) if raster else canvas.latex(family, files))
