"""The licences of papers: their names, their addresses, and the notices that papers print."""

import re
from collections.abc import Iterable

from paperparts.core.errors import InputError

REDISTRIBUTABLE = ("cc0", "cc-by", "cc-by-sa", "cc-by-nd", "cc-by-nc", "cc-by-nc-sa", "cc-by-nc-nd")
LICENCES = (*REDISTRIBUTABLE, "arxiv", "unknown")

_GAP = r"[-‐-―−_\s]"  # any hyphen or space, since a term that is missed would free too much
_TERMS = {"nc": rf"nc\b|non{_GAP}*commercial", "sa": rf"sa\b|share{_GAP}*alike", "nd": rf"nd\b|no{_GAP}*deriv\w*"}
_CREATIVE_COMMONS = re.compile(
    rf"(?i)(?P<zero>\bcc{_GAP}?(?:0|zero)\b|creativecommons\.org/(?:licenses/)?publicdomain)|"
    rf"(?:\bcc{_GAP}?by|creative\s?commons(?:\.org/licenses/ ?by|[\w\s]{{0,12}}? attribution))(?![a-z])"
    rf"(?P<terms>(?:(?:{_GAP}|,)+(?:{'|'.join(_TERMS.values())}))*)(?:(?:{_GAP}|/)+v?(?P<version>[1-4]\.[05]))?"
)
# A paper may also name the licence of its data, its code or a figure that it reuses.
_OF_THE_PAPER = re.compile(
    r"(?i)\b(this|the) (\w+ ){0,3}?(article|work|paper|manuscript|preprint|chapter)\b|open[- ]access|©|copyright"
)
_OF_A_PART = re.compile(r"(?i)\b(data ?sets?|corpus|code|software|figure|image|photo|reproduced|adapted|reprinted)\b")
_REACH = 200  # characters from the words that name the paper to its licence


def licence_names(given: Iterable[str]) -> tuple[str, ...]:
    names = tuple(name for entry in given for name in re.findall(r"[^\s,]+", entry.lower()))
    if unknown := set(names) - set(LICENCES):
        raise InputError(f"no licence '{', '.join(sorted(unknown))}': choose from {', '.join(LICENCES)}")
    return names


def licence_name(text: str | None) -> str:
    """One of LICENCES, for an address or for a name as people write it."""
    if found := _CREATIVE_COMMONS.search(text or ""):
        return _name(found)
    return "arxiv" if re.search(r"(?i)^arxiv$|arxiv\.org/licenses/", text or "") else "unknown"


def printed_licence(passages: Iterable[str]) -> str | None:
    """The address of the Creative Commons licence that a notice gives to the paper itself."""
    for passage in passages:
        found = list(_CREATIVE_COMMONS.finditer(passage))
        leads = (passage[max(each.start() - _REACH, 0) : each.start()] for each in found)
        if any(_OF_THE_PAPER.search(lead) and not _OF_A_PART.search(lead) for lead in leads):
            if found[0]["zero"]:
                return "https://creativecommons.org/publicdomain/zero/1.0/"
            # Where the words and the address differ, the stricter holds.
            name = max((_name(each) for each in found if not each["zero"]), key=len)
            version = next((f"{each['version']}/" for each in found if each["version"]), "")
            return f"https://creativecommons.org/licenses/{name.removeprefix('cc-')}/{version}"
    return None


def _name(found: re.Match[str]) -> str:
    if found["zero"]:
        return "cc0"
    name = "-".join(["cc-by", *(term for term, words in _TERMS.items() if re.search(f"(?i){words}", found["terms"]))])
    return name if name in LICENCES else "unknown"
