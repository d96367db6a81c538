"""Say where the result may be wrong or incomplete."""

import re
from collections import defaultdict
from collections.abc import Iterator

from paperparts.core.document import Block, Figure, Notice
from paperparts.core.geometry import Box
from paperparts.core.numbering import caption_prefix
from paperparts.core.page import Pages, PaperContent
from paperparts.parsing.structure.mentions import Mentions

_LEGIBLE = 0.9  # OCR's confidence
_LONGEST_GAP = 20
_ELSEWHERE = re.compile(r"S[.-]?\d|Sup|E\d")  # supplements come as files of their own


def find_notices(content: PaperContent, blocks: list[Block], figures: list[Figure], mentions: Mentions) -> list[Notice]:
    notices = [*_unread_pages(content.pages), *_hidden_text(content.pages), *_unpaired(blocks, figures)]
    if len(content.pages) == content.page_count:  # or what is missing may be on a page that was left out
        notices += [*_gaps(figures), *_dangling_mentions(mentions, figures)]
    return sorted(notices, key=lambda notice: notice.page or 0)


def _name(kind: str, number: str) -> str:
    return f"{kind.title()} {number}"


def _unread_pages(pages: Pages) -> Iterator[Notice]:
    for number, page in pages.items():
        text = "".join(line.text for line in page.lines)
        if page.text_source == "none":
            yield Notice(
                "no_text",
                f"page {number + 1} has no text that could be read: it is blank, a picture, or too blurred",
                number,
            )
        elif page.confidence < _LEGIBLE:
            message = f"OCR is unsure of page {number + 1}: it is blurred, or in a script that OCR does not know"
            yield Notice("unreadable_text", message, number)
        elif unknown := text.count("\ufffd"):
            box = page.to_displayed(Box.around(line.box for line in page.lines if "\ufffd" in line.text))
            message = (
                f"page {number + 1} has {_characters(unknown)} that neither font nor shape identifies, given as \ufffd"
            )
            yield Notice("unreadable_text", message, number, box)
        elif len(text) > 500 and sum(map(str.isalnum, sample := text[::7])) < 0.3 * len(sample):
            yield Notice(
                "unreadable_text",
                f"the text of page {number + 1} is mostly symbols; its fonts may be scrambled",
                number,
            )


def _hidden_text(pages: Pages) -> Iterator[Notice]:
    for number, page in pages.items():
        for each in page.hidden:
            third = int(3 * (each.box.y0 + each.box.y1) / 2 / page.displayed_size[1])
            where = f"{('at the top', 'in the middle', 'at the foot')[min(max(third, 0), 2)]} of page {number + 1}"
            message = f"text {where} is {each.cause}, and was left out ({_characters(each.characters)})"
            yield Notice("hidden_text", message, number, each.box)


def _characters(count: int) -> str:
    return f"{count} character{'s' * (count != 1)}"


def _unpaired(blocks: list[Block], figures: list[Figure]) -> Iterator[Notice]:
    owned = {(figure.caption.page, figure.caption.box) for figure in figures if figure.caption}
    for block in blocks:
        place = block.regions[0]
        if block.role == "caption" and (place.page, place.box) not in owned and (prefix := caption_prefix(block.text)):
            message = (
                f"the caption of {_name(prefix.kind, prefix.number)} on page {place.page + 1} has no {prefix.kind}"
            )
            yield Notice("caption_without_figure", message, place.page)
    for figure in figures:
        if figure.caption is None:
            yield Notice(
                "figure_without_caption", f"a {figure.kind} on page {figure.page + 1} has no caption", figure.page
            )


def _gaps(figures: list[Figure]) -> Iterator[Notice]:
    series: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for figure in figures:
        if match := re.fullmatch(r"(.*?)(\d{1,3})", figure.number or ""):
            series[figure.kind, match[1]][int(match[2])] = figure.page
    for (kind, stem), pages in series.items():
        # An appendix may go on counting under its own letter.
        previous = min(pages) - 1 if stem else 0
        for number in sorted(pages):
            if number - previous > _LONGEST_GAP:
                previous = number  # another series
            for missing in range(previous + 1, number):
                message = f"{_name(kind, f'{stem}{missing}')} was not found, though {stem}{number} was"
                yield Notice("numbering_gap", message, pages[number])
            previous = number


def _dangling_mentions(mentions: Mentions, figures: list[Figure]) -> Iterator[Notice]:
    known = {(figure.kind, figure.number) for figure in figures}
    for target, ((block, _), *_) in mentions.items():
        if target not in known and not _ELSEWHERE.match(target[1]):
            page = block.regions[0].page
            message = f"page {page + 1} mentions {_name(*target)}, which was not found"
            yield Notice("mention_without_target", message, page)
