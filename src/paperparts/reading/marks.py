"""Which ink lies under which tag of a PDF's marked content."""

import ctypes
from itertools import pairwise

import numpy as np
import pypdfium2
from msgspec import Struct

from paperparts.core.arrays import changes
from paperparts.core.geometry import Box, as_boxes, run_unions
from paperparts.reading.calls import function, results
from paperparts.reading.glyphs import GlyphTable, read_glyphs
from paperparts.reading.lines import WORD_GAP
from paperparts.reading.objects import read_objects


class Ink(Struct, frozen=True):
    """One text object or graphic."""

    tag: str  # of its innermost mark; objects in a form have the form's
    box: Box
    text: str  # empty for a graphic; a leading space stands for a gap or a new line


def read_marked_ink(page: pypdfium2.PdfPage) -> list[Ink]:
    """In drawing order."""
    objects = read_objects(page)
    texts = _texts(read_glyphs(page, objects).table)
    shown = np.flatnonzero(objects.inked_graphics() | np.isin(objects.handles, list(texts)))
    place = {handle: index for index, handle in enumerate(objects.handles.tolist())}
    shown = shown[np.argsort([place[handle] for handle in objects.outermost[shown].tolist()], kind="stable")]
    holders = objects.outermost[shown]
    innermost = np.maximum(results("FPDFPageObj_CountMarks", holders) - 1, 0)
    marks = results("FPDFPageObj_GetMark", holders, innermost).tolist()
    tags = {mark: _tag(mark) for mark in set(marks)}
    return [
        Ink(tags[mark], *texts.get(handle, (box, "")))
        for mark, handle, box in zip(
            marks, objects.handles[shown].tolist(), as_boxes(objects.boxes[shown]), strict=True
        )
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
        handle: (box, text[start:end])
        for handle, box, (start, end) in zip(glyphs["object"][starts].tolist(), boxes, places, strict=True)
    }


def _tag(mark: int) -> str:
    name, length = ctypes.create_string_buffer(128), ctypes.c_ulong()
    function("FPDFPageObjMark_GetName")(mark, ctypes.addressof(name), len(name), ctypes.addressof(length))
    return name.raw[: length.value].decode("utf-16-le").rstrip("\0")
