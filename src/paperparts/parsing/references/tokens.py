"""What the tagger sees of an entry: its words, numbers and marks, each as a few hashed features."""

import re
import struct
import unicodedata
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from paperparts.core.arrays import Ints

TAGS = (
    "other", "family", "given", "organisation", "title", "venue", "publisher", "year", "volume", "issue", "pages",
)  # fmt: skip
END = "\n"  # of each entry
STYLES = 4  # roman, bold, italic and both, numbered as in Style
SHAPES = 1024
BUCKETS = 16384  # the styles come first, then the shapes, and then words and their ends
FEATURES = 5

# A token keeps the space after it. An address is one token, since nothing within it is a field.
_TOKEN = re.compile(r"(?:https?://\S*|www\.\S+|10\.\d{4,9}/\S+|[^\W\d_]+|\d+|[^ ]) *| +")
_ADDRESS = re.compile(r"(?:http|www\.|10\.).*[/.]")
_SAME = str.maketrans("‐‑‒–−‘’„‟”«»", '-----\'\'"""""')
_YEARS = range(1800, 2100)
_END_LETTERS = 3
_LONGEST = 7  # characters; longer tokens have one shape


class EntryTokens(NamedTuple):
    edges: Ints  # (tokens + 1,): where each starts, and where the last ends
    features: Ints  # (tokens, FEATURES), each below BUCKETS


def tokens_of(text: str, styles: bytes | bytearray) -> EntryTokens:
    """`text` is any number of entries, each with its END. `styles` has the Style of each character."""
    tokens = _TOKEN.findall(text)
    edges = np.zeros(len(tokens) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, tokens), np.int64, len(tokens)), out=edges[1:])
    features = np.empty((len(tokens), FEATURES), np.int64)
    features[:, 0] = np.frombuffer(styles, np.uint8)[edges[:-1]] % STYLES
    features[:, 1:] = np.frombuffer(b"".join(map(_features, tokens)), np.uint16).reshape(-1, FEATURES - 1)
    return EntryTokens(edges, features)


@lru_cache(maxsize=1 << 16)
def _features(token: str) -> bytes:
    """Its shape, itself, its start and its end."""
    word = token.rstrip(" ")
    spaced = " " * (word != token)
    if word.isalpha():
        case = "a" if word.islower() else "A" if word.isupper() else "Aa" if word.istitle() else "aA"
        shape, word = f"{case}{min(len(word), _LONGEST)}", word.lower()
        if not word.isascii():
            word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
    elif word.isdecimal():
        is_year = len(word) == 4 and int(word) in _YEARS
        shape = word = "year" if is_year else f"{min(len(word), _LONGEST)}{word[0] == '0'}"
        word = f"<{word}>"
    else:
        shape = word = "<address>" if _ADDRESS.match(word) else word.translate(_SAME)
    spelt, words = word.encode(errors="replace"), BUCKETS - STYLES - SHAPES
    return struct.pack(
        "=4H",
        STYLES + crc32((shape + spaced).encode(errors="replace")) % SHAPES,
        STYLES + SHAPES + crc32(spelt) % words,
        STYLES + SHAPES + crc32(spelt[:_END_LETTERS], 1) % words,
        STYLES + SHAPES + crc32(spelt[-_END_LETTERS:], 2) % words,
    )
