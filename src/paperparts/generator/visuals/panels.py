"""One panel of a figure: a plot, a diagram, photographs or lines of text."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image

from paperparts.generator.dice import Dice
from paperparts.generator.grammar import Speaker
from paperparts.generator.visuals.canvas import BLACK, Canvas, Colour, Point

_PALETTES: tuple[tuple[Colour, ...], ...] = (
    ((31, 110, 180), (240, 130, 30), (50, 155, 60), (205, 45, 45), (140, 100, 190)),
    ((20, 20, 20), (110, 110, 110), (170, 170, 170), (70, 70, 70), (200, 200, 200)),
    ((0, 0, 230), (230, 0, 0), (0, 150, 0), (190, 0, 190), (0, 170, 190)),
    ((70, 130, 150), (220, 170, 80), (180, 90, 90), (120, 160, 110), (90, 80, 130)),
)
_LETTER_WIDTH = 0.56  # ems, generous for Helvetica
_GREY: Colour = (215, 215, 215)


@dataclass
class Panel:
    canvas: Canvas
    dice: Dice
    speaker: Speaker
    x: float
    y: float
    width: float
    height: float

    def words(self, rule: str, width: float) -> str:
        """A phrase cut to fit the width."""
        room = max(int(width / (_LETTER_WIDTH * self.canvas.text_size)), 1)
        text = self.speaker.say(rule).capitalised().plain()
        return text if len(text) <= room else text[: room + 1].rpartition(" ")[0] or text[:room]

    def at(self, across: float, up: float) -> Point:
        return self.x + across * self.width, self.y + up * self.height

    def inset(self, left: float, bottom: float, right: float, top: float) -> "Panel":
        size = max(self.width - left - right, 8), max(self.height - bottom - top, 8)
        return Panel(self.canvas, self.dice, self.speaker, self.x + left, self.y + bottom, *size)


def curves(panel: Panel) -> None:
    plot, dice = _axes(panel), panel.dice
    colours = dice.choice(_PALETTES)[: dice.randint(1, 5)]
    steps, markers = dice.pick((6, True), (10, True), (40, False), (90, False))
    for colour in colours:
        start, end, rate, noise = dice.random(), dice.random(), dice.uniform(1, 8), dice.pick(0, 0.01, 0.03)
        values = (
            end + (start - end) * math.exp(-rate * step / steps) + dice.gauss(0, noise) for step in range(steps + 1)
        )
        points = [plot.at(step / steps, min(max(value, 0.03), 0.97)) for step, value in enumerate(values)]
        plot.canvas.line(points, colour, 0.9)
        if markers:
            for x, y in points:
                plot.canvas.ellipse(x, y, 1.5, 1.5, None, colour)
    _legend(plot, colours)


def bars(panel: Panel) -> None:
    plot, dice = _axes(panel, categories=(groups := panel.dice.randint(2, 6))), panel.dice
    colours = dice.choice(_PALETTES)[: dice.randint(1, 3)]
    width, whiskers = 0.7 / groups / len(colours), dice.chance(0.5)
    for group in range(groups):
        for place, colour in enumerate(colours):
            left, value = (group + 0.15) / groups + place * width, dice.uniform(0.1, 0.85)
            plot.canvas.rectangle(
                *plot.at(left, 0), width * plot.width, value * plot.height, BLACK if whiskers else None, colour
            )
            if whiskers:
                plot.canvas.line([plot.at(left + width / 2, value), plot.at(left + width / 2, value + 0.08)])
    _legend(plot, colours)


def scatter(panel: Panel) -> None:
    plot, dice = _axes(panel) if panel.dice.chance(0.8) else panel, panel.dice
    for colour in dice.choice(_PALETTES)[: dice.randint(1, 4)]:
        centre, spread = (dice.uniform(0.25, 0.75), dice.uniform(0.25, 0.75)), dice.uniform(0.05, 0.2)
        for _ in range(dice.randint(8, 35)):
            across, up = (min(max(dice.gauss(middle, spread), 0.03), 0.97) for middle in centre)
            plot.canvas.ellipse(*plot.at(across, up), 1.3, 1.3, None, colour)


def heat_map(panel: Panel) -> None:
    plot, dice = _axes(panel, categories=(cells := panel.dice.randint(3, 7))), panel.dice
    colour, numbered = (dice.choice(_PALETTES)[0], dice.chance(0.5) and plot.width / cells > 3 * plot.canvas.text_size)
    for column, row in np.ndindex(cells, cells):
        value = dice.random()
        red, green, blue = (round(240 - (240 - channel) * value * 0.8) for channel in colour)
        plot.canvas.rectangle(
            *plot.at(column / cells, row / cells), plot.width / cells, plot.height / cells, None, (red, green, blue)
        )
        if numbered:
            plot.canvas.label(plot.at((column + 0.5) / cells, (row + 0.5) / cells), f"{value:.2f}")


def flow_chart(panel: Panel) -> None:
    dice, canvas, em = panel.dice, panel.canvas, panel.canvas.text_size
    columns = dice.randint(1, max(min(int(panel.width / 60), 6), 1))
    rows = dice.randint(min(2, max(int(panel.height / 30), 1)), max(min(int(panel.height / 30), 6), 1))
    width, height = 0.76 * panel.width / columns, min(0.62 * panel.height / rows, 6 * em)
    lines = dice.randint(1, max(int(height / em / 1.3), 1))
    fills = dice.pick((None,), ((222, 235, 247), (253, 230, 206), (226, 240, 217)), (_GREY, None))
    cells = [(column, row) for column, row in np.ndindex(columns, rows) if column == row == 0 or dice.chance(0.85)]
    for column, row in cells:
        x, y = panel.at((column + 0.5) / columns, (row + 0.5) / rows)
        if lines == 1 and dice.chance(0.25):
            canvas.ellipse(x, y, width / 2, height / 2, BLACK, dice.choice(fills))
        else:
            canvas.rectangle(x - width / 2, y - height / 2, width, height, BLACK, dice.choice(fills))
        for line in range(lines):
            canvas.label(
                (x, y + ((lines - 1) / 2 - line) * 1.2 * em), panel.words("label" if lines == 1 else "cell", width - 4)
            )
        if (column + 1, row) in cells and dice.chance(0.6):
            canvas.arrow((x + width / 2, y), (x - width / 2 + panel.width / columns, y))
        if (column, row - 1) in cells and dice.chance(0.7):
            canvas.arrow((x, y - height / 2), (x, y + height / 2 - panel.height / rows))
    if dice.chance(0.25):
        canvas.rectangle(panel.x, panel.y, panel.width, panel.height, (120, 120, 120), None)


def network(panel: Panel) -> None:
    dice, canvas, em = panel.dice, panel.canvas, panel.canvas.text_size
    inner, layers = panel.inset(em * 1.2, em * 2.6, em * 1.2, em * 1.2), dice.randint(2, 5)
    sizes = [dice.randint(1, max(min(int(inner.height / em / 2.4), 5), 1)) for _ in range(layers)]
    nodes = [
        [inner.at((layer + 0.5) / layers, (n + 0.5) / size) for n in range(size)] for layer, size in enumerate(sizes)
    ]
    for start, end in ((start, end) for left, right in pairwise(nodes) for start in left for end in right):
        if dice.chance(0.6):
            canvas.line([start, end], (90, 90, 90))
    for layer in nodes:
        for x, y in layer:
            canvas.ellipse(x, y, em, em, BLACK, (230, 236, 245))
            canvas.label((x, y), dice.choice("xyzhs") + str(dice.randint(1, 9)), serif=True)
        canvas.label((layer[0][0], panel.y + em * 0.7), panel.words("label", inner.width / layers))


def photographs(panel: Panel) -> None:
    dice, em = panel.dice, panel.canvas.text_size
    columns, rows = dice.pick(
        (1, 1),
        (1, 1),
        (dice.randint(1, max(int(panel.width / 45), 1)), dice.randint(1, max(min(int(panel.height / 45), 4), 1))),
    )
    titled, gap = dice.chance(0.5), dice.pick(0.5, 2, 5, 9)
    area = panel.inset(1.6 * em * (titled and rows > 1), 0, 0, 1.6 * em * titled)
    width, height = area.width / columns - gap, area.height / rows - gap
    for column, row in np.ndindex(columns, rows):
        x, y = area.at(column / columns, row / rows)
        area.canvas.photo((x, y), (width, height), _texture(dice, width, height))
        if titled and row == rows - 1:
            area.canvas.label((x + width / 2, y + height + 0.9 * em), panel.words("label", width))
        if titled and column == 0 and rows > 1:
            area.canvas.label((x - 0.9 * em, y + height / 2), panel.words("label", height), upwards=True)


def transcript(panel: Panel) -> None:
    """Examples of text, which are a figure all the same."""
    em, serif = panel.canvas.text_size, panel.dice.chance(0.5)
    panel.canvas.rectangle(panel.x, panel.y, panel.width, panel.height, BLACK, panel.dice.pick(None, (238, 238, 238)))
    for line in range(1, int(panel.height / em / 1.3)):
        if line == 1 or panel.dice.chance(0.85):
            text = panel.words(panel.dice.pick("item", "finding", "label"), panel.width - 8)
            panel.canvas.label((panel.x + 4, panel.y + panel.height - 1.3 * em * line), text, "l", serif=serif)


def shared_legend(panel: Panel) -> None:
    colours = panel.dice.choice(_PALETTES)[: panel.dice.randint(2, 4)]
    for place, colour in enumerate(colours):
        x, y = panel.at(0.1 + 0.8 * place / len(colours), 0.7)
        panel.canvas.rectangle(x, y - 2, 8, 4, None, colour)
        panel.canvas.label((x + 11, y), panel.words("label", 0.8 * panel.width / len(colours) - 14), "l")


def _axes(panel: Panel, categories: int = 0) -> Panel:
    """Draw axes with their ticks and titles, and return the area inside them."""
    dice, canvas, em = panel.dice, panel.canvas, panel.canvas.text_size
    titled = dice.chance(0.35)
    plot = panel.inset(4 * em, 3.1 * em, em, 1.8 * em if titled else 0.6 * em)
    frame = dice.pick("box", "box", "open", "shaded")
    if frame == "open":
        canvas.line([plot.at(0, 0), plot.at(1, 0)])
        canvas.line([plot.at(0, 0), plot.at(0, 1)])
    else:
        canvas.rectangle(
            plot.x, plot.y, plot.width, plot.height, *((BLACK, None) if frame == "box" else (None, (234, 234, 240)))
        )
    grid, step = dice.chance(0.3), dice.pick(0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
    for tick in range((ticks := max(min(dice.randint(3, 7), int(plot.height / em / 1.5)), 1)) + 1):
        x, y = plot.at(0, tick / ticks)
        canvas.line([(x - 2, y), (x + plot.width * grid, y)], _GREY if grid else BLACK)
        canvas.label((x - 3.5, y), f"{tick * step:.3g}", "r")
    ticks = categories or max(min(dice.randint(3, 8), int(plot.width / em / 3)), 1)
    step = dice.pick(1, 2, 5, 10, 25, 100)
    for tick in range(ticks + (not categories)):
        x, y = plot.at((tick + 0.5 * bool(categories)) / ticks, 0)
        canvas.line([(x, y), (x, y - 2)])
        canvas.label(
            (x, y - 2.5 - em / 2), panel.words("label", plot.width / ticks) if categories else str(tick * step)
        )
    if dice.chance(0.85):
        canvas.label((plot.at(0.5, 0)[0], panel.y + 0.7 * em), panel.words("axis", plot.width))
        canvas.label((panel.x + 0.7 * em, plot.at(0, 0.5)[1]), panel.words("axis", plot.height), upwards=True)
    if titled:
        canvas.label(
            (plot.at(0.5, 0)[0], plot.y + plot.height + em),
            panel.words("caption_title", plot.width),
            bold=dice.chance(0.4),
        )
    return plot


def _legend(plot: Panel, colours: tuple[Colour, ...]) -> None:
    em, (x, top) = plot.canvas.text_size, plot.at(plot.dice.pick(0.05, 0.5), 1)
    if len(colours) > 1 and plot.height > 1.3 * em * (len(colours) + 1) and plot.width > 70:
        for place, colour in enumerate(colours, start=1):
            plot.canvas.line([(x, top - 1.2 * em * place), (x + 8, top - 1.2 * em * place)], colour, 1.5)
            plot.canvas.label((x + 10, top - 1.2 * em * place), plot.words("label", plot.width / 2 - 12), "l")


def _texture(dice: Dice, width: float, height: float) -> Image.Image:
    """Smooth noise at two scales, in the colours of a photograph, a radiograph or a stained section."""
    generator = np.random.default_rng(dice.getrandbits(32))
    size = max(min(int(width), 200), 2), max(min(int(height), 200), 2)
    channels = dice.pick(1, 1, 3)
    tint = np.array(dice.pick((1, 1, 1), (1, 1, 1), (0.2, 1, 0.3), (1, 0.6, 0.9), (0.9, 0.8, 0.6)))
    layers = (
        Image.fromarray((generator.uniform(0, 230, (cells, cells, channels)) * tint).astype(np.uint8)).resize(
            size, Image.Resampling.BICUBIC
        )
        for cells in (dice.randint(3, 7), dice.randint(15, 50))
    )
    return Image.blend(next(layers), next(layers), dice.uniform(0.1, 0.5))
