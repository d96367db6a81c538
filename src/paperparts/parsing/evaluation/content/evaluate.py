"""Parse a folder of articles, and score each."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from xml.etree.ElementTree import Element

from msgspec import Struct

from paperparts.core.document import Document, Source
from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_whole, walk
from paperparts.formats.document_json import load
from paperparts.formats.jats.files import parse_article
from paperparts.parsing.evaluation.content.body import body_scores
from paperparts.parsing.evaluation.content.comparing import Score
from paperparts.parsing.evaluation.content.floats import float_scores
from paperparts.parsing.evaluation.content.front import front_scores
from paperparts.parsing.evaluation.content.references import matched_entries, reference_scores
from paperparts.parsing.layout.models import load_model
from paperparts.parsing.parser import parse
from paperparts.runs.jobs import Failure, Progress, no_progress
from paperparts.runs.pool import run_jobs

MEASURES = (
    "title", "authors", "abstract", "doi", "year", "keywords", "affiliations",
    "paragraphs", "order", "symbols", "headings", "captions", "table cells", "tables right",
    "reference entries", "reference fields", "citation links",
)  # fmt: skip
_NOTHING_FOUND = Document(
    source=Source("", "", ""), title=None, authors=[], abstract=None, labels=[], page_count=0, pages=[], blocks=[],
    figures=[], warnings=[],
)  # fmt: skip


class MeasureScores(Struct, frozen=True):
    mean: float
    papers: dict[str, Score]  # only those that have something to find


class ContentScores(Struct, frozen=True):
    papers: int
    measures: dict[str, MeasureScores]
    failed: dict[str, str] = {}  # papers that could not be parsed, and so count as all missed


@dataclass(frozen=True)
class _Job:
    name: str
    xml: Path
    pdf: Path
    model: Path | str | None
    parsed: Path | None


def evaluate_content(
    articles: Path | str,
    *,
    model: Path | str | None = None,
    parsed: Path | str | None = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> ContentScores:
    """Parse each NAME.pdf in the folder `articles`, and score it against the JATS in NAME.xml.

    With `parsed`, a folder that `parse_many` wrote, its NAME/document.json is scored instead.
    """
    if parsed is None:
        load_model(model)
    elif model is not None:
        raise InputError("papers that are parsed already cannot be given a model")
    elif not Path(parsed).is_dir():
        raise InputError(f"{parsed} is not a folder")
    jobs = _jobs(Path(articles), model, None if parsed is None else Path(parsed))
    scores: dict[str, dict[str, Score]] = {}
    failed = {}
    for job, outcome in run_jobs(_parse_and_score, jobs, workers, ordered=True):
        name = printable(job.name)
        if isinstance(outcome, Failure):
            failed[name] = outcome.reason
            outcome = score_content(_read_article(job.xml), _NOTHING_FOUND)
        scores[name] = outcome
        progress(len(scores), len(jobs))
    measures = {}
    for measure in MEASURES:
        if papers := {name: each[measure] for name, each in scores.items() if measure in each}:
            measures[measure] = MeasureScores(fmean(score.value for score in papers.values()), papers)
    return ContentScores(len(scores), measures, failed)


def score_content(article: Element, document: Document) -> dict[str, Score]:
    """By measure. Those for which the article has too little to find are left out."""
    entries = matched_entries(article, document)
    scores = (
        front_scores(article, document)
        | body_scores(article, document, entries)
        | float_scores(article, document)
        | reference_scores(article, document, entries)
    )
    return {measure: Score(float(score.value), score.detail) for measure, score in scores.items() if score}


def _jobs(folder: Path, model: Path | str | None, parsed: Path | None) -> list[_Job]:
    files = [parent / name for parent, _, names in walk(folder) for name in sorted(names) if not name.startswith(".")]
    pdfs = {path.with_suffix(""): path for path in files if path.suffix.lower() == ".pdf"}
    jobs = []
    for xml in files:
        if xml.suffix.lower() in (".xml", ".nxml"):
            stem = xml.with_suffix("")
            pdf = pdfs.get(stem, xml.with_suffix(".pdf"))
            jobs.append(_Job(stem.relative_to(folder).as_posix(), xml, pdf, model, parsed))
    if not jobs:
        raise InputError(f"no article in {folder}: give a folder with NAME.pdf and its JATS as NAME.xml")
    return jobs


def _parse_and_score(job: _Job) -> dict[str, Score]:
    article = _read_article(job.xml)
    return score_content(article, load(job.parsed / job.name) if job.parsed else parse(job.pdf, model=job.model))


def _read_article(path: Path) -> Element:
    return parse_article(printable(path), read_whole(path))
