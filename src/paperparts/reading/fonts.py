"""What a font's name says about its style, and what a code suggests when the PDF does not name its character."""

import ctypes
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from paperparts.core.arrays import Ints, Mask
from paperparts.core.page import Style
from paperparts.reading.calls import function
from paperparts.reading.shapes.alphabet import BLACKBOARD, FRAKTUR, SCRIPT
from paperparts.reading.shapes.encodings import encoding_of

# PDFium derives weights from stem widths, which makers fill in carelessly, so names decide.
_STYLE_NAMES = {
    Style.BOLD: re.compile(
        r"(?i:bold|black|heavy|demi|medi(?!um))|[-.](Bd|B|BI|Blk|Hv|Sb|Md|Medium)(?![a-z])"
        r"|^(CM|SF|EC)(SS|MI)?(BX|B\d|SX)|^CMMIB|^CMBSY|^Lin\w+[TO][BZ]I?$|^r?[tp]xbmi|^EURB"
    ),
    Style.ITALIC: re.compile(
        r"(?i:ital|obli|slant)|It(?![a-z])|\.B?I\b|^(CM|SF|EC)(BX)?(TI|SL|BI)|^Lin\w+I$"
        r"|^((?i:CMMI)|R?MTMI|EUR[MB])"  # the letters of variables
    ),
    Style.MONOSPACE: re.compile(r"(?i:mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|txtt)|^(CM|SF)I?TT|^Tt-"),
    Style.MATH: re.compile(
        r"(?i:math|symbol|stmary|rsfs|wasy|esint|dsrom|^r?[tp]x(b?mi|b?sy|ex)|^n?tx(mi|sy|ex)|standardsym)"
        r"|^((?i:CMMI|CMB?SY|CMEX|MS[AB]M)|EU[FRSE]|MT2|R?MT(MI|SY|EX)|MT-?Extra|Kp--M|NewTXB?MI)"
    ),
}
_ITALIC_FLAG = 1 << 6
# These fonts draw a special alphabet, but map it to plain letters.
_ALPHABETS = (
    (
        re.compile(
            r"(?i)CMB?SY|[tp]xb?sys?$|rsfs|EUSM|LMMathSymbols|Kp--M-Sy-|MathDesign.*-Symbol-|Fourier-Math-Cal"
            r"|STIXMathCalligraphy"
        ),
        SCRIPT,
    ),
    (
        re.compile(r"(?i)MSBM|dsrom|bbm|BBOLD|[tp]xsyb|MT2BB|PazoMathBlackboard|Kp--M-Syb|Fourier-Math-BlackBoard"),
        BLACKBOARD,
    ),
    (re.compile(r"(?i)EUF[MB]|[tp]xb?mia$|Kp--M-(Regular|Medium)$"), FRAKTUR),
)
_PRIVATE = (0xE000, 0xF8FF)
# Word writes the Symbol font into that area at F000 plus the code. Adobe puts small capitals and old-style digits at
# F700 plus the code, and the pieces of tall brackets after them.
_EXPERT = 0xF700
_PRIVATE_RUNS = {
    0xF021: "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_¯αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xF0A2: "′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xF0CE: "∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
    0xF0F6: "⎞⎟⎠⎤⎥⎦⎫⎬⎭",
    0xF8EB: "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎜⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
_GUESSES = {
    **{base + code: chr(code) for base in (0, _EXPERT) for code in range(0x21, 0x100) if chr(code).isprintable()},
    **{code: character for first, run in _PRIVATE_RUNS.items() for code, character in enumerate(run, first)},
}


@dataclass(frozen=True)
class Font:
    name: str  # without its subset tag; empty for most Type 3 fonts
    style: Style
    alphabet: Mapping[str, str]
    is_embedded: bool = True
    encoding: Mapping[int, str] = field(default_factory=dict)  # for the glyphs that the PDF does not name

    @property
    def is_for_formulas(self) -> bool:
        """Unlike the Symbol font, from which a word processor takes any Greek letter or sign."""
        return bool(self.encoding) or (bool(self.style & Style.MATH) and "math" in self.name.lower())


def are_usable(codes: Ints) -> Mask:
    """Whether each could be the character of something with ink."""
    is_private = ((codes >= _PRIVATE[0]) & (codes <= _PRIVATE[1])) | (codes >= 0xF0000)
    is_blank = (codes <= ord(" ")) | ((codes >= 0x7F) & (codes <= 0xA0))
    usable: Mask = ~(is_private | is_blank | (codes == 0xFFFD))
    return usable


def guess_at(code: int) -> str:
    """The character that such a code mostly stands for, or nothing. Only the glyph's shape can confirm it."""
    return _GUESSES.get(code, "")


def read_font(handle: int) -> Font:
    name = ctypes.create_string_buffer(256)
    function("FPDFFont_GetBaseFontName")(handle, ctypes.addressof(name), len(name))
    is_slanted = bool(function("FPDFFont_GetFlags")(handle) & _ITALIC_FLAG)
    # A Type 3 font is in the PDF too, but not as a file.
    is_embedded = function("FPDFFont_GetIsEmbedded")(handle) == 1 or not _has_outlines(handle)
    return _font(name.value.decode(errors="replace"), is_slanted, is_embedded)


def _has_outlines(handle: int) -> bool:
    length = ctypes.c_size_t()
    function("FPDFFont_GetFontData")(handle, None, 0, ctypes.addressof(length))
    return length.value > 0


@lru_cache(maxsize=1024)
def _font(full_name: str, is_slanted: bool, is_embedded: bool) -> Font:
    name = re.sub(r"^[A-Z]{6}\+|\+[0-9a-f]{2}$", "", full_name)
    style = Style(sum(style for style, pattern in _STYLE_NAMES.items() if pattern.search(name)))
    alphabet = next((table for pattern, table in _ALPHABETS if pattern.match(name)), {})
    style |= Style.ITALIC * is_slanted | Style.MATH * bool(alphabet)
    return Font(name, style, alphabet, is_embedded, encoding_of(name))
