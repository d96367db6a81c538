"""The level of each heading: from its number, or else from how prominent its type is."""

import re
from collections import Counter, defaultdict

from paperparts.core.page import Style
from paperparts.structure.drafts import Draft

_DECIMAL = re.compile(r"(?:Appendix )?(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.?\s")
_ROMAN = re.compile(r"[IVX]{1,4}\.\s")
_LETTER = re.compile(r"[A-Z]\.\s")
_TOP_LEVEL = re.compile(
    r"(?i)(abstract|introduction|references|bibliography|acknowledge?ments?|discussion|conclusions?|results|"
    r"(materials and )?methods|appendix( [A-Z]\b.*)?)[.:]?"
)
_DEEPEST = 4

_Look = tuple[float, bool, bool, bool, bool]


def set_heading_levels(drafts: list[Draft]) -> None:
    headings = [draft for draft in drafts if draft.role == "heading"]
    roman = sum(bool(_ROMAN.match(heading.opening)) and heading.opening[1] != "." for heading in headings) > 0
    levels_by_look: dict[_Look, Counter[int]] = defaultdict(Counter)
    for heading in headings:
        heading.level = _numbered_level(heading, roman)
        if heading.level:
            levels_by_look[_look(heading)][heading.level] += 1
    known = {look: levels.most_common(1)[0][0] for look, levels in levels_by_look.items()}

    # The standard sections set the top level, so that a larger banner or two cannot push everything down.
    standard = Counter(_look(heading) for heading in headings if _TOP_LEVEL.fullmatch(heading.opening))
    if standard and 1 not in known.values():
        known[max(standard, key=lambda look: (standard[look] > 1, look))] = 1
    level = 0 if not known else 1
    top = max((look for look in known if known[look] == 1), default=None)
    first_top = next((index for index, heading in enumerate(headings) if _look(heading) == top), 0)
    in_body = {_look(heading) for heading in headings[first_top:]}
    for look in sorted(in_body, reverse=True):
        level = known.get(look) or (1 if top and look > top else min(level + 1, _DEEPEST))
        known[look] = level
    for heading in headings:
        is_standard = _TOP_LEVEL.fullmatch(heading.opening) and heading.opening.lower().startswith(
            ("abs", "ref", "ack", "app")
        )
        heading.level = heading.level or (1 if is_standard else known.get(_look(heading), 1))


def _numbered_level(heading: Draft, roman: bool) -> int | None:
    text = heading.opening
    if match := _DECIMAL.match(text):
        return 1 + match[1].count(".")
    if roman and _ROMAN.match(text) and (text[1] != "." or not heading.rows[0].is_mostly(Style.ITALIC)):
        return 1
    if roman and _LETTER.match(text):
        return 2
    return 3 if roman and re.match(r"\d\)\s", text) else None


def _look(heading: Draft) -> _Look:
    """Greater is more prominent."""
    row = heading.rows[0]
    letters = re.sub(r"[^A-Za-z]", "", row.text)
    capitals = letters.isupper() and len(letters) > 4
    return (
        round(row.size * 2) / 2,
        capitals,
        row.is_mostly(Style.BOLD),
        row.is_mostly(Style.COLOURED),
        not row.is_mostly(Style.ITALIC),
    )
