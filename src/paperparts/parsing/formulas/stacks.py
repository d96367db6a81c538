"""What a formula sets above and below: fractions, roots, accents, braces and limits.

Each function takes one `mark`, and returns the nodes that it holds with the node that they make, or None.
"""

from operator import attrgetter

from paperparts.parsing.formulas.pieces import OVERBRACE
from paperparts.parsing.formulas.rows import bands, bottom_of, level_of, row_of, stacked, top_of
from paperparts.parsing.formulas.tree import SCRIPT_SIZE, Node, UnsureError, middle_of, node_over, without
from paperparts.reading.shapes.alphabet import UNKNOWN
from paperparts.reading.shapes.symbols import ACCENTS, INTEGRALS, LARGE_OPERATORS, OPENING

Stack = tuple[list[Node], Node]

# Distances are in ems.
_OVERHANG = 0.3  # of ink, beyond the bar that spans it
_BAR_REACH = 0.75
_CLOSE = 0.3  # an overline or an accent to its letters
_OFF_CENTRE = 0.2
_BAR_MARGIN = 0.75  # the most by which a bar is wider than what it spans
_CORNER = 0.2  # between a radical sign and its bar
_NEIGHBOUR = 2.0
_LEAN = 0.07
_WIDE_ACCENT = 0.7
_SCRIPT_GAP = 0.1
_LIMIT_REACH = 0.52
_LIMIT_GAP = 0.4  # between its signs
_ROW_EXTENT = (-1.0, 0.4)  # the middles of its signs and their scripts, from its baseline
_LIMIT_PITCH = 1.0  # between its rows
_WIDE_ACCENTS = {"hat": "widehat", "tilde": "widetilde", "bar": "overline", "vec": "overrightarrow"}
OVER_ARROWS = dict.fromkeys("→⟶", "overrightarrow") | dict.fromkeys("←⟵", "overleftarrow")
_left = attrgetter("left")


def at_rule(mark: Node, nodes: list[Node], size: float) -> Stack:
    if mark.height > mark.width:
        raise UnsureError("it has a vertical rule")
    for sign in nodes:
        if sign.text in ("√", UNKNOWN) and max(abs(sign.x1 - mark.x0), abs(sign.y0 - mark.y0)) < _CORNER * size:
            return _root(sign, mark, nodes, size)
    above, below = (_next_to(mark, nodes, side, _BAR_REACH * size, size) for side in (-1, 1))
    is_overline = bool(above and below) and _is_overline(mark, below, nodes, size)
    if _is_centred(above, mark, size) and _is_centred(below, mark, size) and not is_overline:
        if not (_fills(above, mark, size) or _fills(below, mark, size)):
            raise UnsureError("a fraction's bar is wider than its parts")
        members = [mark, *above, *below]
        fraction = node_over("fraction", "frac", members, max(members[1:], key=attrgetter("size")))
        fraction.parts = [row_of(above, size), row_of(below, size)]
        fraction.centre_on(mark.y)
        return members, fraction
    if above and below and max(node.size for node in above + below) < SCRIPT_SIZE * size and not is_overline:
        raise UnsureError("a fraction's parts are not centred")
    if _fills(below, mark, size) and min(node.y0 for node in below) - mark.y < _CLOSE * size:
        # Programs that lack fonts for formulas draw the radical sign as a path, and leave only a hole for us to see.
        is_typeset = any(node.is_typeset for node in nodes)
        if not is_typeset and not any(abs(node.right - mark.x0) < _CLOSE * size for node in nodes):
            raise UnsureError("a bar may be that of a root")
        return _accent("overline", mark, below, size)
    if _fills(above, mark, size) and mark.y - max(map(bottom_of, above)) < _CLOSE * size:
        return _accent("underline", mark, above, size)
    beside = [node for node in nodes if node.kind != "rule" and abs(node.baseline - mark.y) < _CORNER * node.size]
    if beside and mark.width < _BAR_MARGIN * size:  # TeX draws an underscore as a rule
        return [mark], node_over("sign", "_", [mark], min(beside, key=lambda node: abs(node.x - mark.x)))
    raise UnsureError("a rule belongs to nothing")


def at_accent(mark: Node, nodes: list[Node], size: float) -> Stack | None:
    command = ACCENTS[mark.text]
    under = [node for node in nodes if node.y > mark.y and top_of(node) - mark.y1 < _CLOSE * size and node is not mark]
    if mark.width > _WIDE_ACCENT * mark.size:
        held = sorted((node for node in under if mark.x0 - _CLOSE * size < node.x < mark.x1 + _CLOSE * size), key=_left)
        runs = [held[start:end] for start in range(len(held[:2])) for end in range(start + 1, len(held) + 1)]
        runs = [run for run in runs if run[-1].text not in OPENING]
        run = min(runs, key=lambda run: _misfit(run, mark, size), default=None)
        return _accent(_WIDE_ACCENTS.get(command, command), mark, run, size) if run else None
    held = [node for node in under if node.kind != "rule" and abs(node.x - mark.x) < node.width / 2 + _CLOSE * size]
    if not held:
        return None
    return _accent(command, mark, [min(held, key=lambda node: abs(node.x - mark.x) - node.size)], size)


def _misfit(run: list[Node], accent: Node, size: float) -> float:
    """An accent leans to the right over a lone letter, and is seldom wider than what it marks."""
    left, right = run[0].left, max(node.right for node in run)
    off_centre = abs((left + right) / 2 + _LEAN * size * (len(run) == 1) - accent.x)
    has_script = run[-1].size < SCRIPT_SIZE * run[0].size  # which is mostly outside the accent
    return (
        2 * off_centre
        + _CLOSE * size * has_script
        + max(accent.width - (right - left), (right - left - accent.width) / 8)
    )


def at_arrow(mark: Node, nodes: list[Node], size: float) -> Stack | None:
    """An arrow is an accent if it lies on letters that are no smaller."""
    held = _next_to(mark, nodes, 1, _OFF_CENTRE * size, size)
    if held and max(node.size for node in held) > SCRIPT_SIZE * mark.size:
        return _accent(OVER_ARROWS[mark.text], mark, held, size)
    return at_operator(mark, nodes, size)


def at_brace(mark: Node, nodes: list[Node], size: float) -> Stack:
    side = 1 if mark.text == OVERBRACE else -1
    held = _next_to(mark, nodes, side, _BAR_REACH * size, size)
    if not _fills(held, mark, size):
        raise UnsureError("a brace holds nothing")
    members, brace = _accent("overbrace" if side == 1 else "underbrace", mark, held, size)
    label = _limit(brace, without(nodes, members), -side, size, [mark.x], may_be_large=True)
    _set_limits(brace, label if side == 1 else [], [] if side == 1 else label, size)
    return members + label, brace


def at_operator(mark: Node, nodes: list[Node], size: float) -> Stack | None:
    """The limits of a sum or of `max`, or the label of a relation."""
    middles = [middle_of(part) for part in ([mark], *mark.parts)]
    above, below = (_limit(mark, nodes, side, size, middles) for side in (-1, 1))
    if not (above or below):
        return None
    _set_limits(mark, above, below, size)
    return [mark, *above, *below], mark


def _next_to(mark: Node, nodes: list[Node], side: int, reach: float, size: float) -> list[Node]:
    """The row that the mark spans, right above it (side -1) or below it (side 1)."""
    x0, x1, y = mark.x0, mark.x1, mark.y
    beyond = [node for node in nodes if node.x1 > x0 and node.x0 < x1 and side * (node.y - y) > 0 and node is not mark]
    rules = [side * node.y for node in beyond if node.kind == "rule" and node.x0 < mark.x < node.x1]
    slack, wall = _OVERHANG * size, min(rules, default=float("inf"))
    spanned = [
        node
        for node in beyond
        if x0 - slack < node.x0 and node.x1 < x1 + slack and x0 < node.x < x1 and side * node.y < wall
    ]
    if not spanned:
        return []
    row = bands(spanned)[0 if side == 1 else -1]
    gap = min(map(top_of, row)) - mark.y1 if side == 1 else mark.y0 - max(map(bottom_of, row))
    return row if gap < reach else []


def _is_centred(row: list[Node], bar: Node, size: float) -> bool:
    return bool(row) and abs(middle_of(row) - bar.x) < _OFF_CENTRE * size


def _fills(row: list[Node], bar: Node, size: float) -> bool:
    return bool(row) and bar.width - max(node.right for node in row) + min(map(_left, row)) < _BAR_MARGIN * size


def _is_overline(bar: Node, below: list[Node], nodes: list[Node], size: float) -> bool:
    """Unlike a denominator, what is under an overline has neighbours on its baseline that no bar covers."""
    first = min(below, key=_left)
    if min(node.y0 for node in below) - bar.y > _OFF_CENTRE * size:
        return False
    bars = [node for node in nodes if node.kind == "rule" and node.y < first.y and bar.y - node.y < _OFF_CENTRE * size]
    return any(
        node.baseline == first.baseline
        and node.size == first.size
        and max(node.x0 - bar.x1, bar.x0 - node.x1) < _NEIGHBOUR * size
        and not any(each.x0 < node.x < each.x1 for each in bars)
        for node in nodes
    )


def _root(sign: Node, bar: Node, nodes: list[Node], size: float) -> Stack:
    held = [node for node in nodes if bar.x0 < node.x < bar.x1 and bar.y < node.y < sign.y1 and node is not sign]
    if not _fills(held, bar, size):
        raise UnsureError("a root holds nothing")
    small = [node for node in nodes if node.size < SCRIPT_SIZE * size and sign.y0 - _CLOSE * size < node.y < sign.y]
    index = [node for node in small if sign.x0 + _OFF_CENTRE * size / 2 < node.right < bar.x0 and node is not sign]
    for node in sorted(without(small, index), key=_left, reverse=True):
        if index and node.baseline == index[0].baseline and 0 < min(map(_left, index)) - node.left < node.size:
            index.append(node)
    members, radicand = [sign, bar, *held, *index], row_of(held, size)
    root = node_over("root", "", members, level_of(radicand))
    root.parts = [radicand, row_of(index, size)] if index else [radicand]
    return members, root


def _accent(command: str, mark: Node, held: list[Node], size: float) -> Stack:
    row = row_of(held, size)
    accent = node_over("accent", command, [*held, mark], level_of(row))
    accent.left, accent.right = min(map(_left, held)), max(node.right for node in held)
    accent.parts = [row]
    return [mark, *held], accent


def _limit(
    host: Node, nodes: list[Node], side: int, size: float, middles: list[float], may_be_large: bool = False
) -> list[Node]:
    """The rows of small signs that are centred above the host (side -1) or below it (side 1)."""
    edge, largest = host.y1 if side == 1 else host.y0, size * 2 if may_be_large else SCRIPT_SIZE * host.size
    beyond = [node for node in nodes if side * (node.y - edge) > 0 and node.x1 > host.x0 and node.x0 < host.x1]
    first = min(beyond, key=lambda node: top_of(node) if side == 1 else -bottom_of(node), default=None)
    if first is None or first.kind == "rule" or first.size > largest:
        return []
    if host.text in INTEGRALS and (first.y0 - edge if side == 1 else edge - first.y1) < _SCRIPT_GAP * size:
        return []  # a script, tucked in
    if (top_of(first) - edge if side == 1 else edge - bottom_of(first)) > _LIMIT_REACH * size:
        return []
    small = [node for node in nodes if node.size <= largest and node.kind != "rule" and side * (node.y - edge) > 0]
    tolerance = (_LIMIT_GAP if host.text in INTEGRALS else _OFF_CENTRE) * size
    limit = _centred_run(first, small, middles, tolerance, size)
    if limit and not may_be_large and _is_script(min(limit, key=_left), host, nodes):
        return []
    while limit and side == 1:  # more rows may follow, unless they are the upper limit of the next operator
        last = max(limit, key=attrgetter("baseline"))
        rest = sorted((node for node in without(beyond, limit) if node.y0 > last.y), key=attrgetter("y0"))
        if not rest or rest[0] not in small or rest[0].baseline - last.baseline > _LIMIT_PITCH * size:
            break
        run = _centred_run(rest[0], without(small, limit), middles, tolerance, size)
        if not run or any(node.text in LARGE_OPERATORS and node.y0 - rest[0].y1 < _LIMIT_REACH * size for node in rest):
            break
        limit += run
    return limit


def _is_script(first: Node, host: Node, nodes: list[Node]) -> bool:
    """Of a sign in the next row, which lies under the host by chance."""
    return any(
        first.size < SCRIPT_SIZE * node.size
        and node.text not in ("", "√")
        and node.x < first.left < node.right + _SCRIPT_GAP * node.size
        and top_of(node) < first.baseline
        and first.y0 < bottom_of(node)
        and abs(node.axis - first.axis) < abs(host.axis - first.axis) - _SCRIPT_GAP * node.size
        for node in nodes
    )


def _centred_run(seed: Node, nodes: list[Node], middles: list[float], tolerance: float, size: float) -> list[Node]:
    """The longest run of adjacent nodes in the seed's row that is centred. Its neighbours' limits may be near."""
    near = [node for node in nodes if top_of(node) < bottom_of(seed) and bottom_of(node) > top_of(seed)]
    level = max((node for node in near if abs(node.x - seed.x) < size), key=attrgetter("size"))
    top, bottom = (level.baseline + extent * level.size for extent in _ROW_EXTENT)
    row = sorted((node for node in nodes if top < node.y < bottom or node is seed), key=_left)
    best: list[Node] = []
    for start, first in enumerate(row):
        if first.left > seed.left:
            break
        right = first.left
        for end in range(start, len(row)):
            if row[end].left - right > _LIMIT_GAP * size:
                break
            right = max(right, row[end].right)
            is_centred = any(abs((first.left + right) / 2 - middle) < tolerance for middle in middles)
            if is_centred and right >= seed.right and end + 1 - start > len(best):
                best = row[start : end + 1]
    return best


def _set_limits(host: Node, above: list[Node], below: list[Node], size: float) -> None:
    host.has_limits = bool(above or below)
    host.superscript, host.subscript = (stacked(limit, size) for limit in (above, below))
    host.cover(above + below)
