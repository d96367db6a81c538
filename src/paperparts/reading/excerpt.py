"""Boxes on pages as a PDF of their own, with their vectors, fonts and images as they were, and nothing from outside."""

import io
from typing import Any

import numpy as np
import pypdf
import pypdfium2
from pypdfium2 import raw

from paperparts.core.arrays import Mask
from paperparts.core.geometry import Box, are_valid, as_array, intersections
from paperparts.reading.calls import address, function, outputs
from paperparts.reading.objects import display_matrix, read_objects, transformed

_OVERHANG = 1.5  # points by which a text or an image may reach out of the box or out of its clip
_FLAT = 0.05  # points; the box of a space
_PAGE_KEYS = {"/Type", "/Parent", "/MediaBox", "/CropBox", "/Rotate", "/Resources", "/Contents", "/Group"}
_NOTES = ("/Metadata", "/PieceInfo", "/PTEX", "/Alternates", "/OPI", "/StructParent", "/LastModified")


def pruned_page(source: pypdfium2.PdfDocument, index: int, box: Box, quarter_turns: int) -> pypdfium2.PdfDocument:
    """A document of that page, cropped and turned, without the objects that lie outside the box."""
    document = pypdfium2.PdfDocument.new()
    document.import_pages(source, [index])
    page = document[0]
    objects = read_objects(page)
    touches = are_valid(intersections(objects.boxes, as_array([box]))) & are_valid(objects.boxes)
    # PDFium cannot write every kind of content back, so a form is left whole if it hides nothing but paths.
    is_kept = touches | ((objects.kinds == raw.FPDF_PAGEOBJ_PATH) & ~are_valid(objects.boxes))
    is_own = objects.parents == np.arange(len(touches))
    for place in np.flatnonzero(np.where(is_own, ~touches, ~is_kept & touches[objects.parents]))[::-1].tolist():
        handle, form = int(objects.handles[place]), int(objects.handles[objects.parents[place]])
        remove = function("FPDFPage_RemoveObject" if is_own[place] else "FPDFFormObj_RemoveObject")
        if remove(address(page.raw) if is_own[place] else form, handle):
            function("FPDFPageObj_Destroy")(handle)
    page.gen_content()
    bounds = transformed(as_array([box]), np.linalg.inv(display_matrix(page)))[0].tolist()
    page.set_mediabox(*bounds)
    page.set_cropbox(*bounds)
    page.set_rotation((page.get_rotation() + 90 * quarter_turns) % 360)
    page.close()
    return document


def without_notes(data: bytes) -> bytes:
    """Without metadata, annotations and the resources that nothing draws. PDFium has no way to reach those."""
    reader, writer = pypdf.PdfReader(io.BytesIO(data)), pypdf.PdfWriter()
    for page in reader.pages:
        contents = page.get_contents()
        for key in set(page) - _PAGE_KEYS:
            del page[key]
        _strip(page, contents.get_data() if contents is not None else b"", set())
        writer.add_page(page)
    writer.metadata = None
    writer.write(file := io.BytesIO())
    return file.getvalue()


def _strip(holder: Any, content: bytes, seen: set[int]) -> None:
    for key in [key for key in holder if key.startswith(_NOTES)]:
        del holder[key]
    if id(holder) in seen or "/Resources" not in holder:
        return
    seen.add(id(holder))
    used = pypdf.generic.DictionaryObject()  # a new one, since a page and its forms may share theirs
    for kind, entries in holder["/Resources"].items():
        if isinstance(entries := entries.get_object(), dict):
            is_named = kind in ("/XObject", "/Font", "/Pattern", "/Properties")
            drawn = {name: each for name, each in entries.items() if not is_named or _names(content, name)}
            used[kind] = pypdf.generic.DictionaryObject(drawn)
    holder[pypdf.generic.NameObject("/Resources")] = used
    for entry in (each.get_object() for kind in ("/XObject", "/Pattern") for each in used.get(kind, {}).values()):
        if "/Contents" in entry:  # PDFium writes a form's new content here, where no reader looks, and keeps the old
            parts = entry.pop("/Contents").get_object()
            parts = parts if isinstance(parts, list) else [parts]
            entry.set_data(b"\n".join(part.get_object().get_data() for part in parts))
        _strip(entry, entry.get_data() if "/Resources" in entry else b"", seen)


def _names(content: bytes, name: pypdf.generic.NameObject) -> bool:
    return any(part[:1] in b"\0\t\n\f\r ()<>[]/%" for part in content.split(name.renumber())[1:])


def holds_more(page: pypdfium2.PdfPage) -> bool:
    """Whether a text or an image reaches out of the page or of its clip, so that the file has more than it shows."""
    objects = read_objects(page)
    is_content: Mask = np.isin(objects.kinds, (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE))
    bounds = outputs("FPDFPageObj_GetBounds", objects.handles[is_content], dtype=np.float32, width=4)
    whole = transformed(bounds, objects.placements[is_content])
    has_ink = (whole[:, 2:] - whole[:, :2]).min(axis=1) > _FLAT
    return bool((np.abs(whole - objects.boxes[is_content])[has_ink] > _OVERHANG).any())
