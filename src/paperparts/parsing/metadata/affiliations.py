"""Cut the authors' addresses apart."""

import re
from itertools import pairwise
from typing import NamedTuple

from paperparts.core.document import Block, Span
from paperparts.core.raised import levelled
from paperparts.parsing.metadata.names import MARK_SYMBOLS, PrintedName, marks_in

EMAIL = re.compile(
    r"(?:[{\[](?P<many>[^{}\[\]@]{1,300})[}\]] ?|(?<![\w.+'-])(?P<one>[\w.+'‑-]{1,64}))@(?P<host>[\w-]+(?:\.[\w-]+)+)"
)
_NUMBER = re.compile(r"(?:^|(?<=[\s.,;)]))(\d{1,2})[.)]? ?(?=[^\W\da-z](?![A-Z]\b)|\d(?:st|nd|rd|th))")
_SYMBOL = re.compile(rf"(?:^|(?<=[\s.]))[{MARK_SYMBOLS}]+")
_CONTACT = re.compile(
    r"(?i)(?:\b(?:for(?: \w+ and)?(?: all)?|to whom|address(?: all| for)?|authors? (?:for|to whom)|please address|send)"
    r"\s)?\b(?:correspond[eêi]n|e-? ?mails?\b|electronic (?:mail|address)|tel(?:ephone)?\b|phone\b|fax\b|"
    r"orcid|full list of)|https?:|www\.|✉|\ufffc"
)
_REMARK = re.compile(
    r"(?i)\b(?:equal(?:ly)?\b|contribut|(?:present|current) address|work (?:was )?done|deceased|see end)|^fund"
)
_HEADING = re.compile(
    r"(?i)(?:authors?['’]? )?(?:details|affiliations?|information|address(?:es)?)\b:? ?|from(?: the)? "
)
_SHORTEST, _LONGEST = 3, 2000  # letters
_ROW_GAP = 6  # points
_EDGES = " ,;.\n"


class PrintedAffiliation(NamedTuple):
    text: str
    marks: list[str]
    block: str  # its id
    names: list[int]  # of the authors that it names


def read_affiliations(blocks: list[Block], names: list[PrintedName]) -> list[PrintedAffiliation]:
    """In the order printed. One that is printed twice is there twice."""
    families = {name.parts[1].casefold(): at for at, name in enumerate(names)}
    found = []
    for marks, entry, block in _whole_entries(blocks):
        address, named = _without_names(_address(entry), families)
        if sum(map(str.isalpha, address)) >= _SHORTEST and not _REMARK.search(address):
            found.append(PrintedAffiliation(address, marks, block, named))
    # Where marks tie most names to addresses, the other addresses are the editors' or for letters.
    marks_found = {mark for each in found for mark in each.marks if mark.isalnum()}
    if 2 * sum(not marks_found.isdisjoint(name.marks) for name in names) > len(names):
        return [each for each in found if any(map(str.isalnum, each.marks))]
    return found


def _whole_entries(blocks: list[Block]) -> list[tuple[list[str], str, str]]:
    """The marks, the text and the block's id. An entry may go on in the block right under it."""
    entries: list[tuple[list[str], str, str]] = []
    for above, block in zip([None, *blocks], blocks, strict=False):
        own = [(marks, text, block.id) for marks, text in _entries(block)]
        if above and not own[0][0] and _is_open(*entries[-1][:2]) and _is_right_under(block, above):
            marks, text, name = entries.pop()
            joint = " " if marks or text.endswith(",") else ", "
            own[0] = marks, text + joint + own[0][1], name
        entries += own
    return entries


def _is_open(marks: list[str], text: str) -> bool:
    """Without a mark, an address is whole once it has its town and country."""
    return "@" not in text and (bool(marks) or text.count(",") < 2 or text.endswith(","))


def _is_right_under(block: Block, above: Block) -> bool:
    first, last = block.regions[0], above.regions[-1]
    across, down = first.box.gaps(last.box)
    return first.page == last.page and across < 0 and down < _ROW_GAP


def _entries(block: Block) -> list[tuple[list[str], str]]:
    text = levelled(block.text)
    cuts = {
        span.start: span.end for span in block.spans if span.style in ("superscript", "note") and _is_mark(text, span)
    }
    # Numbers on the line are marks only if the first starts the block, and they count up.
    expected = None
    for number in _NUMBER.finditer(text):
        is_first = expected is None and 0 not in cuts and _HEADING.sub("", text[: number.start()]) == ""
        if is_first or int(number[1]) == expected:
            cuts.setdefault(number.start(), number.end())
            expected = int(number[1]) + 1
    cuts = {symbol.start(): symbol.end() for symbol in _SYMBOL.finditer(text)} | cuts
    if not cuts:
        return [([], entry) for entry in re.split(r"(?<=\)); ", block.text)]
    if 0 not in cuts and len(text.rstrip(".")) in cuts.values():  # each mark follows its address
        edges = sorted(cuts.items())
        starts = [0, *(end for _, end in edges)]
        return [
            (marks_in(text[slice(*mark)]), block.text[at : mark[0]]) for at, mark in zip(starts, edges, strict=False)
        ]
    edges = sorted(({0: 0} | cuts).items())
    return [
        (marks_in(text[start:end]), block.text[end:following])
        for (start, end), (following, _) in pairwise([*edges, (len(text), 0)])
    ]


def _is_mark(text: str, span: Span) -> bool:
    """Not the raised end of "2nd" or of "nº"."""
    is_attached = text[span.start - 1 : span.start].isalnum()
    return not is_attached or text[span.start].isdigit() or text[span.end : span.end + 1].isupper()


def _address(entry: str) -> str:
    """What stands before the first contact; or else after the last e-mail, where that is the first thing."""
    entry = re.sub(r" ?\((?:[✉\ufffc\ufffd&*] ?)\)", "", entry[:_LONGEST])
    text = _before_contact(entry)
    if len(text) < _SHORTEST and (emails := list(EMAIL.finditer(entry))):
        after = _before_contact(entry[emails[-1].end() :])
        text = after if after[:1].isupper() and after.count(",") > 1 else text
    heading = _HEADING.match(text)
    return text[heading.end() :] if heading else text


def _before_contact(entry: str) -> str:
    ends = [match.start() for pattern in (_CONTACT, EMAIL) if (match := pattern.search(entry))]
    return entry[: min(ends, default=None)].strip(_EDGES).removesuffix(" and").rstrip(_EDGES + "(")


def _without_names(address: str, families: dict[str, int]) -> tuple[str, list[int]]:
    """Where there are no marks, an address starts with the names of its authors, or has them in brackets after it."""
    words = list(re.finditer(r"[^\W\d_][\w’'‐-]*", address))
    named = [(word, families[word[0].casefold()]) for word in words if word[0].casefold() in families]
    if not named:
        return address, []
    indices = [index for _, index in named]
    if (bracket := address.rfind("(", 0, named[0][0].start())) > 0 and ")" not in address[bracket : named[-1][0].end()]:
        return address[:bracket].strip(), indices
    if len(address[: named[0][0].start()].split()) > 4 or re.search("(?i)univ|inst", address[: named[0][0].end() + 6]):
        return address, []  # an institution that is named after a namesake
    rest = address[named[-1][0].end() :]
    return re.sub(r"^(?:\W|\b(?:is|are) (?:with|at)(?: the)?\b)+", "", rest), indices
