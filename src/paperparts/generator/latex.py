"""Run pdflatex once, shut in a folder of its own."""

import gzip
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from paperparts.core.errors import PaperpartsError, SetupError
from paperparts.core.files import write_whole

INSTALL_COMMAND = (
    "apt-get install --no-install-recommends lmodern texlive-fonts-recommended texlive-latex-extra "
    "texlive-latex-recommended texlive-plain-generic texlive-publishers texlive-science"
)
TIME_LIMIT = 30.0  # seconds; a paper takes under one

PACKAGE_SUFFIXES = (".cls", ".sty", ".clo", ".cfg", ".def")

_OPTIONS = ("-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-recorder")
# TeX expands variables in file names, so it gets none of the user's.
_ENVIRONMENT = {
    "PATH": os.defpath,
    "HOME": "/nonexistent",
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

    line = 0  # of the document, where TeX stopped


def compile_pdf(preamble: str, document: str, files: dict[str, bytes], formats: Path) -> bytes:
    """`formats` is a folder that keeps compiled preambles; processes may share it."""
    packages = {name: data for name, data in files.items() if name.endswith(PACKAGE_SUFFIXES)}
    compiled = formats.resolve() / f"{hashlib.sha256(repr((preamble, packages)).encode()).hexdigest()}.fmt"
    if not compiled.exists():
        data = _run(preamble + r"\dump", packages, formats, ("-ini", "&pdflatex"), "paper.fmt")
        # Unpacking it for every paper would cost a quarter of the time.
        write_whole(compiled, gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    return _run(document, files, formats, (f"-fmt={compiled}",), "paper.pdf")


def _run(source: str, files: dict[str, bytes], scratch: Path, options: tuple[str, ...], product: str) -> bytes:
    command = [_program("pdflatex"), *_OPTIONS, *options, "paper.tex"]
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder = Path(name).resolve()
        for file, data in (files | {"paper.tex": source.encode()}).items():
            (folder / file).write_bytes(data)
        try:
            # With a pipe to wait on, the end of the run is seen at once instead of by polling.
            status = subprocess.run(
                command, cwd=folder, env=_ENVIRONMENT, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIME_LIMIT
            ).returncode
        except subprocess.TimeoutExpired as error:
            raise LatexError(f"pdflatex did not finish in {TIME_LIMIT:g} seconds") from error
        if status or not (folder / product).exists():
            raise _explained("".join(log.read_text(errors="replace") for log in folder.glob("paper.log")))
        _check_inputs(folder)
        return (folder / product).read_bytes()


def _check_inputs(folder: Path) -> None:
    """A few of pdfTeX's primitives ignore `openin_any`, so its own record of what it read has the last word."""
    for name in set(re.findall(r"^INPUT (.*)", (folder / "paper.fls").read_text(errors="replace"), re.MULTILINE)):
        if not any(map(Path(os.path.normpath(folder / name)).is_relative_to, (folder.parent, *_tex_folders()))):
            raise LatexError(f"the document reads {name}, which is outside its folder and TeX's own")


def kpsewhich(question: str) -> str:
    """What TeX says of a file or a variable."""
    command = [_program("kpsewhich"), question]
    return subprocess.run(command, env=_ENVIRONMENT, capture_output=True, text=True, check=True).stdout.strip()


@cache
def _tex_folders() -> tuple[Path, ...]:
    listed = kpsewhich("-expand-braces=$TEXMF:$TEXMFCNF:$SELFAUTOPARENT/texmf.cnf")
    paths = {os.path.normpath(path.lstrip("!")) for path in listed.split(os.pathsep)}
    return tuple(Path(path) for path in paths if "texmf" in path or "web2c" in path)


def _program(name: str) -> str:
    if program := shutil.which(name):
        return program
    raise SetupError(f"{name} was not found; the generator needs TeX Live. On Debian or Ubuntu, run: {INSTALL_COMMAND}")


def _explained(log: str) -> PaperpartsError:
    if missing := re.search(r"File `([^']+\.(?:cls|sty|clo|def))' not found", log):
        return SetupError(f"TeX has no {missing[1]}. For the built-in templates, run: {INSTALL_COMMAND}")
    message = re.search(r"^!.*(\n.*){0,2}", log, re.MULTILINE)
    error = LatexError(" ".join(message[0].split()) if message else "pdflatex failed and left no message")
    if line := re.search(r"^l\.(\d+) ", log, re.MULTILINE):
        error.line = int(line[1])
    return error
