"""Tall delimiters around several rows: matrices, cases and binomials."""

from operator import attrgetter

from paperparts.parsing.formulas.pieces import is_tall
from paperparts.parsing.formulas.rows import bands, grid_of, level_of
from paperparts.parsing.formulas.stacks import Stack
from paperparts.parsing.formulas.tree import SCRIPT_SIZE, Node, node_over
from paperparts.reading.shapes.symbols import BARS, CLOSING, OPENING

Fence = tuple[Node | None, Node | None]

# Distances are in ems.
_SAME_EXTENT = 0.15
_BINOMIAL_PITCH = (1.29, 1.45)  # between its baselines; a matrix's rows are closer
_BINOMIAL_MARGIN = 0.3
_ON_AXIS = 0.08
_AS_TALL = 0.9  # of a brace's height; such a node is beside the cases, and not among them


def fences_of(nodes: list[Node]) -> list[Fence]:
    """The tall delimiters in pairs, or alone."""
    tall = [
        node
        for node in nodes
        if node.is_centred and (node.text in OPENING or node.text in CLOSING or node.text in BARS) and is_tall(node)
    ]
    if not tall:
        return []
    fences: list[Fence] = []
    opened: list[Node] = []
    for node in sorted(tall, key=attrgetter("x0")):
        alike = [
            each for each in opened if max(abs(each.y0 - node.y0), abs(each.y1 - node.y1)) < _SAME_EXTENT * node.size
        ]
        if node.text in CLOSING:
            partner = next((each for each in reversed(alike) if each.text in OPENING), alike[-1] if alike else None)
        else:
            partner = alike[-1] if alike and node.text in BARS and alike[-1].text == node.text else None
        if partner:
            opened.remove(partner)
        if partner or node.text in CLOSING:
            fences.append((partner, node))
        else:
            opened.append(node)
    return fences + [(node, None) for node in reversed(opened)]


def at_fence(fence: Fence, nodes: list[Node], size: float) -> Stack | None:
    """What a fence holds becomes a grid, if it has several rows. The delimiters stay beside it."""
    opening, closing = fence
    sign = opening or closing
    assert sign is not None
    held = [node for node in nodes if sign.y0 < node.y < sign.y1 and node is not opening and node is not closing]
    held = [node for node in held if (not opening or node.x > opening.x) and (not closing or node.x < closing.x)]
    if not (opening and closing):
        held = _up_to_the_rest(sign, sorted(held, key=attrgetter("x0"), reverse=not opening))
    rows = bands(held)
    if len(rows) < 2:
        return None
    grid = grid_of(rows, "matrix", size)
    grid.size = sign.size
    grid.centre_on(sign.axis)
    if opening and closing and opening.text + closing.text == "()" and _is_binomial(grid, opening, size):
        binomial = node_over("fraction", "binom", [opening, grid, closing], opening)
        binomial.parts = [row[0] for row in grid.cells]
        return [opening, *held, closing], binomial
    if max(node.size for node in held) < SCRIPT_SIZE * size:
        grid.text = "smallmatrix"
    return held, grid


def _up_to_the_rest(sign: Node, beside: list[Node]) -> list[Node]:
    """A lone brace holds the nodes `beside` it, which start at it, until the formula goes on along its axis."""
    for at, node in enumerate(beside):
        if node.height > _AS_TALL * sign.height:
            return beside[:at]
        if node.size > SCRIPT_SIZE * sign.size and abs(node.axis - sign.axis) < _ON_AXIS * sign.size:
            before = beside[:at]
            is_in_a_row = any(abs(each.axis - node.axis) < _ON_AXIS * sign.size for each in before)
            is_clear = all(each.x1 < node.x0 or each.x0 > node.x1 for each in before)
            if is_clear and not is_in_a_row and all(abs(each.y - sign.y) < sign.size for each in beside[at:]):
                return before if len(bands(before)) > 1 else beside
    return beside


def _is_binomial(grid: Node, opening: Node, size: float) -> bool:
    if [len(row) for row in grid.cells] != [1, 1] or grid.left - opening.right > _BINOMIAL_MARGIN * size:
        return False
    above, below = (level_of(row[0]) for row in grid.cells)
    least, most = _BINOMIAL_PITCH
    return above.size < SCRIPT_SIZE * size or least < (below.baseline - above.baseline) / size < most
