import json
import threading
import time
import zipfile
from dataclasses import replace
from email.utils import formatdate
from itertools import pairwise

import pytest
from commands import run
from fake_arxiv import CC_BY, RECORDS, FakeArxiv, pdf_of, record

import paperparts
from paperparts.arxiv import http
from paperparts.arxiv.ids import read_ids
from paperparts.arxiv.selection import Selection
from paperparts.core.errors import InputError

PAPER2FIG = ["1001.1968v1.pdf", "1706.03760v10.pdf", "2204.00001v2.pdf"]


@pytest.fixture
def arxiv(monkeypatch):
    monkeypatch.setattr(http, "_FIRST_PAUSE", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with FakeArxiv() as server:
        yield server
        server.shutdown()


@pytest.fixture
def snapshot(tmp_path):
    path = tmp_path / "snapshot.json"
    path.write_text("".join(json.dumps(each) + "\r\n" for each in RECORDS), encoding="utf-8-sig")
    return path


def pdfs(folder):
    return sorted(path.name for path in folder.glob("*.pdf"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("arXiv: 2210.11248v2 [cs.CV]", "2210.11248v2"),
        ("https://arxiv.org/abs/0704.0001?context=cs", "0704.0001"),
        ("export.arxiv.org/pdf/hep-th/9901001v3.pdf", "hep-th/9901001v3"),
        ("https://doi.org/10.48550/arXiv.2210.11248", "2210.11248"),
        ("math.GT/0309136", "math/0309136"),
        ("https://arxiv.org/abs/cond-mat%2F0102536/", "cond-mat/0102536"),
    ],
)
def test_ids_as_people_write_them(typed, meant):
    assert list(map(str, read_ids([typed]))) == [meant]


@pytest.mark.parametrize("typed", ["../../etc/1234567", "2213.11248", "https://example.org/abs/2210.11248", "ids.txt"])
def test_what_is_no_id_is_refused(typed):
    with pytest.raises(InputError, match="is not an arXiv id"):
        read_ids([typed])


def test_a_list_file(tmp_path):
    path = tmp_path / "my ids.CSV"
    path.write_text('# mine\r\nid\r\n"1706.03760";\r\n\r\n0912.0001, 1706.03760  # again\r\n', encoding="utf-8-sig")
    assert list(map(str, read_ids([path]))) == ["1706.03760", "0912.0001"]
    path.write_text('title;arXiv id\n"Notes; on 1001.1968";0912.0001\n')
    assert list(map(str, read_ids([path]))) == ["0912.0001"]
    path.write_text("0912.0001\n1706.0376\n")
    with pytest.raises(InputError, match=r"line 2: 1706\.0376 should have 5 digits"):
        read_ids([path])


@pytest.mark.parametrize(
    "bad", [{"since": "2022-13"}, {"until": "1/2/2022"}, {"categories": ("ml",)}, {"since": "2021", "until": "2020-05"}]
)
def test_bad_selections_are_refused(bad):
    with pytest.raises(InputError):
        Selection(**bad)


def test_the_limit_of_arxivs_own_hosts_cannot_be_lowered():
    with pytest.raises(InputError, match="one request in 3 seconds"):
        http.Servers(interval=1)


def test_ids_come_at_their_latest_version_and_parse_knows_their_licence(arxiv, tmp_path):
    given = ["1706.03760", "hep-th/9901001", "math.GT/0309136", "2204.00001v1", "2204.00001v3", "2301.99999"]
    options = [part for name, value in vars(arxiv.servers()).items() for part in (f"--servers.{name}", value)]
    result = run("fetch", *given, "--out", tmp_path / "pdfs", *options)
    assert result.returncode == 1 and "Looking up 6 papers takes" in result.stderr
    assert pdfs(tmp_path / "pdfs") == [
        "1706.03760v10.pdf",
        "2204.00001v1.pdf",
        "hep-th_9901001v2.pdf",
        "math_0309136v1.pdf",
    ]
    assert list(map(str, read_ids([tmp_path / "pdfs/fetch-failed.txt"]))) == given[-2:]
    source = paperparts.parse(tmp_path / "pdfs/1706.03760v10.pdf").source
    assert (source.arxiv_id, source.licence, source.date) == ("1706.03760v10", CC_BY, "2017-06-12")
    assert paperparts.parse(tmp_path / "pdfs/2204.00001v1.pdf").source.licence is None
    assert (
        json.loads((tmp_path / "pdfs/hep-th_9901001v2.arxiv.json").read_text())["title"] == "On <hep-th/9901001> & more"
    )


@pytest.mark.parametrize("metadata", ["oai", "snapshot", "zip"])
def test_the_papers_selection_and_a_rerun(arxiv, snapshot, tmp_path, metadata):
    with zipfile.ZipFile(tmp_path / "archive.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(snapshot, "arxiv-metadata-oai-snapshot.json")
    options = {
        "snapshot": {"snapshot": snapshot, "zip": tmp_path / "archive.ZIP"}.get(metadata),
        "servers": arxiv.servers(),
    }
    assert paperparts.fetch([], tmp_path / "out", "paper2fig", **options).downloaded == 3
    assert pdfs(tmp_path / "out") == PAPER2FIG
    assert bool(arxiv.asked("/oai")) == (metadata == "oai")
    again = paperparts.fetch([], tmp_path / "out", "paper2fig", **options)
    assert (again.downloaded, again.present, len(arxiv.asked("/bucket"))) == (0, 3, 3)


def test_archives_licences_and_a_limit(arxiv, snapshot, tmp_path):
    free = Selection(categories=("CS",), licences=("cc-by",))
    paperparts.fetch([], tmp_path / "free", free, snapshot=snapshot, servers=arxiv.servers())
    assert pdfs(tmp_path / "free") == PAPER2FIG[1:]
    assert paperparts.fetch("1001.1968", tmp_path, free, snapshot=snapshot, servers=arxiv.servers()).unwanted == 1
    paperparts.fetch([], tmp_path / "one", Selection(categories=("cs.lg", "hep-th")), limit=1, servers=arxiv.servers())
    assert (pdfs(tmp_path / "one"), len(arxiv.asked("/oai"))) == (["0912.0001v2.pdf"], 1)


def test_a_broken_snapshot_names_its_line(arxiv, snapshot, tmp_path):
    snapshot.write_bytes(snapshot.read_bytes()[:-30])
    with pytest.raises(InputError, match="line 7"):
        paperparts.fetch([], tmp_path, "paper2fig", snapshot=snapshot, servers=arxiv.servers())


def test_the_bucket_is_asked_concurrently(arxiv, snapshot, tmp_path):
    arxiv.together = threading.Barrier(3)
    assert paperparts.fetch([], tmp_path, "paper2fig", snapshot=snapshot, servers=arxiv.servers()).downloaded == 3
    assert not arxiv.together.broken


def test_arxiv_serves_what_the_bucket_lacks_at_its_own_pace_and_says_so_first(arxiv, tmp_path):
    arxiv.not_in_bucket = {"1001.1968v1", "2204.00001v2"}
    arxiv.scripted["/pdf/1001.1968v1"] = [(301, {"Location": "/pdf/1001.1968v1"}, b"")]
    said, start = [], time.monotonic()
    ids = ["1001.1968", "2204.00001", "0912.0001"]
    result = paperparts.fetch(
        ids, tmp_path, servers=arxiv.servers(0.3), say=lambda text: said.append((text, len(arxiv.requests)))
    )
    assert (result.downloaded, result.failed) == (3, {})
    assert said[1][0].startswith("Downloading 2 papers from arXiv itself takes 1 seconds") and said[1][1] == 6
    times = [moment - start for moment, path in arxiv.requests if not path.startswith("/bucket")]
    assert len(times) == 6 and all(moment >= 0.3 * turn for turn, moment in enumerate(times))


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(arxiv, tmp_path, as_date):
    arxiv.scripted["/oai"] = [(503, {"Retry-After": formatdate(time.time() + 3, usegmt=True) if as_date else 1}, b"")]
    assert paperparts.fetch("1001.1968", tmp_path, servers=arxiv.servers()).downloaded == 1
    (first, _), (second, _) = next(pairwise(arxiv.requests))
    assert second - first >= 1


def test_no_partial_or_foreign_body_is_kept(arxiv, tmp_path):
    whole = pdf_of("1001.1968v1")
    bad = [
        (200, {"Content-Length": len(whole)}, whole[:300]),
        (200, {}, whole[:-200]),
        (200, {}, b"<html>wait"),
        (200, {}, b""),
        (500, {}, whole),
    ]
    arxiv.scripted["/bucket"] = bad.copy()
    result = paperparts.fetch("1001.1968", tmp_path, source="bucket", servers=arxiv.servers())
    assert "HTTP status 500" in result.failed["1001.1968v1"] and not list(tmp_path.rglob("1001*"))
    arxiv.scripted["/bucket"] = bad[:4]
    assert paperparts.fetch("1001.1968", tmp_path, source="bucket", servers=arxiv.servers()).downloaded == 1
    assert (tmp_path / "1001.1968v1.pdf").read_bytes() == whole
    assert len(arxiv.asked("/oai")) == 1 and not (tmp_path / "fetch-failed.txt").exists()


def test_403_stops_the_run_and_the_next_goes_on_from_its_page(arxiv, tmp_path):
    arxiv.scripted["resumptionToken"] = [(403, {}, b"")]
    with pytest.raises(http.StoppedError, match="403"):
        paperparts.fetch([], tmp_path, "paper2fig", servers=arxiv.servers())
    assert len(arxiv.requests) == 2
    paperparts.fetch([], tmp_path, "paper2fig", servers=arxiv.servers())
    assert arxiv.requests[2][1] == arxiv.requests[1][1] and pdfs(tmp_path) == PAPER2FIG


def test_403_on_a_pdf_stops_the_run(arxiv, snapshot, tmp_path):
    arxiv.scripted["/pdf/1706"] = [(403, {}, b"")]
    with pytest.raises(http.StoppedError, match="403"):
        paperparts.fetch([], tmp_path, "paper2fig", snapshot=snapshot, source="export", servers=arxiv.servers())
    assert (pdfs(tmp_path), len(arxiv.requests)) == (PAPER2FIG[:1], 2)


def test_empty_replies_and_an_expired_token_lose_no_paper(arxiv, tmp_path):
    expired = b'<OAI-PMH><error code="badResumptionToken"/></OAI-PMH>'
    arxiv.scripted["resumptionToken"] = [(200, {}, b""), (200, {}, b"<OAI-PMH/>"), (200, {}, expired)]
    paperparts.fetch([], tmp_path, "paper2fig", servers=arxiv.servers())
    assert pdfs(tmp_path) == PAPER2FIG


def test_a_dead_server_stops_the_run_early(arxiv, tmp_path):
    arxiv.scripted["/oai"] = [(500, {}, b"")] * 200
    with pytest.raises(http.StoppedError, match="10 times in a row"):
        paperparts.fetch([f"2301.{number:05}" for number in range(1, 30)], tmp_path, servers=arxiv.servers())
    assert len(arxiv.requests) == 50


@pytest.mark.parametrize("heading", ["title,id", "#,title,id"])
def test_a_hash_in_a_table_starts_no_comment(tmp_path, heading):
    rows = ["On C# and F#,0912.0001", '"#P, a class",1001.1968', "#SAT # again,2204.00001"]
    (tmp_path / "ids.csv").write_text("\n".join([heading, *("1," * heading.count("#") + row for row in rows)]))
    assert list(map(str, read_ids([tmp_path / "ids.csv"]))) == ["0912.0001", "1001.1968", "2204.00001"]


def test_a_licence_typed_into_the_metadata_stays(arxiv, tmp_path):
    paperparts.fetch("0912.0001", tmp_path, servers=arxiv.servers())
    (path := tmp_path / "0912.0001v2.arxiv.json").write_text('{"licence": "cc-by"}')
    (tmp_path / "0912.0001v2.pdf").unlink()
    for _ in range(2):
        paperparts.fetch("0912.0001", tmp_path, servers=arxiv.servers())
    assert path.read_text() == '{"licence": "cc-by"}' and pdfs(tmp_path) == ["0912.0001v2.pdf"]


@pytest.mark.parametrize("from_snapshot", [False, True])
def test_a_withdrawn_paper_is_no_failure(arxiv, snapshot, tmp_path, monkeypatch, from_snapshot):
    monkeypatch.setitem(RECORDS[3]["versions"][1], "source_type", "I")
    arxiv.scripted["2204.00001v2"] = [(404, {}, b"")] * 2
    options = {"snapshot": snapshot if from_snapshot else None, "servers": arxiv.servers()}
    result = paperparts.fetch([], tmp_path / "out", "paper2fig", **options)
    assert (result.withdrawn, result.failed, pdfs(tmp_path / "out")) == (1, {}, PAPER2FIG[:2])


def test_a_category_has_the_papers_of_its_alias(arxiv, tmp_path):
    RECORDS.append(record("2301.00001", "math.NA", "2 Jan 2023"))
    try:
        paperparts.fetch([], tmp_path, Selection(categories=("cs.NA",)), servers=arxiv.servers())
    finally:
        RECORDS.pop()
    assert pdfs(tmp_path) == ["2301.00001v1.pdf"]


def test_arxiv_itself_is_not_asked_for_a_corpus(arxiv, snapshot, tmp_path, monkeypatch):
    monkeypatch.setattr("paperparts.arxiv.fetch.MAX_FROM_EXPORT", 2)
    result = paperparts.fetch([], tmp_path, "paper2fig", snapshot=snapshot, source="export", servers=arxiv.servers())
    (reason,) = result.failed.values()
    assert len(arxiv.asked("/pdf/")) == 2 and "bulk" in reason


def test_the_log_tells_of_retries_but_not_of_a_mirrors_password(arxiv, tmp_path, caplog):
    caplog.set_level("DEBUG", "paperparts")
    arxiv.scripted["/bucket"] = [(500, {}, b"")]
    servers = replace(arxiv.servers(), bucket=arxiv.servers().bucket.replace("//", "//me:sesame@"))
    assert paperparts.fetch("1001.1968", tmp_path, servers=servers).downloaded == 1
    assert "Attempt 1 of 5 at 127.0.0.1 failed: HTTP status 500" in caplog.messages
    assert "Got 1001.1968v1 from the bucket" in caplog.messages and "sesame" not in caplog.text
