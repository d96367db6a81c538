"""What a long run of `parse` needs: it resumes, it has limits, and no file can stop it."""

import os
import random
import shutil
import signal
import subprocess
import time

import pikepdf
import psutil
import pytest
from commands import PAPERPARTS, files_in, run, statuses
from pdfs import build, mutated, rectangle, small_paper, text

import paperparts
from paperparts.core.errors import InputError
from paperparts.core.files import MAX_BYTES
from paperparts.parsing.layout.lines.model import SHIPPED_WEIGHTS
from paperparts.reading import glyphs, objects
from paperparts.reading.inputs import read_pages
from paperparts.reading.page_files import MAX_PAGES
from paperparts.reading.pdf import Pdf


def written_at(out):
    return {path.parent.name: path.stat().st_mtime_ns for path in out.glob("*/document.json")}


def redone(before, out):
    return {name for name, moment in written_at(out).items() if moment != before.get(name)}


def test_a_rerun_redoes_just_what_has_changed(tmp_path):
    papers, out = tmp_path / "in", tmp_path / "out"
    for name in ("same", "touched", "edited", "licensed", "deleted", "emptied"):
        small_paper(papers / f"{name}.pdf")
    first = paperparts.parse_many(papers, out)
    before = written_at(out)
    (papers / "touched.pdf").touch()
    small_paper(papers / "edited.pdf", "Other words.")
    (papers / "licensed.arxiv.json").write_text('{"licence": "http://creativecommons.org/licenses/by/4.0/"}')
    (out / "deleted/document.md").unlink()
    (out / "emptied/document.md").write_text("")
    (out / "same/document.md").write_text("corrected by its reader")
    assert paperparts.parse_many(papers, out) == first
    assert redone(before, out) == {"edited", "licensed", "deleted", "emptied"}


def test_other_settings_redo_a_paper_and_lose_none_of_its_files(example, tmp_path):
    model = tmp_path / "model.onnx"
    model.write_bytes(SHIPPED_WEIGHTS.read_bytes() + b"\x28\x02")  # another model_version
    out = tmp_path / "out"
    paperparts.parse_many(example, out)
    (out / "paper/notes.txt").write_text("mine")
    for options, is_redone in [
        ({"to": ["md"]}, False),
        ({"to": ["html"]}, True),
        ({"dpi": 72}, True),
        ({"dpi": 72, "model": model}, True),
    ]:
        before = written_at(out)
        paperparts.parse_many(example, out, **options)
        assert bool(redone(before, out)) == is_redone
    assert {"notes.txt", "document.html", "document.md", paperparts.load(out / "paper").figures[0].image} <= files_in(
        out / "paper"
    ).keys()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_whole_papers_and_ends_like_an_unbroken_one(synthetic, tmp_path, stop):
    command = ["parse", synthetic / "pdfs", "--workers", 1, "--out"]
    process = subprocess.Popen([*PAPERPARTS, *map(str, command), tmp_path / "stopped"], stderr=subprocess.PIPE)
    while len(written_at(tmp_path / "stopped")) < 2:
        assert process.poll() is None
        time.sleep(0.01)
    workers = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate()[1] and process.returncode
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in psutil.wait_procs(workers, timeout=5)[1])

    assert run(*command, tmp_path / "whole").returncode == 0
    before = written_at(tmp_path / "stopped")
    assert 2 <= len(before) < 10
    assert all(files_in(tmp_path / "stopped" / name) == files_in(tmp_path / "whole" / name) for name in before)
    assert run(*command, tmp_path / "stopped").returncode == 0
    assert files_in(tmp_path / "stopped") == files_in(tmp_path / "whole")
    assert redone(before, tmp_path / "stopped").isdisjoint(before)


def test_a_password_opens_what_is_locked_and_is_stored_nowhere(example, tmp_path):
    for name, keys in {"locked": {"user": "geheim-ü", "owner": "o"}, "no printing": {"user": "", "owner": "o"}}.items():
        with pikepdf.open(example) as pdf:
            pdf.save(tmp_path / f"{name}.pdf", encryption=pikepdf.Encryption(**keys))
    run("parse", tmp_path, "--out", tmp_path / "out", "--password", "other")
    assert [line["reason"] for line in statuses(tmp_path / "out")] == [
        "the PDF is locked, and the password is wrong",
        None,
    ]
    assert run("parse", tmp_path, "--out", tmp_path / "out", "--password", "geheim-ü").returncode == 0
    assert (tmp_path / "out/locked/document.md").read_bytes() == (tmp_path / "out/no printing/document.md").read_bytes()
    assert run("parse", tmp_path, "--out", tmp_path / "out").returncode == 0  # what is finished is not opened
    assert not any(b"geheim" in data for data in files_in(tmp_path / "out").values())


def test_files_past_a_limit_are_refused(tmp_path):
    with small_paper(tmp_path / "large.pdf").open("ab") as file:
        file.truncate(MAX_BYTES + 1_000_000)
    (tmp_path / "long.pdf").write_bytes(build(*[""] * (MAX_PAGES + 1)))
    os.mkfifo(tmp_path / "pipe.pdf")
    (tmp_path / "wide.pdf").write_bytes(build(text(72, 100, "x"), page_entries="/MediaBox [0 0 20000 792]"))
    assert [status.reason for status in paperparts.parse_many(tmp_path, tmp_path / "out")] == [
        "the file has 1,001 MB; the limit is 1,000; split it into parts",
        "it has 5,001 pages; the limit is 5,000; split it into parts",
        "it is not a regular file",
        "page 1 is empty or over 14,400 points long",
    ]


@pytest.mark.parametrize(("module", "what"), [(objects, "objects"), (glyphs, "characters")])
def test_a_page_past_a_limit_is_named(monkeypatch, module, what):
    monkeypatch.setattr(module, f"MAX_{what.upper()}", 10)
    with (
        Pdf(build("", rectangle(0, 0, 9, 9) * 11 + text(72, 100, "Eleven words"))) as pdf,
        pytest.raises(InputError, match=f"page 2: it has over 10 {what}"),
    ):
        read_pages(pdf)


def test_mutated_files_cost_no_neighbour_and_no_internal_error(example, tmp_path):
    with pikepdf.open(example) as pdf:
        del pdf.pages[2:]
        pdf.save(tmp_path / "plain.pdf", qdf=True)
    for seed in range(40):
        (tmp_path / f"{seed}.pdf").write_bytes(mutated((tmp_path / "plain.pdf").read_bytes(), random.Random(seed)))
    shutil.copy(example, tmp_path / "20 neighbour.pdf")
    reasons = {status.input: status.reason for status in paperparts.parse_many(tmp_path, tmp_path / "out")}
    assert len(reasons) == 42 and reasons[str(tmp_path / "20 neighbour.pdf")] is None
    assert not [reason for reason in reasons.values() if reason and ("internal" in reason or "limit of" in reason)]
