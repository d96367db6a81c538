"""What is drawn under each tag of a PDF's marked content."""

from itertools import pairwise

import numpy as np
import pypdfium2
from msgspec import Struct

from paperparts.core.arrays import Mask, changes
from paperparts.core.geometry import Box, as_boxes, run_unions
from paperparts.reading.calls import results
from paperparts.reading.glyph_table import GlyphTable
from paperparts.reading.glyphs import read_glyphs
from paperparts.reading.objects import read_objects, tag_of
from paperparts.reading.shapes.recogniser import Recogniser
from paperparts.reading.spacing import WORD_GAP

_LINE_STEP = 0.8  # ems; a script is raised or lowered by less


class MarkedObject(Struct, frozen=True):
    """One text object or graphic."""

    tag: str  # of its innermost mark; objects in a form have the form's
    box: Box
    text: str = ""  # empty for a graphic; a leading space stands for a gap or a new line
    word_boxes: list[Box] = []
    baseline: float = 0  # y
    size: float = 0  # points
    is_image: bool = False


def read_marked_objects(page: pypdfium2.PdfPage, recogniser: Recogniser) -> list[MarkedObject]:
    """In drawing order."""
    objects = read_objects(page)
    texts = _texts(read_glyphs(page, objects, recogniser).table)
    shown = np.flatnonzero(objects.inked_graphics() | np.isin(np.arange(len(objects.handles)), list(texts)))
    shown = shown[np.argsort(objects.outermost[shown], kind="stable")]
    holders = objects.handles[objects.outermost[shown]]
    innermost = np.maximum(results("FPDFPageObj_CountMarks", holders) - 1, 0)
    marks = results("FPDFPageObj_GetMark", holders, innermost).tolist()
    tags = {mark: tag_of(mark) for mark in set(marks)}
    are_images = (objects.kinds == pypdfium2.raw.FPDF_PAGEOBJ_IMAGE).tolist()
    return [
        MarkedObject(tags[mark], *texts[index])
        if index in texts
        else MarkedObject(tags[mark], box, is_image=are_images[index])
        for mark, index, box in zip(marks, shown.tolist(), as_boxes(objects.boxes[shown]), strict=True)
    ]


def _texts(glyphs: GlyphTable) -> dict[int, tuple[Box, str, list[Box], float, float]]:
    """The fields of each text object, after its tag."""
    if not len(glyphs):
        return {}
    spaced, is_first = _are_spaced(glyphs), changes(glyphs["object"])
    codes = np.insert(glyphs["code"], np.flatnonzero(spaced), ord(" "))
    text = codes.astype("<u4").tobytes().decode("utf-32-le")
    starts, word_starts = np.flatnonzero(is_first), np.flatnonzero(is_first | spaced)
    places = [*(starts + (np.cumsum(spaced) - spaced)[starts]).tolist(), len(text)]
    word_boxes = as_boxes(run_unions(glyphs["ink"], word_starts))
    word_places = [*np.searchsorted(word_starts, starts).tolist(), len(word_boxes)]
    fields = zip(
        as_boxes(run_unions(glyphs["ink"], starts)),
        (text[start:end] for start, end in pairwise(places)),
        (word_boxes[start:end] for start, end in pairwise(word_places)),
        glyphs["origin"][starts, 1].tolist(),
        glyphs["size"][starts].tolist(),
        strict=True,
    )
    return dict(zip(glyphs["object"][starts].tolist(), fields, strict=True))


def _are_spaced(glyphs: GlyphTable) -> Mask:
    """Whether a gap or a new line comes before each."""
    cells = glyphs["cell"]
    before = np.roll(cells, 1, axis=0)
    gaps = (np.maximum(cells[:, :2], before[:, :2]) - np.minimum(cells[:, 2:], before[:, 2:])).T / glyphs["size"]
    origins = glyphs["origin"][:, :2]
    steps = np.abs(origins - np.roll(origins, 1, axis=0)).T / glyphs["size"]
    is_turned = glyphs["direction"] % 2 == 1
    along, across = np.where(is_turned, gaps[1], gaps[0]), np.where(is_turned, steps[0], steps[1])
    spaced: Mask = glyphs["spaced"] | (along > WORD_GAP) | (across > _LINE_STEP)
    spaced[0] = True
    return spaced
