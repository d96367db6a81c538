"""Features of a line's text: what its words look like, and a few kinds of word that papers share.

The cues are fixed rather than learned, because a model would learn the generator's small vocabulary.
"""

import re
import string
from functools import lru_cache

import numpy as np

from paperparts.core.arrays import Floats
from paperparts.core.markers import BULLETS, BULLETS_IF_ALONE, EQUATION_NUMBER, NOTE_SYMBOLS, ORDINAL
from paperparts.core.numbering import caption_prefix
from paperparts.core.page import Line, Style

_KINDS_OF_WORD = (
    "a an and are as at be by for from has have in is it not of on or that the this to was were which with",
    "we our us",
    "university universität université universidad institute department dept school college laboratory lab labs "
    "centre center faculty division hospital academy inc usa uk china germany france canada japan",
    "received accepted published revised submitted copyright licence license licensed funding funded grant "
    "supported correspondence corresponding editor citation reviewed competing permission rights commons "
    "contributed equally contribution preprint e-mail email tel fax issn isbn access",
    "january february march april june july august september october november december",
    "et al",
    "vol pp pages proc proceedings journal conference press arxiv trans eds volume j rev res sci",
    "theorem lemma proposition definition corollary remark proof assumption example",
    "input output require ensure end do then return while repeat until else initialize import def function",
    "figure fig figs",
    "table tables tab",
    "algorithm listing procedure",
    "abstract summary",
    "keywords keyword key index subjects",
    "introduction background methods method results discussion conclusion conclusions experiments related "
    "acknowledgements acknowledgments acknowledgement acknowledgment appendix materials",
    "note notes abbreviations source values data",
    "where here",
)
_WORD_KIND = {word: 1 << kind for kind, words in enumerate(_KINDS_OF_WORD) for word in words.split()}
_SHAPES = tuple(
    re.compile(pattern).search
    for pattern in (
        r"^[a-z]",
        r"^\W?[A-ZÀ-Þ][a-zß-ÿ]",
        r"^[A-Z][A-Z-]+\W?$",
        r"^(?:[A-Z]\.-?){1,3},?$|^[A-Z]{1,2}[,.:;]$",  # initials
        r"^\d{1,4}$",
        r"^[-−+<(±]?\d*[.,·]\d+[%)*,]*$|^\d+%$",
        r"(?<![\d.])(?:19|20)\d\d(?!\d)",
        r"\d[–-]\d",
        r"@",
        r"https?:|www\.|(?i:^doi)|10\.\d{4,}/",
        f"^[{BULLETS}{BULLETS_IF_ALONE}]$",
        rf"^\(?{ORDINAL}[.)]$",
        r"^\[\d{1,3}\]$",
        r"^(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+\.?$",
        f"^{EQUATION_NUMBER}$",
        f"^[{NOTE_SYMBOLS}]",
        r"©",
        r"[.?!][)”\"]?$",
        r"[,;]$",
        r":$",
        r"[a-z]-$",
        r"[=≤≥∈∑∏∫≈∼∝√‖+]",
    )
)
# Unless it could be a year, an address or a roman numeral, a word has the shapes of any with these characters swapped.
_ALIKE = str.maketrans(string.ascii_letters + string.digits, "a" * 26 + "A" * 26 + "3" * 10)
_TELLING = re.compile(r"19\d\d|20\d\d|http|www|10\.\d{4}|^(?i:doi)|^\(?[ivxIVX]+[.)]").search
_BITS = len(_KINDS_OF_WORD) + len(_SHAPES)
_STYLES = Style.COLOURED.bit_length()  # the model knows those up to this one
TEXT_FEATURES = 4 * _BITS + 8 + 4
CAPTION_START, REFERENCES_HEADING = -2, -1  # columns of those
_REFERENCES = re.compile(
    r"(?i)([\dIVX]+\.? ?)?(r ?eferences?( and notes| cited| list)?|bibliography|literature( cited)?|works cited|"
    r"r[eé]f[eéê]r[eê]nc[ei]a?s( bibliogr\w+)?|bibliogra(f[ií]a|phie)|literatur(a|verzeichnis)?|"
    r"(список )?(л[иі]тератур[аыи]|джерел)|"
    r"[参參] ?考 ?文 ?[献獻]|(引用)?文 ?献|참 ?고 ?문 ?헌|מקורות|المراجع|منابع)[:：]?"
)
_CHARACTER_CLASSES = ("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789", " ", ".", ",", "()[]")
_CLASS_OF_CODE = np.array(
    [next((n for n, members in enumerate(_CHARACTER_CLASSES) if chr(code) in members), 7) for code in range(129)]
)


def caption_cues(text: str) -> tuple[bool, bool, bool]:
    """Starts like a figure's caption; like a table's; and does not go on like a sentence about one."""
    prefix = caption_prefix(text)
    if prefix is None:
        return False, False, False
    goes_on = re.match(r"[a-z]?\)|[a-z]?,| ?\(?[a-zа-я]| ?(所示|中|[にはをの]|[은는을를에과와])", text[prefix.end :])
    return prefix.kind == "figure", prefix.kind == "table", not goes_on


def is_references_heading(text: str) -> bool:
    return _REFERENCES.fullmatch(text) is not None


def text_features(lines: list[Line]) -> Floats:
    """(lines, features)"""
    text = " ".join(line.text for line in lines)
    words = np.array([len(line.word_boxes) for line in lines])
    first_word = np.cumsum(words) - words
    cues = cue_table(text.split(" "))
    counts = np.add.reduceat(cues, first_word, dtype=np.int32)

    lengths = np.array([len(line.text) for line in lines])
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    line_of_character = np.repeat(np.arange(len(lines)), lengths + 1)[:-1]
    classes = np.bincount(line_of_character * 8 + _CLASS_OF_CODE[np.minimum(codes, 128)], minlength=8 * len(lines))
    return np.hstack(
        [
            cues[first_word],
            cues[first_word + (words > 1)] * (words > 1)[:, None],
            cues[first_word + words - 1],
            np.sqrt(counts / words[:, None]),
            np.sqrt(classes.reshape(-1, 8) / (lengths[:, None] + 1)),
            [(*caption_cues(line.text), is_references_heading(line.text)) for line in lines],
        ],
        dtype=np.float32,
    )


def cue_table(words: list[str]) -> np.ndarray:
    """(words, cues)"""
    return _bits(np.fromiter(map(_word_cues, words), "<u8"), _BITS)


def style_features(lines: list[Line]) -> Floats:
    """(lines, features): the Styles of the first and last character, and the share of each."""
    styles = np.frombuffer(b"".join(line.styles for line in lines), np.uint8)
    lengths = np.array([len(line.styles) for line in lines])
    starts = np.cumsum(lengths) - lengths
    glyphs = lengths - np.array([len(line.word_boxes) for line in lines]) + 1
    bits = _bits(styles, _STYLES)
    shares = np.add.reduceat(bits, starts, dtype=np.int32) / glyphs[:, None]
    return np.hstack([bits[starts], bits[starts + lengths - 1], np.sqrt(shares)], dtype=np.float32)


def _bits(values: np.ndarray, count: int) -> np.ndarray:
    return np.unpackbits(values.view(np.uint8).reshape(len(values), -1), axis=1, count=count, bitorder="little")


@lru_cache(maxsize=1 << 16)
def _word_cues(word: str) -> int:
    kind = _WORD_KIND.get(word.strip(".,:;()[]*∗†0123456789").lower().partition("—")[0], 0)
    return kind | _shapes(word.translate(_ALIKE) if _TELLING(word) is None else word)


@lru_cache(maxsize=1 << 14)
def _shapes(word: str) -> int:
    return sum(1 << bit for bit, search in enumerate(_SHAPES, len(_KINDS_OF_WORD)) if search(word))
