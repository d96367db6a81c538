"""Which ink lies under which tag of a PDF's marked content."""

from itertools import pairwise

import numpy as np
import pypdfium2
from msgspec import Struct

from paperparts.core.arrays import changes
from paperparts.core.geometry import Box, as_boxes, run_unions
from paperparts.reading.calls import results
from paperparts.reading.glyph_table import GlyphTable
from paperparts.reading.glyphs import read_glyphs
from paperparts.reading.objects import read_objects, tag_of
from paperparts.reading.shapes.recogniser import Recogniser
from paperparts.reading.spacing import WORD_GAP


class Ink(Struct, frozen=True):
    """One text object or graphic."""

    tag: str  # of its innermost mark; objects in a form have the form's
    box: Box
    text: str  # empty for a graphic; a leading space stands for a gap or a new line


def read_marked_ink(page: pypdfium2.PdfPage, recogniser: Recogniser) -> list[Ink]:
    """In drawing order."""
    objects = read_objects(page)
    texts = _texts(read_glyphs(page, objects, recogniser).table)
    shown = np.flatnonzero(objects.inked_graphics() | np.isin(np.arange(len(objects.handles)), list(texts)))
    shown = shown[np.argsort(objects.outermost[shown], kind="stable")]
    holders = objects.handles[objects.outermost[shown]]
    innermost = np.maximum(results("FPDFPageObj_CountMarks", holders) - 1, 0)
    marks = results("FPDFPageObj_GetMark", holders, innermost).tolist()
    tags = {mark: tag_of(mark) for mark in set(marks)}
    return [
        Ink(tags[mark], *texts.get(index, (box, "")))
        for mark, index, box in zip(marks, shown.tolist(), as_boxes(objects.boxes[shown]), strict=True)
    ]


def _texts(glyphs: GlyphTable) -> dict[int, tuple[Box, str]]:
    """The box and the text of each text object."""
    cells = glyphs["cell"]
    across, down = (cells[:, :2] - np.roll(cells[:, [2, 1]], 1, axis=0)).T / glyphs["size"]
    spaced = np.where(glyphs["direction"] == 0, (across > WORD_GAP) | (np.abs(down) > 0.8), glyphs["spaced"])
    codes = np.insert(glyphs["code"], np.flatnonzero(spaced), ord(" "))
    text = codes.astype("<u4").tobytes().decode("utf-32-le")
    starts = np.flatnonzero(changes(glyphs["object"]))
    places = pairwise([*(starts + (np.cumsum(spaced) - spaced)[starts]).tolist(), len(text)])
    boxes = as_boxes(run_unions(glyphs["ink"], starts))
    return {
        index: (box, text[start:end])
        for index, box, (start, end) in zip(glyphs["object"][starts].tolist(), boxes, places, strict=True)
    }
