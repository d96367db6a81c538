"""Read a compiled paper's boxes back from its marked content, and check them against its source."""

from collections import Counter, defaultdict
from itertools import combinations

from msgspec import Struct

from paperparts.core.errors import PaperpartsError
from paperparts.core.geometry import Box
from paperparts.core.labels import FLOATS, Label
from paperparts.generator.text import letters
from paperparts.generator.typeset import LISTING, Part
from paperparts.reading.accents import compose_text
from paperparts.reading.marks import Ink
from paperparts.reading.pdf import Pdf

_FLOWING = (Label.TEXT, Label.LIST, Label.CITATION)
_MIN_GUTTER = 6.0  # points
_ALLOWED_OVERLAP = 3.0  # points; a subscript may reach below the top of the next paragraph's capitals
_TRIM_DPI = 144


class FlawError(PaperpartsError):
    """The labels of a paper would be wrong."""


class Labelled(Struct, frozen=True):
    part: int
    label: str
    page: int
    box: Box
    text: str
    caption_of: int | None  # a part


def read_labels(pdf: Pdf, parts: list[Part]) -> list[Labelled]:
    """In the order of the source. Raises FlawError unless every check passes."""
    by_tag = {f"pp{part.number}": part for part in parts}
    found = []
    for page in range(pdf.page_count):
        groups: dict[str, list[Ink]] = defaultdict(list)
        for ink in pdf.marked_ink(page):
            groups[ink.tag].append(ink)
        if any("??" in ink.text for group in groups.values() for ink in group):
            raise FlawError("a reference is unresolved")
        on_page = [
            box for tag, group in groups.items() if tag in by_tag for box in _boxes(pdf, page, by_tag[tag], group)
        ]
        _check_apart(on_page)
        found += on_page
    _check_text(found, parts)
    return sorted(found, key=lambda labelled: labelled.part)


def _boxes(pdf: Pdf, page: int, part: Part, group: list[Ink]) -> list[Labelled]:
    words = [ink for ink in group if ink.text]
    if part.label in (*FLOATS, LISTING):
        columns = [group]
    elif not words:
        return []
    elif part.label in _FLOWING:
        columns = _columns(words)
    else:  # A class's own rules inherit the label before them; only those among the words belong.
        reach = Box.around(ink.box for ink in words).grown(4 if part.label == Label.FORMULA else 0)
        columns = [[ink for ink in group if Box.around([reach, ink.box]) == reach]]

    labelled = []
    for column in columns:
        box = Box.around(ink.box for ink in column)
        if part.label in FLOATS:
            box = pdf.ink_box(page, box, _TRIM_DPI) or box
        text = compose_text("".join(ink.text for ink in column).strip())
        owner = part.caption_of.number if part.caption_of else None
        labelled.append(Labelled(part.number, part.label, page, box.rounded(), text, owner))
    return labelled


def _columns(words: list[Ink]) -> list[list[Ink]]:
    """Cut running text where it moves on to the right of all that came before."""
    columns, box = [[words[0]]], words[0].box
    for ink in words[1:]:
        previous = columns[-1][-1].box
        one_row = box.height < 3 * max(previous.height, ink.box.height, 6) and previous.gaps(ink.box)[1] < 6
        if ink.box.x0 > box.x1 + _MIN_GUTTER and not one_row and not _is_bridged(box.x1 + _MIN_GUTTER / 2, words):
            columns.append([])
            box = ink.box
        columns[-1].append(ink)
        box = Box.around([box, ink.box])
    return columns


def _is_bridged(x: float, words: list[Ink]) -> bool:
    return any(ink.box.x0 < x < ink.box.x1 for ink in words)


def _check_apart(labelled: list[Labelled]) -> None:
    for first, second in combinations(labelled, 2):
        if max(first.box.gaps(second.box)) < -_ALLOWED_OVERLAP:
            raise FlawError(f"a {first.label} box overlaps a {second.label} box")


def _check_text(labelled: list[Labelled], parts: list[Part]) -> None:
    """Each part must show all the letters of its source, and no more others than it has to spare."""
    printed: dict[int, str] = defaultdict(str)
    for box in labelled:
        printed[box.part] += letters(box.text)
    run_in = Part(0, "", None, 0)
    for part in parts:
        if part.number not in printed and part.label == Label.TITLE and not run_in.number:
            run_in = part  # a heading that the class runs into the next paragraph is part of that paragraph
            continue
        if part.number not in printed:
            raise FlawError(f"a {part.label} is missing")
        if part.letters:
            expected, shown = Counter(run_in.letters + part.letters), Counter(printed[part.number])
            if expected - shown or (shown - expected).total() > part.spare_letters + run_in.spare_letters:
                raise FlawError(f"the text of a {part.label} differs from its source")
        run_in = Part(0, "", None, 0)
