"""Read the characters that lie on a page and within their clips."""

import numpy as np
import pypdfium2
from pypdfium2 import raw

from paperparts.core.arrays import Floats, Ints, Mask, changes, membership, previous
from paperparts.core.errors import InputError
from paperparts.core.geometry import centres, points_within
from paperparts.core.page import Style
from paperparts.reading.calls import address, function, outputs, results
from paperparts.reading.fonts import Font, read_font
from paperparts.reading.glyph_table import GLYPH, OBLIQUE, TINY, Glyphs, GlyphTable, usual_size
from paperparts.reading.objects import PageObjects, display_matrix, transformed
from paperparts.reading.shapes.recogniser import Recogniser
from paperparts.reading.spelling import spelled

_LINE_END_HYPHEN = 2  # PDFium's stand-in
_MARK = 0xFFFE  # in a page's text, for that hyphen and for a character with no code
_are_spaces = membership([9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x205F, 0x3000, 0xFEFF, 0xF020])
_THINNEST = 0.1  # points; the box of a space is flatter
_WIDEST_SIGN, _BEARING = 20, 0.08  # points; ems beside its ink
MAX_CHARACTERS = 500_000  # on one page; small print has 15,000
_are_invisible = membership([raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP])
_NEARLY_BLACK = 70  # of 255, in every channel
_TALL_GLYPH = 0.72  # ems: capitals and ascenders, by which a Type 3 font is measured
_FLAT_FONT = 0.55  # of the body's size; a Type 3 font that measures less has no tall glyph in use


def read_glyphs(page: pypdfium2.PdfPage, objects: PageObjects, recogniser: Recogniser) -> Glyphs:
    text_page = page.get_textpage()
    try:
        if text_page.count_chars() > MAX_CHARACTERS:
            raise InputError(f"it has over {MAX_CHARACTERS:,} characters, which is the limit")
        text = address(text_page.raw)
        glyphs, indices = _read(text, text_page.count_chars(), display_matrix(page), objects)
        if not len(indices):
            return glyphs

        def are_mapped(rows: Ints) -> Mask:
            mapped: Mask = results("FPDFText_HasUnicodeMapError", text, indices[rows]) != 1
            return mapped

        rows = np.flatnonzero(_have_own_shapes(glyphs.table))
        return spelled(glyphs, recogniser.corrections(page, objects, glyphs, rows, are_mapped) if len(rows) else {})
    finally:
        text_page.close()


def _read(text: int, count: int, to_display: Floats, objects: PageObjects) -> tuple[Glyphs, Ints]:
    """With the codes that the PDF claims, and with PDFium's index of each."""
    codes = _codes(text, count)
    left, right, bottom, top = outputs("FPDFText_GetCharBox", text, np.arange(count), dtype=np.float64, width=4).T
    # A sign may have the code of a space.
    has_ink = (codes <= 0xA0) & (np.minimum(right - left, top - bottom) > _THINNEST)
    indices = np.flatnonzero(has_ink | ~_are_spaces(codes))
    owners = results("FPDFText_GetTextObject", text, indices)
    indices, owners = indices[owners != 0], owners[owners != 0]
    if not len(indices):
        return Glyphs(np.zeros(0, GLYPH), []), indices

    markers = indices[codes[indices] == _LINE_END_HYPHEN]
    codes[markers[results("FPDFText_IsHyphen", text, markers) == 1]] = ord("-")
    first = changes(owners)
    places, ink = objects.index_of(owners[first]), np.stack([left, bottom, right, top], axis=1)[indices]
    ink = transformed(ink, to_display)
    cells = outputs("FPDFText_GetLooseCharBox", text, indices, dtype=np.float32, width=4, struct=True)
    lost = _lost_signs(objects, places, ink)
    runs, fonts = _read_runs(objects, np.append(places, lost))
    table = runs.take(np.append(np.cumsum(first) - 1, len(places) + np.arange(len(lost))))
    read, recovered = table[: len(indices)], table[len(indices) :]
    read["code"], read["ink"], read["cell"] = codes[indices], ink, transformed(cells, to_display)
    read["follows"] = ~first
    read["spaced"][1:] = ~first[1:] & (np.diff(indices) > 1)
    recovered["code"], recovered["ink"] = ord(" "), objects.boxes[lost]
    recovered["cell"] = objects.boxes[lost] + np.outer(recovered["size"], (-_BEARING, 0, _BEARING, 0))
    indices = np.append(indices, np.zeros(len(lost), int))

    _measure_type3(table, fonts)
    left, top, right, bottom = objects.clips.take(table["object"], axis=0).T
    x, y = centres(table["ink"]).T
    shown = (left <= x) & (x <= right) & (top <= y) & (y <= bottom) & (table["size"] > 0)
    return Glyphs(table, fonts).without(~shown), indices[shown]


def _lost_signs(objects: PageObjects, with_characters: Ints, ink: Floats) -> Ints:
    """Text objects with ink but no character. PDFium drops a sign with the code of a space if it follows a space."""
    sides = objects.boxes[:, 2:] - objects.boxes[:, :2]
    is_lost = (objects.kinds == raw.FPDF_PAGEOBJ_TEXT) & (sides[:, 0] > _THINNEST) & (sides[:, 1] > _THINNEST)
    is_lost[with_characters] = False
    lost = np.flatnonzero(is_lost & (sides[:, 0] < _WIDEST_SIGN))
    copies = points_within(objects.boxes[lost], centres(ink))[0] if len(lost) else lost  # of a text drawn twice
    return np.delete(lost, copies)


def _have_own_shapes(table: GlyphTable) -> Mask:
    """The letters of a ligature, and the two halves of a surrogate pair, share one glyph."""
    ink = table["ink"]
    shares = table["follows"] & (ink[:, 0] == previous(ink[:, 0])) & (ink[:, 1] == previous(ink[:, 1]))
    shares &= ink[:, 2] == previous(ink[:, 2])
    shares[:-1] |= shares[1:]
    own: Mask = ~shares & ~table["invisible"] & (table["size"] >= TINY)
    return own


def _codes(text: int, count: int) -> Ints:
    """One call gives the page's text, but without its control characters, and with some in two units or as a mark."""
    units = np.zeros(count + 1, np.uint16)
    length = function("FPDFText_GetText")(text, 0, count, units.ctypes.data) - 1
    codes = units[:count].astype(np.int64)
    is_aligned = length == count and not (codes >> 11 == 0x1B).any()  # UTF-16 surrogates
    doubtful = np.flatnonzero(codes >= _MARK) if is_aligned else np.arange(count)
    codes[doubtful] = results("FPDFText_GetUnicode", text, doubtful)
    return codes


def _read_runs(objects: PageObjects, places: Ints) -> tuple[GlyphTable, list[Font]]:
    """What all characters of each of these text objects share."""
    runs, owners = np.zeros(len(places), GLYPH), objects.handles[places]
    runs["object"] = places
    matrices = objects.matrices(places)
    sizes = outputs("FPDFTextObj_GetFontSize", owners, dtype=np.float32, width=1)[:, 0]
    dx, dy = matrices[:, 0, :2].T * np.sign(sizes)
    area = np.abs(matrices[:, 0, 0] * matrices[:, 1, 1] - matrices[:, 0, 1] * matrices[:, 1, 0])
    runs["size"] = np.abs(sizes) * area / np.maximum(np.hypot(dx, dy), 1e-9)
    turns = np.arctan2(-dy, dx) / (np.pi / 2)
    runs["direction"] = np.where(np.abs(turns - turns.round()) < 0.1, turns.round() % 4, OBLIQUE)
    runs["origin"] = np.tile(matrices[:, 2, :2], 2)
    runs["invisible"] = _are_invisible(results("FPDFTextObj_GetTextRenderMode", owners))

    handles, runs["font"] = np.unique(results("FPDFTextObj_GetFont", owners), return_inverse=True)
    fonts = [read_font(handle) for handle in handles.tolist()]
    runs["colour"] = colours = outputs("FPDFPageObj_GetFillColor", owners, dtype=np.uint32, width=4)
    coloured = colours[:, :3].max(axis=1) > _NEARLY_BLACK
    runs["style"] = np.array([font.style for font in fonts])[runs["font"]] | coloured * int(Style.COLOURED)
    return runs, fonts


def _measure_type3(table: GlyphTable, fonts: list[Font]) -> None:
    """A Type 3 font may scale its glyphs as it likes, so where its size is absurd the ink decides."""
    x0, y0, x1, y1 = table["ink"].T
    ratios = np.where(table["direction"] & 1, x1 - x0, y1 - y0) / np.maximum(table["size"], 1e-9)
    plausible = np.bincount(table["font"], ratios <= 3, len(fonts))
    measured = []
    for number, font in enumerate(fonts):
        if not (font.name and plausible[number]):
            own = table["font"] == number
            tall = np.quantile(ratios[own], 0.9)
            if tall > 0 and not 0.02 < tall < 3.1:
                table["size"][own] *= tall / _TALL_GLYPH
                measured.append(own)
    for own in measured:
        if table["size"][own].max() < _FLAT_FONT * (usual := usual_size(table)):
            table["size"][own] = usual
