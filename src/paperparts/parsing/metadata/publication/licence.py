"""The licence of the paper itself."""

import re
from itertools import groupby

from paperparts.core.document import Block, Source
from paperparts.core.licences import licence_name, printed_licence

_NOTICE_PAGES = 2  # at each end of the paper
_MAY_HOLD_A_NOTICE = ("paragraph", "abstract", "footnote", "notice", "affiliation", "keywords")
_MAY_BE_PLAIN = ("paragraph", "footnote", "notice", "reference")
# So plain that it counts on any page, as before a long list of references, and at the end of that list.
_PLAIN_NOTICE = re.compile(r"(?i)\W*(?:open access\W+)?this (?:is an open.access article|(?:article|work) is licensed)")


def licence_of(source: Source, blocks: list[Block], pages: int) -> str | None:
    """A notice on the first pages or the last counts for more than arXiv's own licence, which every paper has."""
    if source.licence and licence_name(source.licence) != "arxiv":
        return source.licence
    near_ends = (block for block in blocks if not _NOTICE_PAGES <= block.regions[0].page < pages - _NOTICE_PAGES)
    passages = []
    for role, run in groupby(near_ends, key=lambda block: block.role):
        if role == "furniture":  # it comes line by line
            passages.append(" ".join(block.text for block in run))
        elif role in _MAY_HOLD_A_NOTICE:
            passages += [block.text for block in run]
    passages += [block.text for block in blocks if block.role in _MAY_BE_PLAIN and _PLAIN_NOTICE.match(block.text)]
    return printed_licence(filter(_may_name_a_licence, passages)) or source.licence


def _may_name_a_licence(passage: str) -> bool:
    """Far quicker than the pattern that it spares."""
    text = passage.lower()
    return "creative" in text or "CC" in passage or " cc" in text
