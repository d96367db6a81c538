import errno
import multiprocessing
import os
import subprocess
import sys
import time

import pytest

from paperparts.core.errors import InputError, SetupError
from paperparts.runs.jobs import Failure, Limits
from paperparts.runs.pool import run_jobs


def work(job):
    match job:
        case "crash":
            os._exit(3)
        case "hang":
            time.sleep(600)
        case "hungry":
            return [time.sleep(0.02) or b"x" * 10_000_000 for _ in range(200)]
        case "slow":
            time.sleep(1)
        case "no room":
            raise OSError(errno.ENOSPC, "No space left on device")
        case "refuse":
            raise InputError("not this one")
        case "bug":
            raise KeyError("oops")
    return job.upper()


def test_a_fault_costs_its_own_job_only():
    outcomes = dict(
        run_jobs(
            work,
            ["a", "crash", "b", "hang", "refuse", "bug", "hungry", "c"],
            workers=2,
            limits=Limits(seconds=5, gigabytes=0.3),
        )
    )
    report = outcomes.pop("bug").reason
    assert report.startswith("internal error, please report it: KeyError('oops')\nTraceback:") and "test_pool" in report
    assert outcomes == {
        **{job: job.upper() for job in "abc"},
        "crash": Failure("the worker process crashed (exit code 3); run again to retry it"),
        "hang": Failure("it took more than the limit of 5 seconds"),
        "hungry": Failure("it needed more than the limit of 0.3 GB"),
        "refuse": Failure("not this one"),
    }


def test_results_can_come_in_order():
    jobs = ["slow", *"abcdef"]
    assert list(run_jobs(work, jobs, workers=2, ordered=True)) == [(job, job.upper()) for job in jobs]


def test_a_full_disk_stops_the_run():
    with pytest.raises(SetupError, match="disk is full"):
        list(run_jobs(work, ["no room", "a"], workers=1))


def test_workers_that_are_killed_between_jobs_cost_none():
    def jobs():
        yield "a"
        for worker in multiprocessing.active_children():  # still starting
            worker.kill()
        yield from "bcdef"

    assert dict(run_jobs(work, jobs(), workers=1)) == {job: job.upper() for job in "abcdef"}


def test_a_script_without_a_main_guard_is_told_so(example, tmp_path):
    (tmp_path / "mine.py").write_text(f"import paperparts\npaperparts.parse_many({str(example)!r}, 'out')")
    result = subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert 'under `if __name__ == "__main__":`' in result.stderr.splitlines()[-1]
