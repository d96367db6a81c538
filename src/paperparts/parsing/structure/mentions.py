"""Find the figures and tables that a text refers to: "Fig. 3(b)", "Figs. 2-4", "Tables 1 and S2", "如图 3 所示"."""

import re

from paperparts.core.document import Block
from paperparts.core.numbering import FIGURE_WORDS, TABLE_WORDS, in_latin_digits

_NUMBER = r"(?:[A-Z][.-]?)?\d{1,3}(?:\.\d{1,2})?(?!\d)|[IVX]{1,5}\b"
_PANELS = r"(?:[a-zA-Z](?:[,–-] ?[a-zA-Z])*\b| ?\([a-zA-Z](?:[,–-] ?[a-zA-Z])*\))?"
_LINK = r" ?[–-] ?| to | through |,? and | & | or |, ?| [иіyeו] | und | et | ?[、和与及~～] ?"
_MENTION = re.compile(
    r"(?=[EeSsFfTt])(?:(?P<series>(?i:extended data|supplementary|supplemental|suppl?\.) )?"
    r"\b(?i:(?P<figure>fig(?:ure)?)|tab(?:le)?)(?P<plural>[sS])?\.? ?"
    rf"(?P<numbers>(?:{_NUMBER}){_PANELS}(?:(?:{_LINK})(?:{_NUMBER}){_PANELS})*)"
    r"|\b(?P<first>S\d+) (?:(?P<figure_after>Fig)|Table)\b)"
)
# Hebrew and Arabic join a preposition to the word, and Chinese has no spaces.
_IN_OTHER_LANGUAGES = re.compile(
    rf"(?i:(?<![a-zа-я])(?:(?P<figure>{FIGURE_WORDS})|(?<![代发發列图圖])(?:{TABLE_WORDS})))\.? ?"
    rf"(?P<numbers>(?:{_NUMBER}){_PANELS}(?:(?:{_LINK})(?:{_NUMBER}){_PANELS})*)"
)
_ENGLISH_HINT = re.compile(r"[Ff]ig|FIG|[Tt]ab|TAB")
_ITEM = re.compile(rf"(?P<link>{_LINK})?(?P<number>{_NUMBER}){_PANELS}")
_LONGEST_RANGE = 30


Mentions = dict[tuple[str, str], list[tuple[Block, str | None]]]  # by kind and number: each block, and its section


def find_mentions(blocks: list[Block]) -> Mentions:
    mentions: Mentions = {}
    section = None
    for block in blocks:
        section = block.text if block.role == "heading" else section
        for target in _mentioned_in(block):
            mentions.setdefault(target, []).append((block, section))
    return mentions


def _mentioned_in(block: Block) -> list[tuple[str, str]]:
    """Raised numbers cite references: "Figure 3.²" is not Figure 3.2."""
    if block.role not in ("abstract", "paragraph", "list_item"):
        return []
    text = block.text
    for span in (span for span in block.spans if span.style == "superscript"):
        text = text[: span.start] + "^" * (span.end - span.start) + text[span.end :]
    return mentioned(text)


def mentioned(text: str) -> list[tuple[str, str]]:
    """The kind and number of each, once."""
    found: list[tuple[str, str]] = []
    for match in _MENTION.finditer(text) if _ENGLISH_HINT.search(text) else ():
        kind = "figure" if match["figure"] or match["figure_after"] else "table"
        series = (match["series"] or "").title()
        numbers = [match["first"]] if match["first"] else _numbers(match["numbers"], bool(match["plural"]))
        found += [(kind, series + number) for number in numbers]
    for match in _IN_OTHER_LANGUAGES.finditer(text) if " the " not in text else ():
        numbers = _numbers(in_latin_digits(match["numbers"]), plural=False)
        found += [("figure" if match["figure"] else "table", number) for number in numbers]
    return list(dict.fromkeys(found))


def _numbers(text: str, plural: bool) -> list[str]:
    numbers: list[str] = []
    for item in _ITEM.finditer(text):
        link = (item["link"] or "").strip()
        if link == "," and not plural:  # "In Figure 2, 40 cells ..."
            break
        if link in ("-", "–", "~", "～", "to", "through"):
            numbers += _between(numbers[-1], item["number"])
        numbers.append(item["number"])
    return numbers


def _between(first: str, last: str) -> list[str]:
    start, end = re.fullmatch(r"(.*?)(\d+)", first), re.fullmatch(r"(.*?)(\d+)", last)
    if not start or not end or int(end[2]) - int(start[2]) > _LONGEST_RANGE:
        return []
    return [f"{start[1]}{number}" for number in range(int(start[2]) + 1, int(end[2]))]
