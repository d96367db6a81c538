"""The characters at each code of TeX's fonts of signs, whose PDFs seldom name them.

Many families share the layouts of Computer Modern's. A piece of a larger sign stands as the nearest character.
"""

import re

_SKIP = "."  # a code that is left to the glyph's shape


def _encoding(runs: dict[int, str]) -> dict[int, str]:
    return {code: each for first, run in runs.items() for code, each in enumerate(run, first) if each != _SKIP}


_EXTENSION = _encoding(
    {
        0x00: "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\",
        0x30: "⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁",
        0x60: "∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√⎷⏐⏐‖↑↓⏞⏞⏟⏟⇑⇓",
    }
)
_SYMBOLS = _encoding(
    {
        0x00: "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥ℵ",
        0x5B: "∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠",
    }
)
_LETTERS = _encoding(
    {0x00: "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁↪↩▷◁", 0x3B: ",</>⋆∂", 0x5B: "♭♮♯⌣⌢ℓ", 0x7B: "ıȷ℘\u20d7"}
)
_AMS_A = _encoding(
    {
        0x00: "⊡⊞⊠□■.◊...⇌⇋⊟⊩.⊨↠..⇉..↾...↣.⇆⇄..⇝....≿≳⪆⊸∴∵≑≜≾≲⪅",
        0x34: "≼≦⩽≶...≒≽≧⩾≷⊏⊐⊳⊲⊵⊴★",
        0x4D: "△.▽",
        0x58: "✓⊻...∡.∝..⋐",
        0x6E: "⋘⋙",
        0x7B: "∁⊺.⊛",
    }
)
_AMS_B = _encoding(
    {0x02: "≰≱≮≯", 0x1C: "≁≇", 0x28: "⊊⊋⊈⊉∦∤..⊬.⊭", 0x39: "↛.⇏...∅∄", 0x66: "℧ð.ℶ", 0x6E: "⋉⋊|∥∖", 0x7B: "ϰ.ℏℏ"}
)
_TX_RELATIONS = _encoding({0x11: "≐", 0x2C: "≠.≢≁≉⊄", 0x3C: "∉", 0x42: "≔≕"})
_TX_INTEGRALS = _encoding({0x21: "∬∬∭∭"})

# macOS writes the signs of its keyboard for the codes of control characters.
_KEYBOARD_CODES = {ord(sign): code for code, sign in _encoding({2: "⇥⇤⌅⇧⌃⌥..⌦↵...✏⇣⌘✓◆...⌫⇠⇡⇢.⌧"}).items()}
MISNAMED = _KEYBOARD_CODES | {ord("ǫ"): 0x0F, 0x031F: 0x24, 0x033A: 0x25}  # and PDFium misreads three names of glyphs

_BY_NAME = [
    (re.compile(pattern, re.IGNORECASE), encoding)
    for pattern, encoding in (
        (r"CMEX|EUEX|MTEX|[tp]xb?exs?$|Kp--M-Ex-|(LMMath|MathDesign.*)Extension", _EXTENSION),
        (r"CMB?SY|MTSY[BN]?$|[tp]xb?sys?$|Kp--M-Sy-|LMMathSymbols|MathDesign.*-Symbol-|Fourier-Math-Symbols", _SYMBOLS),
        (r"CMMI|EUR[MB]|r?[tp]xb?mi$|NewTXB?MI|Kp--M-\w*Italic|LMMathItalic|MathDesign.*MathItalic", _LETTERS),
        (r"MSAM|[tp]xb?sya$|Kp--M-Sya", _AMS_A),
        (r"MSBM|[tp]xb?syb$|Kp--M-Syb", _AMS_B),
        (r"[tp]xb?syc$|Kp--M-Syc", _TX_RELATIONS),
        (r"[tp]xb?exa$|Kp--M-Exa", _TX_INTEGRALS),
    )
]


def encoding_of(font_name: str) -> dict[int, str]:
    """Empty unless the font is one of TeX's."""
    return next((encoding for pattern, encoding in _BY_NAME if pattern.match(font_name)), {})
