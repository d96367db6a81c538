import re
import shutil
from pathlib import Path

from commands import run
from networks import diagram

import paperparts

ROOT = Path(__file__).parent.parent


def example_in(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_python_example_runs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(example_in("parsing.md", "python"), {})
    assert (tmp_path / "out/paper/document.md").is_file()


def test_the_example_grammar_and_template_make_a_paper(tmp_path):
    (tmp_path / "ice.toml").write_text(example_in("synth.md", "toml"))
    (tmp_path / "mine.tex").write_text(example_in("templates.md", "latex"))
    settings = paperparts.SynthSettings(
        grammars=(str(tmp_path / "ice.toml"),), templates=(str(tmp_path / "mine.tex"),), images=False
    )
    assert paperparts.synthesize(tmp_path / "out", 1, settings).regenerated == 0
    assert re.search("(?i)glaciers|ice cores|moraines", paperparts.parse(tmp_path / "out/pdfs/000000.pdf").title)


def test_the_dataset_examples_run(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    paperparts.parse_many(example, "out")
    exec(example_in("dataset.md", "python"), {})
    assert "paper-Figure1-1" in capsys.readouterr().out
    Path("filters.toml").write_text(example_in("dataset.md", "toml"), encoding="utf-8")
    settings = paperparts.DatasetSettings(filters="filters.toml")
    assert paperparts.build_dataset("out", "figures", settings).filters.drop == ("ergebnis",)


def test_the_tokenizer_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example_in("tokenizer.md", "python"), {})
    assert capsys.readouterr().out == "(937,) (6, 25, 38) 16807\n"
    Path("figures").mkdir()
    diagram().save("figures/diagram.png")
    Path("run.toml").write_text(example_in("tokenizer-training.md", "toml"))
    assert run("train", "tokenizer", "--preset", "run.toml", "--out", "run").returncode == 0
    result = run(
        "evaluate", "tokenizer", "figures", "--out", "scores", "--model", "run", "--skip", "lpips", "ocr-sim", "fid"
    )
    assert result.returncode == 0 and "Words, of 6" in result.stdout and "0.658" in result.stdout
