"""Small tables for a test's PDF, and what the parser makes of them."""

import math

from papers import document_of
from pdfs import HEIGHT, rule, text

from paperparts.core.document import grid_of

PLOTS = [
    ["Plot", "Depth", "Spring", "Summer"],
    ["Upper wall", "62", "141.5", "88.2"],
    ["Lower wall", "75", "156.3", "97.4"],
    ["Open slope", "48", "120.8", "51.6"],
]


def grid(*rows, y=100, pitch=14, columns=(72, 200, 280, 360), font="R"):
    return "".join(
        text(x, y + pitch * number, cell, font=font)
        for number, row in enumerate(rows)
        for x, cell in zip(columns, row, strict=False)
        if cell
    )


def ruled(*rows, y=100, columns=(72, 200, 280, 360), head=1):
    """With a rule above, one under the first `head` lines, and one below."""
    left, right, body = columns[0] - 2, columns[len(rows[0]) - 1] + 50, y + 14 * head + 4
    ends = (y - 12, body - 13, body + 14 * (len(rows) - head) - 8)
    lines = grid(*rows[:head], y=y, columns=columns) + grid(*rows[head:], y=body, columns=columns)
    return lines + "".join(rule(left, end, right, end) for end in ends)


def rotated(content, degrees, x, y):
    """Anticlockwise about a point."""
    cos, sin, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), HEIGHT - y
    matrix = (cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos)
    return f"q {' '.join(f'{each:.5f}' for each in matrix)} cm {content} Q\n"


def tables(*pages, **options):
    return [block for block in document_of(*pages, **options).blocks if block.role == "table"]


def texts(table):
    """A cell's text is in each place that it covers."""
    return [[cell.text if cell else "" for cell in row] for row in grid_of(table.cells)]


def read(content):
    (table,) = tables([("Table", content)])
    return texts(table)
