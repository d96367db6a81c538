"""Turn the labelled PDF that pdflatex wrote into one to give away."""

import re
from itertools import pairwise

from paperparts.generator.content import Credit
from paperparts.reading.pdf import Pdf

_PAGE_STREAM = re.compile(rb"<<\n/Length \d+ *\n>>\nstream\n(.*)\nendstream", re.DOTALL)
_MADE_UP = b"(Synthetic paper: its text, authors and results are made up)"


def without_marks(data: bytes, credit: Credit | None) -> bytes:
    """The same pages with nothing of the labels, compressed, and called synthetic whatever the class put there.

    Objects get shorter, so the table of their offsets is written again.
    """
    table_at = int(data.rpartition(b"startxref")[2].split()[0])
    table, _, trailer = data[table_at:].rpartition(b"startxref")[0].partition(b"trailer")
    info = int(trailer.partition(b"/Info")[2].split()[0])
    starts = sorted(map(int, re.findall(rb"(\d{10}) 00000 n", table)))
    own = b"<< /Creator (paperparts synth) /Subject %b >>" % (_subject(credit) if credit else _MADE_UP)
    body, moved = bytearray(data[: starts[0]]), {}
    for start, end in pairwise([*starts, table_at]):
        moved[start] = len(body)
        is_info = data.startswith(b"%d 0 obj" % info, start)
        body += b"%d 0 obj\n%b\nendobj\n" % (info, own) if is_info else _PAGE_STREAM.sub(_stripped, data[start:end])
    table = re.sub(rb"\d{10}(?= 00000 n)", lambda offset: b"%010d" % moved[int(offset[0])], table)
    with Pdf(b"%b%btrailer%bstartxref\n%d\n%%%%EOF\n" % (bytes(body), table, trailer, len(body))) as pdf:
        return pdf.rewritten()


def _subject(credit: Credit) -> bytes:
    """In hexadecimal, so that no character of an article means anything to a PDF reader."""
    subject = (
        f"Synthetic paper: set anew and altered, with made-up figures and notices, from {credit.citation}. "
        f"DOI: {credit.doi or 'none'}. Licence: {credit.licence or 'unknown'}"
    )
    return b"<FEFF%b>" % subject.encode("utf-16-be").hex().encode()


def _stripped(stream: re.Match[bytes]) -> bytes:
    content = re.sub(rb"EMC /pp\d+ BMC\n", b"", stream[1])
    return b"<<\n/Length %d\n>>\nstream\n%b\nendstream" % (len(content), content)
