import os
import time

from paperparts.core.errors import InputError
from paperparts.runs.pool import Failure, run_jobs


def work(job):
    match job:
        case "crash":
            os._exit(3)
        case "hang":
            time.sleep(600)
        case "refuse":
            raise InputError("not this one")
        case "bug":
            raise KeyError("oops")
    return job.upper()


def test_a_fault_costs_its_own_job_only():
    outcomes = dict(run_jobs(work, ["a", "crash", "b", "hang", "refuse", "bug", "c"], workers=2, time_limit=5))
    assert outcomes == {
        **{job: job.upper() for job in "abc"},
        "crash": Failure("the worker process crashed (exit code 3)"),
        "hang": Failure("it took more than the limit of 5 seconds"),
        "refuse": Failure("not this one"),
        "bug": Failure("internal error, please report it: KeyError('oops')"),
    }
