"""What a run of the generator is asked for."""

from dataclasses import dataclass

from paperparts.core.errors import InputError
from paperparts.core.labels import Label
from paperparts.generator.grammar import DISCIPLINES

_MAX_DPI = 400


@dataclass(frozen=True, kw_only=True)
class SynthSettings:
    """Two runs with equal settings give the same paper for the same number.

    Attributes:
        seed: Chooses everything.
        templates: Built-in names or files. By default, house styles for 70% and real classes for the rest.
        grammars: Disciplines (computing, biomedicine, physics) or TOML files.
        variants: How many papers share each content, in different templates.
        classes: The labels to keep. "Body=Text+List" merges two under a new name.
        images: Write page images and masks; the line model trains without them.
        dpi: Of the page images and masks.
        assets: A folder that `parse` wrote, whose figures and tables are used in place of made-up ones.
        formulas: A file with one LaTeX formula on each line, used in place of made-up ones.
        articles: A folder or a tar file of JATS articles, set in place of the grammar's text.
        excerpt: Keep all the front matter and headings, but only a few pages of the rest.
    """

    seed: int = 0
    templates: tuple[str, ...] = ()
    grammars: tuple[str, ...] = DISCIPLINES
    variants: int = 1
    classes: tuple[str, ...] = tuple(map(str, Label))
    images: bool = True
    dpi: int = 150
    assets: str | None = None
    formulas: str | None = None
    articles: str | None = None
    excerpt: bool = False

    def __post_init__(self) -> None:
        if self.variants < 1:
            raise InputError("variants must be 1 or more")
        if not 36 <= self.dpi <= _MAX_DPI:
            raise InputError(f"dpi must be from 36 to {_MAX_DPI}")
        if not self.grammars or not self.class_names():
            raise InputError("give at least one grammar and one class")

    def class_names(self) -> dict[str, str]:
        """The name under which each kept label is written."""
        names: dict[str, str] = {}
        for entry in self.classes:
            name, _, members = entry.partition("=")
            for label in map(str.strip, (members or name).split("+")):
                if label not in tuple(Label) or label in names:
                    raise InputError(f"class '{entry}': use each of these at most once: {', '.join(Label)}")
                names[label] = name.strip()
        return names

    def class_ids(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(dict.fromkeys(self.class_names().values()), start=1)}
