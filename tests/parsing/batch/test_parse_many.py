import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from commands import run, statuses
from filelock import FileLock
from pdfs import SCAN, WITH_IMAGE, build, locked, small_paper, text

import paperparts
from paperparts.cli import console
from paperparts.core.errors import InputError, SetupError


def test_the_default_outputs(example, example_document, tmp_path):
    assert run("parse", example, "--out", tmp_path).returncode == 0
    stored = paperparts.load(tmp_path / "paper")
    markdown = (tmp_path / "paper/document.md").read_text(encoding="utf-8")
    assert [block.text for block in stored.blocks] == [block.text for block in example_document.blocks]
    assert markdown.partition("\n---\n\n")[2].startswith(f"# {stored.title}\n")
    for figure in stored.figures:
        assert (tmp_path / "paper" / figure.image).is_file()
        assert f"]({figure.image})" in markdown


def test_each_bad_file_gets_its_cause_while_the_others_finish(example, tmp_path):
    bad = {
        "empty": b"",
        "truncated": example.read_bytes()[:20000],
        "locked": locked(),
        "HTML": b"<html><body>403</body></html>",
        "blank": build(SCAN, **WITH_IMAGE),
    }
    for cause, data in bad.items():
        (tmp_path / f"{cause}.pdf").write_bytes(data)
    small_paper(tmp_path / "good.pdf")
    (tmp_path / "no PDF").mkdir()
    result = run("parse", ".", "No such file.pdf", "no PDF", "--out", "out", cwd=tmp_path)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    lines = {line["input"].removesuffix(".pdf"): line for line in statuses(tmp_path / "out")}
    assert lines.pop("good")["status"] == "ok"
    assert lines.keys() == {*bad, "No such file", "no PDF"}
    assert all(line["status"] == "failed" and cause in line["reason"] for cause, line in lines.items())


def test_a_page_without_text_is_reported_everywhere(tmp_path):
    (tmp_path / "mixed.pdf").write_bytes(build(text(72, 100, "Some words on a page."), SCAN, **WITH_IMAGE))
    (status,) = paperparts.parse_many(tmp_path / "mixed.pdf", tmp_path / "out")
    document = paperparts.load(tmp_path / "out/mixed")
    assert [page.text_source for page in document.pages] == ["pdf", "none"]
    assert "page 2 has no text" in status.warnings[0]
    assert "Page 2 has no text" in (tmp_path / "out/mixed/document.md").read_text()


@pytest.mark.parametrize("together", [True, False])
def test_equal_stems_get_two_folders_and_keep_them(tmp_path, together):
    first, second = (small_paper(tmp_path / "a/paper.pdf", "first"), small_paper(tmp_path / "b/Paper.PDF", "second"))
    for inputs in ([[first, second]] if together else [[first], [second]]) + [[second, first, second]]:
        paperparts.parse_many(inputs, tmp_path / "out", workers=1)
    lines = statuses(tmp_path / "out")
    assert [paperparts.load(tmp_path / "out" / line["folder"]).source.path for line in lines] == [
        str(first),
        str(second),
    ]
    assert len(list((tmp_path / "out").glob("*/document.json"))) == 2


def test_odd_names_stay_inside_the_output_folder(tmp_path):
    names = [
        "...pdf",
        "status.jsonl.pdf",
        "论文 (1) $x.PDF",
        "two\nlines.pdf",
        "x" * 251 + ".pdf",
        os.fsdecode(b"caf\xe9.pdf"),
    ]
    for name in names:
        small_paper(tmp_path / "in" / name)
    results = paperparts.parse_many(tmp_path / "in", tmp_path / "out")
    assert [status.reason for status in results] == [None] * len(names)
    assert len(list((tmp_path / "out").glob("*/document.json"))) == len(statuses(tmp_path / "out")) == len(names)


def test_output_beside_the_input_spares_other_folders_and_is_not_parsed_again(tmp_path):
    small_paper(tmp_path / "paper.pdf")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/document.md").write_text("my notes")
    (status,) = paperparts.parse_many(tmp_path, tmp_path)
    small_paper(tmp_path / status.folder / "figures/figure-1.pdf")
    assert paperparts.parse_many(tmp_path, tmp_path) == [status]
    assert (tmp_path / "paper/document.md").read_text() == "my notes"


def test_a_changed_input_leaves_nothing_stale(example, tmp_path):
    paperparts.parse_many(shutil.copy(example, tmp_path / "paper.pdf"), tmp_path / "out")
    paperparts.parse_many(small_paper(tmp_path / "paper.pdf"), tmp_path / "out", to=["json"])
    assert [path.name for path in (tmp_path / "out/paper").rglob("*.*") if not path.name.startswith(".")] == [
        "document.json"
    ]


def test_the_process_that_hands_out_papers_loads_no_parser(example, tmp_path):
    script = "import sys, paperparts; print(paperparts.parse_many(*sys.argv[1:])[0].pages, 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, example, tmp_path], text=True) == "5 False\n"


def test_a_log_file_gets_a_line_of_progress_now_and_then(monkeypatch, capsys):
    monkeypatch.setattr(console, "time", SimpleNamespace(monotonic=iter([0, 1, 40, 40, 50]).__next__))
    with console.progress_bars() as bar:
        progress = bar("Parsing")
        for done in (1, 2, 3):
            progress(done, 9)
    assert capsys.readouterr().err == "Parsing: 2 of 9\n"


def test_bad_settings_are_refused_before_any_work(example, tmp_path):
    with pytest.raises(InputError, match="cannot write 'docx'"):
        paperparts.parse_many(example, tmp_path, to=["json", "docx"])
    with pytest.raises(SetupError, match="not an ONNX model"):
        paperparts.parse_many(example, tmp_path, model=example)
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="another run"):
        paperparts.parse_many(example, tmp_path)
    assert not (tmp_path / "paper").exists()


def test_parsing_imports_no_torch_and_turns_telemetry_off_in_time(example):
    script = f"""
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
seen = []
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        seen.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
import paperparts
paperparts.parse({str(example)!r})
print(seen[0], "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 False\n"


def test_a_missing_extra_names_its_install_command(tmp_path):
    script = "import sys; sys.modules['accelerate'] = None; from paperparts.cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", script, "train", "lines", "--out", tmp_path], capture_output=True, text=True
    )
    assert 'pip install ".[models]"' in result.stderr and "Traceback" not in result.stderr
