"""Rows of nodes: what is on the baseline, what is a script, and how several rows make a grid."""

from bisect import bisect
from itertools import pairwise
from operator import attrgetter, itemgetter

from paperparts.parsing.formulas.tree import AXIS, SCRIPT_SIZE, Node, UnsureError, node_over
from paperparts.reading.shapes.symbols import DELIMITERS, INTEGRALS, OPENING, OPERATIONS, RELATIONS

# Distances are in ems.
_ON_BASELINE = 0.085
_EXACTLY = 0.02
_ON_AXIS = 0.17
_BODY = 0.6  # the height that even a low sign is taken to have, so that its superscript touches it
_ROW_OVERLAP = 0.05
_ROW_PITCH = 0.95  # the least
_SMALLEST_SCRIPT = 0.8  # of the formula's size; the scripts of one so small may be no smaller
_SCRIPT_REACH = 0.75  # from its base
_SCRIPT_RISE = 0.45  # beyond its base's ink
_TUCKED = 0.42  # how far a script may start before its base ends
_APART = 0.2
_SMALL_COLUMN_GAP, _COLUMN_GAP = 0.34, 0.72
_PRIMES = frozenset("′″‴'’")
_left = attrgetter("left")


def bands(nodes: list[Node]) -> list[list[Node]]:
    """The groups that white space parts from top to bottom."""
    if len(nodes) == 1:
        return [nodes]
    groups: list[list[Node]] = []
    reach = 0.0
    for top, node in sorted(zip(map(top_of, nodes), nodes, strict=True), key=itemgetter(0)):
        if not groups or top > reach - _ROW_OVERLAP * node.size:
            groups.append([])
            reach = node.y1
        groups[-1].append(node)
        reach = max(reach, node.y1, node.baseline)
    return [row for group in groups for row in _by_baseline(group)]


def _by_baseline(band: list[Node]) -> list[list[Node]]:
    """The rows of a matrix may touch."""
    level = [node for node in band if not node.is_centred and node.kind != "rule"]
    em = max([node.size for node in level], default=0)
    axes = sorted({node.axis for node in level if node.size > SCRIPT_SIZE * em})
    if not axes or axes[-1] - axes[0] < _ROW_PITCH * em:
        return [band]
    steps = [(above, below) for above, below in pairwise(axes) if below - above > _ON_BASELINE * em]
    if any(below - above < _ROW_PITCH * em for above, below in steps):
        return [band]
    if any(node.y0 < above and below < node.y1 for node in band for above, below in steps):
        return [band]
    cuts, rows = [(above + below) / 2 for above, below in steps], [list[Node]() for _ in range(len(steps) + 1)]
    for node in band:
        rows[bisect(cuts, node.axis)].append(node)
    return rows


def top_of(node: Node) -> float:
    return node.y0 if node.kind in ("rule", "brace") else min(node.y0, node.baseline - _BODY * node.size)


def bottom_of(node: Node) -> float:
    return max(node.y1, node.baseline)


def level_of(row: list[Node]) -> Node:
    """The node that gives a parsed row its baseline and size."""
    return next((node for node in row if not node.is_centred), row[0])


def row_of(nodes: list[Node], size: float) -> list[Node]:
    """Those on the baseline, from left to right, each with its scripts. `size` is that of the whole formula."""
    if len(nodes) < 2:
        return nodes
    nodes = sorted(nodes, key=_left)
    baseline, em = _baseline(nodes)
    row: list[Node] = []
    scripts: list[Node] = []
    for node in nodes:
        if (node.baseline == baseline and node.size == em) or _is_on_baseline(node, baseline, em, bool(scripts)):
            if scripts:
                _attach(row, scripts, node, baseline, em, size)
                scripts = []
            elif row and node.x0 < row[-1].x1 and _collide(row[-1], node):
                raise UnsureError(f"{row[-1].text!r} and {node.text!r} overlap")
            row.append(node)
        elif node.size < SCRIPT_SIZE * em or node.is_centred or em < _SMALLEST_SCRIPT * size or node.text in _PRIMES:
            scripts.append(node)
        else:
            raise UnsureError(f"{node.text!r} is neither on the baseline nor a script")
    if scripts:
        _attach(row, scripts, None, baseline, em, size)
    return row


def _baseline(nodes: list[Node]) -> tuple[float, float]:
    """With the size of what stands on it. Only scripts can come before the first node that does."""
    first, largest = nodes[0], max([node.size for node in nodes if not node.is_centred], default=0)
    anchor = next(node for node in nodes if node.is_centred or node.size > SCRIPT_SIZE * largest)
    if not anchor.is_centred:
        return anchor.baseline, anchor.size
    beside = [node for node in nodes if not node.is_centred and abs(node.axis - anchor.axis) < _ON_AXIS * node.size]
    if beside:
        level = max(beside, key=attrgetter("size"))
        return level.baseline, level.size
    em = max(node.size for node in (first, *nodes))
    return anchor.axis + AXIS * em, em


def _is_on_baseline(node: Node, baseline: float, em: float, after_script: bool) -> bool:
    shift = abs(node.baseline - baseline) / em
    if node.is_centred:
        return abs(node.axis - baseline + AXIS * em) < _ON_AXIS * em
    if node.has_limits:  # TeX moves a single letter that has them to the axis
        return shift < _ON_AXIS
    if node.size < SCRIPT_SIZE * em:  # a small capital, unless it is the script of a script
        return shift < _EXACTLY and not after_script
    is_on_axis = abs(node.y - baseline + AXIS * em) < _ON_BASELINE * em
    return (
        shift < _ON_BASELINE or (node.text == "∗" and not node.is_typeset) or (node.text in DELIMITERS and is_on_axis)
    )


def _collide(first: Node, second: Node) -> bool:
    """As do the parts of a sign that is built in a way that we do not know."""
    overlap = min(first.x1, second.x1) - max(first.x0, second.x0)
    is_slanted = first.text.isalpha() or second.text.isalpha() or first.text in INTEGRALS
    return not is_slanted and overlap > 0.6 * min(first.width, second.width) and first.kind == second.kind == "sign"


def _attach(row: list[Node], scripts: list[Node], after: Node | None, baseline: float, em: float, size: float) -> None:
    """Give the last node of the `row` its scripts. Those that stand apart from it get an empty base."""
    base = row[-1] if row else None
    if after and (last := scripts[-1]).right > after.left + _TUCKED * em and last.left > after.left - _APART * em:
        raise UnsureError(f"{last.text!r} stands over or under {after.text!r}")
    for raised, lowered in _clusters(scripts, baseline, em, base):
        start = min(group[0].left for group in (raised, lowered) if group)
        gap = (start - base.right) / em if base else _SCRIPT_REACH
        takes_none = base and (base.text in RELATIONS or base.text in OPERATIONS or base.text in (",", *OPENING))
        if base is None or base.subscript or base.superscript or gap > _SCRIPT_REACH or (takes_none and gap > _APART):
            if after is None and (base is None or (gap > _SCRIPT_REACH and not (base.subscript or base.superscript))):
                raise UnsureError("a script has no base")
            if base and base.has_limits and gap < -_APART:
                raise UnsureError(f"a limit of {base.text!r} is not whole")
            base = Node("empty", "", start, baseline - em, start, baseline, baseline, em, start, start)
            row.append(base)
        elif gap < -_TUCKED and base.text not in INTEGRALS:
            raise UnsureError(f"something stands over or under {base.text!r}")
        if raised and lowered and base.text in OPENING:
            raise UnsureError("a bracket holds two rows, but is not tall")
        top, bottom = top_of(base) - _SCRIPT_RISE * em, bottom_of(base) + _SCRIPT_RISE * em
        if (raised and max(map(bottom_of, raised)) < top) or (lowered and min(map(top_of, lowered)) > bottom):
            raise UnsureError(f"a script is far from {base.text!r}")
        base.superscript = row_of(raised, size)
        base.subscript = stacked(lowered, size) if base.is_centred or base.kind == "word" else row_of(lowered, size)


def _clusters(
    scripts: list[Node], baseline: float, em: float, base: Node | None
) -> list[tuple[list[Node], list[Node]]]:
    """The raised and the lowered scripts that start at one place. A tensor's indices start one after another."""
    if len(scripts) == 1:
        return [(scripts, []) if _is_raised(scripts[0], baseline, em, ([], [])) else ([], scripts)]
    clusters: list[tuple[list[Node], list[Node]]] = []
    start = base.right if base else scripts[0].left
    reach = start
    for node in scripts:
        is_raised = _is_raised(node, baseline, em, clusters[-1] if clusters else ([], []))
        own, other = clusters[-1][:: 1 if is_raised else -1] if clusters else ([], [])
        is_staggered = other and node.left > max(reach - _EXACTLY * em, start + _APART * em)
        resumes = own and node.left > max(each.right for each in own) + _APART * em
        if not clusters or (is_staggered and (not own or resumes)):
            clusters.append(([], []))
            start = max(start, node.left)
        clusters[-1][not is_raised].append(node)
        reach = max(reach, node.right)
    return clusters


def _is_raised(node: Node, baseline: float, em: float, cluster: tuple[list[Node], list[Node]]) -> bool:
    """The script of a script may lie on the wrong side of the baseline, so it goes with the larger one before it."""
    hosts = [
        (abs(group[0].axis - node.axis), group is cluster[0])
        for group in cluster
        if group
        and node.size < 0.95 * group[0].size
        and node.left < max(each.right for each in group) + _APART * em
        and node.left > group[0].x
    ]
    if hosts and min(hosts)[0] < _SCRIPT_RISE * em:
        return min(hosts)[1]
    return node.axis < baseline - AXIS * em if node.is_centred else node.baseline < baseline


def stacked(nodes: list[Node], size: float) -> list[Node]:
    """As a row, or as the several rows of a limit."""
    rows = bands(nodes) if len(nodes) > 1 else []
    return [grid_of(rows, "substack", size)] if len(rows) > 1 else row_of(nodes, size)


def grid_of(rows: list[list[Node]], environment: str, size: float) -> Node:
    """Its columns are parted by the gaps that all `rows` have."""
    nodes = sorted((node for row in rows for node in row), key=_left)
    em = max(node.size for node in nodes)
    check_rows(rows, em)
    gap, reach, edges = (_COLUMN_GAP if em > SCRIPT_SIZE * size else _SMALL_COLUMN_GAP) * em, nodes[0].right, []
    for node in nodes:
        if node.left - reach > gap:
            edges.append(node.left)
        reach = max(reach, node.right)
    grid = node_over("grid", environment, nodes, max(nodes, key=attrgetter("size")))
    grid.centre_on(grid.y)
    grid.cells = [cells_of(row_of(row, size), edges) for row in rows]
    return grid


def cells_of(row: list[Node], edges: list[float]) -> list[list[Node]]:
    """`edges` are where the columns after the first start."""
    cells: list[list[Node]] = [[] for _ in range(len(edges) + 1)]
    for node in row:
        cells[bisect(edges, node.right if node.kind == "empty" else (node.left + node.right) / 2)].append(node)
    return cells


def check_rows(rows: list[list[Node]], em: float) -> None:
    """A row of small signs among larger ones is a limit or a label that has not found its place."""
    for row in rows:
        if not any(node.size > SCRIPT_SIZE * em or node.is_centred for node in row):
            raise UnsureError(f"{row[0].text!r} is in a row of its own, but small")
