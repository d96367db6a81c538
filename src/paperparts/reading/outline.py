"""What a PDF says of itself: its bookmarks, its information dictionary and its XMP."""

from itertools import islice

import pypdfium2

from paperparts.core.page import Bookmark

_MOST_BOOKMARKS = 2000
_XMP_START, _XMP_END = b"<x:xmpmeta", b"</x:xmpmeta>"
_MOST_PACKETS, _LONGEST_PACKET = 200, 200_000  # bytes


def read_bookmarks(document: pypdfium2.PdfDocument) -> list[Bookmark]:
    bookmarks = []
    for entry in islice(document.get_toc(), _MOST_BOOKMARKS):
        destination = entry.get_dest()
        try:
            bookmarks.append(Bookmark(entry.get_title(), entry.level + 1, destination and destination.get_index()))
        except UnicodeDecodeError:
            continue
    return bookmarks


def read_information(document: pypdfium2.PdfDocument) -> dict[str, str]:
    try:
        return dict(document.get_metadata_dict(skip_empty=True))
    except UnicodeDecodeError:
        return {}


def read_xmp(data: bytes) -> list[str]:
    """PDFium has no call for it, but XMP is meant to be found by a search. Pictures have packets of their own."""
    packets: list[str] = []
    end = 0
    while len(packets) < _MOST_PACKETS and (start := data.find(_XMP_START, end)) >= 0:
        if (end := data.find(_XMP_END, start)) < 0:
            break
        if end - start < _LONGEST_PACKET:
            packets.append(data[start : end + len(_XMP_END)].decode(errors="replace"))
    return packets
