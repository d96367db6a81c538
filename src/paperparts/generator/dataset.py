"""Generate a dataset: many papers, in parallel, picking up where an earlier run stopped."""

import hashlib
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import msgspec

from paperparts.core.errors import InputError
from paperparts.core.files import read_json, write_whole
from paperparts.core.splits import Split
from paperparts.formats.overlay import contact_sheet, with_boxes
from paperparts.generator.generate import generate_paper
from paperparts.generator.grammar import load_grammar
from paperparts.generator.material import (
    Material,
    articles_digest,
    copy_articles,
    find_cutouts,
    read_formulas,
    split_of,
    usable_formulas,
)
from paperparts.generator.settings import SynthSettings
from paperparts.generator.store import Store
from paperparts.generator.typeset import load_template
from paperparts.reading.pdf import Pdf
from paperparts.runs.folders import claim_folder
from paperparts.runs.jobs import Cluster, Failure, Progress, no_progress
from paperparts.runs.pool import run_jobs

_MATERIAL_FILE = "material.json"
_SHEET_PAPERS, _SHEET_COLUMNS, _SHEET_DPI = 12, 6, 60


@dataclass(frozen=True)
class Summary:
    papers: int
    pages: int
    regenerated: int  # papers whose first attempt failed a check
    flaws: dict[str, int]  # why attempts failed
    skipped_formulas: int  # of the user's, because they do not compile


class _Manifest(msgspec.Struct):
    settings: SynthSettings
    sources: str  # a digest of the generator and of the user's files


def synthesize(
    out: Path | str,
    papers: int,
    settings: SynthSettings | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Write `papers` synthetic papers with their labels to the folder `out`."""
    settings, out = settings or SynthSettings(), Path(out)
    if papers < 1:
        raise InputError("the number of papers must be 1 or more")
    for grammar in settings.grammars:
        load_grammar(grammar)
    for template in settings.templates:
        load_template(template)
    cutouts = find_cutouts(Path(settings.assets)) if settings.assets else []
    formulas = read_formulas(Path(settings.formulas)) if settings.formulas else []
    _claim(out, _Manifest(settings, _digest(settings, Material(cutouts, formulas))))
    store = Store(out.absolute(), settings)
    with claim_folder(out) as scratch:  # in `out`, so that every node of a cluster sees it
        store.create()
        missing = [number for number in range(papers) if not store.has(number)]
        articles = copy_articles(Path(settings.articles), scratch) if settings.articles and missing else []
        material = Material(cutouts, usable_formulas(formulas, scratch, workers), articles)
        if settings.formulas and not material.formulas:
            raise InputError(f"{settings.formulas} has no formula that compiles; put one on each line, in UTF-8")
        (scratch / _MATERIAL_FILE).write_bytes(msgspec.json.encode(material))  # too large to send with every job
        add, cluster = partial(_add_paper, store, _anchored(settings), scratch), Cluster(ray, scratch) if ray else None
        with closing(run_jobs(add, missing, workers, cluster=cluster)) as outcomes:
            for done, (number, outcome) in enumerate(outcomes, start=papers - len(missing) + 1):
                if isinstance(outcome, Failure):
                    raise InputError(f"paper {number}: {outcome.reason}")
                progress(done, papers)
        store.write_indexes(papers)
        _write_contact_sheet(store, papers)
    return _summary(store, papers, len(formulas) - len(material.formulas))


def _anchored(settings: SynthSettings) -> SynthSettings:
    """With absolute paths, since a node of a cluster has another working folder."""
    templates, grammars = (
        tuple(str(Path(name).absolute()) if Path(name).is_file() else name for name in names)
        for names in (settings.templates, settings.grammars)
    )
    return replace(settings, templates=templates, grammars=grammars)


def _add_paper(store: Store, settings: SynthSettings, scratch: Path, number: int) -> None:
    material = _material(scratch, split_of(number // settings.variants))
    store.add(number, generate_paper(settings, number, scratch, material))


@cache
def _material(scratch: Path, split: Split) -> Material:
    return read_json(scratch / _MATERIAL_FILE, Material).share_of(split)


def _digest(settings: SynthSettings, material: Material) -> str:
    own = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".toml", ".tex"))
    given = [Path(name) for name in (*settings.grammars, *settings.templates) if Path(name).is_file()]
    articles = articles_digest(Path(settings.articles)) if settings.articles else b""
    return hashlib.sha256(
        b"".join(path.read_bytes() for path in (*own, *given)) + msgspec.json.encode(material) + articles
    ).hexdigest()


def _claim(out: Path, manifest: _Manifest) -> None:
    """Papers made with other settings must never mix with these, nor may other files be overwritten."""
    path = out / "synth.json"
    if path.exists() and any(out.glob("records/*.json")):
        if read_json(path, _Manifest) != manifest:
            raise InputError(
                f"{out} holds papers made with other settings or sources (see synth.json); choose another folder"
            )
    elif not path.exists() and out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty; choose a new folder")
    out.mkdir(parents=True, exist_ok=True)
    write_whole(path, msgspec.json.format(msgspec.json.encode(manifest)))


def _write_contact_sheet(store: Store, papers: int) -> None:
    pictures = []
    for record in map(store.record, range(min(papers, _SHEET_PAPERS))):
        with Pdf(store.folder / store.pdf_name(record.number)) as pdf:
            for page in sorted({0, (pdf.page_count - 1) * (1 + record.number % 3) // 3}):
                boxes = [(labelled.label, labelled.box) for labelled in record.labels if labelled.page == page]
                pictures.append(with_boxes(pdf.render(page, _SHEET_DPI), _SHEET_DPI, boxes))
    contact_sheet(pictures, _SHEET_COLUMNS).save(store.folder / "contact-sheet.jpg", quality=85)


def _summary(store: Store, papers: int, skipped_formulas: int) -> Summary:
    pages, regenerated, flaws = 0, 0, Counter[str]()
    for record in map(store.record, range(papers)):
        pages += len(record.sizes)
        regenerated += bool(record.flaws)
        flaws.update(record.flaws)
    return Summary(papers, pages, regenerated, dict(flaws.most_common()), skipped_formulas)
