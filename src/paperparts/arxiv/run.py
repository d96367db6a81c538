"""What the steps of one `fetch` share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from paperparts.arxiv.catalogue import Catalogue
from paperparts.arxiv.http import Client, Servers
from paperparts.runs.jobs import Progress

_UNITS = (("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


@dataclass
class Fetched:
    downloaded: int = 0
    present: int = 0  # from an earlier run
    unwanted: int = 0  # given by id, but outside the selection
    withdrawn: int = 0  # arXiv has no PDF of them
    failed: dict[str, str] = field(default_factory=dict)  # the reason, by id


@dataclass(frozen=True)
class Run:
    servers: Servers
    arxiv: Client  # for both of arXiv's own hosts, whose limit is one
    catalogue: Catalogue
    stage: Callable[[str], Progress]
    say: Callable[[str], None]
    result: Fetched
    out: Path
    staging: Path

    def announce(self, requests: int, what: str) -> None:
        seconds = requests * self.servers.interval
        unit, length = next((unit, length) for unit, length in _UNITS if seconds >= 2 * length or length == 1)
        limit = f"arXiv allows one request in {self.servers.interval:g} seconds"
        self.say(f"{what} takes {seconds / length:.0f} {unit} or more: {limit}.")
