"""Gather the proposals of each figure and table around its caption."""

from dataclasses import replace
from itertools import permutations

from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.core.markers import BULLET
from paperparts.parsing.layout.lines.captions import small_print, with_mended_captions, with_unnumbered_captions
from paperparts.parsing.layout.lines.cutting import cut_across, cut_between, cut_clear_of
from paperparts.parsing.layout.lines.proposals import LISTING, NO_BOX, Proposal
from paperparts.parsing.layout.pairing import cheapest_pairs, link_cost, with_notes

# Distances are in points.
_NEAR = 25
_SMALLEST_FLOAT = 45  # side of a square; without a caption, a smaller one is a logo or a stray label
_FRAGMENT_COST = 40
_STAND_IN_COST = 100
_ASIDE = 1000  # the cost of a proposal off to one side of a caption
_UNCAPTIONED_DOUBT = 0.5
_LISTING_WORDS = ("Algorithm", "Listing", "Procedure")
_PROSE_WORDS = 5  # in a line
_FRAME_RULES = 3  # above, below, and under its heading
_MOST_PROSE = 0.2  # of the area of a float without a caption

_Floats = dict[Proposal, Proposal]  # each caption's figure or table


def assemble_floats(proposals: list[Proposal]) -> list[Proposal]:
    proposals = with_mended_captions(proposals)
    captions = [proposal for proposal in proposals if proposal.prefix]
    obstacles = captions + [proposal for proposal in proposals if proposal.is_prose]
    texts = [
        proposal
        for proposal in proposals
        if proposal.label in (Label.TEXT, Label.TITLE, Label.LIST) and len(proposal.opening) > 10
    ]
    cutters: dict[str, list[Proposal]] = {
        **dict.fromkeys(FLOATS, obstacles),
        **dict.fromkeys((Label.FORMULA, LISTING), captions + texts),
    }
    proposals = [part for proposal in proposals for part in cut_clear_of(proposal, cutters.get(proposal.label, []))]
    proposals = _without_inner_floats(proposals)

    floats = _seeds(proposals, captions, obstacles)
    while halved := _halved(floats, captions, proposals, obstacles):
        proposals, floats = halved
    rest = [proposal for proposal in proposals if proposal not in floats.values()]
    floats = {caption: replace(body, label=_kind(caption), caption_box=caption.box) for caption, body in floats.items()}
    rest = _grow(floats, rest, obstacles)
    for caption, body in floats.items():
        inner = [proposal for proposal in rest if _belongs(proposal, body, caption)]
        floats[caption], rest = (
            _without_caption_trim(body.joined(*inner), caption),
            [proposal for proposal in rest if proposal not in inner],
        )
    return [*floats.values(), *with_unnumbered_captions(_uncaptioned(rest, obstacles))]


def _kind(caption: Proposal) -> str:
    return caption.prefix.kind.title() if caption.prefix else Label.FIGURE


def _without_inner_floats(proposals: list[Proposal]) -> list[Proposal]:
    """A fragment within a float must not claim a caption for itself."""
    outer: list[Proposal] = []
    for proposal in sorted(
        (proposal for proposal in proposals if proposal.label in FLOATS), key=lambda proposal: -proposal.box.area
    ):
        place = next((place for place, other in enumerate(outer) if proposal.is_inside(other.box, 0.95)), None)
        if place is None:
            outer.append(proposal)
        else:
            outer[place] = outer[place].joined(proposal)
    return [proposal for proposal in proposals if proposal.label not in FLOATS] + outer


def _without_caption_trim(body: Proposal, caption: Proposal) -> Proposal:
    """The rule or the band that a journal sets its captions on is no part of the figure."""

    def is_trim(box: Box) -> bool:
        return (
            box.x0 < caption.box.x0 + 1
            and box.x1 > caption.box.x1 - 1
            and box.height < _NEAR / 2
            and box.gaps(caption.box)[1] < _NEAR / 2
        )

    graphics = [graphic for graphic in body.graphics if not is_trim(graphic.box)]
    return (
        replace(body, graphics=graphics)
        if body.label == Label.FIGURE and any(each.box.height > _NEAR for each in graphics)
        else body
    )


def _seeds(proposals: list[Proposal], captions: list[Proposal], obstacles: list[Proposal]) -> _Floats:
    """One proposal for each caption. Where the model saw no float, a listing, a picture or small print may stand in."""
    costs = {}
    small, notes = small_print(proposals), [proposal.box for proposal in proposals if proposal.label == Label.FOOTNOTE]
    for proposal in proposals:
        is_picture = (
            proposal.label == NO_BOX
            and not proposal.lines
            and min(proposal.box.width, proposal.box.height) > _SMALLEST_FLOAT
        )
        if not (proposal.label in (*FLOATS, LISTING, Label.FORMULA) or is_picture or proposal in small):
            continue
        for caption in captions:
            box = with_notes(proposal.label, proposal.box, notes)
            way = _between(box, caption.box)
            is_rule = not proposal.lines and min(proposal.box.width, proposal.box.height) < _NEAR / 3
            if is_rule or any(other is not caption and other.is_crossed_by(way) for other in obstacles):
                continue
            if proposal.label in FLOATS:
                extra = _FRAGMENT_COST * (proposal.box.area < _SMALLEST_FLOAT**2)
                costs[caption, proposal] = link_cost(proposal.label, box, caption.box, caption.opening) + extra
            elif proposal in small and (proposal.box.y0 > caption.box.y0 or _kind(caption) != Label.FIGURE):
                continue
            elif (
                max(proposal.box.gaps(caption.box)) < _NEAR
                and caption.box.overlap(proposal.box) < 0.5 * caption.box.area
            ):
                costs[caption, proposal] = (
                    link_cost(_kind(caption), proposal.box, caption.box, caption.opening) + _STAND_IN_COST
                )
    return cheapest_pairs(costs)


def _halved(
    floats: _Floats, captions: list[Proposal], proposals: list[Proposal], obstacles: list[Proposal]
) -> tuple[list[Proposal], _Floats] | None:
    """A proposal that has two captions is two floats."""
    for first, second in permutations(captions, 2):
        for body in (floats.get(first), floats.get(second)):
            if body and len(halves := _halves(body, first.box, second.box)) > 1:
                parts = [proposal for proposal in proposals if proposal is not body] + halves
                again = _seeds(parts, captions, obstacles)
                is_stack = first.box.x1 > second.box.x0  # a caption in the next column may have a float of its own
                if len(again) > len(floats) or (len(again) == len(floats) and not is_stack):
                    return parts, again
    return None


def _halves(body: Proposal, first: Box, second: Box) -> list[Proposal]:
    if first.x1 <= second.x0 and _lies_over(body.box, first) and _lies_over(body.box, second):
        return cut_between(body, first, second)
    if first.y1 <= second.y0 and _lies_beside(body.box, first) and _lies_beside(body.box, second):
        return cut_across(body, first, second)
    return [body]


def _lies_beside(body: Box, caption: Box) -> bool:
    across, down = body.gaps(caption)
    return down < -0.5 * caption.height and 0 < across < 3 * _NEAR


def _lies_over(body: Box, caption: Box) -> bool:
    across, down = body.gaps(caption)
    return across < -0.5 * caption.width and down < 3 * _NEAR


def _grow(floats: _Floats, rest: list[Proposal], obstacles: list[Proposal]) -> list[Proposal]:
    """Add the other proposals, cheapest first, never reaching across prose or another float. Return what is left."""
    links = [
        (_cost(proposal, caption, body), proposal, caption)
        for proposal in rest
        if proposal.label in (*FLOATS, LISTING)
        for caption, body in floats.items()
    ]
    left = dict.fromkeys(rest)
    for last_chance in (False, True):
        for _, proposal, caption in sorted(links, key=lambda link: link[0]):
            body = floats[caption]
            box, gap = Box.around([proposal.box, body.box]), max(proposal.box.gaps(body.box))
            # A caption may sit in a corner of its figure.
            crossed = (other for other in obstacles if not (last_chance and other is caption and gap < _NEAR / 2))
            if proposal in left and (
                proposal.is_inside(body.box, 0.8)
                or (
                    (proposal.label == body.label or gap < (_NEAR if proposal.label in FLOATS else _NEAR / 3))
                    and not any(other.is_crossed_by(box) and not other.is_crossed_by(body.box) for other in crossed)
                    and not any(other.box.overlap(box.grown(-3)) for other in floats.values() if other is not body)
                )
            ):
                floats[caption] = body.joined(proposal)
                del left[proposal]
    return list(left)


def _cost(proposal: Proposal, caption: Proposal, body: Proposal) -> float:
    cost = link_cost(proposal.label, proposal.box, caption.box, caption.opening)
    return min(cost, _ASIDE) + sum(max(gap, 0) for gap in proposal.box.gaps(body.box))


def _between(box: Box, caption: Box) -> Box:
    across, down = box.gaps(caption)
    if down >= across:
        top = min(box.y1, caption.y1)
        return Box(box.x0, top, box.x1, top + max(down, 0))
    left = min(box.x1, caption.x1)
    return Box(left, box.y0, left + max(across, 0), box.y1)


def _belongs(proposal: Proposal, body: Proposal, caption: Proposal) -> bool:
    """Whatever lies in a float is part of it, and so are sub-captions between a figure and its caption."""
    if not proposal.lines:
        is_its_frame = body.is_inside(proposal.box, 0.95) and proposal.box.area < 3 * body.box.area
        return body.label == Label.TABLE and is_its_frame and proposal.box.overlap(caption.box) < 0.5 * caption.box.area
    if proposal.prefix:
        return False
    if proposal.is_inside(body.box, 0.7):
        return True
    reach = Box.around([body.box, _between(body.box, caption.box)])
    is_sub_caption = (body.label == Label.FIGURE and not proposal.is_prose) or proposal.opening.startswith("(")
    return is_sub_caption and proposal.is_inside(reach, 0.6)


def _uncaptioned(proposals: list[Proposal], obstacles: list[Proposal]) -> list[Proposal]:
    loose: list[Proposal] = []
    for proposal in sorted(
        (proposal for proposal in proposals if proposal.label in FLOATS), key=lambda proposal: -proposal.box.area
    ):
        for place, other in enumerate(loose):
            close = max(proposal.box.gaps(other.box)) < (2 * _NEAR if proposal.label == other.label else 0)
            if close and not any(
                obstacle.is_crossed_by(Box.around([proposal.box, other.box])) for obstacle in obstacles
            ):
                loose[place] = other.joined(proposal)
                break
        else:
            loose.append(proposal)
    return [proposal for proposal in proposals if proposal.label not in FLOATS] + [
        _doubted(proposal, obstacles) for proposal in loose
    ]


def _doubted(proposal: Proposal, obstacles: list[Proposal]) -> Proposal:
    label = proposal.label
    if sum(proposal.box.overlap(other.box) for other in obstacles) > _MOST_PROSE * proposal.box.area:
        # Rules and ornaments that touch have a box around the text that they frame.
        return replace(
            proposal,
            label=Label.TEXT.value if proposal.lines else NO_BOX,
            graphics=[] if proposal.lines else proposal.graphics,
        )
    if label == Label.TABLE and _is_framed_prose(proposal):
        has_bullets = any(BULLET.match(f"{line.text} ") for line in proposal.lines)
        return replace(proposal, label=(Label.LIST if has_bullets else Label.TEXT).value, graphics=[])
    if proposal.opening.startswith(_LISTING_WORDS):
        label = LISTING
    elif (
        label == Label.TABLE
        and not proposal.graphics
        and len({round(line.baseline) for line in proposal.lines}) == len(proposal.lines)
    ):
        label = Label.TEXT.value  # one column and no rule
    elif proposal.box.area < _SMALLEST_FLOAT**2 or proposal.box.height < _NEAR:
        label = Label.TEXT.value if proposal.lines else NO_BOX
    return replace(proposal, label=label, score=proposal.score * _UNCAPTIONED_DOUBT)


def _is_framed_prose(proposal: Proposal) -> bool:
    """As in a box of key points: one column of long lines, with no rule between them."""
    lines = [line for line in proposal.lines if len(line.text) > 2]  # without the bullets
    is_one_column = len({round(line.baseline) for line in lines}) == len(lines)
    is_wordy = 2 * sum(len(line.word_boxes) >= _PROSE_WORDS for line in lines) > len(lines)
    rules = sum(graphic.horizontal_rules for graphic in proposal.graphics)
    return is_one_column and is_wordy and rules <= _FRAME_RULES and not proposal.opening.startswith(_LISTING_WORDS)
