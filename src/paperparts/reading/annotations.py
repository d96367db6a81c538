"""The annotations that bear on a page's text: links, and redactions."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from pypdfium2 import raw

from paperparts.core.arrays import Ints
from paperparts.core.geometry import Box, as_array, as_boxes
from paperparts.core.page import Destination, Link
from paperparts.reading.calls import address, function, outputs, results
from paperparts.reading.drawing import pixels_of
from paperparts.reading.objects import display_matrix, transformed
from paperparts.reading.window import Window

_PATCHES = (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_INK)
_BORDER = 0.2  # of a patch's shorter side
_PLAIN = 8  # of 255: how much the pixels of an opaque patch may differ
_MAX_PATCHES, _LONGEST_ADDRESS = 500, 2048


class Redaction(NamedTuple):
    box: Box
    colour: tuple[int, ...]


class Annotations(NamedTuple):
    links: list[Link]  # their destinations are in PDF space, since only the page that they lead to can turn them
    redactions: list[Redaction]


def read_annotations(page: pypdfium2.PdfPage) -> Annotations:
    """A box that is marked for redaction counts as done. So does any patch through which nothing shows."""
    if not (count := max(raw.FPDFPage_GetAnnotCount(page), 0)):
        return Annotations([], [])
    handles = results("FPDFPage_GetAnnot", address(page.raw), np.arange(count))
    try:
        kinds = results("FPDFAnnot_GetSubtype", handles)
        rects = outputs("FPDFAnnot_GetRect", handles, dtype=np.float32, width=4, struct=True)
        boxes = as_boxes(transformed(rects, display_matrix(page)))
        redactions = [
            Redaction(box, colour)
            for place in np.flatnonzero(np.isin(kinds, (raw.FPDF_ANNOT_REDACT, *_PATCHES)))[:_MAX_PATCHES].tolist()
            for box in _quadrilaterals(page, int(handles[place])) or [boxes[place]]
            if (colour := (0, 0, 0) if kinds[place] == raw.FPDF_ANNOT_REDACT else _plain_colour(page, box))
        ]
        return Annotations(_links(page, results("FPDFAnnot_GetLink", handles), boxes), redactions)
    finally:
        list(map(function("FPDFPage_CloseAnnot"), handles.tolist()))


def _links(page: pypdfium2.PdfPage, handles: Ints, boxes: list[Box]) -> list[Link]:
    document, actions = address(page.pdf.raw), results("FPDFLink_GetAction", handles)
    kinds = results("FPDFAction_GetType", actions)
    links = [
        Link(boxes[each], _address(page, int(actions[each])))
        for each in np.flatnonzero(kinds == raw.PDFACTION_URI).tolist()
    ]
    inner = np.flatnonzero((handles != 0) & ((actions == 0) | (kinds == raw.PDFACTION_GOTO)))
    for each, handle in zip(
        inner.tolist(), results("FPDFLink_GetDest", document, handles[inner]).tolist(), strict=True
    ):
        if handle and (number := function("FPDFDest_GetDestPageIndex")(document, handle)) >= 0:
            links.append(Link(boxes[each], None, Destination(number, *_point(handle))))
    return links


def _point(destination: int) -> tuple[float | None, float | None]:
    count, values = ctypes.c_ulong(), (ctypes.c_float * 4)()
    view = function("FPDFDest_GetView")(destination, ctypes.addressof(count), ctypes.addressof(values))
    if view == raw.PDFDEST_VIEW_XYZ and values[1]:
        return values[0], values[1]
    if view == raw.PDFDEST_VIEW_FITR:
        return values[0], values[3]
    return None, values[0] or None if view in (raw.PDFDEST_VIEW_FITH, raw.PDFDEST_VIEW_FITBH) else None


def _address(page: pypdfium2.PdfPage, action: int) -> str:
    text = ctypes.create_string_buffer(_LONGEST_ADDRESS)
    function("FPDFAction_GetURIPath")(address(page.pdf.raw), action, ctypes.addressof(text), len(text))
    return text.value.decode(errors="replace")


def _quadrilaterals(page: pypdfium2.PdfPage, annotation: int) -> list[Box]:
    """One that marks text has one for each line."""
    count = function("FPDFAnnot_CountAttachmentPoints")(annotation)
    points: Any = outputs(
        "FPDFAnnot_GetAttachmentPoints", annotation, np.arange(count), dtype=np.float32, width=8, struct=True
    ).reshape(-1, 4, 2)
    return as_boxes(transformed(np.hstack([points.min(axis=1), points.max(axis=1)]), display_matrix(page)))


def _plain_colour(page: pypdfium2.PdfPage, box: Box) -> tuple[int, ...] | None:
    """Of a patch, if it hides something."""
    inner = box.grown(-_BORDER * min(box.width, box.height))
    if not inner.overlap(Box(0, 0, *page.get_size())):
        return None
    window = Window.around(as_boxes(as_array([inner]).clip(0, page.get_size() * 2))[0], 72)
    patched, bare = (pixels_of(page, window, flags)[..., :3].reshape(-1, 3) for flags in (raw.FPDF_ANNOT, 0))
    hides = np.ptp(patched, axis=0).max() <= _PLAIN < np.ptp(bare, axis=0).max()
    return tuple(patched[0].tolist()) if hides else None
