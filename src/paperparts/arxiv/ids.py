"""arXiv ids as people type, paste and list them."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from paperparts.core.arxiv import ArxivId
from paperparts.core.errors import InputError
from paperparts.core.files import read_text

_AROUND_AN_ID = re.compile(
    r"(?:https?://)?(?:(?:[\w-]+\.)*arxiv\.org/(?:abs|pdf|html|format|ps|src|e-print)/|(?:dx\.)?doi\.org/|doi:)?"
    r"(?:10\.48550/)?(?:arxiv[:.])?(?P<id>.*?)(?:\.pdf)?/?(?:[?#].*)?",
    re.IGNORECASE,
)
_SEPARATORS = re.compile(r"""[\s,;"'<>\ufeff\u200b]+""")
_COMMENT = re.compile(r"(^|\s)#.*")
_DELIMITER = re.compile(r"[,;\t]")
_ID_COLUMN = re.compile(r"arxiv|\b(id|url)\b", re.IGNORECASE)
_FIVE_DIGITS_FROM = "1501"


def read_ids(given: Iterable[Path | str]) -> list[ArxivId]:
    """Each entry is an id, its address on arXiv, its DOI, or a file that lists those."""
    ids: list[ArxivId] = []
    for entry in given:
        is_file = os.path.exists(entry) and not os.path.isdir(entry) and not _as_id(str(entry))  # noqa: PTH110, PTH112
        ids += _listed(Path(entry)) if is_file else _in_line(str(entry), "", ", nor a file that lists some")
    return list(dict.fromkeys(ids))


def _listed(path: Path) -> Iterator[ArxivId]:
    lines = [(number, line) for number, line in enumerate(read_text(path).splitlines(), 1) if _SEPARATORS.sub("", line)]
    heading = ""
    while lines and not re.search(r"\d", lines[0][1] if _DELIMITER.search(heading) else _COMMENT.sub("", lines[0][1])):
        line = lines.pop(0)[1]
        # A heading may have a column "#", but a comment has words right after it.
        heading = line if re.match(r"(?!\s*#[^,;\t])", line) else heading
    if delimiter := _DELIMITER.search(heading):  # a table, whose other columns may hold anything
        names, *rows = csv.reader([heading, *(line for _, line in lines)], delimiter=delimiter[0])
        column = next((index for index, name in enumerate(names) if _ID_COLUMN.search(name)), 0)
        if len(rows) != len(lines):
            raise InputError(f"{path} has a cell of several lines; save the column of ids alone")
        lines = [
            (number, cell)
            for (number, line), row in zip(lines, rows, strict=True)
            for cell in ["".join(row[column : column + 1])]
            if not line.lstrip().startswith("#") or _as_id(cell.strip())  # a title may start with #, too
        ]
    lines = [(number, _COMMENT.sub("", line)) for number, line in lines]
    if not any(_SEPARATORS.sub("", line) for _, line in lines):
        raise InputError(f"{path} lists no arXiv ids")
    for number, line in lines:
        yield from _in_line(line, f"{path}, line {number}: ", "; list nothing else, or put a # before it")


def _in_line(line: str, where: str, advice: str) -> Iterator[ArxivId]:
    for word in filter(None, _SEPARATORS.split(re.sub(r"(?i)(arxiv:)\s+|\[[\w.-]+\]", r"\1", line))):
        if not (found := _as_id(word)):
            raise InputError(f"{where}{word[:80]!r} is not an arXiv id{advice}")
        if "." in found.paper and len(found.paper) != (digits := 4 + (found.month >= _FIVE_DIGITS_FROM)) + 5:
            raise InputError(f"{where}{word} should have {digits} digits after its dot; did a spreadsheet change it?")
        yield found


def _as_id(word: str) -> ArxivId | None:
    found = _AROUND_AN_ID.fullmatch(unquote(word))
    return ArxivId.parse(found["id"]) if found else None
