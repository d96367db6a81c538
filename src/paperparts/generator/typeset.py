"""Set a paper in a template: LaTeX source in which every part carries its label."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace

from paperparts.core.errors import InputError
from paperparts.core.files import read_text
from paperparts.core.labels import Label
from paperparts.generator import references
from paperparts.generator.dice import Dice
from paperparts.generator.escape import escape
from paperparts.generator.grammar import Speaker
from paperparts.generator.latex import PACKAGE_SUFFIXES
from paperparts.generator.paper import Paper
from paperparts.generator.text import Cite, Math, Mention, Note, Styled, Text, letters
from paperparts.generator.visuals.figures import make_logo

_FOLDER = Path(__file__).parent / "templates"
HOUSE = "house"  # the template that invents a publisher's style for each paper
TEMPLATES = tuple(sorted(path.stem for path in _FOLDER.glob("*.tex")))
LISTING = "Listing"

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_END_OF_FORMAT = "%% end of format\n"
_STYLE_COMMANDS = {"bold": "textbf", "italic": "emph", "code": "texttt", "superscript": "textsuperscript"}
# How many letters a class may add of its own, as in "Appendix B" or "Figure".
_ADDED_LETTERS = {Label.TITLE: 14, Label.CAPTION: 12, Label.AUTHOR: 30, Label.FOOTNOTE: 2}


@dataclass
class Part:
    """Something that gets a box, or one box in each column that it runs through."""

    number: int
    label: str  # a Label, or LISTING
    caption_of: "Part | None"
    spare_letters: int  # that may be printed beside those of the source: mathematics, and words the class adds
    letters: str = ""

    def __str__(self) -> str:
        return str(self.number)


@dataclass(frozen=True)
class Source:
    preamble: str  # the same for many papers, so it is compiled once
    document: str
    files: dict[str, bytes]
    parts: list[Part]


@dataclass
class _Typesetter:
    """The functions that a template may call; docs/templates.md describes them."""

    paper: Paper
    dice: Dice
    speaker: Speaker
    look: Namespace
    files: dict[str, bytes]
    parts: list[Part] = field(default_factory=list)

    def part(self, label: str, spare: int = 0, caption_of: Part | None = None) -> Part:
        if label not in (*Label, LISTING):
            raise ValueError(f"'{label}' is not a label")
        spare += _ADDED_LETTERS.get(Label(label), 0) if label != LISTING else 0
        self.parts.append(Part(len(self.parts) + 1, label, caption_of, spare))
        return self.parts[-1]

    def tex(self, text: Text | str, part: Part | None = None) -> str:
        """The text as one LaTeX group; `part` is then expected to show it."""
        return "{" + "".join(self._latex(Text.of(text), part or Part(0, "", None, 0))) + "}"

    def span(self, part: Part | str, text: Text | str) -> str:
        part = self.part(part) if isinstance(part, str) else part
        return rf"\ppspan{{{part}}}{self.tex(text, part)}"

    def paragraph(self, part: Part | str, text: Text | str) -> str:
        part = self.part(part) if isinstance(part, str) else part
        return rf"\pplabel{{{part}}}{self.tex(text, part)}\par "

    def names(self) -> dict[str, Any]:
        dice = self.dice
        return {
            **{function.__name__: function for function in (self.part, self.tex, self.span, self.paragraph)},
            **{function.__name__: function for function in (dice.pick, dice.chance, dice.between, dice.randint)},
            "paper": self.paper,
            "look": self.look,
            "say": self.speaker.say,
            "logo": lambda: make_logo(dice, self.speaker, self.files).latex,
        }

    def _latex(self, text: Text, part: Part) -> Iterator[str]:
        for piece in text.pieces:
            match piece:
                case str():
                    part.letters += letters(piece)
                    yield escape(piece).replace("/", r"/\allowbreak{}")
                case Styled():
                    yield rf"\{_STYLE_COMMANDS[piece.style]}{self.tex(piece.text, part)}"
                case Math():
                    part.spare_letters += len(letters(piece.latex))
                    yield f"${piece.latex}$"
                case Cite():
                    cited = references.citation(piece, self.paper.references, self.look.citations)
                    yield rf"\pplink{self.tex(cited, part)}"
                case Mention():
                    name = self.look.figure_mention if piece.kind == "figure" else "Table"
                    is_roman = piece.kind == "table" and self.look.roman_tables
                    number = _ROMAN[piece.number - 1] if is_roman else str(piece.number)
                    yield rf"{self.tex(name, part)}~\pplink{self.tex(number, part)}"
                case Note():
                    note = self.part(Label.FOOTNOTE)
                    yield rf"\ppnote{{{note}}}{self.tex(piece.text, note)}"


def typeset(paper: Paper, template: str, dice: Dice, speaker: Speaker) -> Source:
    """`template` is the name of a built-in one, or the path of a user's."""
    typesetter = _Typesetter(paper, dice, speaker, Namespace(), paper.files | packages_beside(template))
    try:
        latex = load_template(template).render(typesetter.names())
    except (jinja2.TemplateError, TypeError, ValueError) as error:
        raise InputError(f"template {template}: {error}") from error
    preamble, found, document = latex.partition(_END_OF_FORMAT)
    if not found:
        raise InputError(f'template {template}: it must start with <% extends "parts/base.tex" %>')
    return Source(preamble, document, typesetter.files, typesetter.parts)


@cache
def packages_beside(template: str) -> dict[str, bytes]:
    """A user's template may bring classes and styles that TeX Live lacks."""
    beside = [] if template in TEMPLATES else sorted(Path(template).parent.iterdir())
    return {path.name: path.read_bytes() for path in beside if path.suffix in PACKAGE_SUFFIXES}


@cache
def load_template(template: str) -> jinja2.Template:
    if template not in TEMPLATES and not Path(template).is_file():
        raise InputError(f"no template '{template}': give a file or one of {', '.join(TEMPLATES)}")
    try:
        return _environment().from_string(
            read_text(_FOLDER / f"{template}.tex" if template in TEMPLATES else Path(template))
        )
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"template {template}, line {error.lineno}: {error.message}") from error


@cache
def _environment() -> jinja2.Environment:
    @jinja2.pass_context
    def finalize(context: jinja2.runtime.Context, value: object) -> object:
        return context["tex"](value) if isinstance(value, Text) else value

    environment = SandboxedEnvironment(
        *("<%", "%>", "<<", ">>", "<#", "#>"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        finalize=finalize,
        loader=jinja2.FileSystemLoader(_FOLDER),
        auto_reload=False,
    )
    names: dict[str, Any] = {"text": Text.of, "join": Text.join, "styled": Styled, "entry": references.entry}
    environment.globals.update(names, entry_styles=references.ENTRY_STYLES, kind_of=lambda value: type(value).__name__)
    environment.filters["kind_of"] = environment.globals["kind_of"]
    return environment
