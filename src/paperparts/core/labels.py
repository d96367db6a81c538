"""The layout classes. docs/labels.md says what each one covers."""

from enum import StrEnum

from paperparts.core.document import Role


class Label(StrEnum):
    TITLE = "Title"
    AUTHOR = "Author"
    TEXT = "Text"
    LIST = "List"
    FIGURE = "Figure"
    TABLE = "Table"
    CAPTION = "Caption"
    FORMULA = "Formula"
    FOOTNOTE = "Footnote"
    CITATION = "Citation"


FLOATS = (Label.FIGURE, Label.TABLE)

# The COCO category of areas that count neither for nor against a prediction: algorithms and code.
IGNORE = "Ignore"
TEXT_ONLY = frozenset(Label) - {*FLOATS, Label.FORMULA}  # graphics do not count towards these boxes

# Before the role model has looked.
ROLE_OF_LABEL: dict[str, Role] = {
    Label.TITLE: "heading",
    Label.AUTHOR: "authors",
    Label.TEXT: "paragraph",
    Label.LIST: "list_item",
    Label.FIGURE: "figure",
    Label.TABLE: "table",
    Label.CAPTION: "caption",
    Label.FORMULA: "formula",
    Label.FOOTNOTE: "footnote",
    Label.CITATION: "reference",
}
