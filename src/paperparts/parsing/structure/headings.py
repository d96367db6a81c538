"""The level of each heading: from its number, or else from how prominent its type is."""

import re
from collections import Counter, defaultdict

from paperparts.core.page import Style
from paperparts.parsing.drafts import DraftBlock

_DECIMAL = re.compile(r"(?:Appendix )?(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.?\s")
_ROMAN = re.compile(r"[IVX]{1,4}\.\s")
_LETTER = re.compile(r"[A-Z]\.\s")
_TOP_LEVEL = re.compile(
    r"(?i)(introduction|references|bibliography|acknowledge?ments?|(results and )?discussion|conclusions?|results|"
    r"(materials and )?methods|appendix( [A-Z]\b.*)?)[.:]?"
)
_ALWAYS_TOP = re.compile(r"(?i)abstract$|references$|acknowledge?ments?$|appendix\b")
_FRONT_MATTER = re.compile(r"(?i)(abstract|summary|key ?words|index terms|subjects)$")
_BODY = ("abstract", "paragraph", "reference", "list_item")
_DEEPEST = 4

_Look = tuple[float, bool, bool, bool, bool, bool]


def set_heading_levels(drafts: list[DraftBlock]) -> None:
    starts = {(draft.page, round(row.box.x0)) for draft in drafts if draft.role in _BODY for row in draft.rows[:3]}

    def look_of(heading: DraftBlock) -> _Look:
        page, x = heading.page, round(heading.box.x0)
        return _look(
            heading, flush=any((each, x + dx) in starts for each in (page - 1, page, page + 1) for dx in range(-4, 3))
        )

    headings = [draft for draft in drafts if draft.role == "heading"]
    roman = sum(bool(_ROMAN.match(heading.opening)) and heading.opening[1] != "." for heading in headings) > 0
    levels_by_look: dict[_Look, Counter[int]] = defaultdict(Counter)
    for heading in headings:
        heading.level = _numbered_level(heading, roman)
        if heading.level:
            levels_by_look[look_of(heading)][heading.level] += 1
    known = {look: levels.most_common(1)[0][0] for look, levels in levels_by_look.items()}

    # The standard sections set the top level, so that a larger banner or two cannot push everything down.
    standard = Counter(look_of(heading) for heading in headings if _TOP_LEVEL.fullmatch(heading.opening))
    if standard and 1 not in known.values():
        known[max(standard, key=lambda look: (standard[look] > 1, look))] = 1

    # A new look is one level under the nearest open heading that is at least as large.
    open_headings: list[tuple[_Look, int]] = []
    for heading in headings:
        look = look_of(heading)
        above = [level for other, level in open_headings if other[0] >= look[0] and other != look]
        level = heading.level or (1 if _ALWAYS_TOP.match(heading.opening) else known.get(look))
        heading.level = level or min(max(above, default=0) + 1, _DEEPEST)
        is_front_matter = _FRONT_MATTER.match(heading.opening) and 1 not in known.values()
        if (above or not known) and not is_front_matter:
            known.setdefault(look, heading.level)
        open_headings = (
            []
            if is_front_matter
            else [*(each for each in open_headings if each[1] < heading.level), (look, heading.level)]
        )


def _numbered_level(heading: DraftBlock, roman: bool) -> int | None:
    text = heading.opening
    if match := _DECIMAL.match(text):
        return 1 + match[1].count(".")
    if roman and _ROMAN.match(text) and (text[1] != "." or not heading.rows[0].is_mostly(Style.ITALIC)):
        return 1
    if roman and _LETTER.match(text):
        return 2
    return 3 if roman and re.match(r"\d\)\s", text) else None


def _look(heading: DraftBlock, flush: bool) -> _Look:
    """Greater is more prominent."""
    row = heading.rows[0]
    letters = re.sub(r"[^A-Za-z]", "", row.text)
    capitals = letters.isupper() and len(letters) > 4
    return (
        round(row.size * 2) / 2,
        capitals,
        not flush,
        row.is_mostly(Style.BOLD),
        row.is_mostly(Style.COLOURED),
        not row.is_mostly(Style.ITALIC),
    )
