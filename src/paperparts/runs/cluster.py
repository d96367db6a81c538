"""Jobs on a Ray cluster. Ray only places and repeats them; on its node, each runs in a local pool with its limits."""

import logging
import os
import socket
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any

from paperparts.core.errors import SetupError, needing_extra
from paperparts.runs.jobs import Cluster, Failure, Limits
from paperparts.runs.local import LocalPool

_log = logging.getLogger(__name__)

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
with needing_extra("ray"):
    import ray

_ATTEMPTS = 10  # for a job whose node is lost


class RayPool:
    def __init__(self, cluster: Cluster, limits: Limits) -> None:
        self._limits, self._connected_here = limits, not ray.is_initialized()
        try:
            if self._connected_here:
                _knock(cluster.address)
                ray.init(cluster.address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, ValueError, ray.exceptions.RayError) as error:
            raise SetupError(f"cannot join a Ray cluster at {cluster.address}: {error}") from error
        _log.info("Joined a Ray cluster with %d cores", self.cores())
        self._proof = cluster.staging
        self._remote = ray.remote(num_cpus=1, max_retries=_ATTEMPTS)(_on_node)

    def cores(self) -> int:
        return max(int(ray.cluster_resources().get("CPU", 0)), 1)

    def submit(self, function: Callable[[Any], Any], job: object) -> Future[Any]:
        future: Future[Any] = self._remote.remote(function, job, self._limits, self._proof).future()
        return future

    def outcome(self, future: Future[Any]) -> Any:
        try:
            return future.result()
        except (ray.exceptions.RayTaskError, ray.exceptions.RaySystemError) as error:
            cause = str(error).strip().splitlines()[-1]
            return Failure(f"a node cannot run jobs; does it have this paperparts? {cause}", stops_run=True)
        except ray.exceptions.RayError as error:
            return Failure(f"Ray lost it {_ATTEMPTS} times ({type(error).__name__})")

    def close(self) -> None:
        if self._connected_here:
            ray.shutdown()


def _knock(address: str) -> None:
    """Ray itself would try a dead address for many minutes."""
    if address != "auto":
        host, _, port = address.removeprefix("ray://").rpartition(":")
        if not port.isdigit():
            raise ValueError("give it as HOST:PORT, or as auto")
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()


def _on_node(function: Callable[[Any], Any], job: object, limits: Limits, proof: Path) -> Any:
    if not proof.exists():  # its results would be written where nobody looks
        return Failure(
            f"the node {socket.gethostname()} does not share the folder {proof.parent}; choose one on shared storage",
            stops_run=True,
        )
    pool = _pool(limits)
    return pool.outcome(pool.submit(function, job))


@cache
def _pool(limits: Limits) -> LocalPool:
    return LocalPool(1, limits)
