"""Make the word list from articles in JATS XML."""

import gzip
import re
from collections import Counter
from html import unescape
from pathlib import Path

from paperparts.core.errors import InputError
from paperparts.core.files import write_whole
from paperparts.formats.jats.files import article_files

_WORDS = re.compile(r"(?<![\w-])[a-z]+(?:-[a-z]+)*(?![\w-])")
_PROSE = re.compile(r"(?s)<(p|title|article-title)(?: [^>]*)?>(.*?)</\1>")
_ENGLISH = 0.02  # the least share of "the" among an article's words
_ARTICLES = 2  # that must have a word, or it may be a misprint
_MOSTLY = 3  # times as often
_PART, _COMPOUNDS = 3, 8  # the least length of a word's part; and how many words it must be joined to


def make_word_list(articles: Path, out: Path) -> int:
    """`articles` is a tar file or a folder. Returns the number of entries."""
    counts: Counter[str] = Counter()
    for _, xml in article_files(articles):
        prose = " ".join(re.sub(r"<[^>]*>", "", match[2]) for match in _PROSE.finditer(xml.decode(errors="replace")))
        words = _WORDS.findall(unescape(prose).replace("‐", "-"))  # in lower case only, which leaves out names
        if words.count("the") > _ENGLISH * len(words):
            parts = [word.split("-") for word in set(words)]
            counts.update({"-".join(each[at : at + 2]) for each in parts for at in range(max(len(each) - 1, 1))})
    if not counts:
        raise InputError(f"{articles} holds no English article in JATS XML")
    # Of two spellings, the commoner is kept.
    pairs = {
        word for word in counts if "-" in word and counts[word] > max(counts[word.replace("-", "")], _ARTICLES - 1)
    }
    solid = {word for word in counts if "-" not in word and counts[word] >= _ARTICLES}
    solid -= {pair.replace("-", "") for pair in pairs}
    entries = sorted(solid | pairs | _affixes(solid, pairs))
    write_whole(out, gzip.compress("\n".join(entries).encode(), mtime=0))
    return len(entries)


def _affixes(solid: set[str], pairs: set[str]) -> set[str]:
    """The words that mostly join another one directly, and those that mostly follow a hyphen."""
    joined, hyphenated = Counter[str](), Counter[str]()
    for word in solid:
        for cut in range(_PART, len(word) - _PART + 1):
            if word[:cut] in solid and word[cut:] in solid:
                joined.update((f"{word[:cut]}+", f"+{word[cut:]}"))
    for first, second in (pair.split("-") for pair in pairs):
        hyphenated.update((f"{first}+", f"+{second}"))
    close = {part for part, count in joined.items() if count >= max(_COMPOUNDS, _MOSTLY * hyphenated[part])}
    loose = {part for part, count in hyphenated.items() if count >= max(_COMPOUNDS / 2, _MOSTLY * joined[part])}
    return close | {f"-{part[1:]}" for part in loose if part[0] == "+" and len(part) > _PART + 1}
