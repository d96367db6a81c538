"""Copy a labelled set, with each page's objects in a random order: graphics first, or they would hide text."""

import ctypes
import random
import shutil
from pathlib import Path

import pypdfium2

from paperparts.formats.coco import read_labelled_papers


def shuffled_copy(labels: Path, out: Path) -> Path:
    for path in read_labelled_papers(labels).papers:
        document, dice = pypdfium2.PdfDocument(path), random.Random(path.name)
        for page in document:
            objects = list(page.get_objects(max_depth=1))
            for each in objects:
                page.remove_obj(each)
                colour = [ctypes.c_uint() for _ in range(4)]  # PDFium writes back no colour but an RGB one
                if pypdfium2.raw.FPDFPageObj_GetFillColor(each, *colour):
                    pypdfium2.raw.FPDFPageObj_SetFillColor(each, *(channel.value for channel in colour))
            for each in sorted(
                dice.sample(objects, len(objects)), key=lambda each: each.type == pypdfium2.raw.FPDF_PAGEOBJ_TEXT
            ):
                page.insert_obj(each)
            page.gen_content()
        document.save(out / path.name)
    return Path(shutil.copyfile(labels, out / labels.name))
