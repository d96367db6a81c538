"""Give each author the addresses, the e-mail and the ORCID that the paper ties to them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from paperparts.core.document import Block
from paperparts.core.geometry import Box
from paperparts.core.page import Pages
from paperparts.core.record import Person
from paperparts.core.writing import bare_letters
from paperparts.parsing.drafts import DraftBlock
from paperparts.parsing.metadata.affiliations import EMAIL, PrintedAffiliation, read_affiliations
from paperparts.parsing.metadata.names import MARK_SYMBOLS, PrintedName, marks_in

_ORCID = re.compile(r"(?:\d{4}[-‐–] ?){3}\d{3}[\dX]")
_ORCID_REACH = 6  # heights of a name's last word, from there to its link
_NAME_REACH = 60  # characters from a name to its e-mail or ORCID
_SHORTEST_CLUE = 3  # letters of a name within an e-mail
_MOST_COMPARED = 300  # authors; with more, names do not tell whose an e-mail is
_CONTACT_ROLES = ("affiliation", "authors", "notice", "footnote")


def read_people(
    names: list[PrintedName], blocks: dict[DraftBlock, Block], pages: Pages
) -> tuple[list[Person], list[str]]:
    """With the affiliations that they point to."""
    printed = read_affiliations([block for block in blocks.values() if block.role == "affiliation"], names)
    printed = printed or read_affiliations(_starting_with_names(blocks, names), names)
    if all(each.marks and each.marks[0].isdigit() for each in printed):
        printed.sort(key=lambda each: int(each.marks[0]))  # that of the corresponding author may come first
    below, boxes = _blocks_below(blocks), {block.id: draft.box for draft, block in blocks.items()}
    is_one = len({_folded(each.text) for each in printed}) == 1
    shared = [each for each in printed if is_one and not (each.marks and any(name.marks for name in names))]
    own = [_affiliations_of(at, name, printed, below[name.draft], boxes) or shared for at, name in enumerate(names)]
    if own and all(own):  # then an address that has no mark and is nobody's is an editor's
        tied = {id(each) for affiliations in own for each in affiliations}
        printed = [each for each in printed if each.marks or id(each) in tied]
    texts = {_folded(each.text): each.text for each in reversed(printed)}
    index = {key: at for at, key in enumerate(dict.fromkeys(_folded(each.text) for each in printed))}
    few = names if len(names) <= _MOST_COMPARED else []
    emails, orcids = _emails(few, blocks, below), _printed_orcids(few, blocks) | _linked_orcids(few, pages)
    people = []
    for at, name in enumerate(names):
        places = list(dict.fromkeys(index[_folded(each.text)] for each in own[at]))
        given, family = name.parts
        people.append(
            Person(given=given, family=family, affiliations=places, email=emails.get(at), orcid=orcids.get(at))
        )
    return people, [texts[key] for key in index]


def _starting_with_names(blocks: dict[DraftBlock, Block], names: list[PrintedName]) -> list[Block]:
    """Some papers end with a paragraph for each author: the name, a dash and the address."""
    starts = tuple(f"{name.text} {dash} " for name in names[:_MOST_COMPARED] for dash in "−–—")
    return [block for block in blocks.values() if block.text.startswith(starts)]


def _blocks_below(blocks: dict[DraftBlock, Block]) -> dict[DraftBlock, list[str]]:
    """For each block of names, the ids of the addresses that follow it directly, and stand under it."""
    below: dict[DraftBlock, list[str]] = defaultdict(list)
    names = None
    for draft, block in blocks.items():
        if draft.role != "affiliation":
            names = draft if draft.role == "authors" else None
        elif names and names.page == draft.page and names.box.gaps(draft.box)[0] < 0:
            below[names].append(block.id)
    return below


def _affiliations_of(
    at: int, name: PrintedName, printed: list[PrintedAffiliation], below: list[str], boxes: dict[str, Box]
) -> list[PrintedAffiliation]:
    """`boxes` are those of the blocks."""
    known = {mark for each in printed for mark in each.marks}
    has_commas = "9" in known or len(known) < 2  # among few addresses, "12" is two marks
    marks = [part for mark in name.marks for part in ([mark] if has_commas or mark in known else mark)]
    if marked := [each for mark in marks for each in printed if mark in each.marks]:
        return marked
    named = [each for each in printed if at in each.names]
    following = [each for each in printed if each.block in below and not each.marks and not each.names]
    under = [each for each in following if boxes[each.block].gaps(name.end)[0] < 0]
    is_grid = any(boxes[each.block].gaps(boxes[following[0].block])[0] > 0 for each in following)
    return named or (under if is_grid else following)


def _emails(
    names: list[PrintedName], blocks: dict[DraftBlock, Block], below: dict[DraftBlock, list[str]]
) -> dict[int, str]:
    emails: dict[int, str] = {}
    for block in blocks.values():
        if block.role not in _CONTACT_ROLES or "@" not in block.text:
            continue
        above = [at for at, name in enumerate(names) if block.id in below[name.draft]]
        for match in EMAIL.finditer(block.text):
            for user in re.split(r"[,;|\s]+", (match["one"] or match["many"]).strip()):
                clues = [_named_in(user, names), *_named_beside(match, names), above]
                if owners := next((each for each in clues if len(each) == 1), None):
                    emails.setdefault(owners[0], f"{user}@{match['host']}".replace("‑", "-"))
    return emails


def _named_in(user: str, names: list[PrintedName]) -> list[int]:
    """Those of whose name it has the most letters."""
    letters = _folded(user)
    counts = [
        sum(
            len(word)
            for word in map(_folded, re.split(r"[\s-]", name.text))
            if len(word) >= _SHORTEST_CLUE and word in letters
        )
        for name in names
    ]
    return [at for at, count in enumerate(counts) if 0 < count == max(counts)]


def _named_beside(match: re.Match[str], names: list[PrintedName]) -> Iterator[list[int]]:
    """By a name or initials in brackets after it; by a name before it; and by the mark of its note."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    if brackets := re.match(r" ?\(([^()]{2,40})\)", after):
        short = _folded(brackets[1])
        yield [
            at for at, name in enumerate(names) if short == _initials(name) or short.endswith(_folded(name.parts[1]))
        ]
    if "@" not in before and "@" not in after:
        yield _named_before(before, names, reach=len(before))
        if symbols := re.findall(rf"[{MARK_SYMBOLS}]+", before):
            yield [at for at, name in enumerate(names) if set(marks_in(symbols[-1])) <= set(name.marks)]
    else:
        yield _named_before(before.rpartition("@")[2], names, _NAME_REACH)


def _named_before(text: str, names: list[PrintedName], reach: int) -> list[int]:
    letters = _folded(text[-reach:])
    ends = [letters.rfind(key) + len(key) if (key := _folded(name.text)) in letters else 0 for name in names]
    return [at for at, end in enumerate(ends) if 0 < end == max(ends)]


def _printed_orcids(names: list[PrintedName], blocks: dict[DraftBlock, Block]) -> dict[int, str]:
    orcids = {}
    for block in blocks.values():
        if "000" not in block.text or block.role == "reference":
            continue
        start = 0
        for match in _ORCID.finditer(block.text):
            if len(owners := _named_before(block.text[start : match.start()], names, _NAME_REACH)) == 1:
                orcids[owners[0]] = re.sub("[-‐–] ?", "-", match[0])
            start = match.end()
    return orcids


def _linked_orcids(names: list[PrintedName], pages: Pages) -> dict[int, str]:
    """A link lies on a name, or on an icon after it."""
    orcids: dict[int, str] = {}
    for number in {name.draft.page for name in names}:
        for link in pages[number].links:
            if not (link.address and "orcid.org" in link.address and (orcid := _ORCID.search(link.address))):
                continue
            box = pages[number].from_displayed(link.box)
            near = [
                (box.x1 - name.end.x0, at)
                for at, name in enumerate(names)
                if name.draft.page == number and name.end.x0 < box.x1 and box.gaps(name.end)[1] < 0
                if box.gaps(name.end)[0] < _ORCID_REACH * name.end.height
            ]
            if near:
                orcids.setdefault(min(near)[1], orcid[0])
    return orcids


def _initials(name: PrintedName) -> str:
    return _folded("".join(word[0] for word in re.split(r"[\s.‐-]+", name.text) if word))


def _folded(text: str) -> str:
    return bare_letters(text).casefold()
