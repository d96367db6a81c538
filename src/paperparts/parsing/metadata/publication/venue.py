"""The name of the journal or the proceedings."""

import re
from collections import Counter
from itertools import dropwhile, pairwise

from paperparts.parsing.metadata.publication.embedded import Embedded
from paperparts.parsing.metadata.publication.imprint import Imprint, squeezed
from paperparts.parsing.metadata.publication.locators import MONTH, OWN_PROCEEDINGS, YEAR, SourceLine

_LONGEST_NAME = 200  # characters
_BRAND_LETTERS = 3
_CONNECTORS = frozenset("of the in on and for & - – de da do del des di du e y et la le für und der".split())
_JOURNAL_WORD = re.compile(r"(?i)\b(?:journal|transactions|annals|proceedings|revista|revue|zeitschrift)\b")
_NO_NAME = re.compile(
    r"(?i)\b\d|\w\.\w\w|[©@]|\b(?:et al|open access|homepage|section|doi|page|"
    r"submitted|under review|preprint|manuscript)\b"
)
_GENRE = re.compile(
    r"(?i)(?:\b(?:original|research|review|short|brief|case|study|full|regular|clinical|open|articles?|papers?|reports?|"
    r"protocol|communication|letter|editorial|perspective|commentary)\b ?)+"
)
_DATE_AFTER_NAME = re.compile(rf"(?:(?:{MONTH}[ /–-]*){{1,2}}(?:\d\d?, )?(?:{YEAR})?|\(?{YEAR}[).]?)?[ |,;:]*$")
_PLACE_AFTER_NAME = re.compile(r", [^,]+$")  # in the Brazilian standard: "Econ. Soc., Campinas, v. 33"
_BEFORE_THE_NAME = re.compile(rf"(?i)\bet al\b\.?|\(?\b{YEAR}\b\)?|[|/]|\bcite this\b\W*|\bcitation:")
# Up to its acronym, if that comes soon; commas may be part of the name then.
_PROCEEDINGS_NAME = re.compile(r"[^.()|]{10,160}\([A-Z][^()]{1,25}\)|(?:Proc\. )?[^.,|]+?(?= \d{1,3}[:,]|[.,|]|$)")


def venue_of(imprint: Imprint, lines: list[SourceLine], embedded: Embedded) -> str | None:
    """In full where the page or the PDF has it so, and else as it is abbreviated."""
    heads = _head_parts(imprint)
    names = [name for line in lines if (name := _proceedings(line) or _before_locator(line, imprint.authors))]
    names = names or _mastheads(imprint, heads, embedded, has_volume=any(line.locator.volume for line in lines))
    if not names:
        return None
    name = Counter(names).most_common(1)[0][0]
    in_two_lines = [f"{one} {other}" for (one, _), (other, _) in pairwise(heads)]
    others = [*names, *embedded.venues, *(part for part, _ in heads), *in_two_lines]
    forms = [name, *(each for each in others if _abbreviates(name, each))]
    return max(forms, key=lambda form: (len(squeezed(form)), not form.isupper() and not form.islower()))


def _proceedings(line: SourceLine) -> str | None:
    found = OWN_PROCEEDINGS.match(line.text)
    if found is None:
        return None
    start = max(found.end("lead"), found.end("long_lead"), 0)
    name = _PROCEEDINGS_NAME.match(line.text[start : line.start].lstrip(" .,?!\ufffc"))
    return name[0].strip() if name else None


def _before_locator(line: SourceLine, authors: str) -> str | None:
    """The capitalised words that lead up to it."""
    if line.start == len(line.text):
        return None
    lead = _DATE_AFTER_NAME.sub("", line.text[: line.start][-_LONGEST_NAME:], count=1).rstrip(" |,")
    if line.text.startswith("v.", line.start):
        lead = _PLACE_AFTER_NAME.sub("", lead)
    surnames = set(re.findall(r"[^\W\d]{3,}", authors))
    words: list[str] = []
    for word in reversed(_BEFORE_THE_NAME.split(lead)[-1].split()):
        ends_author_or_title = word.endswith(").") or (word[-1] in ".,:" and word[:-1] in surnames)
        is_common_word = word == word.lower() and word not in _CONNECTORS and not _is_brand(word, lead)
        if is_common_word or (words and ends_author_or_title):
            break
        words.insert(0, word)
        if word[0].islower() and word not in _CONNECTORS:  # as in "eLife"
            break
    name = " ".join(dropwhile(lambda word: word in _CONNECTORS, words)).strip(" ,;:")
    if name.count(".") == 1:  # the end of a sentence, not of an abbreviation
        name = name.removesuffix(".")
    return name if _may_be_a_name(name) else None


def _is_brand(word: str, lead: str) -> bool:
    """As in "npj Microgravity"."""
    return len(word) == _BRAND_LETTERS and lead.startswith(f"{word} ")


def _head_parts(imprint: Imprint) -> list[tuple[str, int]]:
    """Those that may be a name, with their pages."""
    heads = [passage for passage in imprint.passages if passage.kind == "head"]
    parts = [(part.strip(), head.page) for head in heads for part in head.text.split("|")]
    return [(part, page) for part, page in parts if _may_be_a_name(part) and not _GENRE.fullmatch(part)]


def _mastheads(imprint: Imprint, heads: list[tuple[str, int]], embedded: Embedded, has_volume: bool) -> list[str]:
    """Names that stand apart from any locator."""
    title, authors = squeezed(imprint.title), squeezed(imprint.authors)
    parts = [(part, page) for part, page in heads if squeezed(part) not in title and squeezed(part) not in authors]
    claimed = set(map(squeezed, embedded.venues))
    names = [part for part, _ in parts if squeezed(part) in claimed or _JOURNAL_WORD.search(part)]
    if has_volume:  # unlike a short title, the journal's name is on the first page too
        later = {part for part, page in parts if page > 0}
        names += [part for part, page in parts if page == 0 and part in later]
    return [name for name in names if name.rpartition(" ")[2] not in _CONNECTORS]


def _may_be_a_name(text: str) -> bool:
    return 2 < len(text) <= _LONGEST_NAME and any(map(str.isalpha, text)) and not _NO_NAME.search(text)


def _main_words(name: str) -> list[str]:
    words = re.findall(r"\w+", name.lower())
    return [squeezed(word) for word in words if word not in _CONNECTORS and squeezed(word)]


def _abbreviates(short: str, full: str) -> bool:
    """Each word keeps its first letter, and some of the others in their order: "Jpn J Clin Oncol"."""
    shorts, fulls = _main_words(short), _main_words(full)
    if len(shorts) != len(fulls) or full.rpartition(" ")[2] in _CONNECTORS:
        return False
    for one, other in zip(shorts, fulls, strict=True):
        letters = iter(other)
        if one[0] != other[0] or not all(letter in letters for letter in one):
            return False
    return True
