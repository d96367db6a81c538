"""`parse` left alone with many, large and broken files: scale.py chaos|workers|large|mutations"""

import hashlib
import io
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pikepdf
import psutil
from harness import PAPERPARTS, measure, print_table

import paperparts

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from commands import statuses
from pdfs import build, mutated, rectangle, text

ORIGINALS = 40


def originals(scratch: Path, pages: int | None = None, **saving: bool) -> list[bytes]:
    paperparts.synthesize(scratch / "synth", ORIGINALS, paperparts.SynthSettings(seed=31, images=False), workers=1)
    papers = []
    for path in sorted(scratch.glob("synth/pdfs/*.pdf")):
        with pikepdf.open(path) as pdf:
            del pdf.pages[pages or len(pdf.pages) :]
            pdf.save(data := io.BytesIO(), deterministic_id=True, **saving)
            papers.append(data.getvalue())
    return papers


def lay_out(folder: Path, files: list[bytes]) -> Path:
    """In folders of 100, so that each name comes up many times."""
    for number, data in enumerate(files):
        (folder / str(number // 100)).mkdir(parents=True, exist_ok=True)
        (folder / str(number // 100) / f"paper {number % 100}.pdf").write_bytes(data)
    return folder


def digests(folder: Path) -> dict[Path, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).digest() for path in files}


def chaos(scratch: Path) -> None:
    """Workers get SIGSEGV and SIGSTOP at random, the run gets SIGKILL three times, and a last run is left alone."""
    papers, dice = originals(scratch, pages=3), random.Random(0)
    files = [papers[number % ORIGINALS] for number in range(2000)]
    files[::50] = [dice.choice((b"", b"<html>", data[: len(data) // 2])) for data in files[::50]]
    command = [*PAPERPARTS, "parse", lay_out(scratch / "in", files), "--workers", "2", "--time-limit", "5", "--out"]
    memory = watched(command, scratch / "calm")
    struck = set()
    for papers_done in (500, 1000, 1500, None):
        watched(command, scratch / "chaos", dice, papers_done)
        struck.update(re.findall(".*(?:crashed|more than the limit).*", (scratch / "chaos/status.jsonl").read_text()))
    print(f"After three kills, {len(statuses(scratch / 'chaos'))} of {len(files)} inputs have a status")
    print(f"{len(struck)} papers met a crash or a hang")
    watched(command, scratch / "chaos")
    print("Identical to the undisturbed run:", digests(scratch / "chaos") == digests(scratch / "calm"))
    print(Counter(line["status"] for line in statuses(scratch / "chaos")))
    quarters = [memory[part * len(memory) // 4 : (part + 1) * len(memory) // 4] for part in range(4)]
    print("Peak MB of all processes in each quarter of the undisturbed run:", [round(max(each)) for each in quarters])


def watched(command: list, out: Path, dice: random.Random | None = None, kill_at: int | None = None) -> list[float]:
    process, memory = psutil.Popen([*command, out], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE), []
    while time.sleep(0.5) or process.poll() is None:
        with suppress(psutil.Error, IndexError):
            children = process.children()
            memory.append(sum(each.memory_info().rss for each in (process, *children)) / 1e6)
            if dice and dice.random() < 0.12:
                worker = dice.choice([each for each in children if "spawn_main" in " ".join(each.cmdline())])
                is_parsing = worker.cpu_times().user > 1  # a paper can hang it only then
                worker.send_signal(signal.SIGSTOP if is_parsing and dice.random() < 0.33 else signal.SIGSEGV)
            if kill_at and len(list(out.iterdir())) > kill_at:
                for each in (process, *(each for each in children if each.status() == psutil.STATUS_STOPPED)):
                    each.kill()
    if b"Traceback" in (errors := process.stderr.read()):
        sys.exit(errors.decode()[-3000:])
    return memory


def workers(scratch: Path) -> None:
    from ray_cluster import two_nodes

    folder = lay_out(scratch / "in", originals(scratch) * 10)

    def seconds(*options: str) -> float:
        return measure([*PAPERPARTS, "parse", folder, "--out", tempfile.mkdtemp(dir=scratch), *options]).wall_seconds

    one, two = seconds("--workers", "1"), seconds("--workers", "2")
    with two_nodes() as (address, _):
        time.sleep(3)  # its own processes are still starting
        ray = seconds("--ray", address)
    print(
        f"{10 * ORIGINALS} papers: 1 worker {one:.1f} s, 2 workers {two:.1f} s, two Ray nodes of one core {ray:.1f} s"
    )
    print(f"2 workers are {one / two:.2f} times as fast as 1; Ray takes {ray / two:.2f} times as long as the pool")


def large(scratch: Path) -> None:
    papers = originals(scratch)

    def long(pages: int) -> bytes:
        whole, parts = pikepdf.new(), [pikepdf.open(io.BytesIO(data)) for data in papers * 4]
        for part in parts:
            whole.add_pages_from(part)
        del whole.pages[pages:]
        whole.save(data := io.BytesIO())
        return data.getvalue()

    def paths(count: int) -> bytes:
        dice = random.Random(0)
        corners = ((dice.uniform(50, 550), dice.uniform(100, 700)) for _ in range(count))
        return build(text(72, 60, "A plot") + "".join(rectangle(x, y, x + 0.5, y + 0.5) for x, y in corners))

    def labels(count: int) -> bytes:
        return build("".join(text(20 + n % 100 * 5.7, 20 + n // 100 * 3.7, str(n % 97), size=2) for n in range(count)))

    def cost(data: bytes):
        (path := Path(tempfile.mkdtemp(dir=scratch), "paper.pdf")).write_bytes(data)
        return measure([*PAPERPARTS, "parse", path, "--out", path.parent / "out"])

    start_up, rows = cost(labels(1)).cpu_seconds, []
    for name, make, size in (("pages", long, 1000), ("paths", paths, 200_000), ("text objects", labels, 20_000)):
        small, big = cost(make(size // 4)), cost(make(size))
        growth = (big.cpu_seconds - start_up) / (small.cpu_seconds - start_up)
        rows.append([f"{size:,} {name}", big.cpu_seconds, growth, round(big.peak_megabytes)])
    print_table(["Input", "CPU-seconds", "Against a quarter of it, without start-up", "Peak MB"], rows)


def mutations(scratch: Path) -> None:
    """Most streams are left uncompressed, so that a change reaches the content and not just its checksum."""
    papers = originals(scratch, pages=2, qdf=True) * 3 + originals(scratch, pages=2)
    files = [mutated(papers[seed % len(papers)], random.Random(seed)) for seed in range(5000)]
    for place in range(0, 5100, 51):
        files.insert(place, papers[place % len(papers)])
    folder = lay_out(scratch / "in", files)
    results = paperparts.parse_many(folder, scratch / "out", workers=1, time_limit=60)
    whole = {str(folder / str(place // 100) / f"paper {place % 100}.pdf") for place in range(0, 5100, 51)}
    print(f"{sum(each.status == 'ok' for each in results if each.input in whole)} of {len(whole)} neighbours parsed")
    outcomes = Counter(re.sub(r"\d+", "N", each.reason or "ok") for each in results if each.input not in whole)
    print_table(["Outcome", "Mutations"], outcomes.most_common())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        {job.__name__: job for job in (chaos, workers, large, mutations)}[sys.argv[1]](Path(name))
