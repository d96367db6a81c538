"""What stands between two rows of text: a space, nothing, or nothing in place of a hyphen."""

import re
from collections import Counter
from enum import Enum
from urllib.parse import unquote

from paperparts.core.lazy import cached_property
from paperparts.core.page import Pages
from paperparts.core.words import is_listed
from paperparts.core.writing import HANGUL, UNSPACED

_HYPHENS = "-‐"
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*(?=[-‐]$)")
_BREAK = re.compile(r"(?<=[^\W\d_])[-‐]\n(?=[^\W\d_])")
_ADDRESS = re.compile(r"https?:|www\.|doi:|10\.\d{4,}")
_ADDRESS_PART = re.compile(r"[/_=]|\w[.-]\w|^\d")
_SUSPENDED = ("and", "or")  # as in "pre- and post-test"
_SHORTEST_PART = 3  # letters of a word that a hyphen is taken to join to another
_HYPHENATING = 0.25  # the share of a paper's broken words that are known without their hyphen
_ENGLISH = 0.01  # the least share of "the" among a paper's words
_KNOWN_START = 8  # characters of an address that identify its link


class Seam(Enum):
    SPACE = " "
    NOTHING = ""
    NO_HYPHEN = "-"  # the hyphen goes


class LineEnds:
    """Decides by the paper's own words and links, and then by a list of English words."""

    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        links = (link for page in pages.values() for link in page.links)
        self._addresses = "\n".join({unquote(link.address).lower() for link in links if link.address})

    def seam(self, last: str, following: str, set_as_link: bool) -> Seam:
        """Between the `last` word so far, which may have begun on an earlier row, and the `following` one."""
        if address := _ADDRESS.search(last):
            return self._in_address(last[address.start() :], following, set_as_link)
        if last[-1] in _HYPHENS and self._splits_word(last, following):
            return Seam.NO_HYPHEN
        if last[-1] in _HYPHENS + "–—" and len(last) > 1:
            return Seam.SPACE if following in _SUSPENDED else Seam.NOTHING
        if UNSPACED.match(last[-1]) or UNSPACED.match(following):
            return Seam.NOTHING
        if HANGUL.match(last[-1]) and HANGUL.match(following):  # Korean has spaces, but breaks its words anywhere
            return Seam.NOTHING if self._words[last + following.rstrip(".,")] else Seam.SPACE
        return Seam.SPACE

    @cached_property
    def _rows(self) -> list[str]:
        """The paper's text in lower case, cut where a word is broken."""
        return _BREAK.split("\n".join([line.text for page in self._pages.values() for line in page.lines]).lower())

    @cached_property
    def _words(self) -> Counter[str]:
        """Those that are not broken."""
        tokens = Counter[str]()
        for place, row in enumerate(self._rows):
            tokens.update(row.split()[place > 0 : -1 if place < len(self._rows) - 1 else None])
        words = Counter[str]()
        for token, count in tokens.items():
            for word in (token,) if token.isalpha() else _WORD.findall(token):
                words[word] += count
        return words

    @cached_property
    def _is_english(self) -> bool:
        return self._words["the"] >= _ENGLISH * self._words.total() or self._words.total() < 1 / _ENGLISH

    @cached_property
    def _hyphenates(self) -> bool:
        """Word processors seldom do, and then every hyphen is the author's."""
        broken = [
            (_WORD.findall(before[-40:])[-1].rpartition("-")[2], _WORD.findall(after[:40])[0].partition("-")[0])
            for before, after in zip(self._rows, self._rows[1:], strict=False)
        ]
        by_typesetter = sum(self._is_word(start + end) or not self._is_word(end) for start, end in broken)
        return by_typesetter >= _HYPHENATING * len(broken)

    def _is_word(self, word: str) -> bool:
        return self._words[word] > 0 or self._is_listed(word)

    def _is_listed(self, entry: str) -> bool:
        return self._is_english and is_listed(entry)

    def _splits_word(self, last: str, following: str) -> bool:
        left, right = _LAST_WORD.search(last), _WORD.match(following)
        if left is None or right is None:
            return False
        start, end = left[0].lower(), right[0].lower()
        joined, hyphenated = self._words[start + end], self._words[f"{start}-{end}"]
        if joined > 0 or hyphenated > 0:
            return joined > hyphenated
        is_acronym = left[0].isupper() and len(start) > 1
        if (right[0][0].isupper() and not left[0].isupper()) or (is_acronym and right[0][0].islower()):
            return False
        is_compound = "-" in start + end
        start, end = start.rpartition("-")[2], end.partition("-")[0]
        if min(len(start), len(end)) == 1 or (following in _SUSPENDED and not self._is_word(start + end)):
            return False
        are_words = all(self._is_word(part) and len(part) >= _SHORTEST_PART - is_compound for part in (start, end))
        if self._is_word(start + end):
            return True
        if self._is_listed(f"{start}-{end}") or self._is_listed(f"-{end}"):
            return False
        has_affix = self._is_listed(f"{start}+") or self._is_listed(f"+{end}")
        return self._hyphenates and (has_affix or not are_words)

    def _in_address(self, address: str, following: str, set_as_link: bool) -> Seam:
        start, end = address.lower().removeprefix("doi:"), following.lower().rstrip(".,;:)]>")
        if len(start) >= _KNOWN_START and end:
            if start + end in self._addresses:
                return Seam.NOTHING
            if start[-1] in _HYPHENS and start[:-1] + end in self._addresses:
                return Seam.NO_HYPHEN
            if start.rstrip("./") + "\n" in self._addresses.replace("/\n", "\n") + "\n":
                return Seam.SPACE
        if _ADDRESS.match(following) and not address.endswith((":", "//", "org/")):
            return Seam.SPACE
        if address[-1] in _HYPHENS + "–":
            return Seam.NOTHING
        if address[-1] in "/._=:" or _ADDRESS.fullmatch(address):
            return Seam.NOTHING if set_as_link or _ADDRESS_PART.search(following) else Seam.SPACE
        goes_on = address[-1].isalnum() and re.match(r"(?!and/or)[a-z\d-]*[/_=]|\.\w", following)
        return Seam.NOTHING if goes_on else Seam.SPACE
