"""The generator's speed, memory and label quality: generator.py [PAPERS]"""

import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from harness import PAPERPARTS, measure, print_table
from PIL import Image
from pycocotools.coco import COCO

from paperparts import Label, SynthSettings
from paperparts.core.geometry import Box
from paperparts.formats.coco import read_labelled_papers
from paperparts.formats.overlay import colour_of
from paperparts.generator.generate import generate_paper, source_of
from paperparts.generator.material import Material
from paperparts.generator.parts import PaperPart
from paperparts.generator.store import Store
from paperparts.reading.pdf import Pdf

SETTINGS = SynthSettings(seed=1234)
COMPARED_PAPERS, INK_PAGES, INK_DPI, TOLERANCE = 30, 500, 288, 1.5


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def two_compiles_and_contours(number: int, folder: Path) -> None:
    """The DLAgen paper's method on the same source: a plain and a coloured compile of two passes each.

    The colours are of the ink, through the same hooks. Only its cost is measured, not its labels.
    """
    source = source_of(SETTINGS, number, 0, Material())
    labels = {each.tag: (each if isinstance(each, PaperPart) else each.part).label or "" for each in source.tagged}
    rgb = {tag: " ".join(f"{value / 255:.3f}" for value in colour_of(label)) for tag, label in labels.items()}
    colours = "".join(rf"\expandafter\def\csname c{part}\endcsname{{{rgb[part]}}}" for part in rgb)
    coloured = source.document.replace(r"#1{EMC /pp\pp@part\space BMC}", r"#1{\csname c\pp@part\endcsname\space rg}")
    versions = {
        "plain": re.sub(r"\\def\\pp@emit#1.*", r"\\def\\pp@emit#1{}\\def\\pp@restore{}", source.document),
        "coloured": r"\expandafter\def\csname c0\endcsname{0 0 0}" + colours + coloured,
    }
    for name, data in source.files.items():
        (folder / name).write_bytes(data)
    for name, document in versions.items():
        (folder / f"{name}.tex").write_text(source.preamble + document.replace("{EMC /pp0 BMC}", "{}"))
        for _ in range(2):
            subprocess.run(["pdflatex", "-interaction=batchmode", name], cwd=folder, stdout=subprocess.DEVNULL)
    with Pdf(folder / "plain.pdf") as plain, Pdf(folder / "coloured.pdf") as painted:
        for page in range(painted.page_count):
            plain.render(min(page, plain.page_count - 1), SETTINGS.dpi).save(folder / "page.jpg", quality=85)
            pixels = np.asarray(painted.render(page, SETTINGS.dpi))
            mask = np.zeros(pixels.shape[:2], np.uint8)
            for value, label in enumerate(Label, 1):
                colour = np.array(colour_of(label))
                binary = cv2.morphologyEx(
                    cv2.inRange(pixels, colour - 12, colour + 12), cv2.MORPH_CLOSE, np.ones((15, 25), np.uint8)
                )
                binary = cv2.morphologyEx(binary, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
                for contour in cv2.findContours(binary, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
                    cv2.rectangle(mask, cv2.boundingRect(contour), value, cv2.FILLED)
            Image.fromarray(mask).save(folder / "mask.png", compress_level=1)


def speed_against_the_paper(folder: Path) -> float:
    """Our preambles are compiled beforehand, as they are for all but the first papers of a real run."""
    cv2.setNumThreads(1)
    store = Store(folder / "ours", SETTINGS)
    store.create()
    ours = theirs = 0.0
    for number in range(COMPARED_PAPERS):
        generate_paper(SETTINGS, number, folder, Material())
        start = cpu_seconds()
        store.add(number, generate_paper(SETTINGS, number, folder, Material()))
        middle = cpu_seconds()
        two_compiles_and_contours(number, folder)
        ours, theirs = ours + middle - start, theirs + cpu_seconds() - middle
    return theirs / ours


def edge_errors(labels: Path) -> np.ndarray:
    """From each edge to the ink, looked for up to 2 points beyond the box but not in another box.

    Ink is what is clearly darker or lighter than the area's own background, which may be shaded.
    """
    errors, scale = [], INK_DPI / 72
    pages = [
        (path, page, truths)
        for path, pages in read_labelled_papers(labels).papers.items()
        for page, truths in pages.items()
    ]
    for path, page, truths in pages[:INK_PAGES]:
        with Pdf(path) as pdf:
            pixels = np.asarray(pdf.render(page, INK_DPI)).astype(np.int16)
        for truth in truths:
            x0, y0, x1, y1 = (max(round(edge * scale), 0) for edge in truth.box.grown(TOLERANCE + 0.5))
            area = pixels[y0:y1, x0:x1]
            rim = np.concatenate([area[0], area[-1], area[:, 0], area[:, -1]])
            ink = np.abs(area - np.median(rim, axis=0)).max(axis=2) > 10
            for other in (each.box.grown(0.5) for each in truths if each is not truth):
                left, top, right, bottom = (
                    max(round(edge * scale) - origin, 0) for edge, origin in zip(other, (x0, y0) * 2, strict=True)
                )
                own = [round(edge * scale) - origin for edge, origin in zip(truth.box, (x0, y0) * 2, strict=True)]
                kept = ink[own[1] : own[3], own[0] : own[2]].copy()
                ink[top:bottom, left:right] = False
                ink[own[1] : own[3], own[0] : own[2]] = kept
            rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
            found = (
                Box(x0 + columns[0], y0 + rows[0], x0 + columns[-1] + 1, y0 + rows[-1] + 1)
                if len(rows)
                else Box(0, 0, 0, 0)
            )
            errors += np.abs(np.array(found) / scale - truth.box).tolist()
    return np.array(errors)


def main(papers: int = 2000) -> None:
    with tempfile.TemporaryDirectory() as name:
        synth = [*PAPERPARTS, "synth", "--seed", str(SETTINGS.seed), "--workers", "2", "--papers"]
        small = measure([*synth, str(papers // 10), "--out", Path(name, "small")])
        full = measure([*synth, str(papers), "--out", out := Path(name, "full")])
        records = [json.loads(path.read_text()) for path in out.glob("records/*.json")]
        pages = sum(len(COCO(out / f"{split}.json").imgs) for split in ("train", "test"))
        errors = edge_errors(out / "test.json")
        rows = [
            [
                f"{papers} papers with images and masks, 2 workers",
                f"{pages} pages in {full.wall_seconds / 60:.1f} minutes",
            ],
            [
                f"Peak memory of a process, {papers // 10} and {papers} papers",
                f"{small.peak_megabytes:.0f} and {full.peak_megabytes:.0f} MB",
            ],
            ["Papers regenerated", f"{sum(bool(record['flaws']) for record in records) / papers:.2%}"],
            [f"Box edges within {TOLERANCE} points of the ink", f"{(errors <= TOLERANCE).mean():.2%} of {len(errors)}"],
            [
                f"Speed against the paper's method, {COMPARED_PAPERS} papers",
                f"{speed_against_the_paper(Path(name)):.1f} times",
            ],
        ]
    print_table(["Measure", "Result"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
