"""Running the command line, and looking at what it wrote."""

import json
import subprocess
import sys

PAPERPARTS = [sys.executable, "-m", "paperparts"]


def run(*arguments, cwd=None):
    return subprocess.run([*PAPERPARTS, *map(str, arguments)], capture_output=True, text=True, cwd=cwd)


def statuses(out):
    return [json.loads(line) for line in (out / "status.jsonl").read_text().splitlines()]


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
