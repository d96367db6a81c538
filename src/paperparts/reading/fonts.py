"""What a font's name says about its style, and what its codes mean when the PDF does not say."""

import ctypes
import re
import string
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from paperparts.core.arrays import membership
from paperparts.core.page import Style
from paperparts.reading.calls import function

# PDFium derives weights from stem widths, which makers fill in carelessly, so names decide.
_STYLE_NAMES = {
    Style.BOLD: re.compile(
        r"(?i:bold|black|heavy|demi|medi(?!um))|[-.](Bd|B|BI|Blk|Hv|Sb|Md|Medium)(?![a-z])"
        r"|^(CM|SF|EC)(SS|MI)?(BX|B\d|SX)|^CMMIB|^CMBSY|^Lin\w+[TO][BZ]I?$"
    ),
    Style.ITALIC: re.compile(r"(?i:ital|obli|slant)|It(?![a-z])|\.B?I\b|^(CM|SF|EC)(BX)?(TI|SL|BI)|^Lin\w+I$"),
    Style.MONOSPACE: re.compile(r"(?i:mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|txtt)|^(CM|SF)I?TT"),
    Style.MATH: re.compile(
        r"(?i:math|symbol|stmary|rsfs|wasy|esint|dsrom|^r?[tp]x(b?mi|b?sy|ex)|^n?tx(mi|sy|ex)|standardsym)"
        r"|^(CMMI|CMB?SY|CMEX|MS[AB]M|EU[FRSE]|MT2|R?MT(MI|SY|EX)|MT-?Extra)"
    ),
}
_ITALIC_FLAG = 1 << 6


def _run(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, start=first))


_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
# TeX's two text encodings, OT1 and T1, put their ligatures at different codes, so one table serves both.
_TEX_TEXT = {
    **dict(enumerate(_LIGATURES, start=11)),
    **dict(enumerate(_LIGATURES, start=27)),
    **_run(16, "“”´ˇ˘–—"),
    25: "ß",
    34: "”",
    39: "’",
    92: "“",
    96: "‘",
    123: "–",
    124: "—",
    127: "¨",
    136: "•",
}
are_special_to_tex = membership(_TEX_TEXT)
_TEX_MATH_LETTERS = {
    **{ord(each): each for each in string.ascii_letters + string.digits},
    **_run(11, "αβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ"),
    **_run(58, ".,</>"),
    **_run(46, "▷◁"),
    63: "⋆",
    64: "∂",
    96: "ℓ",
}
_TEX_SYMBOLS = {
    **_run(0, "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→"),
    **_run(48, "′∞∈∋△▽\u0338|∀∃¬∅ℜℑ⊤⊥"),
    **_run(102, "{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"),
    **_run(91, "∪∩⊎∧∨⊢⊣⌊⌋⌈⌉"),
}
_TEX_LARGE_SYMBOLS = {
    **_run(0, "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩"),
    **_run(80, "∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√"),
}
_AMS_SYMBOLS = {3: "□", 4: "■", 44: "≜", 46: "≲", 38: "≳", 54: "⩽", 62: "⩾", 88: "✓"}
_TEX_ENCODINGS = (
    (re.compile(r"MSAM"), _AMS_SYMBOLS),
    (re.compile(r"CMMI|MT2MI|R?MTMI|LMMathItalic"), _TEX_MATH_LETTERS),
    (re.compile(r"CMB?SY|MT2SY|MTSY|LMMathSymbols|[tp]xb?sys?$"), _TEX_SYMBOLS),
    (re.compile(r"CMEX|LMMathExtension|MT2EX|MTEX|[tp]xexs?$"), _TEX_LARGE_SYMBOLS),
    (re.compile(r"$|CM|SF|[FT]\d+$"), _TEX_TEXT),  # bitmap fonts have no name, or a serial one
)


def _alphabet(*names: str) -> dict[int, str]:
    """Unicode spreads each mathematical alphabet over two blocks, under two names."""
    letters = {}
    for letter, name in product(string.ascii_letters, names):
        with suppress(KeyError):
            letters[ord(letter)] = unicodedata.lookup(f"{name} {'CAPITAL' if letter.isupper() else 'SMALL'} {letter}")
    return letters


# These fonts draw a special alphabet, or signs, but map them to plain letters.
_SCRIPT = {code: letter for code, letter in _alphabet("SCRIPT", "MATHEMATICAL SCRIPT").items() if chr(code).isupper()}
_ALPHABETS = (
    (re.compile(r"CMB?SY|[tp]xb?sys?$|rsfs|EUSM|LMMathSymbols"), _SCRIPT),
    (re.compile(r"MT2SY|MTSY"), {ord(code): sign for code, sign in zip("CDIWfghijk", "+=;:{}⟨⟩|‖", strict=True)}),
    (
        re.compile(r"MSBM|dsrom|bbm|BBOLD|[tp]xsyb|MT2BB|PazoMathBlackboard"),
        _alphabet("DOUBLE-STRUCK", "MATHEMATICAL DOUBLE-STRUCK"),
    ),
    (re.compile(r"EUF[MB]"), _alphabet("BLACK-LETTER", "MATHEMATICAL FRAKTUR")),
)

# Word writes the Symbol and Wingdings fonts into Unicode's private use area, at F000 plus the code.
PRIVATE_SYMBOLS = {
    **_run(0xF020, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"),
    **_run(0xF061, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    **_run(0xF0A2, "′≤⁄∞ƒ•♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
    0xF0CE: "∈",
    0xF0D5: "∏",
    0xF0D6: "√",
    0xF0D7: "⋅",
    0xF0E5: "∑",
    0xF0F2: "∫",
}


@dataclass(frozen=True)
class Font:
    name: str  # without its subset tag; empty for most Type 3 fonts
    style: Style
    fallback: Mapping[int, str]  # for codes that the PDF does not map to Unicode
    alphabet: Mapping[int, str]

    def spell(self, code: int, unmapped: bool) -> str | None:
        """None if the font has nothing to add to the code. An unmapped symbol is unknown, not a letter."""
        if not unmapped or (code in self.alphabet and code not in self.fallback):
            return self.alphabet.get(code)
        return self.fallback.get(code, "\ufffd" if self.style & Style.MATH else None)


def read_font(handle: int) -> Font:
    name = ctypes.create_string_buffer(256)
    function("FPDFFont_GetBaseFontName")(handle, ctypes.addressof(name), len(name))
    return _font(name.value.decode(errors="replace"), bool(function("FPDFFont_GetFlags")(handle) & _ITALIC_FLAG))


@lru_cache(maxsize=1024)
def _font(full_name: str, slanted: bool) -> Font:
    name = re.sub(r"^[A-Z]{6}\+|\+[0-9a-f]{2}$", "", full_name)
    style = Style(sum(style for style, pattern in _STYLE_NAMES.items() if pattern.search(name)))
    fallback = next((table for pattern, table in _TEX_ENCODINGS if pattern.match(name)), {})
    alphabet = next((table for pattern, table in _ALPHABETS if pattern.match(name)), {})
    style |= Style.ITALIC * slanted | Style.MATH * bool(alphabet)
    return Font(name, style, fallback, alphabet)
