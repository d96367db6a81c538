"""Set a paper in a template: LaTeX source in which every part carries its tag."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, get_args

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace

from paperparts.core.document import Role, Span
from paperparts.core.errors import InputError
from paperparts.core.files import read_text
from paperparts.core.labels import Label
from paperparts.core.record import Reference
from paperparts.generator import headings, references, tabular
from paperparts.generator.content import Content, TabularCell
from paperparts.generator.dice import Dice
from paperparts.generator.escape import escape
from paperparts.generator.grammar import Speaker
from paperparts.generator.latex import PACKAGE_SUFFIXES
from paperparts.generator.parts import USUAL_ROLES, Fragment, PaperPart, Phrase, Readback, Tagged
from paperparts.generator.text import Cite, CrossReference, Hyperlink, Inline, Math, Note, Styled, Text
from paperparts.generator.visuals.figures import make_figure, make_logo

_FOLDER = Path(__file__).parent / "templates"
HOUSE = "house"  # the template that invents a publisher's style for each paper
TEMPLATES = tuple(sorted(path.stem for path in _FOLDER.glob("*.tex")))

_END_OF_FORMAT = "%% end of format\n"
_STYLE_COMMANDS = {
    "bold": "textbf",
    "italic": "emph",
    "code": "texttt",
    "superscript": "textsuperscript",
    "subscript": "textsubscript",
}
# How many letters a class may add of its own, as in "Appendix B" or "Figure".
_ADDED_LETTERS: dict[str | None, int] = {Label.TITLE: 14, Label.CAPTION: 12, Label.AUTHOR: 30, Label.FOOTNOTE: 2}


@dataclass(frozen=True)
class LatexSource:
    preamble: str  # the same for many papers, so it is compiled once
    document: str
    files: dict[str, bytes]
    tagged: list[Tagged]  # by tag, from 1


@dataclass
class _Typesetter:
    """The functions that a template may call; docs/templates.md describes them."""

    paper: Content
    dice: Dice
    speaker: Speaker
    look: Namespace
    files: dict[str, bytes]
    tagged: list[Tagged] = field(default_factory=list)

    def part(
        self,
        label: str | PaperPart | None,
        spare: int = 0,
        caption_of: PaperPart | None = None,
        *,
        role: Role | None = None,
        level: int | None = None,
        id: str | None = None,
        wraps: bool = False,
        latex: str | None = None,
        reference: Reference | None = None,
    ) -> PaperPart:
        """Given a part for its `label`, it shares that part's box."""
        within, name = (label, label.label) if isinstance(label, PaperPart) else (None, label)
        if name is not None and name not in USUAL_ROLES:
            raise ValueError(f"'{name}' is not a label")
        role = role or USUAL_ROLES.get(name or "", "furniture")
        if role not in get_args(Role):
            raise ValueError(f"'{role}' is not a role")
        part = PaperPart(
            tag=self._next_tag,
            id=id or f"block-{self._next_tag}",
            label=name,
            role=role,
            level=(level or 1) if role in ("heading", "list_item") else None,
            within=within,
            caption_of=caption_of,
            spare_letters=spare + _ADDED_LETTERS.get(name, 0),
            wraps=wraps,
            latex=latex,
            reference=reference,
        )
        self.tagged.append(part)
        return part

    def tex(self, text: Text | str, part: PaperPart | None = None, cell: TabularCell | None = None) -> str:
        """The text as one LaTeX group; `part` is then expected to show it."""
        if part is None:
            return "{" + "".join(self._latex(Text.of(text), None)) + "}"
        if not text:
            return "{}"
        self.tagged.append(phrase := Phrase(self._next_tag, part, cell))
        return rf"{{\ppspan{{{phrase.tag}}}{{{''.join(self._latex(Text.of(text), phrase))}}}}}"

    def span(self, part: PaperPart | str | None, text: Text | str, role: Role | None = None) -> str:
        return self.tex(text, part if isinstance(part, PaperPart) else self.part(part, role=role))[1:-1]

    def paragraph(self, part: PaperPart | str | None, text: Text | str, role: Role | None = None) -> str:
        part = part if isinstance(part, PaperPart) else self.part(part, role=role)
        return rf"\pplabel{{{part}}}{self.tex(text, part)}\par "

    def number_of(self, formula: PaperPart) -> int:
        """The tag for its numbers."""
        self.tagged.append(readback := Readback(self._next_tag, formula, None))
        return readback.tag

    def names(self) -> dict[str, Any]:
        dice = self.dice
        own = (self.part, self.tex, self.span, self.paragraph, self.number_of)
        chances = (dice.pick, dice.chance, dice.between, dice.randint, dice.sample)
        return {
            **{function.__name__: function for function in (*own, *chances)},
            "paper": self.paper,
            "look": self.look,
            "say": self.speaker.say,
            "logo": lambda: make_logo(dice, self.speaker, self.files).latex,
            "figure": lambda: make_figure(dice, self.speaker, True, dice.chance(0.5), self.files).latex,
            "heading_styles": partial(headings.heading_styles, dice),
        }

    @property
    def _next_tag(self) -> int:
        return len(self.tagged) + 1

    def _latex(self, text: Text, phrase: Phrase | None, outer: tuple[Span, ...] = ()) -> Iterator[str]:
        """Adds what it sets to the phrase, under the `outer` spans."""

        def group(inner: Text | str, span: Span) -> str:
            return "{" + "".join(self._latex(Text.of(inner), phrase, (*outer, span))) + "}"

        def read_back(latex: str, span: Span) -> str:
            if phrase is None:
                return latex
            self.tagged.append(readback := Readback(self._next_tag, phrase.part, phrase))
            phrase.fragments.append(Fragment("", (*outer, span), readback.tag))
            return rf"\ppblock{{{readback.tag}}}{{{latex}}}"

        for piece, following in zip(text.pieces, (*text.pieces[1:], None), strict=False):
            match piece:
                case str():
                    words = piece.rstrip() if self._is_raised(following) else piece
                    if phrase:
                        phrase.fragments.append(Fragment(words.replace("\n", " "), outer))
                    yield escape(words)
                case Styled():
                    yield rf"\{_STYLE_COMMANDS[piece.style]}{group(piece.text, Span(0, 0, piece.style))}"
                case Hyperlink():
                    yield rf"\pplink{group(piece.text, Span(0, 0, 'link', url=piece.url))}"
                case Math():
                    yield read_back(f"${piece.latex}$", Span(0, 0, "math", latex=piece.latex))
                case Cite():
                    wording = references.citation(piece, self.paper.references, self.look.citations)
                    targets = [f"reference-{index + 1}" for index in piece.references]
                    yield rf"\pplink{group(wording, Span(0, 0, 'citation', targets=targets))}"
                case CrossReference():
                    mention = Span(0, 0, "mention", targets=[f"{piece.kind}-{piece.number}"])
                    yield rf"\pplink{{\mbox{group(piece.wording or self._wording(piece), mention)}}}"
                case Note():
                    note = self.part(Label.FOOTNOTE)
                    command = rf"\ppnote{{{note}}}{self.tex(piece.text, note)}"
                    yield read_back(command, Span(0, 0, "note", target=note.id))

    def _is_raised(self, piece: Inline | None) -> bool:
        is_number = isinstance(piece, Cite) and not piece.wording and not piece.names_author
        return is_number and self.look.citations == "superscript"

    def _wording(self, mention: CrossReference) -> str:
        if mention.kind == "figure":
            return f"{self.look.figure_mention} {mention.number}"
        return f"Table {headings.roman(mention.number) if self.look.roman_tables else mention.number}"


def typeset(paper: Content, template: str, dice: Dice, speaker: Speaker) -> LatexSource:
    """`template` is the name of a built-in one, or the path of a user's."""
    typesetter = _Typesetter(paper, dice, speaker, Namespace(), paper.files | packages_beside(template))
    try:
        latex = load_template(template).render(typesetter.names())
    except (jinja2.TemplateError, TypeError, ValueError) as error:
        raise InputError(f"template {template}: {error}") from error
    preamble, found, document = latex.partition(_END_OF_FORMAT)
    if not found:
        raise InputError(f'template {template}: it must start with <% extends "parts/base.tex" %>')
    return LatexSource(preamble, document, typesetter.files, typesetter.tagged)


@cache
def packages_beside(template: str) -> dict[str, bytes]:
    """A user's template may bring classes and styles that TeX Live lacks."""
    if template in TEMPLATES:
        return {}
    beside = sorted(Path(template).parent.iterdir())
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
        extensions=["jinja2.ext.do"],
    )
    names: dict[str, Any] = {
        "text": Text.of,
        "join": Text.join,
        "styled": Styled,
        "entry": references.entry,
        "entry_styles": references.ENTRY_STYLES,
        "section_number": headings.section_number,
        "table_pages": tabular.table_pages,
        "kind_of": lambda value: type(value).__name__,
    }
    environment.globals.update(names)
    environment.filters.update(kind_of=names["kind_of"], plain=Text.plain, item_of=lambda index, items: items[index])
    return environment
