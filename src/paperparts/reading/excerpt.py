"""A box on a page as a one-page PDF of its own, with its vectors, fonts and images as they were."""

import numpy as np
import pypdfium2
from pypdfium2 import raw

from paperparts.core.geometry import Box, are_valid, as_array, intersections
from paperparts.reading.calls import address, function
from paperparts.reading.objects import display_matrix, read_objects, transformed

_SAME_PIXEL = 24  # of 255
_CHANGED_SHARE = 0.001


def excerpt(source: pypdfium2.PdfDocument, index: int, box: Box, quarter_turns: int) -> pypdfium2.PdfDocument:
    """The rest of the page is removed. PDFium cannot write every kind of content back, though:
    where the removal would change the picture, the rest stays in the file, cropped away."""
    cropped, pruned = (_cropped(source, index, box, quarter_turns, prune) for prune in (False, True))
    before, after = (document[0].render(may_draw_forms=False).to_numpy().astype(int) for document in (cropped, pruned))
    faithful = (np.abs(before - after).max(axis=2) > _SAME_PIXEL).mean() < _CHANGED_SHARE
    (cropped if faithful else pruned).close()
    return pruned if faithful else cropped


def _cropped(
    source: pypdfium2.PdfDocument, index: int, box: Box, quarter_turns: int, prune: bool
) -> pypdfium2.PdfDocument:
    document = pypdfium2.PdfDocument.new()
    document.import_pages(source, [index])
    page = document[0]
    if prune:
        objects = read_objects(page)
        inside = are_valid(intersections(objects.boxes, as_array([box]))) & are_valid(objects.boxes)
        for handle in objects.handles[np.setdiff1d(objects.outermost, objects.outermost[inside])].tolist():
            function("FPDFPage_RemoveObject")(address(page.raw), handle)
            function("FPDFPageObj_Destroy")(handle)
        page.gen_content()
    for annotation in reversed(range(raw.FPDFPage_GetAnnotCount(page.raw))):
        raw.FPDFPage_RemoveAnnot(page.raw, annotation)
    bounds = transformed(as_array([box]), np.linalg.inv(display_matrix(page)))[0].tolist()
    for set_box in (page.set_mediabox, page.set_cropbox, page.set_trimbox, page.set_bleedbox, page.set_artbox):
        set_box(*bounds)
    page.set_rotation((page.get_rotation() + 90 * quarter_turns) % 360)
    page.close()
    return document
