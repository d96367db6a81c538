"""Run by `make wheel` in the default install, beside paper.pdf."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pypdfium2

import paperparts

COMMAND = Path(sys.executable).with_name("paperparts")

assert Path(paperparts.__file__).is_relative_to(sys.prefix) and not importlib.util.find_spec("torch")
size = sum(path.stat().st_size for path in Path(sys.prefix).glob("lib/**/*") if path.is_file())
assert size < 500e6, size

pypdfium2.PdfDocument("paper.pdf")[0].render(2).to_pil().save("page.png")
subprocess.run([COMMAND, "parse", "paper.pdf", "page.png", "--out", "out", "--to", "json,md,images,html"], check=True)
assert paperparts.load("out/paper").title == paperparts.load("out/page").title

refusal = subprocess.run([COMMAND, "encode", "page.png", "--out", "tokens"], capture_output=True, text=True).stderr
assert "pip install" in refusal and "Traceback" not in refusal, refusal
print(f"The wheel works, in {size / 1e6:.0f} MB.")
