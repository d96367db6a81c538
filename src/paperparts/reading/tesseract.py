"""Words in a picture, by Tesseract: a second opinion that shares nothing with PP-OCR."""

import os
import shutil
import subprocess

from PIL import Image

from paperparts.core.errors import SetupError
from paperparts.core.geometry import Box
from paperparts.reading.images import to_png
from paperparts.reading.ocr import Reading

_ZOOM = 2  # it is made for larger letters than a figure's
_SCATTERED_TEXT = "11"


def read_with_tesseract(picture: Image.Image) -> list[Reading]:
    if not (program := shutil.which("tesseract")):
        raise SetupError("tesseract was not found. On Debian or Ubuntu, run: apt-get install tesseract-ocr")
    large = picture.convert("L").resize((picture.width * _ZOOM, picture.height * _ZOOM), Image.Resampling.BICUBIC)
    command = [program, "stdin", "stdout", "--psm", _SCATTERED_TEXT, "--dpi", "300", "tsv"]
    result = subprocess.run(
        command, input=to_png(large), capture_output=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"}
    )
    if result.returncode:
        raise SetupError(f"tesseract failed: {result.stderr.decode(errors='replace').strip()}")
    readings = []
    for *_, left, top, width, height, confidence, text in (
        line.split("\t") for line in result.stdout.decode().splitlines()[1:]
    ):
        if text.strip():
            x, y, w, h = (int(length) / _ZOOM for length in (left, top, width, height))
            readings.append(Reading(text, Box(x, y, x + w, y + h), float(confidence) / 100))
    return readings
