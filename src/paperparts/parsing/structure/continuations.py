"""Figures and tables that run over a page, and captions that stand on another page than their figure."""

import re
from itertools import groupby, product
from operator import attrgetter

from paperparts.core.numbering import caption_prefix
from paperparts.core.page import Pages
from paperparts.parsing.drafts import DraftBlock

_CONTINUED = re.compile(r"(?i)[\s.:|(—–-]*(cont(inued|'?d|\.|\b)|\(…continued)")
_GOES_ON = re.compile(
    r"(?i)\(?(\w+\.? ?\S+ )?continue[ds]( (on|in|from)( the)? (next|following|previous) (page|column).{0,3})?\)?\.?"
)
_SHORTEST_HEADER = 8  # characters; a shorter first row may be the same by chance
_LEVEL, _SAME_SIZE = 0.3, 0.03  # ems
_GUTTER = 5  # ems, at most
_TOP_OF_PAGE = 0.25  # share of its height


def number_of(draft: DraftBlock) -> str | None:
    prefix = caption_prefix(draft.caption.opening) if draft.caption else None
    return prefix.number if prefix else None


def join_continuations(drafts: list[DraftBlock], pages: Pages) -> list[DraftBlock]:
    """The drafts without the later parts of floats. A caption that only says "continued" becomes furniture."""
    kept: list[DraftBlock] = []
    floats: list[DraftBlock] = []
    unfinished: set[DraftBlock] = set()  # tables whose last part says that they go on
    for draft in _with_second_columns(drafts):
        if draft.role in ("figure", "table"):
            says_continued, says_goes_on = _take_remark(draft, 0, kept), _take_remark(draft, -1, kept)
            start = _start_of(draft, floats, kept, pages)
            start = start or _uncaptioned_start(draft, floats, says_continued, unfinished)
            (unfinished.add if says_goes_on else unfinished.discard)(start or draft)
            if start:
                start.more.append(draft)
                start.caption = start.caption or draft.caption
                continue
            floats.append(draft)
        elif len(draft.rows) == 1 and _GOES_ON.fullmatch(draft.opening) and not caption_prefix(draft.opening):
            draft.role = "furniture"
        kept.append(draft)
    owned = {each.caption for each in floats}
    for caption in [draft for draft in kept if draft.role == "caption" and draft not in owned]:
        _place(caption, floats, kept)
    return kept


def _take_remark(table: DraftBlock, end: int, drafts: list[DraftBlock]) -> bool:
    """A first or last row that only says "continued" goes from the table to the drafts, as furniture."""
    if table.role != "table" or len(table.rows) < 2 or not _GOES_ON.fullmatch(table.rows[end].text):
        return False
    row = table.rows.pop(end)
    drafts.append(DraftBlock("furniture", [row], row.page, row.box))
    return True


def _uncaptioned_start(
    part: DraftBlock, floats: list[DraftBlock], says_continued: bool, unfinished: set[DraftBlock]
) -> DraftBlock | None:
    """Where captions stand under tables, only the last part of a long one has its caption."""
    earlier = next((each for each in reversed(floats) if each.role == "table"), None)
    if part.role != "table" or earlier is None or earlier.caption:
        return None
    pages_on = part.page - (earlier.more or [earlier])[-1].page
    if part.caption and part.caption.box.y0 < part.box.y0:
        return None
    repeats_header = pages_on == 1 and len(part.opening) > _SHORTEST_HEADER and part.opening == earlier.opening
    return earlier if pages_on <= 1 and (says_continued or earlier in unfinished or repeats_header) else None


def _with_second_columns(drafts: list[DraftBlock]) -> list[DraftBlock]:
    """The caption of a wide float may be set in two columns."""
    seconds = set()
    for _, run in groupby(drafts, key=attrgetter("page")):
        on_page = list(run)
        captions = {draft.caption: draft for draft in on_page if draft.caption}
        texts = [each for each in on_page if each.role in ("paragraph", "footnote", "caption") and each not in captions]
        for (caption, body), text in product(captions.items(), texts):
            if text not in seconds and _is_second_column(text, caption, body):
                caption.rows += text.rows
                seconds.add(text)
    return [draft for draft in drafts if draft not in seconds]


def _is_second_column(text: DraftBlock, caption: DraftBlock, body: DraftBlock) -> bool:
    if not text.rows or caption_prefix(text.opening) or not 0 <= len(caption.rows) - len(text.rows) <= 2:
        return False
    first, start = caption.rows[0], text.rows[0]
    return (
        abs(first.lines[0].baseline - start.lines[0].baseline) < _LEVEL * first.size
        and abs(caption.rows[-1].size - start.size) < _SAME_SIZE * start.size
        and 0 < text.box.x0 - caption.box.x1 < _GUTTER * start.size
        and text.box.x0 < body.box.x1
        and text.box.gaps(body.box)[1] >= 0
    )


def _start_of(part: DraftBlock, floats: list[DraftBlock], before: list[DraftBlock], pages: Pages) -> DraftBlock | None:
    same_kind = [each for each in reversed(floats) if each.role == part.role]
    if number_of(part) and part.caption:
        says_so = _rest_of(part.caption) is not None
        return next((each for each in same_kind if says_so and number_of(each) == number_of(part)), None)
    if part.role != "table" or part.caption or not same_kind:
        return None
    if len(part.opening) > _SHORTEST_HEADER and (
        same_header := next((each for each in same_kind if each.opening == part.opening), None)
    ):
        return same_header
    earlier = same_kind[0]
    is_first = not any(each.page == part.page and each.role != "furniture" for each in before[-50:])
    last = (earlier.more or [earlier])[-1]
    same_width = abs(part.box.width - last.box.width) < 0.25 * last.box.width
    height = pages[part.page].height
    is_overleaf = is_first and part.page == last.page + 1
    is_next_column = part.page == last.page and last.box.x1 < part.box.x0 and last.box.y1 > (1 - _TOP_OF_PAGE) * height
    at_top = part.box.y0 < _TOP_OF_PAGE * height
    return (
        earlier if same_width and at_top and (is_overleaf or (is_next_column and part.box.y0 < last.box.y0)) else None
    )


def _rest_of(caption: DraftBlock) -> str | None:
    """What a caption says after "Figure 2 continued"; None if it does not start so."""
    prefix = caption_prefix(caption.opening)
    match = _CONTINUED.match(caption.opening, prefix.end) if prefix else None
    if match is None and prefix and re.search(r"(?i)\(cont(inued|'?d|\.)\)\W*$", caption.rows[-1].text):
        return ""
    return (
        " ".join([caption.opening[match.end() :], *(row.text for row in caption.rows[1:])]).strip(" .)")
        if match
        else None
    )


def _place(caption: DraftBlock, floats: list[DraftBlock], drafts: list[DraftBlock]) -> None:
    """Give a caption that has no float on its page to the float that it belongs to, if there is one."""
    prefix, rest = caption_prefix(caption.opening), _rest_of(caption)
    if prefix is None:
        caption.role = "paragraph"
        return
    same_kind = [each for each in floats if each.role == prefix.kind]
    if rest is not None:
        owner = next((each for each in reversed(same_kind) if number_of(each) == prefix.number), None)
        if owner and owner.caption and len(rest) > 30:
            owner.caption.rows += caption.rows
            drafts.remove(caption)
        else:
            caption.role = "furniture"
        return
    # A figure that fills a page has its caption just before or after; a manuscript lists them all first.
    waiting = [
        each for each in same_kind if each.caption is None and each.page != caption.page and each.box.area > 100**2
    ]
    owner = next((each for each in waiting if each.page == caption.page - 1), None) or next(
        (each for each in waiting if each.page > caption.page), None
    )
    if owner and (
        abs(owner.page - caption.page) == 1
        or not any(draft.page == owner.page and draft.role == "paragraph" and len(draft.rows) > 2 for draft in drafts)
    ):
        owner.caption = caption
        drafts.remove(caption)
        drafts.insert(drafts.index(owner) + 1, caption)
