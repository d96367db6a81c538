"""What became of the figures: dataset.json, the dataset card and the gallery."""

import dataclasses
import hashlib
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from paperparts.core.licences import licence_name
from paperparts.figure_datasets.filters import Filters
from paperparts.figure_datasets.harvest import Dropped
from paperparts.figure_datasets.papers import ParsedPaper
from paperparts.figure_datasets.settings import DatasetSettings
from paperparts.figure_datasets.storage.rows import Sample
from paperparts.figure_datasets.storage.shards import SHARD_SUFFIXES
from paperparts.formats.html import template

SUMMARY_FILE = "dataset.json"
_KEPT = "kept"
_SHOWN_KEPT, _SHOWN_DROPPED = 120, 12  # in the gallery; the second for each reason
_MEANINGS = {
    "older_version": "A later version of its paper is there too",
    "licence": "Its paper's licence was not asked for",
    "no_caption": "It has no caption",
    "drop_word": "Its caption has a drop word",
    "no_keep_word": "Its caption has no keep word",
    "too_dark": "Too little of it is white, as in a photograph",
    "too_white": "It is nearly blank",
    "axis": "It has the numbered axis of a plot",
    "duplicate": "It repeats a figure that was kept",
}


class DatasetSummary(Struct, kw_only=True):
    format_version: int = 1
    settings: DatasetSettings
    filters: Filters
    papers: int
    figures: dict[str, int] = {}  # that were kept, by split
    years: dict[str, int] = {}
    licences: dict[str, int] = {}
    dropped: dict[str, int] = {}  # by reason
    failed: dict[str, str] = {}  # the reason, by the paper's folder
    spared: dict[str, str] = {}  # the files that hold the user's edits, each with the name that ours got


class _GalleryItem(Struct, order=True):
    lot: bytes  # the lowest are shown, which is a fair draw that needs no list of all
    id: str
    caption: str
    detail: str
    paper: ParsedPaper


class Tally:
    def __init__(self, summary: DatasetSummary) -> None:
        self.summary = summary
        self._examples: dict[str, list[_GalleryItem]] = defaultdict(list)

    def keep(self, paper: ParsedPaper, sample: Sample) -> None:
        _count(self.summary.figures, str(sample.split))
        _count(self.summary.years, str(sample.row.year or "unknown"))
        _count(self.summary.licences, licence_name(sample.row.licence))
        self._draw(_KEPT, _SHOWN_KEPT, paper, sample.row.id, sample.row.caption, str(sample.split))

    def drop(self, paper: ParsedPaper, figure: Dropped) -> None:
        _count(self.summary.dropped, figure.drop.reason)
        # A figure that was left out for its licence must not be in the gallery either.
        is_barred = self.summary.settings.licences and figure.drop.reason in ("licence", "older_version")
        self._draw(
            figure.drop.reason, 0 if is_barred else _SHOWN_DROPPED, paper, figure.id, figure.caption, figure.drop.detail
        )

    def examples(self) -> list[tuple[ParsedPaper, str]]:
        return [(example.paper, example.id) for examples in self._examples.values() for example in examples]

    def write(self, folder: Path, thumbnails: dict[str, str]) -> None:
        values = {
            "summary": self.summary,
            "total": sum(self.summary.figures.values()),
            "suffix": SHARD_SUFFIXES.get(self.summary.settings.format),
            "meanings": _MEANINGS,
            "examples": self._examples,
            "thumbnails": thumbnails,
        }
        for source, name in (("card.jinja", "README.md"), ("gallery.html", "gallery.html")):
            (folder / name).write_bytes(template(Path(__file__).with_name(source)).render(values).encode())
        settings = dataclasses.replace(self.summary.settings, filters=Path(self.summary.settings.filters).name)
        stored = msgspec.json.encode(msgspec.structs.replace(self.summary, settings=settings))
        (folder / SUMMARY_FILE).write_bytes(msgspec.json.format(stored) + b"\n")

    def _draw(self, group: str, room: int, paper: ParsedPaper, name: str, caption: str, detail: str) -> None:
        examples = self._examples[group]
        examples.append(_GalleryItem(hashlib.sha256(name.encode()).digest(), name, caption, detail, paper))
        examples.sort()
        del examples[room:]


def _count(counts: dict[str, int], key: str) -> None:
    counts[key] = counts.get(key, 0) + 1
