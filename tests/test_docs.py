import re
import shlex
import shutil
from pathlib import Path

import pytest
from commands import run
from networks import diagram

import paperparts
from paperparts.cli import command_line

ROOT = Path(__file__).parent.parent


def example_in(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def commands_in(text):
    return [
        shlex.split(line, comments=True)
        for line in re.findall(r"(?m)(?:^|-m )paperparts (.*--out.*|evaluate .*)$", text)
    ]


def test_the_whole_loop_runs(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for command in commands_in(example_in("walk-through.md", "sh")):
        result = run(*command, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    assert paperparts.load(tmp_path / "reparsed/paper").title == paperparts.load(tmp_path / "parsed/paper").title
    names = [sorted(path.name for path in (tmp_path / folder).rglob("*.png")) for folder in ("figures", "images")]
    assert names[0] == names[1] != []


def test_every_command_in_the_manual_is_understood():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    commands = [command for page in pages for command in commands_in(page.read_text(encoding="utf-8"))]
    assert len(commands) > 25
    for command in commands:
        command_line().parse_args(command, exit_on_error=False)


@pytest.mark.parametrize(
    "name",
    "parse,synth,fetch,dataset,encode,decode,train,train lines,train glyphs,train words,"
    "train roles,train references,train tables,train mdt,train tokenizer,"
    "evaluate,evaluate layout,evaluate content,evaluate tokenizer".split(","),
)
def test_each_help_has_an_example_that_is_understood(name, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    command_line().help_print(name.split())
    example = re.search(f"Example: paperparts ({name} .*)", capsys.readouterr().out)[1]
    command_line().parse_args(example.split(), exit_on_error=False)


def test_every_link_in_the_manual_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        prose = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8"))
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (name or page.name)
            assert target.exists(), (page.name, name)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower()) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], (page.name, anchor)


def test_the_python_examples_run(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(example_in("../README.md", "python"), {})
    exec(example_in("parsing.md", "python"), {})
    exec(example_in("roles.md", "python"), {})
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
