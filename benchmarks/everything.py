"""Every command and public function, on a small input and on ten times as much: everything.py [NAME...]

The inputs are generated papers of a seed that nothing was tuned to. A command is timed as a whole process with one
worker. A function is timed in a process that has called it once, so its growth hides behind no start-up.
"""

import json
import os
import resource
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import pikepdf
from harness import PAPERPARTS, measure, print_table

import paperparts
from paperparts.arxiv.http import Servers
from paperparts.figure_datasets.storage.any_format import format_named
from paperparts.parsing.training.mdt.settings import PRESETS as MDT_PRESETS
from paperparts.reading.pdf import Pdf

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from fake_arxiv import FakeArxiv, record

SEED, PAPERS, TIMES = 60_221, 4, (1, 10)
NEED_ARTICLES = ("evaluate_content",)  # real_papers.py runs it
NO_DOWNLOADS = ("lpips", "ocr-sim", "fid")

# Each runs in the folder of its inputs. {n} is how many times the small input it gets.
COMMANDS = {
    "parse --to json": "parse pdfs --to json --workers 1",
    "parse": "parse pdfs --workers 1",
    "parse, other outputs": "parse pdfs --to vectors,html,coco,docling --workers 1",
    "parse, one paper": "parse long.pdf",
    "parse, scans": "parse scans --workers 1",
    "synth": "synth --papers {n}0 --seed 1 --workers 1",
    "fetch": "fetch --categories cs.LG --snapshot snapshot.json "
    "--servers.oai {server}/oai --servers.bucket {server}/bucket --servers.export {server}/pdf",
    "dataset": "dataset parsed --keep all --workers 1",
    "encode": "encode figures",
    "decode": "decode tokens",
    "train lines": "train lines --data labels.json --steps {n}0 --workers 1",
    "train mdt": "train mdt --preset small --data labels.json --steps {n} --workers 1",
    "train tokenizer": "train tokenizer --data figures --steps {n}0 --workers 1",
    "evaluate layout": "evaluate layout labels.json --workers 1",
    "evaluate tokenizer": "evaluate tokenizer figures --model default --skip " + " ".join(NO_DOWNLOADS),
}


@cache
def document(folder: Path) -> paperparts.Document:
    return paperparts.load(folder / "long")


@cache
def tokenizer():
    return paperparts.load_tokenizer()


def round_trip(figures: list[Path], out: Path) -> None:
    for figure in figures:
        tokenizer().encode(figure).save(out)
        tokenizer().decode(paperparts.Tokens.load(out))


def servers() -> Servers:
    return Servers(**{name: f"{os.environ['SERVER']}/{name}" for name in ("oai", "bucket", "export")})


# Of the inputs' folder, an unused path, and n.
FUNCTIONS: dict[str, Callable[[Path, Path, int], object]] = {
    "parse": lambda at, out, n: paperparts.parse(at / "long.pdf"),
    "save": lambda at, out, n: paperparts.save(document(at), out),
    "load": lambda at, out, n: paperparts.load(at / "long"),
    "to_markdown": lambda at, out, n: paperparts.to_markdown(document(at)),
    "chunks": lambda at, out, n: list(paperparts.chunks(document(at))),
    "parse_many": lambda at, out, n: paperparts.parse_many(at / "pdfs", out, workers=1),
    "synthesize": lambda at, out, n: paperparts.synthesize(out, 4 * n, workers=1),
    "fetch": lambda at, out, n: paperparts.fetch(
        [], out, paperparts.Selection(categories=("cs.LG",)), snapshot=at / "snapshot.json", servers=servers()
    ),
    "build_dataset": lambda at, out, n: paperparts.build_dataset(
        at / "parsed", out, paperparts.DatasetSettings(keep="all", ocr=False), workers=1
    ),
    "read_dataset": lambda at, out, n: sum(1 for _ in paperparts.read_dataset(at / "dataset")),
    "load_tokenizer": lambda at, out, n: round_trip(sorted(at.glob("figures/*")), out),
    "encode_many": lambda at, out, n: paperparts.encode_many(at / "figures", out),
    "decode_many": lambda at, out, n: paperparts.decode_many(at / "tokens", out),
    "train_lines": lambda at, out, n: paperparts.train_lines(
        out, paperparts.LineSettings(data=(str(at / "labels.json"),), steps=10 * n), workers=1
    ),
    "train_roles": lambda at, out, n: paperparts.train_roles(
        out, paperparts.RoleSettings(data=(str(at.parent / "made"),), steps=10 * n, readings=n), workers=1
    ),
    "train_mdt": lambda at, out, n: paperparts.train_mdt(
        out, replace(MDT_PRESETS["small"], data=(str(at / "labels.json"),), steps=n), workers=1
    ),
    "train_tokenizer": lambda at, out, n: paperparts.train_tokenizer(
        out, paperparts.TokenizerSettings(data=(str(at / "figures"),), steps=5 * n), workers=1
    ),
    "evaluate_layout": lambda at, out, n: paperparts.evaluate_layout(at / "labels.json", workers=1),
    "evaluate_tokenizer": lambda at, out, n: paperparts.evaluate_tokenizer(
        at / "figures", out, ["default"], paperparts.ScoreSettings(skip=NO_DOWNLOADS)
    ),
}


class AnyPaper(FakeArxiv):
    pdf = (Path(__file__).parent.parent / "examples/paper.pdf").read_bytes()

    def answer(self, path):
        return 200, {}, self.pdf


def prepare(scratch: Path) -> None:
    """The small input takes every tenth of the large one, in order of size."""
    paperparts.synthesize(made := scratch / "made", 10 * PAPERS, paperparts.SynthSettings(seed=SEED, images=False))
    paperparts.parse_many(made / "pdfs", made / "parsed")
    pages = {path: len(paperparts.load(made / "parsed" / path.stem).pages) for path in sorted(made.glob("pdfs/*"))}
    figures = sorted(made.glob("parsed/*/figures/figure-*"), key=lambda path: path.stat().st_size)[::3][:30]
    paperparts.build_dataset(made / "parsed", made / "dataset", paperparts.DatasetSettings(keep="all", ocr=False))
    samples = list(paperparts.read_dataset(made / "dataset"))
    for n in TIMES:
        at, share = scratch / str(n), slice(None) if n == 10 else slice(5, None, 10)
        papers = sorted(pages, key=pages.get)[share]
        copy(papers, at / "pdfs", lambda path: path.name)
        copy(figures[share], at / "figures", lambda path: f"{path.parts[-3]}-{path.name}")
        for path in papers:
            shutil.copytree(made / "parsed" / path.stem, at / "parsed" / path.stem)
        write_labels(made, papers, at / "labels.json")
        write_long(list(pages), n, at / "long.pdf")
        paperparts.save(paperparts.parse(at / "long.pdf"), at / "long", to=["json"])
        (at / "scans").mkdir()
        with Pdf(at / "long.pdf") as pdf:
            for page in range(n):
                pdf.render(page + 1, 150).save(at / f"scans/{page}.png")
        records = (record(f"2101.{number + 1:05}", "cs.LG", "5 Jan 2021") for number in range(50 * n))
        (at / "snapshot.json").write_text("\n".join(map(json.dumps, records)))
        (at / "dataset").mkdir()
        format_named("paper2fig").write(samples * n, at / "dataset")
        paperparts.encode_many(at / "figures", at / "tokens")


def copy(files: list[Path], folder: Path, name: Callable[[Path], str]) -> None:
    folder.mkdir(parents=True)
    for path in files:
        shutil.copy(path, folder / name(path))


def write_labels(made: Path, papers: list[Path], path: Path) -> None:
    whole, names = {"images": [], "annotations": []}, {f"pdfs/{paper.name}" for paper in papers}
    for offset, split in ((0, "train"), (10**6, "test")):
        part = json.loads((made / f"{split}.json").read_text())
        images = {each["id"]: each | {"id": each["id"] + offset} for each in part["images"] if each["pdf"] in names}
        whole["images"] += images.values()
        whole["annotations"] += [
            each | {"image_id": each["image_id"] + offset} for each in part["annotations"] if each["image_id"] in images
        ]
    path.write_text(json.dumps(whole | {"categories": part["categories"]}))


def write_long(papers: list[Path], times: int, path: Path) -> None:
    """The same twelve pages, so many times."""
    whole, parts = pikepdf.new(), [[pikepdf.open(paper) for paper in papers[:4]] for _ in range(times)]
    for number, again in enumerate(parts, 1):
        for part in again:
            whole.add_pages_from(part)
        del whole.pages[12 * number :]
    whole.save(path)


def time_function(name: str, scratch: Path) -> None:
    def usage() -> tuple[float, float]:
        both = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
        return sum(each.ru_utime + each.ru_stime for each in both), max(each.ru_maxrss for each in both) / 1024

    costs = []
    for n in (1, *TIMES):
        start, calls = usage()[0], 0
        while usage()[0] - start < 0.3:  # a quick one is repeated
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                FUNCTIONS[name](scratch / str(n), Path(folder, "out"), n)
            calls += 1
        costs.append(((usage()[0] - start) / calls, usage()[1]))
    print(json.dumps(costs[1:]))


def function_costs(name: str, scratch: Path) -> list[tuple[float, float]]:
    return json.loads(measure([sys.executable, __file__, "--call", name, scratch]).output)


def command_costs(name: str, scratch: Path) -> list[tuple[float, float]]:
    costs = []
    for n in TIMES:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            words = COMMANDS[name].format(n=n, server=os.environ["SERVER"]).split()
            cost = measure([*PAPERPARTS, *words, "--out", Path(folder, "out")], cwd=scratch / str(n))
        costs.append((cost.cpu_seconds, cost.peak_megabytes))
    return costs


def print_start_up(scratch: Path) -> None:
    commands = {
        "`paperparts parse`, 12 pages": lambda: [
            *PAPERPARTS,
            "parse",
            "long.pdf",
            "--out",
            tempfile.mkdtemp(dir=scratch),
        ],
        "`paperparts.parse()`, 12 pages": lambda: [sys.executable, "-c", "import paperparts as p; p.parse('long.pdf')"],
        "`paperparts --help`": lambda: [*PAPERPARTS, "--help"],
        "`import paperparts`": lambda: [sys.executable, "-c", "import paperparts"],
    }
    times = {
        name: sorted(measure(each(), scratch / "1").wall_seconds for _ in range(5)) for name, each in commands.items()
    }
    print_table(["From a cold process", "Seconds, median of 5"], [[name, each[2]] for name, each in times.items()])


def main(chosen: list[str]) -> None:
    assert {*FUNCTIONS, *NEED_ARTICLES} == {name for name in paperparts.__all__ if name.islower()}
    with tempfile.TemporaryDirectory() as folder, AnyPaper() as server:
        os.environ.update(SERVER=f"http://127.0.0.1:{server.server_port}", no_proxy="127.0.0.1")
        prepare(scratch := Path(folder))
        print_start_up(scratch)
        for kind, cases, costs_of in (("Command", COMMANDS, command_costs), ("Function", FUNCTIONS, function_costs)):
            costs = ((name, costs_of(name, scratch)) for name in cases if name in chosen or not chosen)
            print_table(
                [kind, "CPU-seconds, small", "… large", "Growth", "Peak MB, small", "… large"],
                (
                    [f"`{name}`", f"{small:.3g}", f"{large:.3g}", f"{large / small:.1f}", round(low), round(high)]
                    for name, ((small, low), (large, high)) in costs
                ),
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--call"]:
        time_function(sys.argv[2], Path(sys.argv[3]))
    else:
        main(sys.argv[1:])
