"""Read a compiled paper's boxes back from its marked content, and check them against its source."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, groupby, pairwise, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from paperparts.core.errors import PaperpartsError
from paperparts.core.geometry import Box, as_array
from paperparts.core.labels import FLOATS, Label
from paperparts.generator.parts import LISTING, PaperPart, Phrase, Tagged
from paperparts.generator.text import letters
from paperparts.reading.accents import compose_text
from paperparts.reading.marks import MarkedObject
from paperparts.reading.pdf import Pdf

_FLOWING = (Label.TEXT, Label.LIST, Label.CITATION)
_MIN_GUTTER = _SMALLEST_TYPE = 6.0  # points
_ALLOWED_OVERLAP = 3.0  # points; a subscript may reach below the top of the next paragraph's capitals
_RUN_IN_GAP = 3.0  # ems, at most, from a run-in heading to its paragraph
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


class Drawn(NamedTuple):
    """One object of a page, with what the source says of it."""

    page: int
    object: MarkedObject
    source: Tagged | None
    part: PaperPart | None


def read_drawn(pdf: Pdf, tagged: Sequence[Tagged]) -> list[Drawn]:
    """In drawing order. Raises FlawError unless each part shows its text."""
    by_tag = {f"pp{each.tag}": (each, each if isinstance(each, PaperPart) else each.part) for each in tagged}
    drawn = [
        Drawn(page, each, *by_tag.get(each.tag, (None, None)))
        for page in range(pdf.page_count)
        for each in pdf.marked_objects(page)
    ]
    if any("??" in each.object.text for each in drawn):
        raise FlawError("a reference is unresolved")
    _check_text(drawn, tagged)
    return drawn


def read_labels(pdf: Pdf, drawn: list[Drawn]) -> list[Labelled]:
    """In the order of the source. Raises FlawError if two overlap."""
    hosts, found = _hosts_of_run_in_headings(drawn), []
    for page, group in groupby(drawn, attrgetter("page")):
        on_page = list(group)
        groups: dict[PaperPart, list[MarkedObject]] = defaultdict(list)
        for each in on_page:
            if each.part and each.part.label:
                groups[hosts.get(each.part, each.part).boxed].append(each.object)
        boxes = [(part, box) for part, own in groups.items() for box in _boxes(pdf, page, part, own)]
        _check_apart(boxes, groups)
        _check_furniture(on_page)
        found += [box for _, box in boxes]
    return sorted(found, key=attrgetter("part"))


def columns_of(words: list[MarkedObject]) -> list[list[MarkedObject]]:
    """Cut running text where it moves on to the right of all that came before."""
    columns, box = [[words[0]]], words[0].box
    for previous, word in pairwise(words):
        if word.box.x0 > box.x1 + _MIN_GUTTER:
            tallest = max(previous.box.height, word.box.height, _SMALLEST_TYPE)
            one_row = box.height < 3 * tallest and previous.box.gaps(word.box)[1] < _SMALLEST_TYPE
            if not one_row and not _is_bridged(box.x1 + _MIN_GUTTER / 2, words):
                columns.append([])
                box = word.box
        columns[-1].append(word)
        box = Box.around([box, word.box])
    return columns


def _is_bridged(x: float, words: list[MarkedObject]) -> bool:
    return any(word.box.x0 < x < word.box.x1 for word in words)


def _hosts_of_run_in_headings(drawn: list[Drawn]) -> dict[PaperPart, PaperPart]:
    """A run-in heading is a block of its own, but lies in its paragraph's box."""
    hosts = {}
    for last, first in pairwise(each for each in drawn if each.object.text):
        if last.part and first.part and (last.part.role, first.part.role) == ("heading", "paragraph"):
            across, down = last.object.box.gaps(first.object.box)
            if last.page == first.page and down < 0 and across < _RUN_IN_GAP * first.object.size:
                hosts[last.part] = first.part
    return hosts


def _boxes(pdf: Pdf, page: int, part: PaperPart, group: list[MarkedObject]) -> list[Labelled]:
    words = [each for each in group if each.text]
    if part.label in (*FLOATS, LISTING):
        columns = [group]
    elif not words:
        return []
    elif part.label in _FLOWING:
        columns = columns_of(words)
    else:  # A class's own rules inherit the label before them; only those among the words belong.
        reach = Box.around(each.box for each in words).grown(4 if part.label == Label.FORMULA else 0)
        columns = [[each for each in group if Box.around([reach, each.box]) == reach]]

    labelled = []
    for column in columns:
        box = Box.around(each.box for each in column)
        if part.label in FLOATS:
            box = pdf.ink_box(page, box, _TRIM_DPI) or box
        text = compose_text("".join(each.text for each in column).strip())
        owner = part.caption_of.tag if part.caption_of else None
        labelled.append(Labelled(part.tag, str(part.label), page, box.rounded(), text, owner))
    return labelled


def _check_apart(boxes: list[tuple[PaperPart, Labelled]], groups: dict[PaperPart, list[MarkedObject]]) -> None:
    outlines = [
        (labelled.label, [each.box for each in groups[part] if each.text] if part.wraps else [labelled.box])
        for part, labelled in boxes
    ]
    for (first, own), (second, others) in combinations(outlines, 2):
        if any(max(one.gaps(other)) < -_ALLOWED_OVERLAP for one, other in product(own, others)):
            raise FlawError(f"a {first} box overlaps a {second} box")


def _check_furniture(drawn: list[Drawn]) -> None:
    """Text that has run over the foot of its page would be printed through the running foot."""
    furniture = as_array(each.object.box for each in drawn if each.object.text and not each.part)[:, None]
    text = as_array(each.object.box for each in drawn if each.object.text and each.part)[None]
    shared = np.minimum(furniture[..., 2:], text[..., 2:]) - np.maximum(furniture[..., :2], text[..., :2])
    if (shared > _ALLOWED_OVERLAP).all(axis=2).any():
        raise FlawError("text runs through the page's furniture")


def _check_text(drawn: list[Drawn], tagged: Sequence[Tagged]) -> None:
    """Each phrase must show the letters of its source, and a class may add no more than its part has to spare."""
    printed: dict[Tagged | None, str] = defaultdict(str)
    for each in drawn:
        printed[each.source] += each.object.text
    shown_parts = {part for each in drawn if each.part for part in (each.part, each.part.boxed)}
    for source in tagged:
        if isinstance(source, Phrase):
            expected, shown = Counter(letters(source.text)), Counter(letters(printed.get(source, "")))
            # TeX builds some signs and letters, such as © and ł, from Latin ones.
            built = sum(not character.isascii() for character in source.text)
            is_lost = source not in printed and any(map(str.isalnum, source.text))
            if is_lost or expected - shown or (shown - expected).total() > 2 * built:
                raise FlawError(f"the text of a {source.part.label or source.part.role} differs from its source")
        elif isinstance(source, PaperPart):
            if source not in shown_parts:
                raise FlawError(f"a {source.label or source.role} is missing")
            is_prose = source.label not in (*FLOATS, Label.FORMULA, LISTING)
            if is_prose and len(letters(printed.get(source, ""))) > source.spare_letters:
                raise FlawError(f"the text of a {source.label or source.role} differs from its source")
