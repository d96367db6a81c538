"""A loopback server that answers as arXiv's documentation says its OAI-PMH service, its PDFs and its bucket do."""

import re
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from pdfs import build, text

from paperparts.arxiv.http import Servers

CC_BY = "http://creativecommons.org/licenses/by/4.0/"
ARXIV_ONLY = "http://arxiv.org/licenses/nonexclusive-distrib/1.0/"
PAGE = 2  # records


def record(name, categories, *dates, licence=None):
    """As in Kaggle's snapshot."""
    versions = [{"version": f"v{n}", "created": f"Mon, {date} 10:00:00 GMT"} for n, date in enumerate(dates, 1)]
    title = f"On <{name}> &\n  more"
    return {"id": name, "title": title, "categories": categories, "license": licence, "versions": versions}


RECORDS = [
    record("0912.0001", "cs.LG", "31 Dec 2009", "5 Jan 2011"),
    record("1001.1968", "cs.CV", "1 Jan 2010", licence=ARXIV_ONLY),
    record("1706.03760", "stat.ML cs.LG cs.CV", *["12 Jun 2017"] * 10, licence=CC_BY),
    record("2204.00001", "cs.LG", "30 Apr 2022", "2 Feb 2024", licence=CC_BY),
    record("2205.00001", "cs.LG", "1 May 2022"),
    record("hep-th/9901001", "hep-th", "1 Jan 1999", "2 Mar 1999"),
    record("math/0309136", "math.GT", "8 Sep 2003"),
]


def pdf_of(name):
    return build(text(72, 100, f"This is {name} of arXiv."))


class FakeArxiv(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []  # (time, path)
        self.scripted = defaultdict(list)  # replies that come first, by a part of the path: (status, headers, body)
        self.not_in_bucket = set()
        self.together = None  # a barrier that the bucket's replies wait at
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def servers(self, interval=0):
        base = f"http://127.0.0.1:{self.server_port}"
        return Servers(oai=f"{base}/oai", bucket=f"{base}/bucket", export=f"{base}/pdf", interval=interval)

    def asked(self, part):
        return [path for _, path in self.requests if part in path]

    def answer(self, path):
        self.requests.append((time.monotonic(), path))
        for part, replies in self.scripted.items():
            if part in path and replies:
                return replies.pop(0)
        if path.startswith("/oai"):
            body = oai(dict(parse_qsl(urlsplit(path).query)))
            return 200, {}, f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{body}</OAI-PMH>'.encode()
        name = path.removeprefix("/pdf/")
        if found := re.fullmatch(r"/bucket/([a-z-]+)/pdf/(\d{4})/(\2.*)\.pdf", path):
            name = found[3] if found[1] == "arxiv" else f"{found[1]}/{found[3]}"
            name = None if name in self.not_in_bucket else name
            if self.together:
                self.together.wait(20)
        known = {each["id"] + version["version"] for each in RECORDS for version in each["versions"]}
        return (200, {}, pdf_of(name)) if name in known else (404, {}, b"not found")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.answer(self.path)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def oai(query):
    if query["verb"] == "GetRecord":
        found = [each for each in RECORDS if query["identifier"] == f"oai:arXiv.org:{each['id']}"]
        return f"<GetRecord>{as_xml(found[0])}</GetRecord>" if found else '<error code="idDoesNotExist"/>'
    if "resumptionToken" in query and len(query) > 2:
        return '<error code="badArgument">a token must stand alone</error>'
    name, _, start = query.get("resumptionToken", f"{query.get('set', '')}|0").partition("|")
    category, start = ".".join(name.split(":")[1:]), int(start)
    found = [each for each in RECORDS if category in each["categories"]]
    if not found:
        return '<error code="noRecordsMatch"/>'
    token = f"{name}|{start + PAGE}" if start + PAGE < len(found) else ""
    deleted = '<record><header status="deleted"><identifier>oai:arXiv.org:1001.0001</identifier></header></record>'
    records = "".join(map(as_xml, found[start : start + PAGE]))
    return f"<ListRecords>{deleted}{records}<resumptionToken>{token}</resumptionToken></ListRecords>"


def as_xml(paper):
    fields = "".join(f"<{key}>{escape(value)}</{key}>" for key, value in paper.items() if isinstance(value, str))
    versions = "".join(
        f'<version version="{v["version"]}"><date>{v["created"]}</date>'
        f"<source_type>{v.get('source_type', 'D')}</source_type></version>"
        for v in paper["versions"]
    )
    raw = f'<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/">{fields}{versions}</arXivRaw>'
    return f"<record><header/><metadata>{raw}</metadata></record>"
