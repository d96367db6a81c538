"""Choices that the command line names before it has loaded the parser."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import Literal, get_args

from paperparts.core.errors import InputError

MAX_PAGES = 5_000

Ocr = Literal["auto", "always", "never"]  # which pages are read from their pixels


def check_ocr(ocr: str) -> None:
    if ocr not in get_args(Ocr):
        raise InputError(f"ocr must be one of {', '.join(get_args(Ocr))}, not {ocr!r}")


def checked_pages(numbers: Iterable[int], page_count: int = MAX_PAGES) -> list[int]:
    """In order, and each once."""
    if not isinstance(numbers, Iterable) or isinstance(numbers, str):
        raise InputError(f"pages must be a list of numbers from 0, such as [0, 1], not {numbers!r}")
    chosen: set[int] = set()
    for number in numbers:
        if not isinstance(number, Integral) or not 0 <= number < page_count:
            raise InputError(f"there is no page {number!r}: pages count from 0, and the last is {page_count - 1}")
        chosen.add(int(number))
    if not chosen:
        raise InputError("no page is chosen")
    return sorted(chosen)


def page_ranges(text: str) -> list[int]:
    """From the command line's "1-2,7" or "3-", which count from 1."""
    numbers: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"\s*([1-9]\d{0,8})\s*(?:([-–])\s*([1-9]\d{0,8})?\s*)?", part)
        first, last = (int(match[1]), int(match[3] or (MAX_PAGES if match[2] else match[1]))) if match else (1, 0)
        if first > min(last, MAX_PAGES):
            raise InputError(f"cannot read the pages {part!r}: give numbers from 1 and rising ranges, as in 1-2,7")
        numbers.update(range(first - 1, min(last, MAX_PAGES)))
    return sorted(numbers)
