"""From the leaves of a formula to its rows, inline or on display."""

from paperparts.parsing.formulas.fences import Fence, at_fence, fences_of
from paperparts.parsing.formulas.pieces import OVERBRACE, UNDERBRACE, assembled
from paperparts.parsing.formulas.stacks import OVER_ARROWS, Stack, at_accent, at_arrow, at_brace, at_operator, at_rule
from paperparts.parsing.formulas.tree import SCRIPT_SIZE, Node, UnsureError, without
from paperparts.reading.shapes.symbols import ACCENTS, LARGE_OPERATORS, RELATIONS

MOST_SIGNS = 1200  # in one formula; the time grows with their square
_MARKS = frozenset((*ACCENTS, *OVER_ARROWS, OVERBRACE, UNDERBRACE))
_TAKE_LIMITS = frozenset((*LARGE_OPERATORS, *RELATIONS))


def size_of(nodes: list[Node]) -> float:
    """Of a formula's own letters and digits."""
    return max([node.size for node in nodes if node.text.isalnum() or node.text == "="] or [nodes[0].size])


def with_structures(nodes: list[Node], size: float) -> list[Node]:
    """Whatever reaches above or below a row becomes one node, so that only rows with their scripts are left.

    The narrowest go first: then all that a structure holds is already whole.
    """
    if len(nodes) > MOST_SIGNS:
        raise UnsureError(f"it has over {MOST_SIGNS} signs")
    nodes = assembled(nodes, size)
    small = [node for node in nodes if node.size < SCRIPT_SIZE * size and node.kind != "rule"]
    marks: list[tuple[float, Node | Fence]] = [
        (node.width, node)
        for node in nodes
        if node.kind == "rule" or node.text in _MARKS or (small and _has_limit(node, small))
    ]
    marks += [(_width_of(fence), fence) for fence in fences_of(nodes)]
    for _, mark in sorted(marks, key=lambda each: each[0]):
        if stack := _stack_at(mark, nodes, size):
            nodes = [*without(nodes, stack[0]), stack[1]]
    return nodes


def _has_limit(node: Node, small: list[Node]) -> bool:
    """A quick test, which lets through some that have none."""
    if node.kind != "word" and node.text not in _TAKE_LIMITS and not node.text.isupper():  # such as an expectation
        return False
    x0, y0, x1, y1 = node.x0, node.y0, node.x1, node.y1
    return any(each.x0 < x1 and each.x1 > x0 and (each.y0 > y1 or each.y1 < y0) for each in small)


def _width_of(fence: Fence) -> float:
    opening, closing = fence
    return closing.x1 - opening.x0 if opening and closing else float("inf")


def _stack_at(mark: Node | Fence, nodes: list[Node], size: float) -> Stack | None:
    if not isinstance(mark, Node):
        return at_fence(mark, nodes, size) if all(each in nodes for each in mark if each) else None
    if mark not in nodes:
        return None
    if mark.kind == "rule":
        return at_rule(mark, nodes, size)
    if mark.text in ACCENTS:
        return at_accent(mark, nodes, size)
    if mark.kind == "brace":
        return at_brace(mark, nodes, size)
    return (at_arrow if mark.text in OVER_ARROWS else at_operator)(mark, nodes, size)
