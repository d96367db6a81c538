"""The visible characters of a page, as one table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from paperparts.core.arrays import Floats, Ints, Mask, changes, membership
from paperparts.core.errors import InputError
from paperparts.core.geometry import centres
from paperparts.core.page import Style
from paperparts.reading.calls import address, function, outputs, results
from paperparts.reading.fonts import PRIVATE_SYMBOLS, Font, are_special_to_tex, read_font
from paperparts.reading.objects import PageObjects, display_matrix, transformed

GlyphTable = NDArray[np.void]
GLYPH = np.dtype(
    [
        ("code", np.uint32),
        ("ink", np.float64, 4),
        ("cell", np.float64, 4),  # the box that the character's advance takes up
        ("origin", np.float64, 4),  # of its text object, as an empty box
        ("size", np.float64),
        ("direction", np.int8),  # anticlockwise quarter turns, or OBLIQUE
        ("style", np.uint8),
        ("font", np.int32),
        ("object", np.int64),
        ("follows", np.bool_),  # the character before it is of the same text object
        ("spaced", np.bool_),  # and PDFium saw a space between them
        ("hidden", np.bool_),
        ("settled", np.bool_),  # it is known to be no script of another row
    ],
    align=True,
)
OBLIQUE = 4

_LINE_END_HYPHEN = 2  # PDFium's stand-in
_MARK = 0xFFFE  # in a page's text, for that hyphen and for a character with no code
_are_spaces = membership([9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x205F, 0x3000, 0xFEFF, 0xF020])
_SPELLINGS = {
    0xAD: "-",
    **dict(enumerate(("ff", "fi", "fl", "ffi", "ffl", "st", "st"), start=0xFB00)),
    **dict.fromkeys(range(0xFE00, 0xFE10), ""),  # with which pdfTeX tells the sizes of a symbol apart
    **PRIVATE_SYMBOLS,
}
MAX_CHARACTERS = 500_000  # on one page; small print has 15,000
_are_hiding = membership([raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP])
_NEARLY_BLACK = 70  # of 255, in every channel
_TALL_GLYPH = 0.72  # ems: capitals and ascenders, by which a Type 3 font is measured


@dataclass(frozen=True)
class Glyphs:
    table: GlyphTable  # boxes are on the displayed page
    fonts: list[Font]


def read_glyphs(page: pypdfium2.PdfPage, objects: PageObjects) -> Glyphs:
    text_page = page.get_textpage()
    try:
        if text_page.count_chars() > MAX_CHARACTERS:
            raise InputError(f"it has over {MAX_CHARACTERS:,} characters, which is the limit")
        return _read(address(text_page.raw), text_page.count_chars(), display_matrix(page), objects)
    finally:
        text_page.close()


def _read(text: int, count: int, to_display: Floats, objects: PageObjects) -> Glyphs:
    codes = _codes(text, count)
    indices = np.flatnonzero(_are_glyphs(text, codes))
    owners = results("FPDFText_GetTextObject", text, indices)
    indices, owners = indices[owners != 0], owners[owners != 0]
    if not len(indices):
        return Glyphs(np.zeros(0, GLYPH), [])

    first = changes(owners)
    run = np.cumsum(first) - 1
    runs, fonts = _read_runs(text, indices[first], owners[first], to_display)
    table = runs.take(run)
    table["code"] = codes[indices]
    table["follows"] = ~first
    table["spaced"][1:] = ~first[1:] & (np.diff(indices) > 1)
    ink = outputs("FPDFText_GetCharBox", text, indices, dtype=np.float64, width=4)  # left, right, bottom, top
    table["ink"] = transformed(ink[:, [0, 2, 1, 3]], to_display)
    cells = outputs("FPDFText_GetLooseCharBox", text, indices, dtype=np.float32, width=4, struct=True)
    table["cell"] = transformed(cells, to_display)

    _measure_type3(table, fonts)
    left, top, right, bottom = objects.clips[objects.index_of(owners[first])].take(run, axis=0).T
    x, y = centres(table["ink"]).T
    visible = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    visible &= table["size"] > 0
    return Glyphs(_spelled(table, fonts, text, indices, visible), fonts)


def _codes(text: int, count: int) -> Ints:
    """One call gives the page's text, but without its control characters, and with some in two units or as a mark."""
    units = np.zeros(count + 1, np.uint16)
    length = function("FPDFText_GetText")(text, 0, count, units.ctypes.data) - 1
    codes = units[:count].astype(np.int64)
    is_aligned = length == count and not (codes >> 11 == 0x1B).any()  # UTF-16 surrogates
    doubtful = np.flatnonzero(codes >= _MARK) if is_aligned else np.arange(count)
    codes[doubtful] = results("FPDFText_GetUnicode", text, doubtful)
    return codes


def _are_glyphs(text: int, codes: Ints) -> Mask:
    """Leaves out spaces, but not TeX's ligatures and symbols that have the code of one."""
    glyphs = ~_are_spaces(codes)
    blanks = np.flatnonzero(~glyphs & (codes <= ord(" ")))
    unmapped = blanks[results("FPDFText_HasUnicodeMapError", text, blanks) == 1]
    handles = results("FPDFTextObj_GetFont", results("FPDFText_GetTextObject", text, unmapped)).tolist()
    fonts = {handle: read_font(handle) for handle in set(handles)}
    glyphs[unmapped] = [
        code in fonts[handle].fallback for code, handle in zip(codes[unmapped].tolist(), handles, strict=True)
    ]
    return glyphs


def _read_runs(text: int, indices: Ints, owners: Ints, to_display: Floats) -> tuple[GlyphTable, list[Font]]:
    """What all characters of a text object share, read from its first one."""
    runs = np.zeros(len(indices), GLYPH)
    runs["object"] = owners
    matrices = outputs("FPDFText_GetMatrix", text, indices, dtype=np.float32, width=6, struct=True)
    sizes = results("FPDFText_GetFontSize", text, indices, dtype=float)
    dx, dy = (matrices[:, :2] @ to_display[:2, :2]).T * np.sign(sizes)
    area = np.abs(matrices[:, 0] * matrices[:, 3] - matrices[:, 1] * matrices[:, 2])
    runs["size"] = np.abs(sizes) * area / np.maximum(np.hypot(dx, dy), 1e-9)
    turns = np.arctan2(-dy, dx) / (np.pi / 2)
    runs["direction"] = np.where(np.abs(turns - turns.round()) < 0.1, turns.round() % 4, OBLIQUE)
    origins = outputs("FPDFText_GetCharOrigin", text, indices, dtype=np.float64, width=2)
    runs["origin"] = transformed(np.hstack([origins, origins]), to_display)
    runs["hidden"] = _are_hiding(results("FPDFTextObj_GetTextRenderMode", owners))

    handles, runs["font"] = np.unique(results("FPDFTextObj_GetFont", owners), return_inverse=True)
    fonts = [read_font(handle) for handle in handles.tolist()]
    colours = outputs("FPDFPageObj_GetFillColor", owners, dtype=np.uint32, width=4)
    coloured = colours[:, :3].max(axis=1) > _NEARLY_BLACK
    runs["style"] = np.array([font.style for font in fonts])[runs["font"]] | coloured * int(Style.COLOURED)
    return runs, fonts


def _measure_type3(table: GlyphTable, fonts: list[Font]) -> None:
    """A Type 3 font may scale its glyphs as it likes, so where its size is absurd the ink decides."""
    x0, y0, x1, y1 = table["ink"].T
    ratios = np.where(table["direction"] & 1, x1 - x0, y1 - y0) / np.maximum(table["size"], 1e-9)
    plausible = np.bincount(table["font"], ratios <= 3, len(fonts))
    for number, font in enumerate(fonts):
        if not (font.name and plausible[number]):
            own = table["font"] == number
            tall = np.quantile(ratios[own], 0.9)
            if tall > 0 and not 0.05 < tall < 1.5:
                table["size"][own] *= tall / _TALL_GLYPH


def _spelled(table: GlyphTable, fonts: list[Font], text: int, indices: Ints, visible: Mask) -> GlyphTable:
    """The visible glyphs, a row for each character that they stand for."""
    codes: NDArray[Any] = table["code"]
    copies = visible.astype(np.int64)
    pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))  # UTF-16 surrogates
    codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
    copies[pairs + 1] = 0

    markers = np.flatnonzero(codes == _LINE_END_HYPHEN)
    hyphens = markers[results("FPDFText_IsHyphen", text, indices[markers]) == 1]
    unmapped = np.array([bool(font.fallback) for font in fonts])[table["font"]] & are_special_to_tex(codes)
    unmapped |= table["style"] & Style.MATH > 0
    unmapped[unmapped] = results("FPDFText_HasUnicodeMapError", text, indices[unmapped]) == 1
    unmapped[hyphens], codes[hyphens] = False, ord("-")

    unusual = (codes < 32) | ((codes >= 0x7F) & (codes <= 0xAD)) | (codes >= 0xD800) | (codes >> 1 == 0x1014)
    unusual |= np.array([bool(font.alphabet) for font in fonts])[table["font"]] & (codes < 0x7F)
    spellings = {}
    for index in np.flatnonzero((unusual | unmapped) & (copies > 0)).tolist():
        code = int(codes[index])
        own = fonts[table["font"][index]].spell(code, unmapped[index])
        spellings[index] = _SPELLINGS.get(code, own or _printable(code))
        copies[index] = len(spellings[index])

    spelled = table.take(np.repeat(np.arange(len(table)), copies))
    starts = np.cumsum(copies) - copies
    for index, spelling in spellings.items():
        start = starts[index]
        spelled["code"][start : start + len(spelling)] = list(map(ord, spelling))
        if len(spelling) > 1:
            spelled["spaced"][start + 1 : start + len(spelling)] = False
    return spelled


def _printable(code: int) -> str:
    return chr(code) if code <= 0x10FFFF and chr(code).isprintable() else "\ufffd"
