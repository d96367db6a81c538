"""arXiv's OAI-PMH service, in the format arXivRaw, which has both the versions and the licence."""

from collections.abc import Iterator
from xml.etree import ElementTree

import httpx

from paperparts.arxiv.http import Client, MissingError, UnavailableError
from paperparts.arxiv.records import ArxivRecord, ArxivVersion
from paperparts.core.errors import InputError
from paperparts.core.sidecar import Sidecar

_FORMAT = {"metadataPrefix": "arXivRaw"}
_EARLIEST = "2005-09-16"  # older records all have this datestamp
_MAX_RESTARTS = 3


class _Reply:
    def __init__(self, body: bytes) -> None:
        try:
            root = ElementTree.fromstring(body)
            self.papers = [
                _record(raw).metadata() for raw in root.iterfind(".//{*}arXivRaw")
            ]  # a deleted record has none
        except (ElementTree.ParseError, ValueError) as error:
            raise InputError(f"its reply cannot be read: {error}") from error
        fault = root.find("{*}error")
        if fault is None and root.find("{*}ListRecords") is None and root.find("{*}GetRecord") is None:
            raise InputError("its reply holds neither records nor an error")
        self.code, self.message = (None, "") if fault is None else (fault.get("code"), (fault.text or "").strip())
        self.token = root.findtext(".//{*}resumptionToken", "").strip()


def look_up(client: Client, address: str, paper: str) -> Sidecar:
    query = {"verb": "GetRecord", "identifier": f"oai:arXiv.org:{paper}", **_FORMAT}
    reply = client.get(httpx.URL(address, params=query), _Reply)
    if reply.code not in (None, "idDoesNotExist"):
        raise UnavailableError(f"arXiv answered {reply.code}: {reply.message}")
    if not reply.papers:
        raise MissingError("arXiv has no such paper")
    return reply.papers[0]


def list_set(
    client: Client, address: str, name: str, since: str | None, token: str
) -> Iterator[tuple[list[Sidecar], str]]:
    """Each page, with the token of the next one, which is empty at the end. Give a `token` to go on from there.

    The service's dates are those of a record's last change, so only the start of a period can narrow the list.
    """
    start = {**_FORMAT, "set": name, "from": max((since + "-01-01")[:10], _EARLIEST) if since else ""}
    restarts = 0
    while True:
        query = {"resumptionToken": token} if token else {key: value for key, value in start.items() if value}
        reply = client.get(httpx.URL(address, params={"verb": "ListRecords", **query}), _Reply)
        if reply.code == "badResumptionToken" and (restarts := restarts + 1) <= _MAX_RESTARTS:  # they last a day
            token = ""
            continue
        if reply.code not in (None, "noRecordsMatch") or (token and reply.token == token):
            raise UnavailableError(
                f"arXiv cannot list the set '{name}': {reply.code or 'it repeats a page'} {reply.message}"
            )
        yield reply.papers, reply.token
        if not (token := reply.token):
            return


def _record(raw: ElementTree.Element) -> ArxivRecord:
    versions = [
        ArxivVersion(each.get("version", ""), each.findtext("{*}date", ""), each.findtext("{*}source_type", ""))
        for each in raw.iterfind("{*}version")
    ]
    optional = {name: raw.findtext(f"{{*}}{name}") for name in ("title", "authors", "abstract", "license", "doi")}
    return ArxivRecord(raw.findtext("{*}id", "").strip(), raw.findtext("{*}categories", ""), versions, **optional)
