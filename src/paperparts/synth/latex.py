"""Run pdflatex once, shut in a folder of its own."""

import gzip
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from paperparts.core.errors import PaperpartsError, SetupError
from paperparts.core.files import write_whole

INSTALL_COMMAND = (
    "apt-get install --no-install-recommends lmodern texlive-fonts-recommended texlive-latex-extra "
    "texlive-latex-recommended texlive-plain-generic texlive-publishers texlive-science"
)
TIME_LIMIT = 30.0  # seconds; a paper takes under one

_SETTINGS = {
    "openin_any": "p",  # no absolute paths, parent folders or dot files
    "openout_any": "p",
    "shell_escape": "f",
    **dict.fromkeys(("MKTEXPK", "MKTEXTFM", "MKTEXMF", "MKTEXTEX", "MKTEXFMT"), "0"),  # these would run scripts
    "SOURCE_DATE_EPOCH": "1700000000",  # for \today, so that a seed gives the same paper on any day
    "FORCE_SOURCE_DATE": "1",
    "max_print_line": "1000",
}


class LatexError(PaperpartsError):
    """pdflatex did not finish a document."""


def compile_pdf(preamble: str, document: str, files: dict[str, bytes], formats: Path) -> bytes:
    """`formats` is a folder that keeps compiled preambles; processes may share it."""
    with tempfile.TemporaryDirectory(dir=formats) as name:
        folder = Path(name)
        (folder / "preamble.fmt").symlink_to(_format(preamble, formats))
        for file, data in files.items():
            (folder / file).write_bytes(data)
        _run(folder, document, "-fmt=preamble")
        if not (folder / "paper.pdf").exists():
            raise LatexError("the document has no pages")
        return (folder / "paper.pdf").read_bytes()


def _format(preamble: str, formats: Path) -> Path:
    path = formats.resolve() / f"{hashlib.sha256(preamble.encode()).hexdigest()}.fmt"
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=formats) as name:
            _run(Path(name), preamble + r"\dump", "-ini", "&pdflatex")
            data = (Path(name) / "paper.fmt").read_bytes()
            # Unpacking it for every paper would cost a quarter of the time.
            write_whole(path, gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    return path


def _run(folder: Path, source: str, *options: str) -> None:
    program = shutil.which("pdflatex")
    if program is None:
        raise SetupError(f"pdflatex was not found. On Debian or Ubuntu, run: {INSTALL_COMMAND}")
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    command = [program, "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", *options, "paper.tex"]
    # TeX expands variables in file names, so it gets none of the user's.
    environment = {"PATH": os.defpath, "HOME": str(folder), **_SETTINGS}
    silent = subprocess.DEVNULL
    try:
        status = subprocess.run(
            command, cwd=folder, env=environment, stdin=silent, stdout=silent, stderr=silent, timeout=TIME_LIMIT
        ).returncode
    except subprocess.TimeoutExpired as error:
        raise LatexError(f"pdflatex did not finish in {TIME_LIMIT:g} seconds") from error
    if status:
        log = folder / "paper.log"
        raise _explained(log.read_text(errors="replace") if log.exists() else "")


def _explained(log: str) -> PaperpartsError:
    if missing := re.search(r"File `([^']+\.(?:cls|sty|clo|def))' not found", log):
        return SetupError(f"TeX has no {missing[1]}. For the built-in templates, run: {INSTALL_COMMAND}")
    message = re.search(r"^!.*(\n.*){0,2}", log, re.MULTILINE)
    return LatexError(" ".join(message[0].split()) if message else "pdflatex failed and left no message")
