"""Make a PDF's pages read like scans. The ink is read as a scan's is, but the PDF's text stands in for slow OCR."""

import io
import random
import unicodedata
from functools import partial

import cv2
import numpy as np
from PIL import Image

from paperparts.core.arrays import Floats
from paperparts.core.page import PageContent, zoom_of
from paperparts.reading.paper import OpenPaper
from paperparts.reading.scans.ink import SCALE
from paperparts.reading.scans.lettering import with_few_sizes
from paperparts.reading.scans.page import Scan
from paperparts.reading.scans.readers import Reader, Spelling

_DPIS = (72, 90, 110, 150, 150, 150, 200, 200)
_CLEAN, _BLACK_AND_WHITE = 0.4, 0.4  # chances for a paper; the second, of one at the finest resolution
_IMAGINED, _MISSED = 0.3, 0.4  # chances: that a mark is read as a letter, and that a lone symbol is not read
_LETTERS = "aceilnorstuvxOI01.,-"


def as_scans(paper: OpenPaper, pages: list[PageContent], dice: random.Random) -> list[PageContent]:
    cv2.setNumThreads(1)
    dpi, wear = dice.choice(_DPIS), 0 if dice.random() < _CLEAN else dice.random()
    is_binary = dpi == max(_DPIS) and dice.random() < _BLACK_AND_WHITE
    errors, scans = dice.choice((0.002, 0.005, 0.02)), []
    for number, page in enumerate(pages):
        zoom = zoom_of(*(size := paper.size(number)))
        picture = _worn(paper.render(number, dpi), wear * dpi / 200, is_binary, dice)
        picture = picture.resize(np.multiply(size, SCALE / zoom).round().astype(int).tolist(), Image.Resampling.BICUBIC)
        scan = Scan(picture, page.quarter_turns)
        scans.append(scan.content(partial(_misread, scan.layer_reader(page), errors, dice), "ocr", zoom))
    return with_few_sizes(scans)


def _worn(picture: Image.Image, wear: float, is_binary: bool, dice: random.Random) -> Image.Image:
    if wear:
        pixels = cv2.GaussianBlur(np.asarray(picture), (5, 5), 0.3 + 0.6 * wear)
        levels = 255 * (np.arange(256) / 255) ** (1 + wear) * (1 - 0.15 * wear) + 12 * wear
        grain = np.random.default_rng(dice.getrandbits(32)).integers(
            1 + int(14 * wear), size=pixels.shape[:2], dtype=np.uint8
        )
        pixels = cv2.subtract(cv2.LUT(pixels, levels.astype(np.uint8)), cv2.merge([grain] * 3))
        Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=dice.randint(40, 90))
        picture = Image.open(file)
    return picture.convert("L").point([0] * 160 + [255] * 96).convert("RGB") if is_binary else picture


def _misread(
    reader: Reader, errors: float, dice: random.Random, darkness: np.ndarray, strips: Floats, is_turned: bool
) -> list[Spelling]:
    spellings = []
    for box, (text, places, confidence) in zip(strips, reader(darkness, strips, is_turned), strict=True):
        if not text and not is_turned and box[3] - box[1] < 12 * SCALE and dice.random() < _IMAGINED:
            text, places, confidence = dice.choice(_LETTERS), box[::2].mean(keepdims=True), 1
        elif len(text) < 3 and not text.isascii() and dice.random() < _MISSED:
            confidence = 0
        text = "".join(
            dice.choice(_LETTERS)
            if each != " " and dice.random() < (errors if each.isascii() else 0.2)
            else unicodedata.normalize("NFKC", each)[-1]
            for each in text
        )
        spellings.append(Spelling(text, places, confidence))
    return spellings
