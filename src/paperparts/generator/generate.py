"""Make one paper: compose it, set it, compile it and check its labels."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from paperparts.core.errors import InputError
from paperparts.generator.compose import Composer
from paperparts.generator.dice import Dice
from paperparts.generator.grammar import load_grammar
from paperparts.generator.labels import FlawError, Labelled, read_labels
from paperparts.generator.latex import LatexError, compile_pdf
from paperparts.generator.material import Material
from paperparts.generator.settings import SynthSettings
from paperparts.generator.typeset import HOUSE, TEMPLATES, Source, typeset
from paperparts.generator.unmark import without_marks
from paperparts.reading.pdf import Pdf

_HOUSE_SHARE = 0.7
_ATTEMPTS = 8
_LOOKS_PER_CONTENT = 2  # a flaw is mostly the look's; then the content changes too

_grammar = cache(load_grammar)


@dataclass(frozen=True)
class Generated:
    pdf: bytes
    labels: list[Labelled]
    template: str
    flaws: list[str]  # of the attempts that were thrown away


def generate_paper(settings: SynthSettings, number: int, formats: Path, material: Material) -> Generated:
    """`formats` is a folder for compiled preambles."""
    template, flaws = template_of(settings, number), list[str]()
    for attempt in range(_ATTEMPTS):
        source = source_of(settings, number, attempt, material)
        try:
            marked = compile_pdf(source.preamble, source.document, source.files, formats)
            with Pdf(marked) as pdf:
                labels = read_labels(pdf, source.parts)
            return Generated(without_marks(marked), labels, Path(template).stem, flaws)
        except (LatexError, FlawError) as flaw:
            flaws.append(str(flaw))
    raise InputError(f"template {template} failed {_ATTEMPTS} times in a row, the last time with: {flaws[-1]}")


def composer_of(settings: SynthSettings, number: int, attempt: int, material: Material) -> Composer:
    dice = Dice(f"content {settings.seed} {number // settings.variants} {attempt // _LOOKS_PER_CONTENT}")
    return Composer(_grammar(dice.choice(settings.grammars)), dice, material)


def source_of(settings: SynthSettings, number: int, attempt: int, material: Material) -> Source:
    composer = composer_of(settings, number, attempt, material)
    look = Dice(f"look {settings.seed} {number} {attempt}")
    return typeset(composer.paper(), template_of(settings, number), look, composer.speaker)


def template_of(settings: SynthSettings, number: int) -> str:
    """The variants of one content take turns through the templates, so they differ where they can."""
    content, variant = divmod(number, settings.variants)
    dice = Dice(f"template {settings.seed} {content}")
    pool = settings.templates or [template for template in TEMPLATES if template != HOUSE]
    template = dice.sample(pool, len(pool))[variant % len(pool)]
    in_house = not settings.templates and Dice(f"house {settings.seed} {number}").chance(_HOUSE_SHARE)
    return HOUSE if in_house else template
