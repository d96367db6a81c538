"""Requests that keep a server's rules: its rate limit, Retry-After, and that 403 means stop."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx

from paperparts.core.errors import InputError, PaperpartsError
from paperparts.core.files import MAX_BYTES
from paperparts.core.version import VERSION

_log = logging.getLogger(__name__)

T = TypeVar("T")

ARXIV_INTERVAL = 3.0  # seconds between requests, by arXiv's terms
_ATTEMPTS = 5
_FIRST_PAUSE = 2.0  # seconds; it doubles
_LONGEST_WAIT = 3600.0  # that Retry-After may ask for
_LONGEST_REPLY = 900.0  # seconds
_MAX_GIVEN_UP = 10  # in a row; then the fault is the server's or the network's
_AGAIN = "Run the same command later to go on"


class StoppedError(PaperpartsError):
    """No more requests may be sent."""


class MissingError(PaperpartsError):
    """The server does not have it."""


class UnavailableError(PaperpartsError):
    """Every attempt failed."""


@dataclass(frozen=True, kw_only=True)
class Servers:
    """Other addresses are for mirrors.

    Attributes:
        oai: Of the metadata.
        bucket: Of arXiv's PDFs on Google Cloud.
        export: Of arXiv's own PDFs.
        interval: Seconds between requests to `oai` and `export`; 3 or more on arXiv's hosts.
    """

    oai: str = "https://oaipmh.arxiv.org/oai"
    bucket: str = "https://storage.googleapis.com/arxiv-dataset/arxiv"
    export: str = "https://export.arxiv.org/pdf"
    interval: float = ARXIV_INTERVAL

    def __post_init__(self) -> None:
        for address in (self.oai, self.bucket, self.export):
            if not address.startswith(("https://", "http://")):
                raise InputError(f"'{address}' is not an HTTP address")
        if not self.interval >= ARXIV_INTERVAL * any("arxiv.org" in each.lower() for each in (self.oai, self.export)):
            raise InputError(f"arXiv allows one request in {ARXIV_INTERVAL:g} seconds")


class Client:
    """Threads may share one. A pause that the server asks for then holds for all of them."""

    def __init__(self, interval: float, connections: int) -> None:
        self._interval, self._not_before, self._given_up = interval, 0.0, 0
        self._turn, self._stopped = threading.Lock(), threading.Event()
        self._why_stopped = "stopped"
        self._http = httpx.Client(
            headers={"User-Agent": f"paperparts/{VERSION}"},
            timeout=httpx.Timeout(120, connect=20),
            limits=httpx.Limits(max_connections=connections),
            follow_redirects=True,
            event_hooks={"request": [self._wait_for_turn]},  # a redirect is a request too
        )

    def stop(self) -> None:
        self._stopped.set()

    def close(self) -> None:
        self._http.close()

    def get(self, url: httpx.URL, read: Callable[[bytes], T]) -> T:
        """`read` raises InputError for a body that is not whole, and the request is then sent again."""
        for attempt in range(_ATTEMPTS):
            try:
                result = read(self._body(url))
            except (httpx.HTTPError, InputError) as error:
                cause = str(error) or type(error).__name__
                _log.info("Attempt %d of %d at %s failed: %s", attempt + 1, _ATTEMPTS, url.host, cause)
                self._stopped.wait(_FIRST_PAUSE * 2**attempt * (attempt < _ATTEMPTS - 1))
            else:
                self._given_up = 0
                return result
        self._given_up += 1
        if self._given_up >= _MAX_GIVEN_UP:
            raise self._stop(f"{url.host} failed {_MAX_GIVEN_UP} times in a row, last with: {cause}. {_AGAIN}")
        raise UnavailableError(f"{url.host} failed {_ATTEMPTS} times, last with: {cause}")

    def _body(self, url: httpx.URL) -> bytes:
        with self._http.stream("GET", url) as response:
            _log.debug("GET %s%s: %d", url.host, url.path, response.status_code)  # a whole address may hold a password
            if response.status_code == httpx.codes.FORBIDDEN:
                raise self._stop(
                    f"{url.host} refuses these requests (403). Send no more before you have asked its staff why"
                )
            if (wait := _retry_after(response)) > _LONGEST_WAIT:
                raise self._stop(f"{url.host} asks for a pause of {wait / 3600:.1f} hours. {_AGAIN}")
            if wait > 0:
                _log.info("%s asks for a pause of %.0f seconds", url.host, wait)
            self._not_before = max(self._not_before, time.monotonic() + wait)
            if response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
                raise MissingError(f"{url.host} does not have it")
            # OAI-PMH explains a bad request in its body.
            if response.status_code != httpx.codes.OK and not (
                response.status_code == httpx.codes.BAD_REQUEST and url.query
            ):
                raise InputError(f"HTTP status {response.status_code}")
            body, deadline = bytearray(), time.monotonic() + _LONGEST_REPLY
            for chunk in response.iter_bytes():
                body += chunk
                if self._stopped.is_set():
                    raise StoppedError(self._why_stopped)
                if len(body) > MAX_BYTES or time.monotonic() > deadline:
                    raise UnavailableError(
                        f"the reply is over {MAX_BYTES / 1e6:,.0f} MB or {_LONGEST_REPLY:g} seconds long"
                    )
            return bytes(body)

    def _wait_for_turn(self, request: httpx.Request) -> None:
        with self._turn:
            while not self._stopped.is_set() and (wait := self._not_before - time.monotonic()) > 0:
                self._stopped.wait(wait)
            if self._stopped.is_set():
                raise StoppedError(self._why_stopped)
            self._not_before = max(self._not_before, time.monotonic() + self._interval)

    def _stop(self, reason: str) -> StoppedError:
        self._why_stopped = reason
        self.stop()
        return StoppedError(reason)


def _retry_after(response: httpx.Response) -> float:
    """Seconds. The header gives those, or a date."""
    header = response.headers.get("Retry-After", "").strip()
    with suppress(ValueError):
        return float(header) if header.isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    return 0
