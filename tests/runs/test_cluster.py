import shutil
import socket
import subprocess
import sys
import time

import pytest
from commands import PAPERPARTS, files_in, run, statuses
from ray_cluster import two_nodes

from paperparts.runs.cluster import _on_node
from paperparts.runs.jobs import NO_LIMITS


@pytest.fixture(scope="module")
def cluster():
    with two_nodes() as started:
        yield started


def test_synth_gives_the_same_files(cluster, tmp_path):
    for name, options in {"here": [], "there": ["--ray", cluster[0]]}.items():
        assert run("synth", "--papers", 3, "--dpi", 50, "--out", name, *options, cwd=tmp_path).returncode == 0
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")


def test_limits_hold_on_a_node(cluster, example, tmp_path):
    assert run("parse", example, "--out", tmp_path, "--ray", cluster[0], "--time-limit", 0.01).returncode == 1
    assert statuses(tmp_path)[0]["reason"] == "it took more than the limit of 0.01 seconds; raise it with --time-limit"


def test_a_node_that_is_killed_costs_no_paper(cluster, synthetic, tmp_path):
    address, kill_a_node = cluster
    for copy in "abcd":
        shutil.copytree(synthetic / "pdfs", tmp_path / "in" / copy)
    (tmp_path / "in/broken.pdf").write_text("no PDF")
    process = subprocess.Popen([*PAPERPARTS, "parse", "in", "--out", "there", "--ray", address], cwd=tmp_path)
    while len(list(tmp_path.glob("there/*/document.json"))) < 20:
        assert process.poll() is None
        time.sleep(0.02)
    assert kill_a_node()
    assert process.poll() is None and process.wait(300) == 1
    run("parse", "in", "--out", "here", cwd=tmp_path)
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")

    moments = [path.stat().st_mtime_ns for path in sorted(tmp_path.glob("here/*/document.json"))]
    run("parse", "in", "--out", "here", "--ray", address, cwd=tmp_path)
    assert moments == [path.stat().st_mtime_ns for path in sorted(tmp_path.glob("here/*/document.json"))]


def test_a_node_without_the_shared_folder_stops_the_run(tmp_path):
    failure = _on_node(print, "job", NO_LIMITS, tmp_path / "written on another disk")
    assert failure.stops_run and f"does not share the folder {tmp_path}" in failure.reason


def test_an_address_where_nothing_answers(example, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run("parse", example, "--out", tmp_path, "--ray", f"127.0.0.1:{closed.getsockname()[1]}")
    assert result.returncode == 1 and "cannot join a Ray cluster" in result.stderr and "Traceback" not in result.stderr


def test_usage_reports_are_off():
    script = """
import os
os.environ["RAY_USAGE_STATS_ENABLED"] = "1"
import paperparts.runs.cluster
from ray._common.usage.usage_lib import usage_stats_enabled
print(usage_stats_enabled())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
