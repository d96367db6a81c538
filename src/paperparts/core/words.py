"""The shipped list of English words, as scientific papers spell them."""

import zlib
from bisect import bisect_left
from functools import cache
from pathlib import Path

# Sorted, one on each line, in lower case: "station", "long-term"; "hyper+" or "+able" for a part that is
# mostly joined to other words without a hyphen, and "-based" for one that mostly follows a hyphen.
WORD_LIST = Path(__file__).parent / "words.txt.gz"
_GZIP = 31  # zlib's number for that format


def is_listed(entry: str) -> bool:
    entries = _entries()
    place = bisect_left(entries, entry)
    return entries[place : place + 1] == [entry]


@cache
def _entries() -> list[str]:
    """A list, since a set of them takes longer to build than a page takes to parse."""
    return zlib.decompress(WORD_LIST.read_bytes(), _GZIP).decode().split("\n")
