import re
from pathlib import Path

import pytest

from paperparts.core.errors import SetupError
from paperparts.generator import latex
from paperparts.generator.latex import INSTALL_COMMAND, LatexError, compile_pdf


@pytest.fixture
def run(tmp_path):
    (tmp_path / "formats").mkdir()
    return lambda body: compile_pdf(
        r"\documentclass{article}", rf"\begin{{document}}x {body}\end{{document}}", {}, tmp_path / "formats"
    )


@pytest.mark.parametrize(
    "body", [r"\input{FILE}", r"\input{../../private.tex}", r"\immediate\pdfobj stream file{FILE}\pdfrefobj\pdflastobj"]
)
def test_files_outside_the_folder_cannot_be_read(run, tmp_path, body):
    (tmp_path / "private.tex").write_text("private")
    with pytest.raises(LatexError, match="private"):
        run(body.replace("FILE", str(tmp_path / "private.tex")))


def test_nothing_is_written_outside_and_no_command_runs(run, tmp_path):
    with pytest.raises(LatexError, match="can't write"):
        run(rf"\newwrite\out\immediate\openout\out={tmp_path}/written.tex ")
    run(rf"\ifnum\pdfshellescape=0 \else\undefined\fi\immediate\write18{{touch {tmp_path}/ran}}")
    assert [path.name for path in tmp_path.iterdir()] == ["formats"]


def test_an_endless_document_is_stopped(run, monkeypatch):
    run("")
    monkeypatch.setattr(latex, "TIME_LIMIT", 0.5)
    with pytest.raises(LatexError, match="did not finish"):
        run(r"\def\again{\again}\again")


def test_missing_tex_gives_the_install_command(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match="apt-get install"):
        run("")


def test_the_makefile_installs_what_the_message_names():
    makefile = (Path(__file__).parents[2] / "Makefile").read_text()
    assert set(re.findall(r"texlive-[a-z-]+", makefile)) == set(re.findall(r"texlive-[a-z-]+", INSTALL_COMMAND))
