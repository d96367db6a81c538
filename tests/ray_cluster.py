"""A real Ray cluster on loopback, whose nodes are separate processes."""

import os
from contextlib import contextmanager, suppress

import psutil

# The first makes Ray use 127.0.0.1 in place of the machine's own address.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0", RAY_AUTH_MODE="disabled")
os.environ.update(RAY_health_check_initial_delay_ms="0", RAY_health_check_period_ms="500")

from ray._private.node import Node
from ray._private.parameter import RayParams

_SMALL = {"num_cpus": 1, "object_store_memory": 80_000_000, "node_ip_address": "127.0.0.1", "include_dashboard": False}


class _Head(Node):
    def start_api_server(self, **_):
        """Not started: it asks the clouds' metadata addresses where it runs, even with usage reports off."""


@contextmanager
def two_nodes():
    """Gives the cluster's address, and a function that kills the second node with all that runs on it."""
    head = _Head(RayParams(**_SMALL, no_monitor=True), head=True, shutdown_at_exit=False)
    try:
        other = Node(RayParams(**_SMALL, gcs_address=head.gcs_address), shutdown_at_exit=False)

        def kill():
            raylet = psutil.Process(other.all_processes["raylet"][0].process.pid)
            doomed = [raylet, *raylet.children(recursive=True)]
            was_working = any("spawn_main" in " ".join(process.cmdline()) for process in doomed)
            for process in doomed:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            return was_working

        try:
            yield head.gcs_address, kill
        finally:
            other.kill_all_processes(check_alive=False)
    finally:
        head.kill_all_processes(check_alive=False)
