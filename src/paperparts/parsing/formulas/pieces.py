"""Signs that are drawn in several pieces: tall delimiters, long arrows, negations, dots and horizontal braces."""

import unicodedata
from itertools import pairwise
from operator import attrgetter

from paperparts.parsing.formulas.tree import Node, without
from paperparts.reading.shapes.alphabet import UNKNOWN
from paperparts.reading.shapes.symbols import ACCENTS, DELIMITERS, LARGE_OPERATORS, NEGATION, RELATIONS

# Distances are in ems.
_TOUCHING = 0.1
_SAME_COLUMN = 0.12
_OVERLAP = 0.03
_STACKED = 0.3  # as ∼ is over = in ≅
_TALL = 1.13  # an ordinary bracket is 1
_LARGE = 0.88  # an ordinary ⊕ or Σ is under 0.75
_BRACE_GAP = 0.4
_NAME_GAP = 0.6
_FLAT = 0.55
_DOT_STEP = (0.2, 0.5)

# A stack is the first sign whose pieces it has.
_STACKS = [
    tuple(entry.split(":"))
    for entry in "⎷:√ √:√ ⌠:∫ ⎨:{ ⎬:} ⎛⎝:( ⎞⎠:) ⎡⎣:[ ⎤⎦:] ⎣:⌊ ⎦:⌋ ⎡:⌈ ⎤:⌉ ⌊:⌊ ⌋:⌋ ⌈:⌈ ⌉:⌉ ↑:↑ ↓:↓".split()
]
_STRAIGHT, _DOUBLE = frozenset("|∣⎜⎟⎢⎥⎪⏐⎮"), frozenset("‖∥")
_LOWEST = frozenset("⎷⌡⎩⎭⎝⎠⎣⎦⌊⌋↓")
_PIECES = _STRAIGHT | _DOUBLE | _LOWEST | {piece for pieces, _ in _STACKS for piece in pieces} | {*"⎧⎫", UNKNOWN}
# The two signs that overlap, and what they make.
_JOINS = {
    (entry[0], entry[1]): entry[2]
    for entry in (
        "−−− −→⟶ →−⟶ ⟶−⟶ −←⟵ ←−⟵ ⟵−⟵ ←→⟷ ⟵→⟷ =⇒⟹ ⇐=⟸ ⟸=⟸ ⇐⇒⟺ ⟸⇒⟺ ↦→↦ →↦↦ ↦−⟼ −↦⟼ ⟼−⟼ ⟼→⟼ "
        "↪→↪ ↩→↪ ←↩↩ ←↪↩ |=⊨ ▷◁⋈ ⊲⊳⋈ ∫∫∬ ∬∫∭ ∼=≅ =∼≅ =.≐ ≠=≠ ≁=≇ =≁≇ =≠≠ /0∅ 0/∅ ¯¯¯ ¯\u20d7\u20d7 ħhħ hħħ"
    ).split()
}
_SLASHES = ("/", "∕", "⁄", NEGATION)
_NAMES = {("lim", "sup"), ("lim", "inf"), ("arg", "max"), ("arg", "min"), ("ess", "sup"), ("ess", "inf")}
_JOINING = {sign for pair in _JOINS for sign in pair} | RELATIONS.keys() | set(_SLASHES)
_ENLARGED = dict(zip("⊕⊗⊙⊎⊔∪∩∧∨⨿ΣΠ", "⨁⨂⨀⨄⨆⋃⋂⋀⋁∐∑∏", strict=True))
OVERBRACE, UNDERBRACE = "⏞", "⏟"
_BRACE_PIECES = frozenset((OVERBRACE, UNDERBRACE, UNKNOWN, "⎴", "-"))


def assembled(nodes: list[Node], size: float) -> list[Node]:
    """Each sign as one node. `size` is that of the formula's letters."""
    texts = {node.text for node in nodes}
    if texts & {OVERBRACE, UNDERBRACE, UNKNOWN}:
        nodes = _with_braces(nodes, size)
    if texts & _PIECES:
        nodes = _with_stacks(nodes, size)
    if len(texts & _JOINING) > 1 or "∫" in texts:
        nodes = _with_joins(nodes)
    if "lim" in texts or "arg" in texts or "ess" in texts:
        nodes = _with_names(nodes)
    if "." in texts:
        nodes = _with_dots(nodes)
    for node in nodes:
        if node.size > size:  # some programs enlarge a sign by setting it in a larger size
            node.size = size
        if node.text in _ENLARGED and node.height > _LARGE * node.size:
            node.text = _ENLARGED[node.text]
        if node.text in LARGE_OPERATORS or (node.text in DELIMITERS and is_tall(node)):
            node.centre_on(node.y)
    return nodes


def is_tall(node: Node) -> bool:
    return node.height > _TALL * node.size


def _with_stacks(nodes: list[Node], size: float) -> list[Node]:
    stacks: list[list[Node]] = []
    # OpenType fonts may name the straight piece of a brace as a brace.
    pieces = _PIECES | {brace for node in nodes for middle, brace in ("⎨{", "⎬}") if node.text == middle}
    for piece in sorted((node for node in nodes if node.text in pieces), key=attrgetter("y0")):
        stack = next((stack for stack in stacks if _stands_on(stack[-1], piece, size)), None)
        if stack:
            stack.append(piece)
        else:
            stacks.append([piece])
    for top, *rest in stacks:
        if rest or top.text in _STRAIGHT:
            top.text = _sign_of({piece.text for piece in (top, *rest)})
            top.cover(rest)
        if rest:
            top.centre_on(top.y)
    return without(nodes, [piece for stack in stacks for piece in stack[1:]])


def _stands_on(upper: Node, lower: Node, size: float) -> bool:
    is_in_line = abs(upper.left - lower.left) < _SAME_COLUMN * size or (upper.x0 < lower.x1 and lower.x0 < upper.x1)
    return is_in_line and lower.y0 < upper.y1 + _TOUCHING * size and upper.text not in _LOWEST


def _sign_of(pieces: set[str]) -> str:
    if pieces <= _STRAIGHT or pieces <= _DOUBLE:
        return "|" if pieces <= _STRAIGHT else "‖"
    return next((sign for needed, sign in _STACKS if pieces.issuperset(needed)), UNKNOWN)


def _with_joins(nodes: list[Node]) -> list[Node]:
    taken: list[Node] = []
    within_reach: list[Node] = []
    for node in sorted((node for node in nodes if node.text in _JOINING), key=attrgetter("left")):
        overlap = 0 if node.text in ACCENTS else _OVERLAP * node.size
        within_reach = [each for each in within_reach if each.right > node.left + overlap]
        for earlier in within_reach:
            if sign := _joined(earlier, node):
                if node.text in RELATIONS and node.text != "∼":
                    earlier.baseline = node.baseline
                earlier.text = sign
                earlier.cover([node])
                taken.append(node)
                break
        else:
            within_reach.append(node)
    return without(nodes, taken) if taken else nodes


def _joined(first: Node, second: Node) -> str | None:
    gap = max(first.y0, second.y0) - min(first.y1, second.y1)
    if gap > _STACKED * first.size or abs(first.size - second.size) > _TOUCHING * first.size:
        return None
    slash, other = (first, second) if first.text in _SLASHES else (second, first)
    if slash.text in _SLASHES and not other.left < slash.x < other.right:
        return None
    if slash.text in _SLASHES and other.text in RELATIONS:
        return unicodedata.normalize("NFC", other.text + NEGATION)
    return _JOINS.get((first.text, second.text))


def _with_names(nodes: list[Node]) -> list[Node]:
    """An operator's name may be two words. Its last stays as its part, since a limit may be under that alone."""
    taken = []
    for first, second in pairwise(nodes):
        if (first.text, second.text) in _NAMES and 0 < second.left - first.right < _NAME_GAP * first.size:
            first.text, first.parts = first.text + second.text, [[second]]
            first.cover([second])
            taken.append(second)
    return without(nodes, taken)


def _with_dots(nodes: list[Node]) -> list[Node]:
    """⋮ and ⋱ are three full stops, each a step below the last."""
    dots = sorted((node for node in nodes if node.text == "."), key=attrgetter("y0"))
    if len(dots) < 3 or dots[0].baseline == dots[-1].baseline:
        return nodes
    taken: list[Node] = []
    for first in dots:
        second = None if first in taken else _next_dot(first, dots)
        if second and (third := _next_dot(second, dots)):
            is_upright = abs(third.x - first.x) < _TOUCHING * first.size
            first.text, first.baseline = "⋮" if is_upright else "⋱", third.baseline
            first.cover([second, third])
            first.is_centred = True
            taken += [second, third]
    return without(nodes, taken)


def _next_dot(dot: Node, dots: list[Node]) -> Node | None:
    least, most = (step * dot.size for step in _DOT_STEP)
    return next((each for each in dots if least < each.y - dot.y < most and -least < each.x - dot.x < most), None)


def _with_braces(nodes: list[Node], size: float) -> list[Node]:
    """A horizontal brace is a chain of tips, with rules or straight pieces between them."""
    flat = [
        node for node in nodes if (node.kind == "rule" or node.text in _BRACE_PIECES) and node.height < _FLAT * size
    ]
    chains: list[list[Node]] = []
    for piece in sorted(flat, key=attrgetter("x0")):
        chain = next((chain for chain in chains if _touch(chain[-1], piece, size)), None)
        if chain:
            chain.append(piece)
        elif piece.text in (OVERBRACE, UNDERBRACE, UNKNOWN):
            chains.append([piece])
    for tip, *rest in chains:
        if tip.text == UNKNOWN and len(rest) >= 3:  # its ends bend towards what it holds
            tip.text = UNDERBRACE if tip.y < rest[len(rest) // 2].y else OVERBRACE
        if tip.text != UNKNOWN:
            tip.kind = "brace"
        tip.cover(rest)
    return without(nodes, [piece for chain in chains for piece in chain[1:]])


def _touch(first: Node, second: Node, size: float) -> bool:
    """Of a row of straight glyphs that overlap, PDFium keeps only the first."""
    is_straight = first.kind != "rule" and first.height < _TOUCHING * size
    return (is_straight or second.x0 < first.x1 + _BRACE_GAP * size) and first.y0 < second.y1 and second.y0 < first.y1
