"""Cut a reference list into its entries."""

import re
from itertools import accumulate, groupby, pairwise

from paperparts.parsing.drafts import Row
from paperparts.parsing.references.fields import YEAR

_NUMBER = re.compile(r"[\[(]?(\d{1,4})(?:[\])]|\.(?!\d)| ?(?=[A-Z]))")
_AUTHOR = re.compile(r"[^\W\d][\w’-]+,? [A-Z]{1,3}\b|[A-Z]\. ")
# Without a capital: a key, a dash for the same authors, a name with a particle, or a script that has no case.
_STARTS = re.compile(
    r"\[[^\]]*\d[^\]]*\] \w|[—–_-]{2}|—|"
    r"(?:d[aeiou]|de[lnr]|v[ao]n|te[nr]|l[ae]|[dl]’) ?\w*? ?[A-Z]|[\u0590-\uffff](?<=\w)"
)
_ENDS_WITH_PAGES_OR_ADDRESS = re.compile(r"(?:\d|https?:\S+)\.?$")
_HANG = 0.4  # ems
_NUMBER_INDENT = 1.6  # ems, of a short number that is set flush right with long ones
_SHORT = 2  # ems by which a row that ends an entry falls short
_MOST_ROWS = 8  # for each number, in a numbered list
_GAP = 1.15  # lines
_CLEARLY_BETTER = 1.15


def entry_starts(rows: list[Row]) -> list[int]:
    """By their numbers if they count up. Else by the first of the other signs, unless a later one is clearly better."""
    numbered = _by_numbers(rows)
    if len(numbered) > max(len(rows) / _MOST_ROWS, 1):
        return numbered
    dated = list(accumulate((is_dated(row) for row in rows), initial=0))
    indented = [at for at, row in enumerate(rows) if row.indent >= _HANG]
    signs = [_by_hanging(rows)] * bool(indented) + [_by_gaps(rows), indented, _by_row_ends(rows)]
    best, score = list[int](), -float(len(rows))
    for starts in signs:
        parts = pairwise(sorted({0, *starts, len(rows)}))
        # An entry that is cut in two leaves a part without a year, and two that are run together count as one.
        own = sum(1 if dated[end] > dated[start] else -1 for start, end in parts)
        if own > max(score, _CLEARLY_BETTER * score):
            best, score = starts, own
    return best


def is_dated(row: Row) -> bool:
    return YEAR.search(row.text) is not None


def _by_numbers(rows: list[Row]) -> list[int]:
    """Each is one more than the last, or two if one is lost. After a jump, the next must follow from it."""
    matches = ((at, _NUMBER.match(row.text)) for at, row in enumerate(rows))
    numbers = [(at, int(match[1])) for at, match in matches if match and rows[at].indent < _NUMBER_INDENT]
    starts, last = [], 0
    for place, (at, number) in enumerate(numbers):
        following = [number for _, number in numbers[place + 1 : place + 3]]
        is_skipped = last + 1 in following
        if number == last + 1 or (not is_skipped and (number == last + 2 or number + 1 in following[:1])):
            starts.append(at)
            last = number
    return starts


def _by_hanging(rows: list[Row]) -> list[int]:
    """A column that holds only the end of an entry has no flush row to show its indent."""
    starts: list[int] = []
    for _, run in groupby(enumerate(rows), key=lambda each: (each[1].page, each[1].column)):
        column = list(run)
        flush = [at for at, row in column if row.indent < _HANG]
        is_flush = len(flush) == len(column)
        starts += [at for at in flush if not (is_flush and at and _runs_on(rows[at - 1], rows[at]))]
    return starts


def _by_gaps(rows: list[Row]) -> list[int]:
    """No gap shows at the top of a column."""
    pitches = [below.lines[0].baseline - above.lines[0].baseline for above, below in pairwise(rows)]
    leading = min((pitch for pitch in pitches if pitch > 0.8 * rows[0].size), default=0)
    return [
        at
        for at, (above, row) in enumerate(pairwise(rows), start=1)
        if (pitches[at - 1] > _GAP * leading if row.column == above.column else _ends_entry(above, row))
        and not _runs_on(above, row)
    ]


def _by_row_ends(rows: list[Row]) -> list[int]:
    return [at for at, (above, row) in enumerate(pairwise(rows), start=1) if _ends_entry(above, row)]


def _runs_on(above: Row, row: Row) -> bool:
    """In the middle of a sentence."""
    is_open = above.text[-1] in ",;:-–&" or (above.text[-1].isalpha() and "/" not in above.text[-40:])
    return (is_open and above.shortfall < _SHORT) or (not row.text[0].isupper() and not _STARTS.match(row.text))


def _ends_entry(above: Row, row: Row) -> bool:
    if above.shortfall > _SHORT:
        return row.text[0].isupper() or _STARTS.match(row.text) is not None
    return bool(_AUTHOR.match(row.text) and row.text[0].isupper() and _ENDS_WITH_PAGES_OR_ADDRESS.search(above.text))
