"""Copy a labelled set, with the objects of every page drawn in a random order."""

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
            for each in dice.sample(objects, len(objects)):
                page.insert_obj(each)
            page.gen_content()
        document.save(out / path.name)
    return Path(shutil.copyfile(labels, out / labels.name))
