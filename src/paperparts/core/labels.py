"""The layout classes. docs/labels.md says what each one covers."""

from enum import StrEnum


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
