"""Every object of a page, with forms opened and clips applied, in the displayed page's coordinates."""

import ctypes
from dataclasses import dataclass

import numpy as np
import pypdfium2
from pypdfium2 import raw

from paperparts.core.arrays import Floats, Ints, Mask, ranges, roots
from paperparts.core.errors import InputError
from paperparts.core.geometry import are_valid, intersections
from paperparts.core.lazy import cached_property
from paperparts.reading.calls import address, function, outputs, results

MAX_OBJECTS = 2_000_000  # on one page; a dense scatter plot has a few hundred thousand

_UNCLIPPED = (-1e9, -1e9, 1e9, 1e9)
_PLAIN_SEGMENTS = 8
_OPAQUE = 250  # mean alpha, of 255; the edges are smoothed
_NEARLY_WHITE = 250  # of 255, in every channel


@dataclass(frozen=True)
class PageObjects:
    handles: Ints
    kinds: Ints  # PDFium's FPDF_PAGEOBJ_* values
    boxes: Floats  # clipped; not valid where nothing of the object is left
    clips: Floats
    placements: Floats  # (objects, 3, 3): from the space of the form or page that holds each to the displayed page
    parents: Ints  # the place of the form that holds each, or its own
    order: Floats  # those that are drawn later have a greater one

    @cached_property
    def outermost(self) -> Ints:
        """The place of the page's own object that holds each, or its own."""
        return roots(self.parents)

    @cached_property
    def _draw_modes(self) -> Ints:
        """(objects, 2): whether each is a path that is filled, and one that is stroked."""
        modes, paths = np.zeros((len(self.handles), 2), np.int32), self.kinds == raw.FPDF_PAGEOBJ_PATH
        paths &= are_valid(self.boxes)
        modes[paths] = outputs("FPDFPath_GetDrawMode", self.handles[paths], dtype=np.int32, width=2)
        return modes

    @cached_property
    def are_filled(self) -> Mask:
        filled: Mask = self._draw_modes[:, 0] != 0
        return filled

    @cached_property
    def fills(self) -> Ints:
        """(objects, 4): the red, green, blue and alpha of the filled paths. A pattern has none."""
        fills = np.zeros((len(self.handles), 4), np.uint8)
        fills[self.are_filled] = _colours("Fill", self.handles[self.are_filled])
        return fills

    def inked_graphics(self) -> Mask:
        """The paths, images and shadings that show on white paper."""
        inked: Mask = are_valid(self.boxes) & (
            (self.kinds == raw.FPDF_PAGEOBJ_IMAGE) | (self.kinds == raw.FPDF_PAGEOBJ_SHADING)
        )
        inked |= self.are_filled & _show(self.fills)
        undecided = np.flatnonzero((self._draw_modes[:, 1] != 0) & ~inked)
        inked[undecided] = _show(_colours("Stroke", self.handles[undecided]))
        return inked

    def outlines(self, among: Mask) -> Ints:
        """The filled paths that are no plain shape, as letters are not."""
        paths = np.flatnonzero(among & self.are_filled)
        outlines: Ints = paths[results("FPDFPath_CountSegments", self.handles[paths]) > _PLAIN_SEGMENTS]
        return outlines

    def matrices(self, places: Ints) -> Floats:
        """(places, 3, 3): from each one's own space to the displayed page."""
        return _own_matrices(self.handles[places]) @ self.placements[places]

    def marks(self, index: int) -> list[int]:
        """The marked content that an object is in, from the outside in."""
        handle = int(self.handles[index])
        return [function("FPDFPageObj_GetMark")(handle, at) for at in range(function("FPDFPageObj_CountMarks")(handle))]

    def has_actual_text(self, index: int) -> bool:
        """Then its characters are not its glyphs, but what the PDF says that they mean."""
        return any(function("FPDFPageObjMark_GetParamValueType")(mark, b"ActualText") for mark in self.marks(index))

    def index_of(self, handles: Ints) -> Ints:
        by_handle = np.argsort(self.handles)
        return by_handle[np.searchsorted(self.handles, handles, sorter=by_handle)]


def display_matrix(page: pypdfium2.PdfPage) -> Floats:
    """The 3 x 3 matrix that takes a row (x, y, 1) of PDF space to the cropped and rotated page."""
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    matrix: Floats = _matrices(np.array([by_rotation[page.get_rotation()]]))[0]
    return matrix


def transformed(boxes: Floats, matrices: Floats) -> Floats:
    """The bounds of each box under its own matrix, or of all under one."""
    x0, y0, x1, y1 = boxes.T.astype(float, order="C")
    bounds = np.empty((len(boxes), 4))
    for axis in (0, 1):
        xs = x0 * matrices[..., 0, axis], x1 * matrices[..., 0, axis]
        ys = y0 * matrices[..., 1, axis], y1 * matrices[..., 1, axis]
        bounds[:, axis] = np.minimum(*xs) + np.minimum(*ys) + matrices[..., 2, axis]
        bounds[:, axis + 2] = np.maximum(*xs) + np.maximum(*ys) + matrices[..., 2, axis]
    return bounds


def read_objects(page: pypdfium2.PdfPage) -> PageObjects:
    """Goes one depth of nesting at a time, since a scatter plot may hold a form for each of its points."""
    total = _within_limit(raw.FPDFPage_CountObjects(page.raw))
    handles = results("FPDFPage_GetObject", address(page.raw), np.arange(total))
    placements = np.tile(display_matrix(page), (len(handles), 1, 1))
    clips: Floats = np.tile((0.0, 0.0, *page.get_size()), (len(handles), 1))
    parents, order, room, start = np.arange(total), np.arange(total, dtype=float), np.ones(total), 0
    depths = []
    while True:
        kinds = results("FPDFPageObj_GetType", handles)
        clips = intersections(clips, transformed(_own_clips(handles), placements))
        bounds = transformed(outputs("FPDFPageObj_GetBounds", handles, dtype=np.float32, width=4), placements)
        depths.append((handles, kinds, intersections(bounds, clips), clips, placements, parents, order))
        forms = np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_FORM)
        if not len(forms):
            return PageObjects(*map(np.concatenate, zip(*depths, strict=True)))
        counts = np.maximum(results("FPDFFormObj_CountObjects", handles[forms]), 0)
        total = _within_limit(total + int(counts.sum()))
        holders, places = np.repeat(forms, counts), ranges(np.zeros_like(counts), counts)
        placements = np.repeat(_own_matrices(handles[forms]) @ placements[forms], counts, axis=0)
        room = np.repeat(room[forms] / (counts + 1), counts)  # a form's objects come between it and the next
        clips, order, parents = clips[holders], order[holders] + room * (places + 1), start + holders
        start += len(handles)
        handles = results("FPDFFormObj_GetObject", handles[holders], places)


def tag_of(mark: int) -> str:
    name, length = ctypes.create_string_buffer(128), ctypes.c_ulong()
    function("FPDFPageObjMark_GetName")(mark, ctypes.addressof(name), len(name), ctypes.addressof(length))
    return name.raw[: length.value].decode("utf-16-le", errors="replace").rstrip("\0")


def is_opaque(page: pypdfium2.PdfPage, image: int) -> bool:
    """An image's own mask shows only once it is drawn."""
    handle = ctypes.cast(image, raw.FPDF_PAGEOBJECT)
    drawn = raw.FPDFImageObj_GetRenderedBitmap(page.pdf, page, handle)
    alpha = pypdfium2.PdfBitmap.from_raw(drawn).to_numpy()[..., 3].mean() if drawn else 0
    return bool(alpha > _OPAQUE and not raw.FPDFPageObj_HasTransparency(handle))


def _within_limit(objects: int) -> int:
    if objects > MAX_OBJECTS:
        raise InputError(f"it has over {MAX_OBJECTS:,} objects, which is the limit")
    return objects


def _own_matrices(handles: Ints) -> Floats:
    return _matrices(outputs("FPDFPageObj_GetMatrix", handles, dtype=np.float32, width=6, struct=True))


def _matrices(coefficients: Floats) -> Floats:
    matrices = np.zeros((len(coefficients), 3, 3))
    matrices[:, :, :2] = coefficients.reshape(-1, 3, 2)
    matrices[:, 2, 2] = 1
    return matrices


def _colours(paint: str, handles: Ints) -> Ints:
    return outputs(f"FPDFPageObj_Get{paint}Color", handles, dtype=np.uint32, width=4)


def _show(rgba: Ints) -> Mask:
    """Whether each colour differs from white paper. Patterns give no colour, and are taken to show."""
    shows: Mask = (rgba[:, :3].min(axis=1) < _NEARLY_WHITE) & ((rgba[:, 3] > 0) | ~rgba.any(axis=1))
    return shows


def _own_clips(handles: Ints) -> Floats:
    """The bounds of each object's clip, in the space of the form or page that holds it."""
    bounds = np.tile(_UNCLIPPED, (len(handles), 1))
    clips = results("FPDFPageObj_GetClipPath", handles)
    counts = results("FPDFClipPath_CountPaths", clips)
    clipped = np.flatnonzero(counts > 0)
    # Objects under one clip share its points, so the address of a point tells clips apart.
    identities = results("FPDFClipPath_GetPathSegment", clips[clipped], counts[clipped] - 1, 0)
    _, examples, which = np.unique(identities, return_index=True, return_inverse=True)
    distinct = [_clip_bounds(int(clips[index]), int(counts[index])) for index in clipped[examples]]
    bounds[clipped] = np.array(distinct).reshape(-1, 4)[which]
    return bounds


def _clip_bounds(clip: int, paths: int) -> tuple[float, float, float, float]:
    left, bottom, right, top = _UNCLIPPED
    segment_at, read_point = function("FPDFClipPath_GetPathSegment"), function("FPDFPathSegment_GetPoint")
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(paths):
        xs, ys = [], []
        for segment in range(function("FPDFClipPath_CountPathSegments")(clip, path)):
            read_point(segment_at(clip, path, segment), ctypes.addressof(x), ctypes.addressof(y))
            xs.append(x.value)
            ys.append(y.value)
        if xs:
            left, bottom = max(left, min(xs)), max(bottom, min(ys))
            right, top = min(right, max(xs)), min(top, max(ys))
    return left, bottom, max(left, right), max(bottom, top)
