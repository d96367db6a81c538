"""Running again, after edits, moves and mishaps, loses nothing and counts nothing twice."""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
from commands import files_in, run, statuses
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from pdfs import small_paper
from PIL import Image

import paperparts
from paperparts import DatasetSettings, build_dataset, parse_many, read_dataset
from paperparts.core.errors import InputError
from paperparts.parsing.batch import parse_many as parsing
from paperparts.runs.jobs import Failure

ALL = DatasetSettings(keep="all", ocr=False, dpi=40)


@pytest.fixture
def project(example, tmp_path, monkeypatch):
    """With papers/a.pdf parsed into parsed/."""
    (tmp_path / "project/papers").mkdir(parents=True)
    shutil.copy(example, tmp_path / "project/papers/a.pdf")
    monkeypatch.chdir(tmp_path / "project")
    parse_many("papers", "parsed", to=["json", "md", "images", "coco"], dpi=40)
    return tmp_path / "project"


def papers_in(out):
    return sorted(path.parent.name for path in Path(out).glob("*/document.json"))


def test_a_run_that_cannot_read_its_papers_leaves_the_dataset(project):
    build_dataset("parsed", "dataset", ALL)
    before = files_in(Path("dataset"))
    Path("papers").rename("pdfs")
    result = run("dataset", "parsed", "--out", "dataset", "--dpi", "300", "--keep", "all")
    assert result.returncode == 1 and "no longer where it was" in result.stderr
    assert files_in(Path("dataset")) == before
    parse_many("pdfs", "parsed", dpi=40)  # as the message advises
    assert papers_in("parsed") == ["a"] and not build_dataset("parsed", "dataset", ALL).failed


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_a_project_in_another_place_is_not_parsed_again(project, monkeypatch, move):
    move(project, project.with_name("elsewhere"))
    monkeypatch.chdir(project.with_name("elsewhere"))
    stamp = Path("parsed/a/document.json").stat().st_mtime_ns
    parse_many("papers", "parsed", to=["json", "coco"], dpi=40)
    assert papers_in("parsed") == ["a"] and Path("parsed/a/document.json").stat().st_mtime_ns == stamp
    assert len(json.loads(Path("parsed/coco/predicted.json").read_bytes())["images"]) == 5
    assert len(statuses(Path("parsed"))) == 1
    assert paperparts.load("parsed/a").source.path == str(Path("papers/a.pdf").resolve())


def test_edited_outputs_stay(project):
    build_dataset("parsed", "dataset", ALL)
    edited = [Path(name) for name in ("parsed/a/document.md", "parsed/coco/predicted.json", "dataset/README.md")]
    for path in edited:
        path.write_text("mine")
    for _ in range(2):
        result = run("parse", "papers", "--out", "parsed", "--to", "html,coco", "--dpi", "40")
        build_dataset("parsed", "dataset", ALL)
        assert "document.new.md" in result.stdout and "predicted.new.json" in result.stderr
    for path in edited:
        assert path.read_text() == "mine"
        assert [each.name for each in path.parent.glob(f"{path.stem}.new*")] == [f"{path.stem}.new{path.suffix}"]


def test_a_status_file_of_the_users_stays(tmp_path):
    (tmp_path / "status.jsonl").write_text('{"job": 1}\n')
    for _ in range(2):
        parse_many(small_paper(tmp_path / "a.pdf"), tmp_path)
    assert (tmp_path / "status.jsonl").read_text() == '{"job": 1}\n'
    assert len((tmp_path / "status.new.jsonl").read_text().splitlines()) == 1


def test_a_paper_that_a_broken_one_replaces_is_set_aside(project):
    markdown = Path("parsed/a/document.md").read_bytes()
    Path("papers/a.pdf").write_bytes(b"%PDF-1.5 and no more")
    small_paper(Path("papers/b.pdf"))
    status, _ = parse_many("papers", "parsed", to=["json", "coco"], dpi=40)
    assert status.status == "failed" and ".replaced/a-1" in status.reason
    assert Path("parsed/.replaced/a-1/document.md.old").read_bytes() == markdown
    assert len(json.loads(Path("parsed/coco/predicted.json").read_bytes())["images"]) == 1
    assert build_dataset("parsed", "dataset", ALL).papers == 1 and not list(read_dataset("dataset"))


def test_linked_folders_are_read_once_and_our_pictures_are_no_papers(project):
    small_paper(project / "more/b.pdf")
    Path("papers/linked").symlink_to(project / "more")
    Path("more/loop").symlink_to(project / "papers")
    build_dataset("parsed", "papers/dataset", ALL)
    assert list(Path("papers/dataset").rglob("*.png"))
    assert [status.path for status in parse_many("papers", "papers/parsed", dpi=40)] == ["a.pdf", "linked/b.pdf"]
    assert len(parse_many("papers", "parsed", dpi=40)) == 2


def test_folders_of_version_1_are_taken_over_with_their_edits(project):
    build_dataset("parsed", "dataset", ALL)
    receipt = json.loads(Path("parsed/a/.paperparts").read_bytes())
    del receipt["sha256"], receipt["recipe"]["name"], receipt["recipe"]["metadata"]["withdrawn"]
    receipt["files"] = {name: Path("parsed", name).stat().st_size for name in receipt.pop("written")}
    receipt["path"], receipt["recipe"]["version"] = "/another/machine/papers/a.pdf", "0.1.0"
    Path("parsed/a/.paperparts").write_text(json.dumps(receipt))
    Path("parsed/a/.source").unlink()
    Path("parsed/coco/.written").unlink()
    for path in Path("parsed/coco").glob("*.json"):
        path.write_text(path.read_text().replace("../../papers", "/another/machine/papers"))
    (record,) = Path("dataset").glob(".*/files.json")
    record.write_text(json.dumps(list(json.loads(record.read_bytes()))))
    record.with_name("papers.json").unlink()
    edited = [Path("parsed/a/document.md"), Path("dataset/README.md")]
    for path in edited:
        path.write_text("mine")
        os.utime(path, (later := path.stat().st_mtime + 60, later))
    parse_many("papers", "parsed", to=["coco"], dpi=40)
    build_dataset("parsed", "dataset", ALL)
    assert papers_in("parsed") == ["a"] and [path.read_text() for path in edited] == ["mine"] * 2
    assert sorted(path.name for path in project.rglob("*.new.*")) == ["README.new.md", "document.new.md"]


def test_tokens_follow_their_figures_into_the_other_split(project):
    for share in (0.001, 0.999):
        build_dataset("parsed", "dataset", DatasetSettings(keep="all", ocr=False, dpi=20, test_share=share))
        paperparts.encode_many("dataset", "tokens", model="compact")
        wanted = {f"{sample.split}/{sample.row.id}.npz" for sample in read_dataset("dataset")}
        assert files_in(Path("tokens")).keys() == wanted
    assert {name.partition("/")[0] for name in wanted} == {"test"}


def test_another_model_overwrites_neither_tokens_nor_pictures(tmp_path):
    Image.new("RGB", (48, 32), "red").save(tmp_path / "a.png")
    for model in ("default", "compact") * 2:
        paperparts.encode_many(tmp_path, tmp_path / "tokens", model=model)
        paperparts.decode_many(tmp_path / "tokens", tmp_path / "back")
    assert sorted(paperparts.Tokens.load(path).model for path in tmp_path.rglob("*.npz")) == ["compact", "default"]
    assert len(list((tmp_path / "back").iterdir())) == 2


class Killed(BaseException):
    pass


def in_this_process(function, jobs, *_, **__):
    for job in jobs:
        try:
            yield job, function(job)
        except InputError as error:
            yield job, Failure(str(error))


class Project(RuleBasedStateMachine):
    """Each paper says a word of its own, and each edit is a line of its own."""

    @initialize()
    def start(self):
        self.root = Path(tempfile.mkdtemp())
        self.project, self.numbers, self.edits = self.root / "project", count(), []
        self.inner, self.words = "papers", {}  # by path inside the folder of papers; None for a broken one
        self.have_moved = False
        self.write("a.pdf")
        self.parse(["json"])

    def teardown(self):
        self.parse(["json"])
        shutil.rmtree(self.root)

    @rule(name=st.sampled_from(["a.pdf", "b.pdf", "sub/a.pdf"]))
    def write(self, name):
        self.settle()
        self.words[name] = f"Paper{next(self.numbers)}x"
        small_paper(self.project / self.inner / name, f"This is {self.words[name]} here.")

    @rule(data=st.data())
    def break_a_paper(self, data):
        self.settle()
        name = data.draw(st.sampled_from(sorted(self.words)))
        (self.project / self.inner / name).write_text(f"broken {next(self.numbers)}")
        self.words[name] = None

    @rule(data=st.data())
    def edit(self, data):
        if paths := sorted((self.project / "parsed").glob("[!.]*/document*.md")):
            self.edits.append(f"edit {next(self.numbers)}.")
            with data.draw(st.sampled_from(paths)).open("a") as file:
                file.write(self.edits[-1])

    @rule()
    def move_the_project(self):
        self.project = self.project.rename(self.root / f"project{next(self.numbers)}")

    @rule()
    def move_the_papers(self):
        self.parse(["json"])
        self.have_moved = True
        self.inner = (self.project / self.inner).rename(self.project / f"papers{next(self.numbers)}").name

    @rule(data=st.data())
    def rename_a_paper(self, data):
        self.parse(["json"])
        self.have_moved = True
        name, papers = data.draw(st.sampled_from(sorted(self.words))), self.project / self.inner
        if self.words[name]:
            self.words[(papers / name).rename(papers / f"{next(self.numbers)}.pdf").name] = self.words.pop(name)

    @rule(moves=st.integers(0, 12), dpi=st.sampled_from([50, 60]))
    def stop(self, moves, dpi):
        left, replace = count(moves, -1), os.replace

        def dying(*paths):
            if next(left) <= 0:
                raise Killed
            replace(*paths)

        with mock.patch("os.replace", dying), suppress(Killed):
            self.run(["json", "md"], dpi)

    @rule(to=st.sampled_from([["json"], ["json", "md"], ["json", "html"]]))
    def parse(self, to):
        results, out = self.run([*to, "md"], 50), self.project / "parsed"
        assert {each.path: each.status == "ok" for each in results} == {k: bool(v) for k, v in self.words.items()}
        self.have_moved = False
        texts = [path.read_text() for path in out.glob("[!.]*/document.json")]
        good = list(filter(None, self.words.values()))
        assert len(texts) == len(good) and all(sum(word in text for text in texts) == 1 for word in good)
        assert sorted(line["path"] for line in statuses(out)) == sorted(self.words)

    def settle(self):
        """A file with both another place and another content is another paper, and the old one's files stay."""
        if self.have_moved:
            self.parse(["json"])

    def run(self, to, dpi):
        with mock.patch.object(parsing, "run_jobs", in_this_process):
            return parse_many(self.project / self.inner, self.project / "parsed", to=to, dpi=dpi)

    @invariant()
    def every_edit_is_there(self):
        everything = b"".join(files_in(self.project).values())
        assert [edit for edit in self.edits if edit.encode() not in everything] == []


TestAnySequenceOfSteps = Project.TestCase
TestAnySequenceOfSteps.settings = settings(max_examples=40, stateful_step_count=15)
