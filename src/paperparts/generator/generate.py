"""Make one paper: compose it, set it, compile it and check its labels and make its truth."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from paperparts.core.document import Document, Source
from paperparts.core.errors import InputError
from paperparts.core.files import read_whole
from paperparts.generator.article import article_content, illustrated
from paperparts.generator.compose import Composer
from paperparts.generator.content import Content, Credit
from paperparts.generator.dice import Dice
from paperparts.generator.excerpt import excerpt
from paperparts.generator.grammar import Speaker, load_grammar
from paperparts.generator.labels import FlawError, Labelled, read_drawn, read_labels
from paperparts.generator.latex import LatexError, compile_pdf
from paperparts.generator.material import ArticleFile, Material, place_in_split
from paperparts.generator.settings import SynthSettings
from paperparts.generator.truth import true_document
from paperparts.generator.typeset import HOUSE, TEMPLATES, LatexSource, typeset
from paperparts.generator.unmark import without_marks
from paperparts.reading.pdf import Pdf

_HOUSE_SHARE = 0.7
_ATTEMPTS = 12
_LOOKS_PER_CONTENT = 2  # a flaw is mostly the look's; then the content changes too

_grammar = cache(load_grammar)


@dataclass(frozen=True)
class Generated:
    pdf: bytes
    labels: list[Labelled]
    truth: Document
    template: str
    credit: Credit | None
    flaws: list[str]  # of the attempts that were thrown away


def generate_paper(settings: SynthSettings, number: int, formats: Path, material: Material) -> Generated:
    """`formats` is a folder for compiled preambles."""
    template, flaws = template_of(settings, number), list[str]()
    for attempt in range(_ATTEMPTS):
        paper, speaker = content_of(settings, number, attempt, material, flaws)
        source = _typeset(settings, number, attempt, paper, speaker)
        try:
            marked = compile_pdf(source.preamble, source.document, source.files, formats)
            with Pdf(marked) as pdf:
                drawn = read_drawn(pdf, source.tagged)
                labels = read_labels(pdf, drawn)
                sizes = [pdf.size(page) for page in range(pdf.page_count)]
        except (LatexError, FlawError) as flaw:
            flaws.append(str(flaw))
            continue
        data, name = without_marks(marked, paper.credit), f"{number:06}"
        licence = paper.credit.licence if paper.credit else None
        origin = Source(name, f"{name}.pdf", hashlib.sha256(data).hexdigest(), licence=licence)
        truth = true_document(origin, paper, speaker, sizes, drawn, labels)
        return Generated(data, labels, truth, Path(template).stem, paper.credit, flaws)
    raise InputError(f"template {template} failed {_ATTEMPTS} times in a row, the last time with: {flaws[-1]}")


def source_of(settings: SynthSettings, number: int, attempt: int, material: Material) -> LatexSource:
    return _typeset(settings, number, attempt, *content_of(settings, number, attempt, material, []))


def _typeset(settings: SynthSettings, number: int, attempt: int, paper: Content, speaker: Speaker) -> LatexSource:
    return typeset(paper, template_of(settings, number), Dice(f"look {settings.seed} {number} {attempt}"), speaker)


def content_of(
    settings: SynthSettings, number: int, attempt: int, material: Material, flaws: list[str]
) -> tuple[Content, Speaker]:
    """An article that cannot be set is passed over, and added to the `flaws`."""
    content, change = number // settings.variants, attempt // _LOOKS_PER_CONTENT
    dice = Dice(f"content {settings.seed} {content} {change}")
    composer = Composer(_grammar(dice.choice(settings.grammars)), dice, material)
    if material.articles:
        articles = Dice(f"articles {settings.seed}").sample(material.articles, len(material.articles))
        first = (place_in_split(content) + change) % len(articles)
        paper = _first_usable(articles[first:] + articles[:first], dice, composer.speaker, flaws)
    else:
        paper = composer.paper()
    if settings.excerpt:
        paper = excerpt(paper, dice, composer.speaker)
    return illustrated(paper, composer), composer.speaker


def _first_usable(articles: list[ArticleFile], dice: Dice, speaker: Speaker, flaws: list[str]) -> Content:
    for article in articles:
        try:
            return article_content(article.name, read_whole(Path(article.path)), dice, speaker)
        except InputError as error:
            flaws.append(str(error))
    raise InputError(f"none of the articles can be set: {flaws[-1]}")


def template_of(settings: SynthSettings, number: int) -> str:
    """The variants of one content take turns through the templates, so they differ where they can."""
    content, variant = divmod(number, settings.variants)
    dice = Dice(f"template {settings.seed} {content}")
    pool = settings.templates or [template for template in TEMPLATES if template != HOUSE]
    template = dice.sample(pool, len(pool))[variant % len(pool)]
    in_house = not settings.templates and Dice(f"house {settings.seed} {number}").chance(_HOUSE_SHARE)
    return HOUSE if in_house else template
